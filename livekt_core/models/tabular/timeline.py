"""What was known just before each answer or query: the raw material of every encoding."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.signal import lfilter

Rows = NDArray[np.intp]
Numbers = NDArray[np.float64]

NO_ROW = -1


class Timeline:
    """A log's answers, followed by queries. A query never counts as part of anyone's past.

    `student`, `question` and `skill` number the ids in order of first appearance. Several skills
    on one question count as one skill of their own.
    """

    def __init__(self, answers: pd.DataFrame, queries: pd.DataFrame | None = None) -> None:
        ids = ["student", "question", "skill"]
        self.ids = answers[ids] if queries is None else pd.concat([answers[ids], queries[ids]])
        self.student, self.question, self.skill = (pd.factorize(self.ids[id_])[0] for id_ in ids)
        self.answered = np.arange(len(self.ids)) < len(answers)
        self.correct = np.zeros(len(self.ids))
        self.correct[self.answered] = answers["correct"]

    def sum_before(self, values: NDArray, *keys: Rows) -> Numbers:
        """For each row, the sum of `values` over the earlier answers with the same keys."""
        values = np.where(self.answered, values, 0.0)
        return pd.Series(values).groupby(list(keys)).cumsum().to_numpy() - values

    def tally(self, *keys: Rows) -> tuple[Numbers, Numbers]:
        """For each row, the earlier answers with the same keys: how many right, how many in all."""
        return self.sum_before(self.correct, *keys), self.sum_before(self.answered, *keys)

    def fading_tally(self, kept: float, *keys: Rows) -> tuple[Numbers, Numbers]:
        """Like `tally`, but each new answer leaves the earlier ones only `kept` of their weight."""
        order = np.lexsort(keys)  # stable, so each group has its answers in turn, then its queries
        order = order[self.answered[order]]
        tries = self.sum_before(self.answered, *keys).astype(int)
        # One filter runs through all the groups, and each takes off what is left of those before.
        faded = np.append(0, lfilter([1], [1, -kept], self.correct[order]))
        place = np.zeros(len(tries))
        place[order] = np.arange(len(order)) * (tries[order] == 0)
        start = self.sum_before(place, *keys).astype(int)
        right = faded[start + tries] - faded[start] * kept**tries
        return right, (1 - kept**tries) / (1 - kept)

    def window(self, rows: Rows, length: int) -> Rows:
        """The student's last `length` answers before each row, aligned right with `NO_ROW`."""
        by_student = np.argsort(self.student, kind="stable")
        first = np.searchsorted(self.student[by_student], self.student[rows])
        step = self.sum_before(self.answered, self.student)[rows].astype(int)
        steps = step[:, None] + np.arange(-length, 0)
        return np.where(steps < 0, NO_ROW, by_student[first[:, None] + steps.clip(0)])
