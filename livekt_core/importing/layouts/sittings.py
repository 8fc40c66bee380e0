"""What quiz tools' exports share: a row for each sitting, with marks and a few dates."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from livekt_core.errors import LogError
from livekt_core.importing import marks, words
from livekt_core.importing.cells import quoted
from livekt_core.importing.choices import Choices
from livekt_core.importing.dates import has_clock
from livekt_core.importing.people import Identity, find_identity, holds_names, is_email
from livekt_core.importing.table import Column, Table
from livekt_core.importing.times import is_dated, is_excel_days, no_times, read_times

_WHEN = {*words.DATE, *words.CLOCK}
_NAME_PARTS = {*words.FIRST_NAME, *words.LAST_NAME}
_OTHER_DATES = words.ranked("birth dob due naissance nacimiento nascimento nascita")


def besides(table: Table, columns: Sequence[Column]) -> list[Column]:
    taken = {column.position for column in columns}
    return [column for column in table.columns if column.position not in taken]


def time_columns(table: Table, candidates: Sequence[Column], choices: Choices) -> list[Column]:
    """A time of day marks a column out. A bare date might be a birthday, so it needs a header."""
    if "time" in choices.columns:
        return [table.named(choices.columns["time"])] if choices.columns["time"] else []
    dated = [one for one in candidates if is_dated(one) and not _OTHER_DATES.keys() & one.words]
    timed = [column for column in dated if column.mostly(has_clock)]
    serial = filter(is_excel_days, candidates)
    return timed or [one for one in (*dated, *serial) if _WHEN & set(one.words)][:1]


def sitting_times(table: Table, candidates: Sequence[Column], choices: Choices) -> np.ndarray:
    """When each sitting began. Unlike "last modified", that is the same in every export."""
    times = no_times(len(table))
    for column in time_columns(table, candidates, choices):
        times = np.fmin(times, read_times(column, choices.day_first))
    return times


def awarded(column: Column, maximum: float, response: Column | None = None) -> np.ndarray:
    """A tool's marks as shares. It writes words, in any language, only where there is no mark."""
    known = marks.legend(column.values, Choices())
    for text in marks.unexplained(column.values, known):
        if any(map(str.isdigit, text)):
            raise LogError(
                f"Row {column.first_row_with(text)} has {quoted([text])} under "
                f"{quoted([column.header])}, which is not a mark. Correct it or leave it empty."
            )
    scores = marks.shares(column, known, maximum)
    return unless_skipped(scores, response) if response else scores


def unless_skipped(scores: np.ndarray, response: Column) -> np.ndarray:
    """Tools give 0 for a question that was skipped, but that is no wrong answer."""
    return np.where(response.filled | (scores > 0), scores, math.nan)


def respondents(
    table: Table, about: Sequence[Column], asked: Sequence[Column], choices: Choices
) -> Identity:
    """Who filled in a form: from what it records `about` them, or else what it `asked` them."""
    identity = find_identity(table, [*about, *asked], choices)
    if identity.names or "student" in choices.columns:
        return identity
    free = [column for column in asked if column not in identity.columns and column.sample]
    hinted = [column for column in free if _asks_for_name(column) and not is_email(column)]
    if hinted:
        is_split = any(_NAME_PARTS & set(column.words) for column in hinted[:2])
        return replace(identity, names=hinted[: 1 + is_split])
    if identity.telling:
        return identity
    # Unmarked questions also ask for opinions, but a full name comes first.
    first = [column for column in free[:1] if column.mostly(lambda text: " " in text)]
    return replace(identity, names=list(filter(holds_names, [*about, *first]))[:1])


def _asks_for_name(column: Column) -> bool:
    hints = (hint for hint in words.NAME_HINT if not hint.isascii())
    hinted = words.NAME_HINT.keys() & column.words or any(hint in column.key for hint in hints)
    return bool(hinted) and words.SOMEONE_ELSE.keys().isdisjoint(column.words)
