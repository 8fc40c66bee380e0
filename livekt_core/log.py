"""A class's answers in time order: what importers make and everything else reads."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from propcache import cached_property

from livekt_core.text import one_spelling

SKILL_SEPARATOR = "~~"
MAX_ANSWERS = 2_000_000
DEFAULT_PASS_MARK = 0.7
BREAK_BETWEEN_LESSONS = pd.Timedelta(hours=1)
ANSWER_COLUMNS = ["student", "question", "skill", "correct", "time", "score", "response", "quiz"]
ROSTER_COLUMNS = ["name", "email", "section", "group"]

_IDLE_SPACE = re.compile(r"(?<!\d) | (?!\d)")
_MINUS_SIGNS = str.maketrans("−–—", "---")


def split_skills(skill: str) -> list[str]:
    """The distinct skills in one `skill` cell; none where it is empty."""
    return list(dict.fromkeys(filter(None, map(str.strip, skill.split(SKILL_SEPARATOR)))))


def skills_spelt_alike(cells: list[str]) -> list[str]:
    """`cells`, with the first spelling of each skill in them."""
    if SKILL_SEPARATOR not in "".join(cells):
        return one_spelling(cells)
    parts = list(map(split_skills, cells))
    spellings = iter(one_spelling([skill for skills in parts for skill in skills]))
    return [
        SKILL_SEPARATOR.join(dict.fromkeys(next(spellings) for _ in skills)) for skills in parts
    ]


def is_mistake(answers: pd.DataFrame) -> NDArray[np.bool_]:
    """Which answers were wrong and say how. Compare their responses by `as_meant`."""
    return np.asarray(answers["response"].array != "") & (answers["correct"].to_numpy() == 0)


def as_meant(response: str) -> str:
    """The same for "X = −3" and "x=-3", though not for "1 1/2" and "11/2"."""
    return _IDLE_SPACE.sub("", response.lower().translate(_MINUS_SIGNS))


def all_as_meant(responses: pd.Series) -> pd.Series:
    return responses.map({one: as_meant(one) for one in responses.unique()}).astype("str")


def passes(score: NDArray[np.float64], pass_mark: float) -> NDArray[np.bool_]:
    return score >= pass_mark - 1e-9  # 2.1 marks out of 3 must reach 0.7, whatever the rounding


def has_part_marks(answers: pd.DataFrame) -> NDArray[np.bool_]:
    score = answers["score"].to_numpy()
    return (score > 0) & (score < 1)


class QuestionDetails(NamedTuple):
    wording: str = ""
    full_marks: float | None = None
    key: str = ""


@dataclass(frozen=True, eq=False)
class Log:
    """A validated class log. Make one with `read_log`, and treat its tables as read-only.

    `answers` has a row per graded attempt, oldest first, numbered from 0:

    - `student`, `question`: ids, as text
    - `skill`: text; empty where unknown, several joined by `~~`
    - `correct`: 1 where `score` reaches `pass_mark`, and otherwise 0
    - `time`: without a time zone; NaT where unknown
    - `score`: the share of full marks
    - `response`: what the student chose or typed; empty where unknown
    - `quiz`: its title; empty where unknown

    `enrolled` and `described` hold whatever else is known about students and questions, by id.
    Read them through `roster` and `questions`.

    The id of a quiz's question holds the quiz's title, so it can change. In a saved class,
    `identities` gives each a code that does not, and that other classes which sat it share.
    The teacher has `checked` the keys of some.
    """

    answers: pd.DataFrame
    enrolled: pd.DataFrame | None = field(default=None, repr=False)
    pass_mark: float = DEFAULT_PASS_MARK
    described: Mapping[str, QuestionDetails] = field(default_factory=dict, repr=False)
    identities: Mapping[str, str] = field(default_factory=dict, repr=False)
    checked: frozenset[str] = field(default=frozenset(), repr=False)

    def __post_init__(self) -> None:
        if missing := [name for name in ("response", "quiz") if name not in self.answers]:
            object.__setattr__(self, "answers", self.answers.assign(**dict.fromkeys(missing, "")))

    @cached_property
    def questions(self) -> pd.DataFrame:
        """Each answered question by id: `wording`, its first `quiz`, `full_marks` and `key`.

        Unknown texts are empty, and unknown full marks NaN.
        """
        first = self.answers.drop_duplicates("question").set_index("question")
        details = [self.described.get(question, QuestionDetails()) for question in first.index]
        table = pd.DataFrame(details, first.index, list(QuestionDetails._fields))
        table.insert(1, "quiz", first["quiz"])
        return table.astype({"wording": "str", "full_marks": float, "key": "str"})

    @cached_property
    def roster(self) -> pd.DataFrame:
        """Every student, with or without answers, by id: `name`, `email`, `section`, `group`.

        Unknown details are empty, and an unknown name is the id.
        """
        enrolled = pd.DataFrame() if self.enrolled is None else self.enrolled
        ids = dict.fromkeys([*enrolled.index, *self.answers["student"].unique()])
        students = pd.Index(list(ids), dtype="str", name="student")
        roster = enrolled.reindex(index=students, columns=ROSTER_COLUMNS).astype("str").fillna("")
        return roster.assign(name=roster["name"].mask(roster["name"] == "", students.to_series()))

    def first(self, count: int) -> Self:
        """The class as it stood after `count` answers."""
        return replace(self, answers=self.answers.iloc[:count])

    def hiding(self, rows: NDArray[np.intp]) -> Self:
        """The class as if the answers in these rows had never been given."""
        kept = np.delete(np.arange(len(self.answers)), rows)
        return replace(self, answers=self.answers.iloc[kept].reset_index(drop=True))

    def without(self, student: str) -> Self:
        """The class as if `student` had never been in it."""
        answers = self.answers[self.answers["student"] != student].reset_index(drop=True)
        enrolled = None if self.enrolled is None else self.enrolled.drop(student, errors="ignore")
        return replace(self, answers=answers, enrolled=enrolled)
