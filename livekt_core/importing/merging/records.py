"""A file once it has its place in a class. Saved classes keep exactly this."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import PurePath
from typing import NamedTuple

import numpy as np

from livekt_core.importing.imported import Remembered
from livekt_core.importing.merging.names import fold_title

ANY_SITTING = 0
NO_TIME = np.iinfo(np.int64).min  # how NumPy spells NaT

# `student` and `question` number the entries of a PlacedFile's lists; `time` is in microseconds.
FILE_ANSWER = np.dtype([("student", "<i4"), ("question", "<i4"), ("score", "<f8"), ("time", "<i8")])
# The same across a class, with the sitting that each answer came from.
CLASS_ANSWER = np.dtype(
    [*FILE_ANSWER.descr, ("skill", "i4"), ("response", "i4"), ("quiz", "i4"), ("sitting", "i4")]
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
    """A question as one file has it. `quiz` is the file's own word for where it was asked."""

    label: str
    skill: str
    quiz: str = ""
    wording: str = ""
    full_marks: float | None = None
    key: str = ""


@dataclass(frozen=True)
class Placement:
    """Which questions a file's labels mean, and which earlier answers it may repeat.

    - `quiz`: the title that sets its labels apart; empty where they are ids in their own right
    - `sitting`: shared by all exports of one set of results, so that a retake has a new one.
      None asks for a new one, and a file in `ANY_SITTING` may repeat answers from them all.
    """

    quiz: str
    sitting: int | None = None


@dataclass(frozen=True)
class Corrections:
    """Where the teacher overrules the judgements about one file.

    `students` maps the file's id for a student to the class's, or to None for a newcomer.
    """

    placement: Placement | None = None
    students: Mapping[str, str | None] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class PlacedFile:
    """One file's content, with every judgement about it made.

    - `title`: what the file called itself, which may differ from the `quiz` it was placed in
    - `students`: the class's id for each of `people`
    - `answers`: of dtype `FILE_ANSWER`, oldest first
    - `responses`: one for each of `answers`; or none at all, if the file has none
    - `may_repeat`: a sitting that it might be a newer export of. Such a file is not saved.
    """

    name: str
    layout: str
    title: str
    quiz: str
    sitting: int
    people: list[Person]
    students: list[str]
    questions: list[Asked]
    answers: np.ndarray
    responses: list[str]
    remembered: Remembered
    may_repeat: Placement | None = None

    @property
    def own_title(self) -> str:
        return self.title or PurePath(self.name).stem

    @property
    def folded_title(self) -> str:
        return fold_title(self.own_title)


def question_id(quiz: str, label: str) -> str:
    return f"{quiz}: {label}" if quiz else label


def question_ids(files: Iterable[PlacedFile]) -> set[str]:
    return {question_id(file.quiz, one.label) for file in files for one in file.questions}
