"""A log as a run of quizzes. Where answers have no quiz, a day or a week of work stands for one."""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import pandas as pd
from propcache import cached_property

from livekt_core.insights import wording
from livekt_core.insights.tallies import first_tries
from livekt_core.log import Log, has_part_marks

UNTITLED = "All answers"
_MOST_DAYS = 14
_ONE_PAPER_FROM = 0.9  # of its questions, answered by the fullest quarter of students


class Record(NamedTuple):
    right: int = 0
    total: int = 0

    @classmethod
    def of(cls, answers: pd.DataFrame) -> Self:
        return cls(int(answers["correct"].sum()), len(answers))

    @property
    def share(self) -> float:
        return self.right / max(self.total, 1)


@dataclass(frozen=True, eq=False)
class Quiz:
    """`tries` are each student's first at each question, under their rows in the log.

    It `is_aside` if only a few sat it, as with a catch-up. Then it has no `absentees`.
    """

    title: str
    tries: pd.DataFrame
    absentees: tuple[str, ...] = ()
    is_aside: bool = False

    @cached_property
    def questions(self) -> list[str]:
        """In the order of the paper, whatever some students skipped."""
        places = self.tries.groupby("student", sort=False).cumcount()
        places = places.groupby(self.tries["question"], sort=False).median()
        return places.sort_values(kind="stable").index.tolist()

    @cached_property
    def students(self) -> set[str]:
        return set(self.tries["student"].unique().tolist())

    @cached_property
    def records(self) -> pd.DataFrame:
        """By student: `right` of a `total`, `marks` earned `out_of` all, and how many are `blank`.

        Where the class sat one paper, a question without a mark earns nothing. Where each student
        had their own questions, only those count.
        """
        tries = self.tries.assign(marks=self.tries["score"] * self.tries["out_of"])
        records = tries.groupby("student", sort=False).agg(
            right=("correct", "sum"),
            total=("correct", "size"),
            marks=("marks", "sum"),
            out_of=("out_of", "sum"),
        )
        paper = tries.drop_duplicates("question")["out_of"]
        if records["total"].quantile(0.75) < _ONE_PAPER_FROM * len(paper):
            return records.assign(blank=0)
        blank = len(paper) - records["total"]
        return records.assign(total=len(paper), out_of=paper.sum(), blank=blank)

    @cached_property
    def has_marks(self) -> bool:
        """Whether a count of right answers would not be the mark."""
        return self.tries["out_of"].nunique() > 1 or bool(has_part_marks(self.tries).any())

    def only(self, kept: pd.Series) -> Self:
        return replace(self, tries=self.tries[kept])


def quizzes_of(log: Log) -> list[Quiz]:
    """Oldest first."""
    if (answers := log.answers).empty:
        return []
    titles = answers["quiz"].mask(answers["quiz"] == "", _periods(answers["time"]))
    out_of = answers["question"].map(log.questions["full_marks"]).fillna(1)
    groups = answers.assign(out_of=out_of).groupby(titles, sort=False)
    tries = {str(title): first_tries(rows) for title, rows in groups}
    tries = dict(sorted(tries.items(), key=lambda pair: pair[1].index[len(pair[1]) // 2]))

    sections = log.roster["section"]
    sat = pd.DataFrame(
        {title: its["student"].value_counts() for title, its in tries.items()}, sections.index
    ).notna()
    turnout = sat.groupby(sections).transform("sum")
    # A list may hold leavers and nicknames, so a quiz goes by the section's best turnout.
    # Practice is nobody's duty unless most of the list does it.
    size = turnout.max(axis=1) if answers["quiz"].any() else sections.map(sections.value_counts())
    was_set = turnout.mul(2).ge(size.clip(lower=1), axis=0)
    is_aside = ~was_set.any() & (4 * sat.sum() <= sat.sum().max())
    return [
        Quiz(title, its, tuple(sat.index[was_set[title] & ~sat[title]]), bool(is_aside[title]))
        for title, its in tries.items()
    ]


def markbook(quizzes: list[Quiz], students: pd.Index) -> pd.DataFrame:
    """Each student's share of the marks in each quiz; NaN where they did not sit it."""
    shares = {quiz.title: quiz.records["marks"] / quiz.records["out_of"] for quiz in quizzes}
    return pd.DataFrame(shares, index=students)


def _periods(times: pd.Series) -> pd.Series:
    starts = times.dt.normalize()
    is_weekly = starts.max() - starts.min() >= pd.Timedelta(days=_MOST_DAYS)
    if is_weekly:
        starts -= pd.to_timedelta(starts.dt.day_of_week, unit="D")
    first, is_dated = starts.min(), wording.is_dated(times.max())

    def title(start: pd.Timestamp) -> str:
        if not is_dated:
            days = (start - first).days
            return f"Week {days // 7 + 1}" if is_weekly else f"Day {days + 1}"
        return "Week of " * is_weekly + wording.day(start)

    titles = {start: title(start) for start in starts.dropna().unique()}
    return starts.map(titles).astype("str").fillna(UNTITLED)
