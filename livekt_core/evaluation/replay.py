"""How a model would have done on this very class, had it predicted each answer in turn."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from livekt_core.evaluation import metrics
from livekt_core.log import Log
from livekt_core.models.base import Chances

FLAG_BELOW = 0.5
SMALLEST_GROUP = 10
ENOUGH_OF_EACH_OUTCOME = 30
ENOUGH_STUDENTS = 5

_ENOUGH_FLAGS = 10
_RESAMPLES = 200


class Estimate(NamedTuple):
    """A figure and its 95% interval. All three are NaN where there is too little to go on."""

    value: float
    low: float
    high: float


@dataclass(frozen=True)
class Scorecard:
    flags: int
    flags_that_missed: Estimate
    misses_flagged: Estimate
    auc: Estimate
    predicted: float  # the mean chance
    observed: float  # the share that was right
    calibration: list[metrics.CalibrationBin]


def replayed(log: Log, chances: Chances) -> pd.DataFrame:
    """`student`, `correct` and `chance` for each answer, given a model's replay of `log`.

    A student's first answer is left out, because percent correct has nothing to say about it.
    """
    table = log.answers[["student", "correct"]].assign(chance=chances)
    return table[table.duplicated("student")]


def is_thin(replay: pd.DataFrame) -> bool:
    """Whether there are too few students, right answers or misses for a verdict."""
    right = int(replay["correct"].sum())
    rarer = min(right, len(replay) - right)
    return rarer < ENOUGH_OF_EACH_OUTCOME or replay["student"].nunique() < ENOUGH_STUDENTS


def scorecard(replay: pd.DataFrame) -> Scorecard:
    flagged, missed = replay["chance"] < FLAG_BELOW, replay["correct"] == 0
    columns = replay["correct"], replay["chance"]
    interval = metrics.bootstrap_interval(
        metrics.auc, *columns, replay["student"], resamples=_RESAMPLES
    )
    return Scorecard(
        flags=int(flagged.sum()),
        flags_that_missed=_share(missed[flagged], replay.loc[flagged, "student"]),
        misses_flagged=_share(flagged[missed], replay.loc[missed, "student"]),
        auc=Estimate(metrics.auc(*columns), *interval),
        predicted=replay["chance"].mean(),
        observed=replay["correct"].mean(),
        calibration=metrics.calibration_bins(*columns, bins=int(np.clip(len(replay) // 40, 2, 10))),
    )


def lead(replay: pd.DataFrame, rival: pd.DataFrame) -> Estimate:
    """How much higher the AUC of one replay is than a rival's of the same answers."""
    correct, ours, theirs = replay["correct"], replay["chance"], rival["chance"]
    interval = metrics.bootstrap_interval(
        metrics.auc, correct, ours, replay["student"], minus=theirs, resamples=_RESAMPLES
    )
    return Estimate(metrics.auc(correct, ours) - metrics.auc(correct, theirs), *interval)


def by_group(
    replay: pd.DataFrame, groups: pd.Series
) -> tuple[dict[str, tuple[int, Scorecard]], int]:
    """Each group's size and scorecard, and how many groups were too small to show.

    `groups` gives each student's group, by id. A student whose group is empty is left out.
    """
    shown, hidden = {}, 0
    for group, rows in replay.groupby(replay["student"].map(groups[groups != ""])):
        if (size := rows["student"].nunique()) >= SMALLEST_GROUP:
            shown[str(group)] = (size, scorecard(rows))
        else:
            hidden += 1
    return shown, hidden


def _share(hits: pd.Series, students: ArrayLike) -> Estimate:
    if len(hits) < _ENOUGH_FLAGS:
        return Estimate(np.nan, np.nan, np.nan)
    values = hits.to_numpy(dtype=float)
    drawn = metrics.resampled_interval(
        lambda rows: values[rows].mean(), students, resamples=_RESAMPLES
    )
    # Resampling claims certainty when every case went one way; the "rule of three" does not.
    margin = 3 / len(values)
    return Estimate(values.mean(), min(drawn.low, 1 - margin), max(drawn.high, margin))
