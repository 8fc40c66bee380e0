"""Whether each student is gaining on their classmates or falling behind them."""

import numpy as np
import pandas as pd

from livekt_core.insights.tallies import usual_results
from livekt_core.log import Log

RISING, STEADY, SLIPPING, UNKNOWN = "Rising", "Steady", "Slipping", ""
ENOUGH_ANSWERS = 12

_LOOK_BACK = 60
_WINDOW = 10
_BEYOND_LUCK = 1.96  # standard errors


def trends(log: Log) -> pd.DataFrame:
    """By student: the `trend` in a word, and the `course` behind it, oldest first.

    Both count each answer against how classmates did on that question, so that a harder week is
    no slip. The word compares the two halves of the student's latest answers.
    """
    answers = log.answers
    surplus = (answers["correct"] - usual_results(log)).to_numpy()
    rows = answers.groupby("student", sort=False).indices
    latest = [surplus[own[-_LOOK_BACK:]] for own in rows.values()]
    return pd.DataFrame(
        {"trend": map(_word, latest), "course": map(_course, latest)},
        index=pd.Index(list(rows), dtype="str"),
    )


def _word(surplus: np.ndarray) -> str:
    if len(surplus) < ENOUGH_ANSWERS:
        return UNKNOWN
    before, lately = np.array_split(surplus, 2)
    change = lately.mean() - before.mean()
    luck = _BEYOND_LUCK * 2 * surplus.std() / np.sqrt(len(surplus))
    if abs(change) < max(luck, 0.15):
        return STEADY
    return RISING if change > 0 else SLIPPING


def _course(surplus: np.ndarray) -> list[float]:
    if len(surplus) < ENOUGH_ANSWERS:
        return []
    window = min(_WINDOW, len(surplus) // 2)
    return np.convolve(surplus, np.full(window, 1 / window), mode="valid").round(2).tolist()
