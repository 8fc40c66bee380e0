"""From a teacher's file to a `Log`: sheets of text, a table, a layout, and then the answers."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import pandas as pd

from livekt_core.errors import LogError
from livekt_core.importing.cells import quoted
from livekt_core.importing.choices import ChoiceNeededError, Choices
from livekt_core.importing.dates import shows_day_first
from livekt_core.importing.day_order import read_either_way
from livekt_core.importing.export import export_csv, template_csv
from livekt_core.importing.imported import Imported
from livekt_core.importing.layouts import grid
from livekt_core.importing.merging import merge
from livekt_core.importing.sources import Source, name_of, read_sheets
from livekt_core.importing.sources.frame import frame_table
from livekt_core.importing.sources.sheet import Sheet
from livekt_core.importing.table import Table
from livekt_core.log import Log

__all__ = [
    "ChoiceNeededError",
    "Choices",
    "Imported",
    "Source",
    "export_csv",
    "read_file",
    "read_log",
    "template_csv",
]

_NO_CHOICES = Choices()


def read_log(
    source: Source | Sequence[Source],
    pass_mark: float | None = None,
    *,
    regraded: bool | None = None,
    **choices: Any,
) -> Log:
    """Read a path, an open file or a DataFrame, or a list of them, as one class.

    `pass_mark` is the share of full marks that counts as right. By default that is 0.7, or
    what it was when LiveKT exported the class. `regraded` is for two files that could be one
    quiz or two: True takes the later one's marks, and False keeps both. The other arguments are
    those of `Choices`. Raises `LogError` with the cause and the remedy.
    """
    sources: Sequence[Any] = source if isinstance(source, list | tuple) else [source]
    if not sources:
        raise LogError("There are no files to read. Give at least one.")
    decided = Choices(**choices) if choices else _NO_CHOICES
    files = []
    for one in sources:
        try:
            files.append(read_file(one, decided))
        except LogError as error:
            if len(sources) > 1:
                error.args = (f"{name_of(one)}: {error}",)
            raise
    return merge(files, pass_mark, regraded)


def read_file(source: Source, choices: Choices = _NO_CHOICES, name: str | None = None) -> Imported:
    """Understand one file or table. Raises `ChoiceNeededError` where a choice would resolve it."""
    name = name or name_of(source)
    if isinstance(source, pd.DataFrame):
        imported = read_either_way(frame_table(source, name), choices)
    else:
        imported = _read_sheets(read_sheets(source), name, choices)
    return replace(imported, quiz=choices.quiz) if choices.quiz else imported


def _read_sheets(sheets: Sequence[Sheet], file_name: str, choices: Choices) -> Imported:
    """Read the one sheet that holds results. The others may be covers, notes or summaries."""
    names = [sheet.name for sheet in sheets]
    if choices.sheet and any(names) and choices.sheet not in names:
        message = f"The workbook has no sheet {quoted([choices.sheet])}. Choose {quoted(names)}."
        raise ChoiceNeededError(message, "sheet", names)
    results: dict[str, Imported | LogError] = {}
    for sheet in sheets:
        if choices.sheet not in names or sheet.name == choices.sheet:
            try:
                results[sheet.name] = _read_sheet(sheet.table(file_name, sheets[0]), choices)
            except LogError as error:
                results[sheet.name] = error

    best = max(map(_promise, results.values()))
    contenders = [name for name, result in results.items() if _promise(result) == best]
    if best > 0 and len(contenders) > 1:
        message = f"The workbook has results on the sheets {quoted(contenders)}. Choose one."
        raise ChoiceNeededError(message, "sheet", contenders)
    sizes = {sheet.name: len(sheet.rows) for sheet in sheets}
    result = results[name := max(contenders, key=sizes.__getitem__)]
    if isinstance(result, LogError):
        raise result
    # Two sheets of one workbook are two quizzes.
    if result.quiz and choices.sheet == name and len(sheets) > 1:
        result = replace(result, quiz=f"{result.quiz} ({name})")
    return replace(result, sheets=tuple(filter(None, names)))


def _read_sheet(table: Table, choices: Choices) -> Imported:
    imported = read_either_way(table, choices)
    if imported.unclear_dates:
        return imported
    return replace(imported, day_first=shows_day_first(table.columns))


def _promise(result: Imported | LogError) -> int:
    """A tool's own data outranks the summaries beside it, and any marks outrank none."""
    if isinstance(result, Imported):
        return 1 if result.layout == grid.NAME else 2
    return int(isinstance(result, ChoiceNeededError) and result.choice != "columns")
