"""From a path, an open file or a DataFrame to sheets of text."""

import os
from collections.abc import Callable
from dataclasses import replace
from hashlib import sha256
from pathlib import Path
from typing import IO, Any

import pandas as pd

from livekt_core.errors import LogError
from livekt_core.importing import limits
from livekt_core.importing.sources.delimited import Text, open_text
from livekt_core.importing.sources.sheet import Sheet
from livekt_core.importing.sources.workbook import is_workbook, read_workbook

File = str | os.PathLike[str] | IO[Any]
Source = File | pd.DataFrame


def name_of(source: Source) -> str:
    if isinstance(source, pd.DataFrame):
        return "Table"
    path = source if isinstance(source, str | os.PathLike) else getattr(source, "name", None)
    return Path(path).name if isinstance(path, str | os.PathLike) else "Results"


def read_sheets(
    file: File, encoding: str | None = None, vet: Callable[[Text], None] = lambda _: None
) -> list[Sheet]:
    """Every visible sheet that holds something. The content decides the format, not the name.

    `vet` may refuse a text before it is all read.
    """
    content = _content(file)
    limits.check_bytes(len(content), limits.MAX_FILE_BYTES)
    if content.startswith(b"SQLite format 3"):
        raise LogError(
            "This is a database. If it is a LiveKT backup, restore it on the Backup page."
        )
    if is_workbook(content):
        sheets = read_workbook(content)
    else:
        vet(text := open_text(content, encoding))
        sheets = [text.sheet()]
    digest = sha256(content).hexdigest()
    if filled := [replace(sheet, digest=digest) for sheet in sheets if sheet.rows]:
        return filled
    raise LogError("The file is empty. Export the results again, and check that they are in it.")


def _content(file: File) -> bytes:
    try:
        if isinstance(file, str | os.PathLike):
            limits.check_bytes(Path(file).stat().st_size, limits.MAX_FILE_BYTES)
            with Path(file).open("rb") as opened:
                return opened.read(limits.MAX_FILE_BYTES + 1)
        if not hasattr(file, "read"):
            kind = type(file).__name__
            raise LogError(f"Results come from a path, an open file or a DataFrame, not {kind}.")
        if file.seekable():
            file.seek(0)  # a file is read again after each choice
        content = file.read(limits.MAX_FILE_BYTES + 1)
        return content.encode() if isinstance(content, str) else content
    except OSError as error:
        raise LogError(f'"{name_of(file)}" cannot be opened: {error.strerror or error}.') from error
    except UnicodeError as error:
        raise LogError('The open file has another encoding. Open it with mode "rb".') from error
