"""Which column of a long table says when, and which only says how long."""

import re
from collections.abc import Sequence

import numpy as np

from livekt_core.importing import words
from livekt_core.importing.cells import is_number, number, quoted
from livekt_core.importing.choices import Choices
from livekt_core.importing.dates import has_clock, seconds_into_day
from livekt_core.importing.labels import Labels
from livekt_core.importing.layouts.sittings import sitting_times
from livekt_core.importing.ordering import direction
from livekt_core.importing.table import Column, Table, combinations, find
from livekt_core.importing.times import is_dated, no_times, read_times

_EARLIEST_DATE = np.datetime64("1980")
_LONGEST_ANSWER = 1_000_000  # in milliseconds, and more than any in seconds
_DAY_AND_MONTH = re.compile(r"\d\d?/\d\d?")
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
        named = [column for column in columns if column.key in _WHEN and column.sample]
        named.sort(key=lambda column: _WHEN[column.key])

    counters = [column for column in named if column.mostly(is_number) or _is_clock(column)]
    if date := next(filter(_holds_dates, named), None):
        times = read_times(date, choices.day_first)
    elif counters and "time" in choices.columns:
        times = no_times(len(table))
    else:
        times = sitting_times(table, columns, choices)
    if date and not _has_time_of_day(times) and (clock := next(filter(_is_clock, named), None)):
        seconds = np.nan_to_num(clock.map(seconds_into_day))
        times = times + np.round(seconds * 1e6).astype("m8[us]")
    if not np.isnat(times).all() or not counters:
        return times, sequence

    counter = counters[0]
    counts = counter.map(seconds_into_day if _is_clock(counter) else number)
    if counter.mostly(is_number):
        times = read_times(counter, choices.day_first)
    is_calendar = bool((times > _EARLIEST_DATE).any()) or np.nanmin(counts) > _LONGEST_ANSWER
    is_named_so = counter.key in words.DATE or "time" in choices.columns
    if is_calendar or is_named_so or _counts_up(table, counts, student):
        needs_counts = sequence is None and np.isnat(times).all()
        return times, _filled_in(counts) if needs_counts else sequence
    if choices.columns or sequence is not None:
        return no_times(len(table)), sequence
    raise table.ask_for_columns(
        f"The column {quoted([counter.header])} could say when each answer was given or how long "
        "it took. If it says when, name it as the time."
    )


def _holds_dates(column: Column) -> bool:
    # "12/03" could be a mark anywhere else.
    return is_dated(column) or column.mostly(_DAY_AND_MONTH.fullmatch)


def _is_clock(column: Column) -> bool:
    return not is_dated(column) and column.mostly(has_clock)


def _has_time_of_day(times: np.ndarray) -> bool:
    return bool((times > times.astype("M8[D]")).any())


def _counts_up(table: Table, counts: np.ndarray, student: Labels) -> bool:
    """Whether `counts` run in order already, or else never tie and have no other likely meaning."""
    known = ~np.isnan(counts)
    counts, students = counts[known], student.numbers[known]
    if np.ptp(counts) == 0 or direction(counts, students) > 0:
        return True
    if len(combinations(counts, students)[1]) < len(counts):
        return False
    has_few_gaps = (np.diff(np.unique(counts)) == 1).mean() > 0.9
    return bool(has_few_gaps) or all(map(table.headed, ("student", "question", "correct")))


def _filled_in(counts: np.ndarray) -> np.ndarray:
    """A row with no count takes that of the row before."""
    rows = np.where(np.isnan(counts), 0, np.arange(len(counts)))
    return np.nan_to_num(counts[np.maximum.accumulate(rows)], nan=-np.inf)
