"""How good a set of chances was, given what then happened.

Each metric takes outcomes (1 or 0) and chances, and is NaN where it has no meaning.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

Numbers = NDArray[np.float64]
Metric = Callable[[ArrayLike, ArrayLike], float]

_SUREST = 1e-6  # keeps the loss of one confident miss finite


class CalibrationBin(NamedTuple):
    predicted: float  # the mean chance
    observed: float  # the share that was right
    answers: int


class Interval(NamedTuple):
    low: float
    high: float


def auc(correct: ArrayLike, chances: ArrayLike) -> float:
    """How often a right answer had a higher chance than a wrong one; a tie counts half."""
    correct, chances = _paired(correct, chances)
    _, level = np.unique(chances, return_inverse=True)
    right, wrong = np.bincount(level, correct), np.bincount(level, 1 - correct)
    pairs = right.sum() * wrong.sum()
    return float(right @ (wrong.cumsum() - wrong / 2) / pairs) if pairs else np.nan


def log_loss(correct: ArrayLike, chances: ArrayLike) -> float:
    """The mean surprise in nats. A coin toss scores 0.693, and lower is better."""
    correct, chances = _paired(correct, chances)
    given = np.where(correct == 1, chances, 1 - chances).clip(_SUREST)
    return float(-np.log(given).mean()) if len(given) else np.nan


def calibration_bins(
    correct: ArrayLike, chances: ArrayLike, bins: int = 10
) -> list[CalibrationBin]:
    """Up to `bins` groups of about equal size, by rising chance. Equal chances stay together."""
    correct, chances = _paired(correct, chances)
    lower = np.searchsorted(np.sort(chances), chances)
    group = lower * bins // max(len(chances), 1)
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


def bootstrap_interval(
    metric: Metric,
    correct: ArrayLike,
    chances: ArrayLike,
    students: ArrayLike,
    *,
    minus: ArrayLike | None = None,
    resamples: int = 500,
    seed: int = 0,
) -> Interval:
    """The 95% interval of `metric`, or of its lead over the rival chances in `minus`."""
    correct, chances = _paired(correct, chances)
    rival = None if minus is None else _paired(correct, minus)[1]

    def statistic(rows: NDArray[np.intp]) -> float:
        value = metric(correct[rows], chances[rows])
        return value if rival is None else value - metric(correct[rows], rival[rows])

    return resampled_interval(statistic, students, resamples=resamples, seed=seed)


def resampled_interval(
    statistic: Callable[[NDArray[np.intp]], float],
    students: ArrayLike,
    *,
    resamples: int = 500,
    seed: int = 0,
) -> Interval:
    """The 95% interval of a statistic of row numbers, where `students` says whose each row is.

    It draws whole students, because one student's answers are not independent.
    """
    names, owner = np.unique(np.asarray(students, dtype=str), return_inverse=True)
    if len(names) < 2:
        return Interval(np.nan, np.nan)
    rng, rows = np.random.default_rng(seed), np.arange(len(owner))
    values = np.empty(resamples)
    for draw in range(resamples):
        times_drawn = np.bincount(rng.integers(len(names), size=len(names)), minlength=len(names))
        values[draw] = statistic(rows.repeat(times_drawn[owner]))
    values = values[~np.isnan(values)]
    if not len(values):
        return Interval(np.nan, np.nan)
    return Interval(*np.quantile(values, [0.025, 0.975]).tolist())


def _paired(correct: ArrayLike, chances: ArrayLike) -> tuple[Numbers, Numbers]:
    correct, chances = np.asarray(correct, dtype=float), np.asarray(chances, dtype=float)
    if correct.shape != chances.shape:
        raise ValueError(f"There are {correct.size} outcomes but {chances.size} chances.")
    return correct, chances
