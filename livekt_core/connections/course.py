"""What a Moodle course has: pupils, groups, quizzes, and attempts with their marked answers."""

import re
from collections.abc import Iterator, Mapping, Sequence
from math import isnan
from typing import Any, NamedTuple
from uuid import uuid4

from livekt_core.connections.moodle import Moodle, understanding
from livekt_core.connections.review import Shown, plain_text, read_question
from livekt_core.errors import MoodleError
from livekt_core.importing.cells import Distinct, number
from livekt_core.records import WITHDRAWN

_STAFF = {"manager", "coursecreator", "editingteacher", "teacher"}
_MARKED_AT_THE_END = {"deferredfeedback", "deferredcbm", "manualgraded"}
_NUMBER = re.compile(r"-?\d+([.,]\d+)*")
_LISTS_AT_ONCE, _REVIEWS_AT_ONCE = 60, 10
# The attempt has been deleted, or is of a group that this teacher may not see.
_NOT_FOR_REVIEW = {"invalidrecord", "noreview", "noreviewattempt", "nopermissions"}


class Member(NamedTuple):
    number: int
    name: str
    email: str
    groups: tuple[tuple[int, str], ...]  # the number and name of each

    @property
    def id(self) -> str:
        """A bare number could be taken for one in another tool's register."""
        return f"moodle-{self.number}"


class MoodleQuiz(NamedTuple):
    """`scale` turns a question's marks into its share of the quiz's grade, as reports show it."""

    number: int
    title: str
    shows_marks_at_once: bool
    scale: float


class Attempt(NamedTuple):
    """Its `version` changes with each answer and regrade. Times are in Unix seconds."""

    number: int
    quiz: MoodleQuiz
    student: Member
    began: int
    handed_in: int | None
    version: str

    @property
    def id(self) -> str:
        return str(self.number)


class Answer(NamedTuple):
    """`question` is its text with any options, and `slot` the label of its place in the paper."""

    slot: str
    question: str
    wording: str
    key: str
    full_marks: float
    score: float
    response: str
    time: int


def courses(moodle: Moodle) -> dict[int, str]:
    with understanding():
        found = moodle.get("courses", {"userid": moodle.about["userid"]})
        return {int(one["id"]): plain_text(one["fullname"]) for one in found}


def students(moodle: Moodle, course: int, group: int = 0) -> list[Member]:
    with understanding():
        found = [
            Member(
                int(user["id"]),
                " ".join(user["fullname"].split()),
                user.get("email") or "",
                tuple((int(it["id"]), plain_text(it["name"])) for it in user.get("groups") or ()),
            )
            for user in moodle.get("users", {"courseid": course})
            if _STAFF.isdisjoint(role["shortname"] for role in user.get("roles") or ())
            and user["id"] != moodle.about["userid"]
        ]
    return [one for one in found if not group or group in dict(one.groups)]


def groups(moodle: Moodle, course: int) -> dict[int, str]:
    found = {group for student in students(moodle, course) for group in student.groups}
    return dict(sorted(found, key=lambda group: group[1]))


def quizzes(moodle: Moodle, course: int) -> list[MoodleQuiz]:
    with understanding():
        return [
            MoodleQuiz(
                int(one["id"]),
                plain_text(one["name"]) or f"Quiz {one['id']}",
                one.get("preferredbehaviour") not in _MARKED_AT_THE_END,
                one["grade"] / one["sumgrades"] if one.get("grade") and one.get("sumgrades") else 1,
            )
            for one in moodle.get("quizzes", {"courseids[0]": course})["quizzes"]
        ]


def attempts(
    moodle: Moodle, of: Sequence[MoodleQuiz], by: Sequence[Member]
) -> Iterator[list[Attempt]]:
    """For each quiz and student in turn, those that have been begun."""
    pairs = [(quiz, student) for quiz in of for student in by]
    requests = [{"quizid": it.number, "userid": who.number, "status": "all"} for it, who in pairs]
    with understanding():
        replies = moodle.get_each("attempts", requests, _LISTS_AT_ONCE)
        for (quiz, student), reply in zip(pairs, replies, strict=True):
            if isinstance(reply, MoodleError):
                raise reply
            yield [
                _attempt(one, quiz, student, moodle.now)
                for one in reply["attempts"]
                if not one["preview"] and one["state"] != "notstarted"
            ]


def answers(moodle: Moodle, of: Sequence[Attempt]) -> Iterator[list[Answer] | None]:
    """For each attempt, those that have a mark; None if Moodle will not show it."""
    with understanding():
        requests = [{"attemptid": one.number} for one in of]
        replies = moodle.get_each("review", requests, _REVIEWS_AT_ONCE)
        for attempt, reply in zip(of, replies, strict=True):
            if not isinstance(reply, MoodleError):
                yield list(_marked(reply["questions"], attempt))
            elif reply.code in _NOT_FOR_REVIEW:
                yield None
            else:
                raise reply


def _attempt(reply: Mapping[str, Any], quiz: MoodleQuiz, student: Member, now: float) -> Attempt:
    version = f"{reply['state']} {reply['timemodified']} {reply['sumgrades']}"
    if reply["timemodified"] >= now - 1:  # it could change again within the same second
        version += f" {uuid4()}"
    handed_in = int(reply["timefinish"]) or None
    return Attempt(int(reply["id"]), quiz, student, int(reply["timestart"]), handed_in, version)


def _marked(questions: Sequence[Mapping[str, Any]], attempt: Attempt) -> Iterator[Answer]:
    texts = Distinct()
    for one in questions:
        if one["type"] == "description":
            continue
        shown = read_question(one["html"])
        slot = str(one.get("questionnumber") or one.get("number") or one["slot"])
        slot = f"Q{slot}" if slot[0].isdigit() else slot
        if one["type"].startswith("calculated"):  # one question, with each pupil's own numbers
            shown = Shown(_NUMBER.sub("#", shown.wording), [], "", "", "")
        stem = f"{shown.wording} {shown.media}".strip() or slot
        text = texts.add(": ".join(filter(None, [stem, "; ".join(shown.options)])))
        if (score := _score(one)) is None:
            continue
        # After a second try, the response that stands is not the one that lost the marks.
        is_telling = one.get("state") != "gradedright" or score == 1
        yield Answer(
            slot,
            text,
            shown.wording,
            shown.key,
            round((one.get("maxmark") or 0) * attempt.quiz.scale, 5),
            score,
            shown.response * is_telling,
            min(one["lastactiontime"], attempt.handed_in or one["lastactiontime"]),
        )


def _score(question: Mapping[str, Any]) -> float | None:
    """A mark is rounded as the quiz's settings say, and written as in the teacher's language."""
    written, most = str(question.get("mark") or "").replace("٫", "."), question.get("maxmark")
    if not most:
        return WITHDRAWN
    if not written:
        return None
    if isnan(mark := number(written)):
        raise ValueError(written)
    rounding = 0.5 * 10 ** -len(written.replace(",", ".").partition(".")[2])
    if question.get("state") == "gradedright" and most - mark <= rounding:
        return 1.0
    return min(max(mark / most, 0.0), 1.0)
