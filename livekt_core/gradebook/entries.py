"""What a gradebook is made of. Saved classes keep exactly this."""

from dataclasses import dataclass, field
from pathlib import PurePath
from typing import NamedTuple

import numpy as np

from livekt_core.records import Origin, Remembered

ANY_QUIZ = 0  # for answers that may repeat those of any
NO_TIME = np.iinfo(np.int64).min  # how NumPy spells NaT

# `time` is in microseconds: UTC if `is_utc`, and otherwise as the file wrote it. Exports say when
# a whole attempt began, so that is what is compared. The answer's own is `offset` later.
# `source_id` is the tool's own number for the attempt, or 0.
_OUTCOME = [
    ("score", "<f8"),
    ("time", "<i8"),
    ("offset", "<i8"),
    ("is_utc", "i1"),
    ("source_id", "<i8"),
]
# The first three number the entries of a PlacedFile's `people`, `asked` and `responses`.
FILE_ANSWER = np.dtype([("person", "<i4"), ("asked", "<i4"), ("response", "<i4"), *_OUTCOME])
_TEXTS = ("student", "question", "drawn", "skill", "response", "heading")
_IMPORTS = ("added_by", "changed_by")
ATTEMPT = np.dtype(
    [*((it, "<i4") for it in (*_TEXTS, "quiz")), *_OUTCOME, *((it, "<i4") for it in _IMPORTS)]
)


class Person(NamedTuple):
    """A student as one file describes them. `key` is that file's own id for them."""

    key: str
    name: str
    email: str
    id: str
    section: str
    group: str


class Asked(NamedTuple):
    """A question as one file has it, and then the class's `question` and `quiz` that it went to.

    `heading` is the file's own word for where it was asked, shown if the quiz has no title.
    Where `label` is only a place in the paper, `drawn_as` is the text of what stood there, and
    `drawn` the class's question for that.
    """

    label: str
    skill: str = ""
    heading: str = ""
    wording: str = ""
    full_marks: float | None = None
    key: str = ""
    tool_id: str = ""
    question: str = ""
    quiz: int = ANY_QUIZ
    drawn_as: str = ""
    drawn: str = ""


@dataclass(frozen=True, eq=False)
class PlacedFile:
    """One file's content, with every judgement about it made.

    - `title`: what the file called itself; empty where its labels are ids in their own right
    - `students`: the class's id for each of `people`
    - `answers`: of dtype `FILE_ANSWER`, oldest first
    - `responses`: the distinct ones
    """

    name: str
    layout: str
    title: str
    digest: str
    people: list[Person]
    students: list[str]
    asked: list[Asked]
    answers: np.ndarray
    responses: list[str]
    remembered: Remembered
    import_id: int = 0
    origin: Origin = field(default_factory=Origin)

    @property
    def own_title(self) -> str:
        return self.title or PurePath(self.name).stem

    @property
    def quizzes(self) -> set[int]:
        return {one.quiz for one in self.asked}


class Import(NamedTuple):
    """`earlier_pass_mark` is the one that it replaced, if it set another."""

    id: int
    added_at: str  # ISO 8601, with its offset
    earlier_pass_mark: float | None = None


class FlagVerdict(NamedTuple):
    """The teacher's `verdict` on a flag, given when the student had `answers_seen` answers."""

    student: str
    flag: str
    verdict: str
    answers_seen: int


class Change(NamedTuple):
    """How many of a file's answers were `new`, `updated` or `already_there`.

    Some of the last may have been `filled` in, with a response or skill that they lacked.
    """

    new: int
    updated: int
    already_there: int
    filled: int = 0
