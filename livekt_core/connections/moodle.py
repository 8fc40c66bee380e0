"""Talking to one Moodle site. It is only ever asked to read."""

import json
import re
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from email.utils import parsedate_to_datetime
from typing import Any

import httpx2
from propcache import cached_property

from livekt_core.errors import MoodleError

DEAD_TOKEN = "invalidtoken"
TIMEOUT_SECONDS = 15.0

# A teacher's token can also write, so nothing else may be called.
READING = {
    "site": ["core_webservice_get_site_info"],
    "courses": ["core_enrol_get_users_courses"],
    "users": ["core_enrol_get_enrolled_users"],
    "quizzes": ["mod_quiz_get_quizzes_by_courses"],
    "attempts": ["mod_quiz_get_user_quiz_attempts", "mod_quiz_get_user_attempts"],  # 5.x, 4.x
    "review": ["mod_quiz_get_attempt_review"],
}
_BATCH = "tool_mobile_call_external_functions"
_LOOPBACK = ("127.0.0.1", "localhost", "::1")
_FOLDERS = "admin|blog|calendar|course|enrol|grade|group|login|message|mod|my|question|report|user"
_A_PAGE = re.compile(rf"(/({_FOLDERS})/.*\.php.*|/(course|login|my)|/index\.php)?/*$")
_LONGEST_REPLY, _LONGEST_WAIT = 100 * 2**20, 4  # in bytes, and in timeouts
_REMEDIES = {
    "invalidlogin": "Moodle did not accept that user name and password. If you sign in through "
    "Microsoft or Google, ask its administrator for a token.",
    DEAD_TOKEN: "Moodle does not accept the token, which may have expired. Connect again.",
    "enablewsdescription": "This Moodle has web services switched off. Ask its administrator to "
    "enable web services for mobile devices.",
    "nopermissions": "Moodle does not let you see these results. You need to be a teacher there.",
}


def site_of(address: str) -> str:
    """The site's own address, from any that a teacher might paste."""
    address = address.strip()
    try:
        url = httpx2.URL(address if "://" in address else f"https://{address}")
    except httpx2.InvalidURL:
        url = httpx2.URL()
    if not re.fullmatch(r"[\w.:-]+", url.host) or url.userinfo or (url.port or 0) > 65535:
        raise MoodleError("Give your Moodle's address, such as https://moodle.example.org.")
    if url.scheme != "https" and not (url.scheme == "http" and url.host in _LOOPBACK):
        raise MoodleError("The address must start with https://, so that nobody can listen in.")
    return str(url.copy_with(path=_A_PAGE.sub("", url.path, 1), query=None, fragment=None))


