"""The one form in which results travel from their source to a class."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import pandas as pd

from livekt_core.log import QuestionDetails

WITHDRAWN = -1.0  # as a score, it takes back an answer whose question no longer counts


class Remembered(NamedTuple):
    headings: str = ""  # a digest
    choices: str = ""  # JSON


class Origin(NamedTuple):
    """For records fetched from a `site`: its `id` for the quiz, and the `versions` read."""

    site: str = ""
    id: str = ""
    versions: Mapping[str, str] = {}


class Link(NamedTuple):
    """The Moodle course that a class is kept in step with. A `group` of 0 is all of it."""

    site: str
    course: int
    group: int = 0


@dataclass(frozen=True, eq=False)
class Imported:
    """One file's answers and students.

    - `answers`, oldest first: the columns of a `Log`'s, but for `correct`. It may also have
      `utc`, for the times that came with a zone, and the tool's own number for each `attempt`.
      Where questions are drawn at random, `slot` is the label of their place in the paper. Where
      `utc` is of the answer itself, `began` is that of its attempt.
    - `students`, indexed by the `student` of `answers`, and including those with no answer:
      `name`, `email`, `id`, `section`, `group`, all text, empty where unknown
    - `left_out`: the `row`, `column` and `reason` of all that was not read. 0 is a whole one.
    - `quiz`: a title for the file where its questions are labels, like "Q1", that another quiz
      would use again; None where they are ids that mean the same in every file
    - `questions`: what the file says about some of them, by id
    - `tool_ids`: the tool's own id for some of them, which outlasts a rewording
    - `identities`: as in `Log`, where the file `is_export` of a class
    - `digest`: of the file's bytes, where it had any
    - `guesses`: sentences on what the file did not make plain
    - `pass_mark`: where the file states one, or has outcomes that the default would not give
    - `remembered`: the teacher's corrections, to keep for the next such file
    - `day_first`: how dates like 03/04 were read; None if the file has none
    - `unclear_dates`: a few of them, if that was a guess; `other_reading` then has the other order
    """

    file_name: str
    layout: str
    answers: pd.DataFrame
    students: pd.DataFrame
    left_out: pd.DataFrame
    quiz: str | None
    questions: Mapping[str, QuestionDetails] = field(default_factory=dict)
    tool_ids: Mapping[str, str] = field(default_factory=dict)
    is_export: bool = False
    identities: Mapping[str, str] | None = None
    digest: str = ""
    guesses: tuple[str, ...] = ()
    remembered: Remembered = field(default_factory=Remembered)
    pass_mark: float | None = None
    day_first: bool | None = None
    origin: Origin = field(default_factory=Origin)
    unclear_dates: tuple[str, ...] = ()
    other_reading: "Imported | None" = None

    @property
    def is_undated(self) -> bool:
        return len(self.answers) > 0 and bool(self.answers["time"].isna().all())
