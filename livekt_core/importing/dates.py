"""Dates as people and tools spell them, in any language and with day or month first."""

import math
import re
from collections.abc import Iterable, Sequence
from datetime import datetime

import numpy as np
import pandas as pd

from livekt_core.clock import TIME, on_local_clock
from livekt_core.errors import ChoiceNeededError, LogError
from livekt_core.importing.cells import quoted
from livekt_core.importing.table import Column

_LONGEST_DATE = 70
_YEAR = r"(?:19|20)\d\d"
_ENGLISH_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
_DATE = re.compile(
    rf"""
      \b\d\d?([./-])\s?(?:\d\d?|[^\W\d]{{3,9}})\1\s?\d\d(?:\d\d)?(?!\d)     # 14/03/26, 14-Mar-26
    | (?<![\d.,]){_YEAR}(?:[./-]\s?\d\d?[./-]\s?\d|\s?[年년]|\d{{4}}T\d)     # 2026-03-14
    | \b{_YEAR}\.?\s[^\W\d]{{3,12}}\.?\s\d                                  # 2026. március 14.
    | \d\d?\b.{{0,8}}[^\W\d]{{3}}.{{0,12}}\b{_YEAR}\b                       # 14 de marzo de 2026
    | [^\W\d]{{3}}\.?[\s/]\d\d?(?:st|nd|rd|th)?,?[\s/](?:[\d:]+\s)?{_YEAR}\b  # March 14th, 2026
    | ^\d\d?(?:st|nd|rd|th)?[\s-]{_ENGLISH_MONTH}|^{_ENGLISH_MONTH}[a-z]*\s\d|^\d\d?月\d\d?日
    """,
    re.IGNORECASE | re.VERBOSE,
)
_DAY_AND_MONTH = re.compile(r"(?<![\d:./-])(\d\d?)([./-]) ?(\d\d?)(?:\2|$| \d)")
_CLOCK = re.compile(r"(?<![\d+:])([01]?\d|2[0-3])(?::| ?h ?|時)([0-5]\d)(?::(\d\d(?:\.\d+)?)|分)?")
_RESPELLINGS = [
    (re.compile(r"\b([ap])\. ?m\.?", re.IGNORECASE), r"\1m"),
    (re.compile(r"da (tarde|noite)|(?<=:00 )em\b", re.IGNORECASE), "pm"),
    (re.compile(r"da (manhã|madrugada)|(?<=:00 )fm\b", re.IGNORECASE), "am"),
    (re.compile(r"\bOEZ\b"), "EET"),
    (re.compile(r"\bOESZ\b"), "EEST"),
    (re.compile(r"(?<=\d{4} )(\d\d?)\.(\d\d)\.(\d\d)$"), r"\1:\2:\3"),
]


class UnclearDatesError(ChoiceNeededError):
    """Every one of `dates` fits either order. Their spelling hints at `usually_day_first`."""

    def __init__(self, dates: Sequence[str], effect: str = "", usually_day_first: bool = True):
        super().__init__(
            f"Dates such as {quoted(dates[:2])} could have the day first or the month first"
            f"{effect}. Say which comes first.",
            "day_first",
            dates,
        )
        self.usually_day_first = usually_day_first


def looks_like_date(text: str) -> bool:
    return len(text) <= _LONGEST_DATE and bool(_DATE.search(text))


def has_clock(text: str) -> bool:
    return bool(_CLOCK.search(text))


def seconds_into_day(text: str) -> float:
    """The time of day in a cell like "9:05" or "1:30 pm". NaN if there is none."""
    if not (clock := _CLOCK.match(text)):
        return math.nan
    hour, suffix = int(clock[1]), text[clock.end() :].strip().lower()[:1]
    hour = hour % 12 + 12 * (suffix == "p") if suffix in ("a", "p") else hour
    return 3600 * hour + 60 * int(clock[2]) + float(clock[3] or 0)


def on_both_clocks(times: pd.DatetimeIndex) -> np.ndarray:
    """Two rows: `times` on this computer's clock, and in UTC if they have a zone or else NaT."""
    if times.tz is None:
        return np.stack([times.to_numpy().astype(TIME), np.full(len(times), "NaT", TIME)])
    utc = times.tz_convert(None).to_numpy().astype(TIME)
    return np.stack([on_local_clock(utc), utc])


