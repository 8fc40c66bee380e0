"""From a teacher's file to a `Log`. Start at reading.py."""

from collections.abc import Sequence
from typing import Any

from livekt_core.errors import LogError
from livekt_core.importing.choices import ChoiceNeededError, Choices
from livekt_core.importing.export import export_csv, template_csv
from livekt_core.importing.imported import Imported
from livekt_core.importing.merging import merge
from livekt_core.importing.reading import read_source
from livekt_core.importing.sources import Source, name_of
from livekt_core.log import Log

__all__ = [
    "ChoiceNeededError",
    "Choices",
    "Imported",
    "Source",
    "export_csv",
    "read_file",
    "read_files",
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
    decided = Choices(**choices) if choices else _NO_CHOICES
    return merge(read_files(source, decided), pass_mark, regraded)


def read_files(source: Source | Sequence[Source], choices: Choices) -> list[Imported]:
    sources: Sequence[Any] = source if isinstance(source, list | tuple) else [source]
    if not sources:
        raise LogError("There are no files to read. Give at least one.")
    files = []
    for one in sources:
        try:
            files.append(read_file(one, choices))
        except LogError as error:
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
