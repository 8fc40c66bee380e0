"""Files in which 03/04 could be either date. They are read both ways, and the results compared."""

from collections.abc import Sequence
from copy import copy
from dataclasses import replace

import pandas as pd

from livekt_core.importing.apply import apply
from livekt_core.importing.dates import UnclearDatesError, shows_day_first
from livekt_core.importing.plan import Plan
from livekt_core.importing.roles import Role
from livekt_core.records import Imported


def apply_either_way(plan: Plan) -> Imported:
    """Ask which comes first only if the order of the answers depends on it."""

    def read(day_first: bool | None) -> Imported:
        ordered = copy(plan)
        ordered.day_first = day_first
        return replace(apply(ordered), day_first=day_first)

    try:
        return replace(apply(plan), day_first=shows_day_first(plan.columns(Role.TIME)))
    except UnclearDatesError as unclear:
        if (shown := shows_day_first(plan.body.columns)) is not None:
            return read(shown)
        readings = [read(unclear.usually_day_first), read(not unclear.usually_day_first)]
        best = likelier([reading.answers for reading in readings], unclear.options)
        return replace(
            readings[best], other_reading=readings[1 - best], unclear_dates=unclear.options
        )


def likelier(readings: Sequence[pd.DataFrame], dates: Sequence[str]) -> int:
    """Which of two tables of answers to take. They may differ in nothing but their times."""
    one, other = (answers.drop(columns=["time", "utc"], errors="ignore") for answers in readings)
    if not one.equals(other):
        raise UnclearDatesError(dates, ", and that changes the order of the answers")
    # Lessons are more often days apart than months.
    spans = [answers["time"].max() - answers["time"].min() for answers in readings]
    return int(spans[1] < spans[0])


def settled(file: Imported, files: Sequence[Imported]) -> Imported:
    """`file`, with its dates read as those of the same layout among `files` show them to be."""
    shown = {
        other.day_first
        for other in files
        if other.layout == file.layout and not other.unclear_dates
    } - {None}
    return read_as(file, shown.pop()) if len(shown) == 1 else file


def read_as(file: Imported, day_first: bool | None) -> Imported:
    """`file` with no doubt left about its dates."""
    if not file.other_reading:
        return file
    reading = file if file.day_first == day_first else file.other_reading
    return replace(
        file,
        answers=reading.answers,
        day_first=day_first,
        other_reading=None,
        unclear_dates=(),
    )


def check_settled(file: Imported) -> None:
    """A guess that is saved could be contradicted by any later file."""
    if file.unclear_dates:
        raise UnclearDatesError(file.unclear_dates)
