"""On a school's server: nothing passes without a login, and nothing passes from one to another.

Streamlit serves any download, and takes any upload, for whoever knows its address. So the gate
notes which addresses each login's own pages were sent, and lets only those through.
"""

import asyncio
from collections.abc import Iterator
from functools import partial

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from livekt_core.school import limits
from livekt_core.school.logins import Login, School
from livekt_core.ui.serving import sign_in
from livekt_core.ui.serving.guard import HARMLESS, refusal, send_to, turn_away

LOGIN_HEADER = "X-LiveKT-Login"  # the gate sets it, whatever the browser sent
_CHECK_SECONDS = 1.0
_UPLOADS = "/_stcore/upload_file/"


class TeachersOnly:
    def __init__(self, app: ASGIApp, school: School) -> None:
        self.app, self.school, self._sign_in = app, school, sign_in.routes(school)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await (self.app if scope["type"] == "lifespan" else self._handler(scope))(
            scope, receive, send
        )

    def _handler(self, scope: Scope) -> ASGIApp:
        request = HTTPConnection(scope)
        if scope["type"] == "http" and scope["path"] in sign_in.PATHS:
            return self._sign_in
        if scope["path"] in HARMLESS:
            return self.app
        if not (login := sign_in.login_of(request, self.school)):
            return refusal(scope, "LiveKT", "For teachers of this school.", sign_in="Sign in")
        MutableHeaders(scope=scope)[LOGIN_HEADER] = login.id
        if scope["type"] == "http":
            return (
                self.app
                if self._is_theirs(request, login)
                else refusal(scope, "That is not yours to see.")
            )
        if self.school.usage[login.teacher.folder].tabs >= limits.OPEN_TABS:
            return partial(turn_away, sign_in.TOO_MANY_TABS)
        return _Socket(self.app, self.school, login)

    def _is_theirs(self, request: HTTPConnection, login: Login) -> bool:
        path = request.scope["path"]
        if path.startswith(_UPLOADS):
            size = int(request.headers.get("content-length", limits.FILE_MEGABYTES * 2**20))
            size *= request.scope["method"] == "PUT"
            is_own = path.removeprefix(_UPLOADS).partition("/")[0] in login.granted
            return is_own and self.school.usage[login.teacher.folder].may_upload(size)
        return path in login.granted or not path.startswith(("/media/", "/_stcore/"))


class _Socket:
    """One tab's connection. When its login ends, the tab is sent to a page that shows nothing."""

    def __init__(self, app: ASGIApp, school: School, login: Login) -> None:
        self.app, self.school, self.login = app, school, login

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_noting_grants(message: Message) -> None:
            if data := message.get("bytes"):
                if not self._is_live():
                    return
                self.login.granted.update(filter(None, _addresses(ForwardMsg.FromString(data))))
            await send(message)

        async def receive_while_live() -> Message:
            while message := await self._next(receive):
                asked = BackMsg.FromString(message.get("bytes") or b"").backend_operation_request
                if not (file := asked.deferred_file.file_id) or file in self.login.granted:
                    return message
            await send_to(sign_in.SIGNED_OUT, send)
            return {"type": "websocket.disconnect", "code": 1008}

        usage = self.school.usage[self.login.teacher.folder]
        usage.tabs += 1
        try:
            await self.app(scope, receive_while_live, send_noting_grants)
        finally:
            usage.tabs -= 1

    def _is_live(self) -> bool:
        return self.school.login(self.login.id) is not None

    async def _next(self, receive: Receive) -> Message | None:
        """None as soon as the login has ended."""
        arriving = asyncio.ensure_future(receive())
        try:
            while self._is_live() and not arriving.done():
                await asyncio.wait([arriving], timeout=_CHECK_SECONDS)
            is_wanted = arriving.done() and (self._is_live() or "bytes" not in arriving.result())
            return arriving.result() if is_wanted else None
        finally:
            arriving.cancel()


def _addresses(message: ForwardMsg) -> Iterator[str]:
    """Of a session's uploads, of a download that is yet to be made, and of one that has been."""
    yield message.new_session.initialize.session_id
    yield message.delta.new_element.download_button.deferred_file_id
    yield message.backend_operation_response.deferred_file.url
