"""Which column of a long table says when, and which only says how long."""

from collections.abc import Sequence

import numpy as np

from livekt_core.importing import words
from livekt_core.importing.cells import is_number, number, quoted
from livekt_core.importing.choices import Choices
from livekt_core.importing.labels import Labels
from livekt_core.importing.layouts.sittings import sitting_times
from livekt_core.importing.ordering import direction
from livekt_core.importing.table import Column, Table, combinations, find
from livekt_core.importing.times import has_clock, is_dated, read_times, seconds_into_day

_WHEN = words.ranked(" ".join([*words.DATE, *words.CLOCK]))


def read_clock(
    table: Table, columns: Sequence[Column], student: Labels, choices: Choices
) -> tuple[np.ndarray, np.ndarray | None]:
    """Each row's time, and any numbers that order the rows where their times do not."""
    order = find(columns, words.ORDER)
    sequence = order.map(number) if order and order.mostly(is_number) else None
    if "time" in choices.columns:
        named = [table.named(choices.columns["time"])] if choices.columns["time"] else []
    else:
        named = [column for column in columns if column.key in _WHEN and _holds_any(column)]
        named.sort(key=lambda column: _WHEN[column.key])

    date = next(filter(_holds_dates, named), None)
    times = read_times(date, choices.day_first) if date else sitting_times(table, columns, choices)
    if date and not _has_time_of_day(times) and (clock := next(filter(_is_clock, named), None)):
        seconds = np.nan_to_num(clock.map(seconds_into_day))
        times = times + np.round(seconds * 1e6).astype("m8[us]")
    counters = [one for one in named if one.mostly(is_number) or _is_clock(one)]
    if not np.isnat(times).all() or not counters:
        return times, sequence

    counter = counters[0]
    if counter.mostly(is_number):
        times = read_times(counter, choices.day_first)
    if not np.isnat(times).all() or sequence is not None:
        return times, sequence
    counts = counter.map(seconds_into_day if _is_clock(counter) else number)
    if counter.key in words.DATE or "time" in choices.columns or _counts_up(counts, student):
        return times, _filled_in(counts)
    if choices.columns:
        return times, None
    raise table.ask_for_columns(
        f"The column {quoted([counter.header])} could say when each answer was given or how long "
        "it took. If it says when, name it as the time."
    )


def _holds_any(column: Column) -> bool:
    return column.cells.dtype.kind == "M" or bool(column.sample)


def _holds_dates(column: Column) -> bool:
    # "12/03" could be a mark anywhere else.
    return is_dated(column) or column.mostly(
        lambda text: text.replace("/", "", 1).isdigit() and "/" in text
    )


def _is_clock(column: Column) -> bool:
    return not is_dated(column) and column.mostly(has_clock)


def _has_time_of_day(times: np.ndarray) -> bool:
    return bool((times > times.astype("M8[D]")).any())


def _counts_up(counts: np.ndarray, student: Labels) -> bool:
    """Whether `counts` already run in order, or number the answers with hardly a gap or a tie."""
    known = ~np.isnan(counts)
    counts, students = counts[known], student.numbers[known]
    if direction(counts, students) or np.ptp(counts) == 0:
        return True
    never_tie = len(combinations(counts, students)[1]) == len(counts)
    return never_tie and bool((np.diff(np.unique(counts)) == 1).mean() > 0.9)


def _filled_in(counts: np.ndarray) -> np.ndarray:
    """A row with no count takes that of the row before."""
    rows = np.where(np.isnan(counts), 0, np.arange(len(counts)))
    return np.nan_to_num(counts[np.maximum.accumulate(rows)], nan=-np.inf)