class Moodle:
    """`now` is the site's own clock when it began on its latest reply, in Unix seconds."""

    def __init__(self, site: str, token: str = "") -> None:
        self.site, self.token, self.now = site_of(site), token.strip(), time.time()
        # A proxy would see a request that is not encrypted.
        self._client = httpx2.Client(trust_env=self.site.startswith("https:"))

    @classmethod
    def sign_in(cls, site: str, user_name: str, password: str) -> "Moodle":
        moodle = cls(site)
        form = {"username": user_name.strip(), "password": password, "service": "moodle_mobile_app"}
        with understanding():
            moodle.token = moodle._post("login/token.php", form)["token"]
        return moodle

    @cached_property
    def about(self) -> Mapping[str, Any]:
        """The site's name, the teacher's `userid`, and the `functions` that they may call."""
        with understanding():
            reply = self._call(READING["site"][0], {})
            about = {name: reply[name] for name in ("sitename", "fullname", "userid")}
            return about | {"functions": {one["name"] for one in reply["functions"]}}

    def get(self, what: str, arguments: Mapping[str, object]) -> Any:
        """`what` is one of `READING`."""
        return self._call(self._function(what), arguments)

    def get_each(
        self, what: str, requests: Sequence[Mapping[str, object]], at_once: int
    ) -> Iterator[Any]:
        """A reply to each request, or the `MoodleError` with which that one was refused."""
        function, done = self._function(what), 0
        while some := requests[done : done + at_once]:
            replies = self._batch(function, some)  # it stops at the first that it refuses
            done += len(replies)
            yield from replies

    def _batch(self, function: str, requests: Sequence[Mapping[str, object]]) -> list[Any]:
        if _BATCH not in self.about["functions"]:
            try:
                return [self._call(function, requests[0])]
            except MoodleError as error:
                if error.code in ("", DEAD_TOKEN):
                    raise
                return [error]
        form = {}
        for place, arguments in enumerate(requests):
            form[f"requests[{place}][function]"] = function
            form[f"requests[{place}][arguments]"] = json.dumps(arguments)
        first, *rest = self._call(_BATCH, form)["responses"]
        return [
            self._refusal(json.loads(one["exception"])) if one["error"] else json.loads(one["data"])
            for one in (first, *rest)
        ]

    def _function(self, what: str) -> str:
        for name in READING[what]:
            if name in self.about["functions"]:
                return name
        raise MoodleError(f"This token may not call {name}. Ask Moodle's administrator to add it.")

    def _call(self, function: str, arguments: Mapping[str, object]) -> Any:
        form = {"wstoken": self.token, "wsfunction": function, "moodlewsrestformat": "json"}
        return self._post("webservice/rest/server.php", {**form, **arguments})

    def _post(self, path: str, form: Mapping[str, object]) -> Any:
        started = time.monotonic()
        try:
            with self._client.stream(
                "POST", f"{self.site}/{path}", data=form, timeout=TIMEOUT_SECONDS
            ) as response:
                reply = json.loads(self._content(response, started))
        except httpx2.TimeoutException:
            raise MoodleError("Moodle is taking too long to answer.") from None
        except httpx2.HTTPError as error:
            cause = " Its certificate is not trusted." * ("CERTIFICATE" in str(error))
            raise MoodleError(f"Moodle cannot be reached at {self.site}.{cause}") from None
        except ValueError:
            raise MoodleError(f"{self.site} did not answer as Moodle does.") from None
        if isinstance(reply, dict) and "errorcode" in reply:  # under HTTP 200
            raise self._refusal(reply)
        return reply

    def _content(self, response: httpx2.Response, started: float) -> bytearray:
        if response.next_request:
            raise MoodleError(
                f"{self.site} sends LiveKT on to {response.next_request.url.host}, and LiveKT "
                "follows no redirect. Give the address that your browser shows inside Moodle."
            )
        if not response.is_success:
            raise MoodleError(f"{self.site} answered with HTTP {response.status_code}.")
        date = response.headers.get("date")
        self.now = parsedate_to_datetime(date).timestamp() if date else time.time()
        self.now -= int(time.monotonic() - started)
        content, deadline = bytearray(), started + _LONGEST_WAIT * TIMEOUT_SECONDS
        for chunk in response.iter_bytes():
            content += chunk
            if len(content) > _LONGEST_REPLY:
                raise MoodleError("Moodle's reply is over 100 MB.")
            if time.monotonic() > deadline:
                raise httpx2.ReadTimeout("")
        return content

    def _refusal(self, reply: Mapping[str, Any]) -> MoodleError:
        code, said = str(reply["errorcode"]), str(reply.get("message") or reply.get("error"))
        if code == "accessexception":  # which is what an expired token gets the first time
            code = DEAD_TOKEN
        said = said.replace(self.token, "…") if self.token else said
        return MoodleError(_REMEDIES.get(code, f"Moodle says: {said[:300]}"), code)


@contextmanager
def understanding() -> Iterator[None]:
    """Round code that takes a reply apart, since the site may be anything."""
    try:
        yield
    except (AttributeError, LookupError, OverflowError, TypeError, ValueError) as error:
        raise MoodleError("Moodle's reply is not as expected, so none of it was used.") from error