def parse_dates(texts: np.ndarray, column: Column, day_first: bool | None) -> np.ndarray:
    """Some values of `column` on both clocks, with one order of day and month."""
    rounded, seconds = zip(*map(_rounded, texts), strict=True)
    codes, days = pd.factorize(np.array(rounded, dtype=object))
    originals = texts[np.unique(codes, return_index=True)[1]]
    order = "DMY" if _is_day_first(originals, day_first, column) else "MDY"
    moments = _parse(dict(zip(days, originals, strict=True)), order, column)

    later = np.round(np.multiply(seconds, 1e6)).astype("m8[us]")
    parsed = pd.to_datetime(moments, utc=True).as_unit("us")[codes] + later
    zoned = np.array([moment.tzinfo is not None for moment in moments])[codes]
    return np.where(zoned, on_both_clocks(parsed), on_both_clocks(parsed.tz_localize(None)))


def shows_day_first(columns: Iterable[Column]) -> bool | None:
    """Whether a date like 25/03 or 03/25 shows which comes first. None if none does, or both."""
    dated = (column for column in columns if column.mostly(looks_like_date))
    shown = _telling_dates(_numeric_dates(text for column in dated for text in column.sample))
    return next(iter(shown)) if len(shown) == 1 else None


def _rounded(text: str) -> tuple[str, float]:
    """`text` with its clock at 1, 12 or 13, and the seconds to add back.

    dateparser takes a millisecond a call. This leaves it three texts a day to read, and each
    still means what it did beside "am", "pm" or a time zone.
    """
    if not (clock := _CLOCK.search(text)):
        return text, 0
    hour = int(clock[1])
    stand_in = 1 if hour < 12 else min(hour, 13)
    seconds = 3600 * (hour - stand_in) + 60 * int(clock[2]) + float(clock[3] or 0)
    return f"{text[: clock.start()]}{stand_in}:00{text[clock.end() :]}", seconds


def _numeric_dates(texts: Iterable[str]) -> list[re.Match[str]]:
    return [date for text in texts if (date := _DAY_AND_MONTH.search(text[:_LONGEST_DATE]))]


def _telling_dates(dates: Sequence[re.Match[str]]) -> dict[bool, str]:
    """The first date that must have its day first (True), and the first that cannot (False)."""
    return {
        day_first: date.string
        for date in reversed(dates)
        for day_first, day in ((True, date[1]), (False, date[3]))
        if int(day) > 12
    }


def _is_day_first(texts: Iterable[str], chosen: bool | None, column: Column) -> bool:
    dates = _numeric_dates(texts)
    telling = _telling_dates(dates)
    if len(telling) > 1:
        raise LogError(
            f"The column {quoted([column.header])} mixes day-first and month-first dates: "
            f"{quoted([telling[True], telling[False]])}. Write them all in the same way."
        )
    if telling:
        return True in telling
    if chosen is not None:
        return chosen
    # Nobody puts the month first between full stops, and 03/03 is the same either way.
    unclear = [date for date in dates if date[2] != "." and int(date[1]) != int(date[3])]
    if not unclear:
        return True
    slashed = (date for date in dates if date[2] == "/")
    looks_american = any(len(date[1]) == 1 or date.string[-1] in "Mm" for date in slashed)
    examples = list(dict.fromkeys(date.string.split()[0] for date in unclear))[:4]
    raise UnclearDatesError(examples, usually_day_first=not looks_american)


def _parse(originals: dict[str, str], order: str, column: Column) -> list[datetime]:
    """Each rounded text as a moment. Its original is for saying which cell is no date."""
    from dateparser.date import DateDataParser

    settings = {
        "PARSERS": ["absolute-time"],
        "REQUIRE_PARTS": ["day", "month"],
        "PREFER_DATES_FROM": "past",
    }
    year_last = DateDataParser(settings=settings | {"DATE_ORDER": order})
    year_first = DateDataParser(settings=settings | {"DATE_ORDER": "YMD"})
    moments = []
    for text, original in originals.items():
        for pattern, spelling in _RESPELLINGS:
            text = pattern.sub(spelling, text)
        parser = year_first if text[:4].isdigit() else year_last
        moment = parser.get_date_data(text).date_obj if len(text) <= _LONGEST_DATE else None
        if moment is None or not 1900 <= moment.year < 2200:
            raise LogError(
                f"{quoted([original])}, in {column.place_of(original)}, is not a date. "
                "Write it like 2026-03-14 09:30, or leave it empty."
            )
        moments.append(moment)
    return moments
