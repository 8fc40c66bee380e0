"""From a teacher's file to a `Log`. Start at reading.py."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import pandas as pd

from livekt_core.errors import ChoiceNeededError, LogError
from livekt_core.importing.choices import Choices
from livekt_core.importing.combining import Pupils, Regraded, merge
from livekt_core.importing.export import export_csv, template_csv
from livekt_core.importing.reading import load, read_source
from livekt_core.importing.roster import find_roster, is_bare
from livekt_core.importing.sources import File, Source, name_of
from livekt_core.log import Log
from livekt_core.records import Imported

__all__ = [
    "ChoiceNeededError",
    "Choices",
    "Imported",
    "Source",
    "export_csv",
    "read_file",
    "read_files",
    "read_log",
    "read_roster",
    "template_csv",
]

_NO_CHOICES = Choices()


def read_log(
    source: Source | Sequence[Source],
    pass_mark: float | None = None,
    *,
    regraded: Regraded = None,
    pupils: Pupils | None = None,
    **choices: Any,
) -> Log:
    """Read a path, an open file or a DataFrame, or a list of them, as one class.

    `pass_mark` is the share of full marks that counts as right. By default that is 0.7, or
    what it was when LiveKT exported the class. `regraded` is for two files that could be one
    quiz or two: True takes the later one's marks, False keeps both, and a list names the files
    that are newer exports. `pupils` goes from a later file's id for someone to the id of whom they
    are, or to None for a newcomer. The other arguments are those of `Choices`.
    Raises `LogError` with the cause and the remedy.
    """
    decided = Choices(**choices) if choices else _NO_CHOICES
    return merge(read_files(source, decided), pass_mark, regraded, pupils)


def read_files(source: Source | Sequence[Source], choices: Choices) -> list[Imported]:
    sources: Sequence[Any] = source if isinstance(source, list | tuple) else [source]
    if not sources:
        raise LogError("There are no files to read. Give at least one.")
    files = []
    for one in sources:
        try:
            files.append(read_file(one, choices))
        except LogError as error:
            if len(sources) > 1 and (roster := _bare_roster(one, choices)):
                files.append(roster)
                continue
            if len(sources) > 1:
                error.args = (f"{name_of(one)}: {error}",)
            raise
    return files


def read_file(source: Source, choices: Choices = _NO_CHOICES, name: str | None = None) -> Imported:
    """Understand one file or table. Raises `ChoiceNeededError` where a choice would resolve it."""
    outcome = read_source(source, name or name_of(source), choices).outcome
    if isinstance(outcome, LogError):
        raise outcome
    return outcome


def read_roster(file: File, name: str | None = None) -> Imported:
    """A class list: names with e-mails or ids. Its other columns are left out."""
    if roster := find_roster(load(file, _NO_CHOICES), name or name_of(file)):
        return roster
    raise LogError("A class list needs a column of names, and one of e-mails or ids.")


def _bare_roster(source: Source, choices: Choices) -> Imported | None:
    """With any other column, it might be results that could not be read."""
    with suppress(LogError):
        if not isinstance(source, pd.DataFrame):
            roster = find_roster(load(source, choices), name_of(source))
            return roster if roster and is_bare(roster) else None
    return None
