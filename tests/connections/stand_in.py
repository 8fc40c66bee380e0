"""A small Moodle on loopback, whose replies have the shape of a real 4.5's.

Run `python -m tests.connections.stand_in` for one with a lesson going on, to try the pages with.
"""

import json
import threading
import time
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from random import Random
from urllib.parse import parse_qsl

USER_NAME, PASSWORD = "teacher", "correct horse"
NAMES = ["Ada Quill", "Ben O'Hara", "Cléo Marsh", "Dev Rao", "Eli Stone", "Fay Wong"]
FIRST_ID, COURSE = 10, 2
BATCH = "tool_mobile_call_external_functions"


class RefusedError(Exception):
    def reply(self):
        return {"exception": "moodle_exception", "errorcode": self.args[0], "message": "Refused"}


@dataclass
class Question:
    """`wording` is HTML. With no `options`, the answer is typed."""

    wording: str
    key: str
    options: tuple = ()
    marks: float = 1


@dataclass
class Quiz:
    """A slot that is a list draws one of its questions for each pupil in turn."""

    id: int
    name: str
    slots: list
    behaviour: str = "immediatefeedback"


@dataclass
class Attempt:
    id: int
    quiz: Quiz
    user: int
    began: int
    modified: int
    finished: int = 0
    given: dict = field(default_factory=dict)  # by slot, the response and its time

    def question(self, slot):
        drawn = self.quiz.slots[slot]
        return drawn[self.user % len(drawn)] if isinstance(drawn, list) else drawn

    def mark(self, slot):
        """None while there is none to see."""
        if slot not in self.given or not (self.finished or "deferred" not in self.quiz.behaviour):
            return None
        question = self.question(slot)
        return question.marks * (self.given[slot][0] == question.key)


def sums(count=5):
    return [
        Question(f"What is {n} + 1/2?", f"{n}.5", (f"{n}.5", f"{n}.2", f"{n + 1}"))
        for n in range(1, count + 1)
    ]


class StandIn:
    """Set `failure` to "error", "slow", "gone", "page" or "redirect". `calls` counts functions."""

    def __init__(self, names=NAMES, port=0):
        self.users = {FIRST_ID + n: name for n, name in enumerate(names)}
        self.quizzes, self.attempts, self.withheld = [], [], set()
        self.token, self.failure, self.release, self.can_batch = "a" * 32, "", 4, True
        self.calls, self.requests = Counter(), 0
        self._server = ThreadingHTTPServer(("127.0.0.1", port), _Handler)
        self._server.site = self
        self.url = f"http://127.0.0.1:{self._server.server_port}/moodle"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.failure = ""
        self._server.shutdown()
        self._server.server_close()

    def add_quiz(self, name, slots, behaviour="immediatefeedback"):
        self.quizzes.append(Quiz(len(self.quizzes) + 1, name, slots, behaviour))
        return self.quizzes[-1]

    def answer(self, quiz, name, marks, at=None, finish=False):
        """The pupil goes on with their open attempt: "1" is the key, and "0" another answer."""
        at = int(at or time.time())
        user = next(id_ for id_, its in self.users.items() if name in (id_, its))
        own = (it for it in self.attempts if it.quiz is quiz and it.user == user)
        if not (attempt := next((one for one in own if not one.finished), None)):
            attempt = Attempt(len(self.attempts) + 1, quiz, user, at, at)
            self.attempts.append(attempt)
        for mark in marks:
            question = attempt.question(slot := len(attempt.given))
            wrong = [one for one in (*question.options, "no idea") if one != question.key]
            attempt.given[slot] = question.key if mark == "1" else wrong[0], at
        attempt.modified, attempt.finished = at, at * finish
        return attempt

    def regrade(self, question, key):
        question.key = key
        for attempt in self.attempts:
            if any(attempt.question(slot) is question for slot in attempt.given):
                attempt.modified += 1

    def grades_csv(self, quiz, hours_ahead=0):
        """The quiz's Grades report."""

        def written(seconds):
            moment = time.localtime(seconds + 3600 * hours_ahead)
            return time.strftime("%d %B %Y %I:%M %p", moment) if seconds else "-"

        slots = range(len(quiz.slots))
        head = f"Last name,First name,Email address,Status,Started,Completed,Grade/{len(slots)}.00"
        lines = [",".join([head, *(f"Q. {slot + 1} /1.00" for slot in slots)])]
        for one in (one for one in self.attempts if one.quiz is quiz):
            first, last = self.users[one.user].split(" ", 1)
            marks = ["-" if (it := one.mark(slot)) is None else f"{it:.2f}" for slot in slots]
            about = [last, first, _email(one.user), "Finished" if one.finished else "In progress"]
            lines.append(",".join([*about, written(one.began), written(one.finished), "-", *marks]))
        return "\n".join(lines) + "\n"

    def reply(self, path, form):
        if path == "/moodle/login/token.php":
            is_right = (form.get("username"), form.get("password")) == (USER_NAME, PASSWORD)
            return (
                {"token": self.token} if is_right else {"error": "No", "errorcode": "invalidlogin"}
            )
        try:
            if form.get("wstoken") != self.token:
                raise RefusedError("invalidtoken")
            return self._call(form["wsfunction"], form)
        except RefusedError as refusal:
            return refusal.reply()

    def _functions(self):
        listing = "mod_quiz_get_user_" + ("attempts" if self.release == 4 else "quiz_attempts")
        return {
            "core_webservice_get_site_info": self._about,
            "core_enrol_get_users_courses": lambda _: [{"id": COURSE, "fullname": "8 A &amp; B"}],
            "core_enrol_get_enrolled_users": self._users,
            "mod_quiz_get_quizzes_by_courses": self._quizzes,
            listing: self._attempts,
            "mod_quiz_get_attempt_review": self._review,
            **({BATCH: self._batch} if self.can_batch else {}),
        }

    def _call(self, function, arguments):
        self.calls[function] += 1
        if function not in self._functions():
            raise RefusedError("invalidrecord")
        if self.failure == "error" and "attempt" in function:
            raise RefusedError("dmlreadexception")
        return self._functions()[function](arguments)

    def _batch(self, form):
        responses = []
        while function := form.get(f"requests[{len(responses)}][function]"):
            try:
                data = self._call(
                    function, json.loads(form[f"requests[{len(responses)}][arguments]"])
                )
                responses.append({"error": False, "data": json.dumps(data)})
            except RefusedError as refusal:
                responses.append({"error": True, "exception": json.dumps(refusal.reply())})
                break
        return {"responses": responses}

    def _about(self, _):
        functions = [{"name": name} for name in self._functions()]
        return {"sitename": "School", "fullname": "A Teacher", "userid": 3, "functions": functions}

    def _users(self, _):
        staff = [{"id": 4, "fullname": "An Assistant", "roles": [{"shortname": "teacher"}]}]
        return staff + [
            {
                "id": id_,
                "fullname": name,
                "email": _email(id_),
                "roles": [{"shortname": "student"}],
                "groups": [{"id": 1 + id_ % 2, "name": f"Set {'AB'[id_ % 2]}"}],
            }
            for id_, name in self.users.items()
        ]

    def _quizzes(self, _):
        return {
            "quizzes": [
                {"id": one.id, "name": escape(one.name), "preferredbehaviour": one.behaviour}
                for one in self.quizzes
            ]
        }

    def _attempts(self, asked):
        return {
            "attempts": [
                {
                    "id": one.id,
                    "preview": 0,
                    "state": "finished" if one.finished else "inprogress",
                    "timestart": one.began,
                    "timefinish": one.finished,
                    "timemodified": one.modified,
                    "sumgrades": None,
                }
                for one in self.attempts
                if (one.quiz.id, one.user) == (int(asked["quizid"]), int(asked["userid"]))
            ]
        }

    def _review(self, asked):
        attempt = self.attempts[int(asked["attemptid"]) - 1]
        if attempt.user in self.withheld:
            raise RefusedError("noreviewattempt")
        intro = {"slot": 1, "type": "description", "maxmark": 0, "html": "<p>Good luck</p>"}
        return {"questions": [intro, *(_shown(attempt, n) for n in range(len(attempt.quiz.slots)))]}


