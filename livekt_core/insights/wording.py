"""How numbers, dates and lists are put to a teacher."""

from collections.abc import Sequence
from datetime import date, datetime
from typing import TypeVar

import pandas as pd

from livekt_core.importing.cells import shortened
from livekt_core.importing.roles import NOTED_ROWS, ROW_TITLES
from livekt_core.insights.next_step import NEW_QUESTION
from livekt_core.log import Log, has_part_marks, split_skills

_ZERO = datetime(1970, 1, 1)
_Shares = TypeVar("_Shares", float, pd.DataFrame)


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def percentage(share: _Shares) -> _Shares:
    """Halves go up, as in a spreadsheet: 5 of 8 is 63. Python would make it 62."""
    return (100 * share + 0.5 + 1e-9) // 1


def percent(share: float) -> str:
    return f"{percentage(share):.0f}%"


def chance(value: float) -> str:
    """A prediction as a percentage. It is never certain, so it never rounds to 0 or 100."""
    return f"{min(max(value, 0.01), 0.99):.0%}"


def pass_rule(log: Log) -> str:
    """What counts as right; empty where no answer has part marks."""
    if not has_part_marks(log.answers).any():
        return ""
    if log.pass_mark == 1:
        return "Only full marks count as right"
    return f"{100 * log.pass_mark:.3g}% of the marks or more counts as right"


def left_out_in_brief(left_out: pd.DataFrame) -> str:
    """A row of skills, maxima or keys is listed as no pupil, but it is read all the same."""
    is_read = left_out["reason"].str.startswith(tuple(ROW_TITLES[kind] for kind in NOTED_ROWS))
    left_out = left_out[~is_read]
    rows, columns = left_out["row"] > 0, left_out["column"] > 0
    counts = {"row": rows & ~columns, "column": columns & ~rows, "unmarked cell": rows & columns}
    parts = [counted(int(which.sum()), noun) for noun, which in counts.items() if which.any()]
    if why := left_out["reason"][counts["row"]].unique()[:3].tolist():
        parts[0] += f" ({'; '.join(one.removesuffix(', not a pupil').lower() for one in why)})"
    return f"Left out: {listed(parts)}." if parts else ""


def what_changed(new: int, updated: int) -> str:
    if not (new or updated):
        return "No new answers."
    return f"Saved {counted(new, 'new answer')}{f' and changed {updated:,}' * bool(updated)}."


def is_dated(time: date) -> bool:
    """Logs that count seconds from the start of a course land in 1970."""
    return not _ZERO.year <= time.year < _ZERO.year + 5


def day(time: date) -> str:
    if not is_dated(time):
        return f"day {time.toordinal() - _ZERO.toordinal() + 1}"
    return f"{time.day} {time:%b %Y}"


def days(times: pd.Series) -> pd.Series:
    return times.map(day, na_action="ignore").astype("str").fillna("")


def listed(items: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def step(question: str, skill: str) -> str:
    """What a query asks, to follow words such as "the chance on"."""
    if question != NEW_QUESTION:
        return f"question {question}" if question.isdecimal() else question
    return f"a new question on {listed(split_skills(skill))}" if skill else "a new question"


def brief_step(question: str, skill: str) -> str:
    """`step` for a narrow column."""
    if question != NEW_QUESTION:
        return f"Question {question}" if question.isdecimal() else question
    return f"New: {listed(split_skills(skill))}" if skill else "A new question"


def response(text: str) -> str:
    """What a student chose or typed, to stand inside a sentence."""
    return f"“{shortened(text, 60)}”"


def tail(question: str, length: int) -> str:
    """A question for a narrow heading, which drops its quiz's title before any of its own."""
    return question if len(question) <= length else shortened(question.split(": ", 1)[-1], length)


def age(seconds: float) -> str:
    for unit, length in {"day": 86400, "hour": 3600, "minute": 60}.items():
        if seconds >= length:
            return f"{counted(int(seconds // length), unit)} ago"
    return f"{counted(max(int(seconds), 0), 'second')} ago"
