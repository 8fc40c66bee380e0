"""From a benchmark's predictions to its scores."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import product

import numpy as np

from livekt_core.evaluation.metrics import (
    Estimate,
    Resamples,
    auc,
    calibration_error,
    log_loss,
    with_interval,
)
from livekt_core.evaluation.results import Experiment, Run, Truth
from livekt_core.models import DEFAULT_MODEL

SLOW_REFERENCE = "akt"  # the paper gives its speed-ups over this model


@dataclass(frozen=True)
class Score:
    """One model in one setting. Times are for one forecast, with any fitting or training."""

    auc: Estimate
    log_loss: float
    calibration_error: float
    wall_seconds: float
    cpu_seconds: float
    epochs: float


@dataclass(frozen=True)
class Summary:
    """One model in each setting, and over all of them. NaN stands for "not measured"."""

    model: str
    title: str
    settings: dict[str, Score]
    mean_auc: Estimate
    behind_default: Estimate  # the default model's mean AUC minus this one's, on the same students
    wall_speed_up: float
    cpu_speed_up: float

    def mean(self, measure: str) -> float:
        return float(np.mean([getattr(score, measure) for score in self.settings.values()]))


def summarise(results: Experiment) -> list[Summary]:
    default = results.runs.get(DEFAULT_MODEL, {})
    reference = results.runs.get(SLOW_REFERENCE, {})
    return [
        Summary(
            model,
            next(iter(runs.values())).title,
            {
                label: _score(truth, runs[label])
                for label, truth in results.truths.items()
                if label in runs
            },
            _mean_auc(results.truths, runs),
            Estimate() if runs is default else _mean_auc(results.truths, default, minus=runs),
            _speed_up(runs, reference, lambda run: run.wall_seconds),
            _speed_up(runs, reference, lambda run: run.cpu_seconds),
        )
        for model, runs in results.runs.items()
    ]


def _score(truth: Truth, run: Run) -> Score:
    scored = truth.correct, run.chances
    return Score(
        with_interval(auc(*scored), Resamples(np.array(truth.students)).auc(*scored)),
        log_loss(*scored),
        calibration_error(*scored),
        run.wall_seconds,
        run.cpu_seconds,
        run.epochs or np.nan,
    )


def _mean_auc(
    truths: dict[str, Truth], runs: dict[str, Run], minus: dict[str, Run] | None = None
) -> Estimate:
    """The mean over settings. A resampled student counts in every setting that tests them."""
    signed = [(1, runs)] if minus is None else [(1, runs), (-1, minus)]
    if any(side.keys() != truths.keys() for _, side in signed):
        return Estimate()
    setting = np.repeat(np.arange(len(truths)), [len(truth.correct) for truth in truths.values()])
    correct = np.concatenate([truth.correct for truth in truths.values()])
    sides = [
        (sign, np.concatenate([side[label].chances for label in truths])) for sign, side in signed
    ]

    resamples = Resamples(np.concatenate([truth.students for truth in truths.values()]))
    value, resampled = 0.0, np.zeros(1)
    for (sign, chances), number in product(sides, range(len(truths))):
        rows, weight = setting == number, sign / len(truths)
        value += weight * auc(correct[rows], chances[rows])
        resampled = resampled + weight * resamples.auc(correct, chances, rows)
    return with_interval(value, resampled)


def _speed_up(
    runs: dict[str, Run], reference: dict[str, Run], seconds: Callable[[Run], float]
) -> float:
    shared = runs.keys() & reference.keys()
    taken = sum(seconds(runs[label]) for label in shared)
    return sum(seconds(reference[label]) for label in shared) / taken if taken else np.nan