def _email(user):
    return f"pupil{user}@example.invalid"


def _shown(attempt, slot):
    question, mark = attempt.question(slot), attempt.mark(slot)
    response, at = attempt.given.get(slot, ("", attempt.began))
    options = Random(attempt.id).sample(question.options, len(question.options))
    fields = "".join(
        f'<div class="r0"><input type="radio" value="{n}"{" checked" * (one == response)}>'
        f'<div><span class="answernumber">{n + 1}. </span><div>{escape(one)}</div></div></div>'
        for n, one in enumerate(options)
    )
    fields = fields or f'<input type="text" value="{escape(response)}" readonly>'
    key = f'<div class="rightanswer">The correct answer is: {escape(question.key)}</div>'
    return {
        "slot": slot + 2,
        "questionnumber": str(slot + 1),
        "type": "multichoice" if options else "shortanswer",
        "state": "todo" if mark is None else "gradedright" if mark else "gradedwrong",
        "mark": "" if mark is None else f"{mark:.2f}".replace(".", ","),
        "maxmark": question.marks,
        "lastactiontime": attempt.finished if "deferred" in attempt.quiz.behaviour else at,
        "html": '<div class="que"><div class="formulation"><h4 class="accesshide">Text</h4>'
        f'<div class="qtext">{question.wording}</div><div class="answer">{fields}</div></div>'
        f"{key * (mark is not None)}</div><script>ready()</script>",
    }


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        site = self.server.site
        form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        site.requests += 1
        while site.failure == "slow":
            time.sleep(0.02)
        if site.failure == "gone":
            return
        body = (
            "<p>Down for repairs"
            if site.failure == "page"
            else json.dumps(site.reply(self.path, form))
        )
        with suppress(ConnectionError):  # LiveKT has stopped waiting
            self.send_response(307 if site.failure == "redirect" else 200)
            self.send_header("Location", f"{site.url}/elsewhere")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body.encode())

    def log_message(self, *_):
        pass


if __name__ == "__main__":
    with StandIn([f"Simulated Pupil{n}" for n in range(30)]) as moodle:
        print(f"{moodle.url}, as {USER_NAME!r} with the password {PASSWORD!r}", flush=True)
        lesson, dice = moodle.add_quiz("Halves", sums(40)), Random(0)
        for pupil in dice.sample(list(moodle.users) * 40, 1200):
            moodle.answer(lesson, pupil, "01"[dice.random() < pupil / 45])
            time.sleep(1)
