"""How good a set of chances was, given what then happened.

Each metric takes outcomes (1 or 0) and chances, and is NaN where it has no meaning.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_array

Numbers = NDArray[np.float64]
Selection = slice | NDArray[np.bool_]

_LEVELS = 2048
_SUREST = 1e-6  # keeps the loss of one confident miss finite


class CalibrationBin(NamedTuple):
    predicted: float  # the mean chance
    observed: float  # the share that was right
    answers: int


class Estimate(NamedTuple):
    """A figure and its 95% interval. They are NaN where there is too little to go on."""

    value: float = np.nan
    low: float = np.nan
    high: float = np.nan


def auc(correct: ArrayLike, chances: ArrayLike) -> float:
    """How often a right answer had a higher chance than a wrong one; a tie counts half.

    scikit-learn's takes a second to import, which a page cannot spare.
    """
    correct, chances = _paired(correct, chances)
    _, level = np.unique(chances, return_inverse=True)
    return float(_auc(np.bincount(level, correct), np.bincount(level, 1 - correct)))


def log_loss(correct: ArrayLike, chances: ArrayLike) -> float:
    """The mean surprise in nats. A coin toss scores 0.693, and lower is better."""
    from sklearn import metrics

    correct, chances = _paired(correct, chances)
    chances = chances.clip(_SUREST, 1 - _SUREST)
    return metrics.log_loss(correct, chances, labels=[0, 1]) if len(correct) else np.nan


def calibration_bins(
    correct: ArrayLike, chances: ArrayLike, bins: int = 10
) -> list[CalibrationBin]:
    """Up to `bins` groups of about equal size, by rising chance."""
    correct, chances = _paired(correct, chances)
    group = _equal_groups(chances, bins)
    members = [group == number for number in np.unique(group)]
    return [
        CalibrationBin(float(chances[rows].mean()), float(correct[rows].mean()), int(rows.sum()))
        for rows in members
    ]


def calibration_error(correct: ArrayLike, chances: ArrayLike, bins: int = 10) -> float:
    """The mean gap between the chance given and the share right, over `calibration_bins`."""
    groups = calibration_bins(correct, chances, bins)
    gaps = [abs(group.predicted - group.observed) for group in groups]
    return float(np.average(gaps, weights=[group.answers for group in groups])) if gaps else np.nan


class Resamples:
    """Whole students drawn with replacement, because one student's answers are not independent.

    `students` says whose each answer is. Each method gives its figure for every resample.
    """

    def __init__(self, students: pd.Series | np.ndarray, count: int = 500) -> None:
        self._owner, names = pd.factorize(pd.Series(students, dtype="str"), sort=True)
        rng, size = np.random.default_rng(0), len(names)
        draws = [
            np.bincount(rng.integers(size, size=size), minlength=size)
            for _ in range(count * (size > 1))
        ]
        self._times_drawn: np.ndarray = np.reshape(draws, (len(draws), size))

    def auc(self, correct: ArrayLike, chances: ArrayLike, rows: Selection = slice(None)) -> Numbers:
        """Chances are put in order once, and in so many levels that no interval shows it."""
        correct, chances = (one[rows] for one in _paired(correct, chances))
        level = _equal_groups(chances, _LEVELS)
        right, wrong = (self._sums(one, level, _LEVELS, rows) for one in (correct, 1 - correct))
        return _auc(right, wrong)

    def mean(self, values: ArrayLike) -> Numbers:
        values, level = np.asarray(values, dtype=float), np.zeros(len(self._owner), int)
        total, count = (
            self._sums(it, level, 1, slice(None)) for it in (values, np.ones_like(values))
        )
        return (total / count)[:, 0]

    def _sums(
        self, values: Numbers, level: NDArray[np.intp], levels: int, rows: Selection
    ) -> Numbers:
        shape = self._times_drawn.shape[1], levels
        return self._times_drawn @ csr_array((values, (self._owner[rows], level)), shape)


def with_interval(value: float, resampled: Numbers) -> Estimate:
    known = resampled[~np.isnan(resampled)]
    return Estimate(value, *np.quantile(known, [0.025, 0.975]).tolist() if len(known) else ())


def _auc(right: np.ndarray, wrong: np.ndarray) -> Numbers:
    """From counts by rising chance, along the last axis."""
    in_order = (right * (wrong.cumsum(axis=-1) - wrong / 2)).sum(axis=-1)
    with np.errstate(invalid="ignore"):
        return in_order / (right.sum(axis=-1) * wrong.sum(axis=-1))


def _equal_groups(chances: Numbers, count: int) -> NDArray[np.intp]:
    """Equal chances stay together."""
    _, level, sizes = np.unique(chances, return_inverse=True, return_counts=True)
    return ((sizes.cumsum() - sizes) * count // max(len(chances), 1))[level]


def _paired(correct: ArrayLike, chances: ArrayLike) -> tuple[Numbers, Numbers]:
    correct, chances = np.asarray(correct, dtype=float), np.asarray(chances, dtype=float)
    if correct.shape != chances.shape:
        raise ValueError(f"There are {correct.size} outcomes but {chances.size} chances.")
    return correct, chances
