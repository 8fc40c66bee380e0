"""Files in which 03/04 could be either date. They are read both ways, and the results compared."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from livekt_core.importing.choices import Choices
from livekt_core.importing.dates import UnclearDatesError, shows_day_first
from livekt_core.importing.imported import Imported
from livekt_core.importing.layouts import read_table
from livekt_core.importing.table import Table


def read_either_way(table: Table, choices: Choices) -> Imported:
    """Ask which comes first only if the order of the answers depends on it."""
    try:
        return read_table(table, choices)
    except UnclearDatesError as unclear:
        if (shown := shows_day_first(table.columns)) is not None:
            return read_table(table, replace(choices, day_first=shown))
        readings = [
            replace(read_table(table, replace(choices, day_first=order)), day_first=order)
            for order in (unclear.usually_day_first, not unclear.usually_day_first)
        ]
        best = likelier([reading.answers for reading in readings], unclear.options)
        return replace(
            readings[best], other_reading=readings[1 - best], unclear_dates=unclear.options
        )


def likelier(readings: Sequence[pd.DataFrame], dates: Sequence[str]) -> int:
    """Which of two tables of answers to take. They may differ in nothing but their times."""
    one, other = (answers.drop(columns="time") for answers in readings)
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
