"""Groups of students who give the same wrong answers more often than chance explains.

Weak students share popular wrong answers by luck. So a group counts only if naming its members and
its mistakes describes the class's answers in fewer bits than each student's strength does alone.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import expit, gammaln, logit, xlogy

from livekt_core.insights.ability import ease, strength_elsewhere
from livekt_core.insights.tallies import first_tries
from livekt_core.log import Log, all_as_meant, is_mistake

SMALLEST = 3
_MOST_MISTAKES, _MOST_STUDENTS, _MOST_GROUPS, _ROUNDS = 400, 600, 4, 4
_MEMBERS_RATE = 0.82  # how often a member makes one of the group's mistakes
_SHARE_THEIRS = 0.1  # of all the common mistakes, beforehand
_MARGIN = 1.0  # in nats


@dataclass(frozen=True)
class SharedMistake:
    """The group's `students` who gave this wrong `response`, and how many `others` did."""

    question: str
    quiz: str
    response: str
    students: list[str]
    others: int


@dataclass(frozen=True)
class MistakeGroup:
    students: list[str]
    mistakes: list[SharedMistake]  # oldest first


def mistake_groups(log: Log) -> list[MistakeGroup]:
    """From first tries, the clearest first. Usually there is none."""
    tries = first_tries(log.answers)
    tries = tries[tries["student"].isin(tries["student"].unique()[-_MOST_STUDENTS:])]
    tries = tries.assign(miss=1 - expit(ease(tries) + strength_elsewhere(tries)))
    wrong = tries[is_mistake(tries)]
    wrong = wrong.assign(meant=all_as_meant(wrong["response"]))
    kinds = wrong.groupby(["question", "meant"], sort=False)
    common = wrong[kinds["student"].transform("size") >= SMALLEST]
    mistakes = common.drop_duplicates(["question", "meant"]).tail(_MOST_MISTAKES)
    if mistakes["question"].nunique() < 2:
        return []

    tries = tries[tries["question"].isin(mistakes["question"])]
    miss = tries.pivot(index="student", columns="question", values="miss")[mistakes["question"]]
    kind = pd.MultiIndex.from_frame(mistakes[["question", "meant"]]).get_indexer(
        pd.MultiIndex.from_frame(common[["question", "meant"]])
    )
    gave = np.zeros(miss.shape, dtype=bool)
    gave[miss.index.get_indexer(pd.Index(common["student"]))[kind >= 0], kind[kind >= 0]] = True
    search = _Search(gave, miss.to_numpy())
    groups: list[MistakeGroup] = []
    while len(groups) < _MOST_GROUPS and (found := search.take_best()):
        members, theirs = found
        shared = [
            SharedMistake(
                mistakes["question"].iloc[one],
                mistakes["quiz"].iloc[one],
                mistakes["response"].iloc[one],
                miss.index[members & search.gave[:, one]].tolist(),
                int(search.gave[~members, one].sum()),
            )
            for one in np.flatnonzero(theirs)
        ]
        groups.append(MistakeGroup(miss.index[members].tolist(), shared))
    return groups


class _Search:
    """Tables have a row per student and a column per mistake. `miss` is NaN where not tried."""

    def __init__(self, gave: np.ndarray, miss: np.ndarray) -> None:
        self.gave, tried = gave, ~np.isnan(miss)
        self._is_free = np.ones(gave.shape[1], dtype=bool)
        miss = np.nan_to_num(miss)
        by_luck = np.clip(miss * gave.sum(axis=0) / miss.sum(axis=0), 0.01, 0.95)
        self._expected = by_luck * tried
        self._lead_of_members = gave * np.log(_MEMBERS_RATE / by_luck)
        self._lead_of_members += (tried & ~gave) * np.log((1 - _MEMBERS_RATE) / (1 - by_luck))

    def take_best(self) -> tuple[np.ndarray, np.ndarray] | None:
        """A group's members and mistakes. Each mistake's own students are tried as a start."""
        groups = _distinct(self.gave.T)
        best: tuple[float, np.ndarray, np.ndarray] | None = None
        for _ in range(_ROUNDS):
            odds = self._gains(groups) + logit(_SHARE_THEIRS)  # that each mistake is the group's
            saved = (np.logaddexp(0, odds) + np.log1p(-_SHARE_THEIRS)).sum(axis=1)
            saved = np.where((odds > 0).sum(axis=1) > 1, saved, -np.inf) - self._cost_of_naming(
                groups
            )
            top = int(saved.argmax())
            if saved[top] > (best[0] if best else _MARGIN):
                best = saved[top], groups[top], odds[top] > 0
            votes = expit(odds) @ self._lead_of_members.T
            groups = _distinct(votes > 1)
        if best:
            self._is_free &= ~best[2]
        return best[1:] if best else None

    def _gains(self, groups: np.ndarray) -> np.ndarray:
        """For each group and mistake, the nats saved by taking it for the group's."""
        members = groups.astype(float)
        gave = members @ self.gave
        # The others keep their strengths, and need explain only their own share of the mistake.
        others, expected = self.gave.sum(axis=0) - gave, (1 - members) @ self._expected + 1e-9
        rest = xlogy(others, others / expected) + expected - others
        gains = members @ self._lead_of_members + np.where(others < expected, rest, 0)
        return np.where((gave >= SMALLEST) & self._is_free, gains, -np.inf)

    def _cost_of_naming(self, groups: np.ndarray) -> np.ndarray:
        size, students = groups.sum(axis=1), groups.shape[1]
        return gammaln(students + 1) - gammaln(size + 1) - gammaln(students - size + 1)


def _distinct(rows: np.ndarray) -> np.ndarray:
    return np.array([*{row.tobytes(): row for row in rows}.values()])
