"""When answers were given, and so their order."""

import re
from collections.abc import Sequence
from datetime import datetime
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from livekt_core.errors import LogError
from livekt_core.importing.cells import is_number, number, quoted
from livekt_core.importing.choices import ChoiceNeededError
from livekt_core.importing.table import Column

TIME = "M8[us]"

_DATE = re.compile(
    r"\b\d{1,2}([./-]) ?(?:\d{1,2}|[^\W\d]{3,9})\1 ?\d\d(?:\d\d)?(?!\d)"
    r"|(?<![\d.,])(?:19|20)\d\d(?:[./-] ?\d\d?[./-] ?\d|\s?[年년]|\.? [^\W\d]{3,12}\.? \d|\d{4}T\d)"
    r"|\d\d?\b.{0,8}[^\W\d]{3}.{0,12}\b(?:19|20)\d\d\b"
    r"|[^\W\d]{3}\.? \d\d?(?:st|nd|rd|th)?,? (?:19|20)\d\d\b"
    r"|^\d\d?(?:st|nd|rd|th)?[ -](?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
    r"|^(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]* \d|^\d\d?月\d\d?日",
    re.IGNORECASE,
)
_ISO = r"\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d{1,6})?)?)?"
_DAY_AND_MONTH = re.compile(r"(?<![\d:./-])(\d\d?)([./-]) ?(\d\d?)(?:\2|$| \d)")
_CLOCK = re.compile(r"(?<![\d+:])(\d\d?)(?::| ?h ?|時)(\d\d)(?::(\d\d(?:[.,]\d+)?)|分)?")
_RESPELLINGS = [
    (re.compile(r"\b([ap])\. ?m\.?", re.IGNORECASE), r"\1m"),
    (re.compile(r"da (tarde|noite)", re.IGNORECASE), "pm"),
    (re.compile(r"da (manhã|madrugada)", re.IGNORECASE), "am"),
]

_FIRST_EXCEL_DAY, _LAST_EXCEL_DAY = 36_526, 73_050  # the years 2000 to 2099
_LEAST_SECONDS = 100_000  # smaller numbers count steps, or say how long an answer took
_LEAST_UNIX_SECONDS = 300_000_000


def is_dated(column: Column) -> bool:
    return column.cells.dtype.kind == "M" or column.mostly(looks_like_date)


def is_excel_days(column: Column) -> bool:
    """Whether `column` may hold dates that have lost their format, such as 46095.54."""
    return column.mostly(lambda text: _FIRST_EXCEL_DAY <= number(text) <= _LAST_EXCEL_DAY)


def looks_like_date(text: str) -> bool:
    return len(text) < 70 and bool(_DATE.search(text))


def has_clock(text: str) -> bool:
    return bool(_CLOCK.search(text))


def no_times(count: int) -> np.ndarray:
    return np.full(count, "NaT", dtype=TIME)


def read_times(column: Column, day_first: bool | None) -> np.ndarray:
    """Each row's time on this computer's clock, or NaT. Small counts are no times."""
    if column.cells.dtype.kind == "M":
        return _local(pd.DatetimeIndex(column.cells))
    if column.mostly(is_number):
        return _from_numbers(column.map(number))
    texts = pd.Series(column.values, dtype="str")
    times = no_times(len(texts))
    naive = texts.str.fullmatch(_ISO).to_numpy()
    zoned = texts.str.fullmatch(rf"{_ISO} ?(?:Z|[+-]\d\d:?\d\d)").to_numpy()
    for which, utc in ((naive, False), (zoned, True)):
        parsed = pd.to_datetime(texts[which], format="ISO8601", utc=utc, errors="coerce")
        times[which] = _local(pd.DatetimeIndex(parsed))
    # Text without a digit, such as "-" or "not yet", stands for a missing time.
    spelt = np.isnat(times) & texts.str.contains(r"\d").to_numpy()
    if spelt.any():
        times = _with_spelt_out(times, spelt, column, day_first)
    return times[column.codes]


def seconds_into_day(text: str) -> float:
    """The time of day in a cell like "9:05" or "1:30 pm". NaN if there is none."""
    if not (clock := _CLOCK.match(text)):
        return np.nan
    hour, suffix = int(clock[1]), text[clock.end() :].strip().lower()[:1]
    hour = hour % 12 + 12 * (suffix == "p") if suffix in ("a", "p") else hour
    return 3600 * hour + _seconds_past_hour(clock)


def _seconds_past_hour(clock: re.Match[str]) -> float:
    return 60 * int(clock[2]) + number(clock[3] or "0")


def _local(times: pd.DatetimeIndex) -> np.ndarray:
    if times.tz is not None:
        times = times.tz_convert(_local_zone()).tz_localize(None)
    return times.to_numpy().astype(TIME)


@cache
def _local_zone() -> Any:
    from tzlocal import get_localzone

    return get_localzone()


