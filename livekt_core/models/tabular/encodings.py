"""Ways to lay a log out as a table. Every row stands for one answer, which is its target."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from livekt_core.models.tabular.timeline import NO_ROW, Numbers, Rows, Timeline

WINDOW = 5


class Encoding(ABC):
    @property
    def categorical(self) -> Sequence[int]:
        """The columns whose numbers are labels."""
        return ()

    def context(self, answers: pd.DataFrame) -> Rows:
        """The answers that become context rows, by row number."""
        return np.arange(len(answers))

    @abstractmethod
    def features(self, timeline: Timeline, rows: Rows) -> Numbers:
        """A row of numbers for each of `rows`, blind to its own outcome and to later ones."""


@dataclass(frozen=True)
class StudentRows(Encoding):
    """The paper's row per student: questions 1..T, skills 1..T and outcomes 1..T-1.

    Shorter histories are aligned right and padded with NaN. Test students give no context row.
    """

    length: int
    test_students: frozenset[str] = frozenset()

    @property
    def categorical(self) -> Sequence[int]:
        return range(3 * self.length - 1)

    def context(self, answers: pd.DataFrame) -> Rows:
        students = answers["student"]
        return np.flatnonzero(
            ~students.duplicated(keep="last") & ~students.isin(self.test_students)
        )

    def features(self, timeline: Timeline, rows: Rows) -> Numbers:
        past = timeline.window(rows, self.length - 1)
        steps = np.column_stack([past, rows])
        question, skill = (
            _numbered(timeline.ids[id_], timeline.answered) for id_ in ("question", "skill")
        )
        cells = np.hstack([question[steps], skill[steps], timeline.correct[past]])
        return np.where(np.hstack([steps, steps, past]) == NO_ROW, np.nan, cells)


@dataclass(frozen=True)
class AnswerRows(Encoding):
    """A row per answer, since 30 students would make too small a table.

    TabICL reads ids as quantities, so the row holds what the ids stand for: the student's last
    few answers, and the success rates so far of the student, the question and the skill.
    """

    most_rows: int | None = None

    def context(self, answers: pd.DataFrame) -> Rows:
        """Past `most_rows`, keep each student's latest answers, and what classmates did next from
        where each student now stands. No query has a say, so one context serves them all.
        """
        if self.most_rows is None or len(answers) <= self.most_rows:
            return np.arange(len(answers))
        by_student = answers.groupby("student")["question"]
        came_from = by_student.shift().fillna("")
        age = by_student.cumcount(ascending=False)
        age_at_place = came_from.groupby(came_from).cumcount(ascending=False)
        age = age.mask(came_from.isin(by_student.last()) & (age_at_place < age), age_at_place)
        newest_first = -np.arange(len(answers))
        return np.sort(np.lexsort((newest_first, age))[: self.most_rows])

    def features(self, timeline: Timeline, rows: Rows) -> Numbers:
        student, question, skill = timeline.student, timeline.question, timeline.skill
        columns = []
        for keys in ((question,), (skill,), (student,), (student, skill), (student, question)):
            right, tries = timeline.tally(*keys)
            columns += [(right + 1) / (tries + 2), np.log1p(tries)]
        question_rate, answers_given = columns[0], timeline.tally(student)[1]
        above_class = timeline.sum_before(timeline.correct - question_rate, student)
        # Order of first appearance is a real quantity: in a quiz it is the question's position.
        position = question.clip(max=question[timeline.answered].max(initial=-1) + 1)
        columns += [above_class / (answers_given + 2), position]

        past = timeline.window(rows, WINDOW)
        known = past != NO_ROW
        return np.column_stack(
            [
                *(column[rows] for column in columns),
                np.where(known, timeline.correct[past], 0.5),
                known[:, -1] & (question[past[:, -1]] == question[rows]),
                (known & (skill[past] == skill[rows, None])).mean(axis=1),
            ]
        )


def _numbered(ids: pd.Series, answered: np.ndarray) -> Numbers:
    """Numbers in the ids' own order ("9" before "10"); NaN for an empty id.

    Answered ids get odd numbers, and any other falls on the even number between two of them.
    """
    codes, names = pd.factorize(ids)
    keys = np.array([name.zfill(20) for name in names], dtype=object)
    known = np.sort(keys[np.unique(codes[answered])])
    numbers = np.searchsorted(known, keys, "left") + np.searchsorted(known, keys, "right")
    return np.where(names == "", np.nan, numbers)[codes]
