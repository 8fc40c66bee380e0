"""The paper's figure: AUC and time against T."""

from collections.abc import Sequence
from itertools import cycle
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from livekt_core.evaluation.results import Experiment
from livekt_core.evaluation.summary import Summary

_MARKERS = "osD^vPX*<>"  # so that colour is not the only way to tell models apart
_SPREAD = 0.3  # of the gap between settings, so that the intervals do not hide each other


def draw(results: Experiment, summaries: Sequence[Summary]) -> Figure:
    figure = Figure(figsize=(11, 4.2), layout="constrained")
    accuracy, time = figure.subplots(1, 2, sharex=True)
    labels = list(results.truths)
    offsets = np.linspace(-_SPREAD / 2, _SPREAD / 2, len(summaries) + 2)[1:-1]
    for summary, offset, marker in zip(summaries, offsets, cycle(_MARKERS)):
        places = [labels.index(label) + offset for label in summary.settings]
        scores = summary.settings.values()
        [line] = accuracy.plot(
            places, [score.auc.value for score in scores], marker=marker, label=summary.title
        )
        lows, highs = [score.auc.low for score in scores], [score.auc.high for score in scores]
        accuracy.vlines(places, lows, highs, color=line.get_color(), alpha=0.35)
        time.plot(places, [score.wall_seconds for score in scores], marker=marker)
    accuracy.set(ylabel="AUC, with 95% interval")
    time.set(ylabel="Wall time (seconds)", yscale="log")
    for panel in (accuracy, time):
        panel.set_xticks(range(len(labels)), labels)
        panel.grid(axis="y", alpha=0.3)
        panel.spines[["top", "right"]].set_visible(False)
    figure.suptitle(results.data, parse_math=False)
    figure.legend(loc="outside right center", frameon=False)
    return figure


def save_figure(results: Experiment, summaries: Sequence[Summary], path: Path) -> None:
    draw(results, summaries).savefig(path, dpi=130)