def _from_numbers(numbers: np.ndarray) -> np.ndarray:
    known = numbers[~np.isnan(numbers)]
    least, most = known.min(), known.max()
    if least >= _FIRST_EXCEL_DAY and most <= _LAST_EXCEL_DAY:
        return np.datetime64("1899-12-30", "us") + np.round(numbers * 86_400).astype("m8[s]")
    for digits, pattern in ((8, "%Y%m%d"), (12, "%Y%m%d%H%M"), (14, "%Y%m%d%H%M%S")):
        if least >= 2.0 * 10 ** (digits - 1) and most < 2.1 * 10 ** (digits - 1):
            texts = pd.Series(numbers).astype("Int64" if (known % 1 == 0).all() else float)
            dates = pd.to_datetime(texts.astype("str"), format=pattern, errors="coerce")
            if dates.count() == len(known):
                return _local(pd.DatetimeIndex(dates))
    if most < _LEAST_SECONDS or least < 0:
        return no_times(len(numbers))
    while most >= 1e10:  # milliseconds or finer
        numbers, most = numbers / 1000, most / 1000
    times = pd.DatetimeIndex(np.round(numbers * 1e6).astype(TIME))
    return _local(times.tz_localize("UTC") if most >= _LEAST_UNIX_SECONDS else times)


def _with_spelt_out(
    times: np.ndarray, spelt: np.ndarray, column: Column, day_first: bool | None
) -> np.ndarray:
    """`times` with the `spelt` values of `column` parsed. One day and month order serves all."""
    texts = [column.values[index] for index in np.flatnonzero(spelt)]
    numeric = [match for text in texts if (match := _DAY_AND_MONTH.search(text))]
    readings = []
    for order in _possible_orders(numeric, day_first, column):
        readings.append(times.copy())
        readings[-1][spelt] = _parse(texts, order, column)
    if len(readings) == 1:
        return readings[0]
    if not np.array_equal(readings[0].argsort(kind="stable"), readings[1].argsort(kind="stable")):
        examples = list(dict.fromkeys(match.string.split()[0] for match in numeric))[:4]
        raise ChoiceNeededError(
            f"Dates such as {quoted(examples[:2])} could have the day first or the month first, "
            "and that changes the order of the answers. Say which comes first.",
            "day_first",
            examples,
        )
    # The order is the same either way, and lessons are more often days apart than months.
    return min(readings, key=lambda reading: np.ptp(reading[spelt]))


def _possible_orders(
    dates: Sequence[re.Match[str]], day_first: bool | None, column: Column
) -> list[str]:
    """Those of "DMY" and "MDY" that fit every date, the likelier first."""
    by_day = next((date for date in dates if int(date[1]) > 12), None)
    by_month = next((date for date in dates if int(date[3]) > 12), None)
    if by_day and by_month:
        raise LogError(
            f"The column {quoted([column.header])} mixes day-first and month-first dates: "
            f"{quoted([by_day.string, by_month.string])}. Write them all in the same way."
        )
    if by_day or by_month:
        return ["DMY" if by_day else "MDY"]
    if day_first is not None:
        return ["DMY" if day_first else "MDY"]
    if all(date[2] == "." for date in dates):
        return ["DMY"]
    looks_american = any(len(date[1]) == 1 or date.string[-1] in "Mm" for date in dates)
    return ["MDY", "DMY"] if looks_american else ["DMY", "MDY"]


def _parse(texts: Sequence[str], order: str, column: Column) -> np.ndarray:
    """dateparser takes a millisecond a call, so it is asked once for each distinct hour."""
    from dateparser.date import DateDataParser

    settings = {
        "PARSERS": ["absolute-time"],
        "REQUIRE_PARTS": ["day", "month"],
        "PREFER_DATES_FROM": "past",
    }
    parsers = {
        year_first: DateDataParser(
            settings=settings | {"DATE_ORDER": "YMD" if year_first else order}
        )
        for year_first in (False, True)
    }

    @cache
    def on_the_hour(text: str) -> datetime | None:
        for pattern, spelling in _RESPELLINGS:
            text = pattern.sub(spelling, text)
        try:
            moment = parsers[text[:4].isdigit()].get_date_data(text).date_obj
            if moment and moment.tzinfo:
                return moment.astimezone(_local_zone()).replace(tzinfo=None)
        except (OverflowError, ValueError):
            return None
        return moment

    hours, seconds = [], []
    for text in texts:
        clock = _CLOCK.search(text)
        hour = f"{text[: clock.start()]}{clock[1]}:00{text[clock.end() :]}" if clock else text
        if len(text) > 70 or (moment := on_the_hour(hour)) is None:
            raise LogError(
                f"Row {column.first_row_with(text)} has {quoted([text])} under "
                f"{quoted([column.header])}, which is not a date. "
                "Write it like 2026-03-14 09:30, or leave it empty."
            )
        hours.append(moment)
        seconds.append(_seconds_past_hour(clock) if clock else 0)
    return _local(pd.DatetimeIndex(hours)) + np.round(np.multiply(seconds, 1e6)).astype("m8[us]")
