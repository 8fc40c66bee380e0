"""A column of times, whether they are ISO dates, spelt out, or counts of seconds or days."""

import numpy as np
import pandas as pd

from livekt_core.clock import LEAST_UNIX_SECONDS, START, TIME
from livekt_core.importing.cells import is_number, number
from livekt_core.importing.dates import looks_like_date, on_both_clocks, parse_dates
from livekt_core.importing.table import Column

_ISO = r"(?:19|20)\d\d-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d{1,9})?)?)?"
_ZONE = r" ?(?:Z|[+-]\d\d(?::?\d\d)?)"
_ELAPSED = r"\d{1,4} days \d\d:\d\d:\d\d(?:\.\d{1,6})?"
_COMPACT_DATES = {8: "%Y%m%d", 12: "%Y%m%d%H%M", 14: "%Y%m%d%H%M%S"}

_FIRST_EXCEL_DAY, _LAST_EXCEL_DAY = 36_526, 73_050  # the years 2000 to 2099
_LEAST_SECONDS = 100_000  # smaller numbers count steps, or say how long an answer took
_MOST_UNIX_SECONDS = 1e10


def is_dated(column: Column) -> bool:
    return column.mostly(looks_like_date)


def is_excel_days(column: Column) -> bool:
    """Whether `column` may hold dates that have lost their format, such as 46095.54."""
    return column.mostly(lambda text: _FIRST_EXCEL_DAY <= number(text) <= _LAST_EXCEL_DAY)


def no_times(count: int) -> np.ndarray:
    return np.full((2, count), "NaT", dtype=TIME)


def read_times(column: Column, day_first: bool | None) -> np.ndarray:
    """Each row's time as `on_both_clocks` gives it, or NaT. Small counts are no times."""
    if column.is_datetime:
        return on_both_clocks(pd.DatetimeIndex(column.cells))
    if column.mostly(is_number):
        return _from_numbers(column.map(number))
    texts = pd.Series(column.values, dtype="str")
    times = no_times(len(texts))
    for pattern, utc in ((_ISO, False), (_ISO + _ZONE, True)):
        if (matching := texts.str.fullmatch(pattern).to_numpy()).any():
            parsed = pd.to_datetime(texts[matching], format="ISO8601", utc=utc, errors="coerce")
            times[:, matching] = on_both_clocks(pd.DatetimeIndex(parsed))
    if (elapsed := texts.str.fullmatch(_ELAPSED).to_numpy()).any():
        times[0, elapsed] = START + pd.to_timedelta(texts[elapsed], errors="coerce")
    # Text without a digit, such as "-" or "not yet", stands for a missing time.
    if (spelt := np.isnat(times[0]) & texts.str.contains(r"\d").to_numpy()).any():
        times[:, spelt] = parse_dates(texts[spelt].to_numpy(), column, day_first)
    return times[:, column.codes]


def _from_numbers(numbers: np.ndarray) -> np.ndarray:
    least, most = np.nanmin(numbers), np.nanmax(numbers)
    if least >= _FIRST_EXCEL_DAY and most <= _LAST_EXCEL_DAY:
        seconds = np.round(numbers * 86_400).astype("m8[s]")
        return on_both_clocks(pd.DatetimeIndex(np.datetime64("1899-12-30", "us") + seconds))
    if (pattern := _COMPACT_DATES.get(len(f"{most:.0f}"))) and f"{least:.0f}".startswith("20"):
        texts = pd.Series(numbers).map("{:.0f}".format)
        dates = pd.DatetimeIndex(pd.to_datetime(texts, format=pattern, errors="coerce"))
        if np.array_equal(dates.isna(), np.isnan(numbers)):
            return on_both_clocks(dates)
    if most < _LEAST_SECONDS or least < 0:
        return no_times(len(numbers))
    while most >= _MOST_UNIX_SECONDS:  # milliseconds or finer
        numbers, most = numbers / 1000, most / 1000
    times = pd.DatetimeIndex(np.round(numbers * 1e6).astype(TIME))
    return on_both_clocks(times.tz_localize("UTC") if most >= LEAST_UNIX_SECONDS else times)
