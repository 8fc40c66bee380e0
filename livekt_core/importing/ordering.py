"""Rows into the order in which they happened."""

from collections import defaultdict
from itertools import count

import numpy as np
import pandas as pd

from livekt_core.importing.cells import is_number, number
from livekt_core.importing.dates import seconds_into_day
from livekt_core.importing.plan import Plan
from livekt_core.importing.roles import Role
from livekt_core.importing.table import Column
from livekt_core.importing.times import is_dated, no_times, read_times


def read_clock(plan: Plan) -> tuple[np.ndarray, np.ndarray | None]:
    """Each row's earliest time on both clocks, and any numbers that order rows besides."""
    times, columns = no_times(len(plan.body)), plan.columns(Role.TIME)
    for column in filter(None, [*columns, plan.date]):
        if not is_clock(column):
            times = np.fmin(times, read_times(column, plan.day_first))
    if (clock := plan.column(Role.CLOCK)) and not (times[0] > times[0].astype("M8[D]")).any():
        times += np.round(np.nan_to_num(clock.map(seconds_into_day)) * 1e6).astype("m8[us]")
    if order := plan.column(Role.ORDER):
        return times, order.map(number)
    if plan.renamed and not columns and (asked := plan.column(Role.QUESTION)):
        return times, asked.map(defaultdict(int, zip(plan.renamed, count())).__getitem__)
    if not (columns and np.isnat(times).all()):
        return times, None
    counts = counted(columns[0])  # a row with no count takes that of the row before
    return times, pd.Series(counts).ffill().fillna(-np.inf).to_numpy()


def is_clock(column: Column) -> bool:
    return not is_dated(column) and column.mostly(lambda text: seconds_into_day(text) >= 0)


def counted(column: Column) -> np.ndarray:
    return column.map(number if column.mostly(is_number) else seconds_into_day)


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
