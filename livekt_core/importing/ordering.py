"""Rows into the order in which they happened."""

import numpy as np
import pandas as pd


def as_moments(times: np.ndarray) -> np.ndarray:
    """Times as numbers, with NaN for NaT."""
    return np.where(np.isnat(times), np.nan, times.astype("int64"))


def chronological(
    moments: np.ndarray, students: np.ndarray, sequence: np.ndarray | None = None
) -> np.ndarray:
    """The rows, oldest first. `sequence` settles ties, and then the file's own order does.

    A row with no moment stays just after that student's previous row, or before their next.
    """
    rows = np.arange(len(moments))
    known = ~np.isnan(moments)
    if sequence is None and (np.diff(moments[known]) >= 0).all():
        return rows
    if direction(moments[known], students[known]) < 0:
        rows = rows[::-1]
    in_order = pd.Series(moments[rows])
    if not known.all():
        own = in_order.groupby(students[rows])
        in_order = own.ffill().fillna(own.bfill()).fillna(in_order.ffill()).fillna(-np.inf)
    ties = np.zeros(len(rows)) if sequence is None else sequence[rows]
    return rows[np.lexsort((ties, in_order.to_numpy()))]


def direction(moments: np.ndarray, students: np.ndarray) -> int:
    """1 if the file plainly lists each student's rows oldest first, -1 if newest first, else 0."""
    by_student = np.argsort(students, kind="stable")
    steps = np.diff(moments[by_student])[np.diff(students[by_student]) == 0]
    if not steps.any():
        steps = np.diff(moments)
    later, earlier = (steps > 0).sum(), (steps < 0).sum()
    return int(later > 9 * earlier) - int(earlier > 9 * later)
