"""A benchmark's scores as text that reads well in a terminal and is also Markdown."""

from collections import defaultdict
from collections.abc import Sequence
from math import isnan

import numpy as np
from tabulate import tabulate

from livekt_core.evaluation.results import Experiment
from livekt_core.evaluation.summary import SLOW_REFERENCE, Estimate, Summary
from livekt_core.models import DEFAULT_MODEL, MODELS

MISSING = "-"
FEW_ANSWERS = 50


def report(results: Experiment, summaries: Sequence[Summary]) -> str:
    counts = [f"{len(truth.correct):,} at {label}" for label, truth in results.truths.items()]
    parts = [f"{results.data}. Answers predicted: {'; '.join(counts)}."]
    if summaries:
        parts += [
            "AUC, with 95% intervals from resampling students:",
            _auc_table(list(results.truths), summaries),
            "Means. Times are in seconds, for one forecast with any fitting or training:",
            _detail_table(summaries),
        ]
    return "\n\n".join([*parts, "\n".join(f"- {note}" for note in _notes(results))])


def _auc_table(labels: list[str], summaries: Sequence[Summary]) -> str:
    columns = {"Model": [summary.title for summary in summaries]}
    for label in labels:
        scores = [summary.settings.get(label) for summary in summaries]
        columns[label] = [_estimate(score.auc) if score else MISSING for score in scores]
    if len(labels) > 1:
        columns["Mean"] = [_estimate(summary.mean_auc) for summary in summaries]
    return tabulate(columns, "keys", "github", disable_numparse=True)


def _detail_table(summaries: Sequence[Summary]) -> str:
    rows = [
        {
            "Model": summary.title,
            f"{MODELS[DEFAULT_MODEL].title}'s lead in AUC": _lead(summary.behind_default),
            "Log loss": f"{summary.mean('log_loss'):.3f}",
            "Calibration error": f"{summary.mean('calibration_error'):.3f}",
            "Wall time": _rounded(summary.mean("wall_seconds")),
            "CPU time": _rounded(summary.mean("cpu_seconds")),
            "Epochs": _rounded(summary.mean("epochs")),
            f"Speed-up over {MODELS[SLOW_REFERENCE].title}": _rounded(summary.wall_speed_up, "x"),
            "In CPU time": _rounded(summary.cpu_speed_up, "x"),
        }
        for summary in summaries
    ]
    columns = {heading: [row[heading] for row in rows] for heading in rows[0]}
    return tabulate(
        {name: cells for name, cells in columns.items() if set(cells) != {MISSING}},
        "keys",
        "github",
        disable_numparse=True,
    )


def _notes(results: Experiment) -> list[str]:
    titles_on: defaultdict[str, dict[str, None]] = defaultdict(dict)
    for runs in results.runs.values():
        for run in runs.values():
            titles_on[run.hardware][run.title] = None
    gaps = {
        next(iter(runs.values())).title: [label for label in results.truths if label not in runs]
        for runs in results.runs.values()
    }
    credits = (MODELS[model].attribution for model in results.runs if model in MODELS)
    is_small = any(len(truth.correct) < FEW_ANSWERS for truth in results.truths.values())
    warning = (
        "So few answers make both the scores and their intervals unreliable. "
        "Try --folds 5, or --protocol class with more --classes."
    )
    return [
        *([warning] if is_small else []),
        *(f"{', '.join(titles)}: ran on {hardware}." for hardware, titles in titles_on.items()),
        *(
            f"{title}: not run at {', '.join(labels)}, which its means and speed-ups leave out."
            for title, labels in gaps.items()
            if labels
        ),
        *(f"{model}: not run. {reason}" for model, reason in results.not_run.items()),
        *filter(None, credits),
    ]


def _estimate(estimate: Estimate, sign: str = "") -> str:
    if isnan(estimate.value):
        return MISSING
    interval = f" ({estimate.low:{sign}.3f}, {estimate.high:{sign}.3f})"
    return f"{estimate.value:{sign}.3f}" + ("" if isnan(estimate.low) else interval)


def _lead(lead: Estimate) -> str:
    is_tie = not isnan(lead.value) and lead.low <= 0 <= lead.high
    return _estimate(lead, sign="+") + (" tie" if is_tie else "")


def _rounded(number: float, unit: str = "") -> str:
    """Two significant figures below 100, and whole numbers above."""
    if isnan(number):
        return MISSING
    if number >= 100:
        return f"{number:,.0f}{unit}"
    return np.format_float_positional(number, precision=2, fractional=False, trim="-") + unit
