"""How a model would have done on this very class, had it predicted each answer in turn."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from livekt_core.evaluation import metrics
from livekt_core.evaluation.metrics import Estimate, Resamples, with_interval
from livekt_core.log import Log
from livekt_core.models.base import Chances, Rows

FLAG_BELOW = 0.5
SMALLEST_GROUP = 10
MOST_CHECKED = 5_000
ENOUGH_OF_EACH_OUTCOME = 30
STUDENTS_FOR_A_VERDICT = 5

_ENOUGH_FLAGS = 10
_RESAMPLES = 200


@dataclass(frozen=True)
class Scorecard:
    flags: int
    flags_that_missed: Estimate
    misses_flagged: Estimate
    auc: Estimate
    predicted: float  # the mean chance
    observed: float  # the share that was right
    calibration: list[metrics.CalibrationBin]


def rows_to_check(log: Log) -> Rows:
    """All but each student's first answer, of which percent correct has nothing to say.

    Of a large class they are a random `MOST_CHECKED`, since more would hardly change the figures.
    """
    rows = np.flatnonzero(log.answers.duplicated("student"))
    return np.sort(np.random.default_rng(0).permutation(rows)[:MOST_CHECKED])


def replayed(log: Log, rows: Rows, chances: Chances) -> pd.DataFrame:
    """`student`, `correct` and `chance`, given a model's replay of these rows."""
    return log.answers[["student", "correct"]].iloc[rows].assign(chance=chances)


def is_thin(replay: pd.DataFrame) -> bool:
    """Whether there are too few students, right answers or misses for a verdict."""
    right = int(replay["correct"].sum())
    rarer = min(right, len(replay) - right)
    return rarer < ENOUGH_OF_EACH_OUTCOME or replay["student"].nunique() < STUDENTS_FOR_A_VERDICT


def scorecard(replay: pd.DataFrame) -> Scorecard:
    flagged, missed = replay["chance"] < FLAG_BELOW, replay["correct"] == 0
    columns = replay["correct"], replay["chance"]
    resamples = Resamples(replay["student"], _RESAMPLES)
    return Scorecard(
        flags=int(flagged.sum()),
        flags_that_missed=_share(missed[flagged], replay.loc[flagged, "student"]),
        misses_flagged=_share(flagged[missed], replay.loc[missed, "student"]),
        auc=with_interval(metrics.auc(*columns), resamples.auc(*columns)),
        predicted=replay["chance"].mean(),
        observed=replay["correct"].mean(),
        calibration=metrics.calibration_bins(*columns, bins=int(np.clip(len(replay) // 40, 2, 10))),
    )


def lead(replay: pd.DataFrame, rival: pd.DataFrame) -> Estimate:
    """How much higher the AUC of one replay is than a rival's of the same answers."""
    correct, ours, theirs = replay["correct"], replay["chance"], rival["chance"]
    resamples = Resamples(replay["student"], _RESAMPLES)
    gap = metrics.auc(correct, ours) - metrics.auc(correct, theirs)
    return with_interval(gap, resamples.auc(correct, ours) - resamples.auc(correct, theirs))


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


def _share(hits: pd.Series, students: pd.Series) -> Estimate:
    if len(hits) < _ENOUGH_FLAGS:
        return Estimate()
    drawn = with_interval(hits.mean(), Resamples(students, _RESAMPLES).mean(hits))
    # Resampling claims certainty when every case went one way; the "rule of three" does not.
    margin = 3 / len(hits)
    return Estimate(drawn.value, min(drawn.low, 1 - margin), max(drawn.high, margin))
