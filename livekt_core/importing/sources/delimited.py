"""CSV, TSV and TXT, in whatever encoding and with whatever separator."""

import csv
import io
from collections.abc import Container, Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from livekt_core.errors import LogError
from livekt_core.importing import limits
from livekt_core.importing.sources.sheet import Sheet

_SEPARATORS = [",", ";", "\t", "|"]
_NOT_QUOTES = str.maketrans("'~", "  ")
_SAMPLE_CHARACTERS = 20_000


class Text(NamedTuple):
    content: bytes
    encoding: str
    separator: str
    quote: str | None
    lines: int
    cells: int

    def sheet(self, wanted: Container[int] | None = None, stop: int | None = None) -> Sheet:
        """All the rows before `stop`, or those whose place is `wanted`."""
        text = io.TextIOWrapper(io.BytesIO(self.content), self.encoding, newline="")
        with _decoding():
            rows: Iterator[list[str]] = islice(_rows(text, self.separator, self.quote), stop)
            if wanted:
                rows = (row for place, row in enumerate(rows) if place in wanted)
            encoding = "ascii" if self.content.isascii() else self.encoding
            return replace(Sheet.of("", rows), encoding=encoding)


def open_text(content: bytes, encoding: str | None) -> Text:
    import chardet
    import clevercsv

    lines = max(content.count(b"\n"), content.count(b"\r"))
    limits.check(lines, limits.MAX_LINES, "lines")
    eras = chardet.EncodingEra.MODERN_WEB | chardet.EncodingEra.LEGACY_MAC
    encoding = (
        encoding
        or chardet.detect(
            content, encoding_era=eras, max_bytes=limits.MAX_FILE_BYTES, prefer_superset=True
        )["encoding"]
    )
    if encoding is None:
        raise LogError(
            "The file is neither text nor a workbook. Save the results as CSV, XLSX, XLS or ODS."
        )
    with _decoding():
        start = io.TextIOWrapper(io.BytesIO(content), encoding, newline="").read(_SAMPLE_CHARACTERS)
    filled = (line for line in start.replace("\0", "").splitlines(True) if not line.isspace())
    # The detector would take these for quotation marks too, and it gives up on a tie.
    sample = "".join(filled).translate(_NOT_QUOTES)
    dialect = clevercsv.Detector().detect(sample, delimiters=_SEPARATORS) if sample else None
    separator = (dialect and dialect.delimiter) or ","
    limits.check(cells := content.count(separator.encode()), limits.MAX_CELLS, "cells")
    # DataShop's tabs leave the quotation marks in a step such as "x"+1 just as they are.
    is_literal = separator == "\t" and '"' in sample and not (dialect and dialect.quotechar)
    return Text(content, encoding, separator, None if is_literal else '"', lines, cells)


@contextmanager
def _decoding() -> Iterator[None]:
    try:
        yield
    except UnicodeError as error:
        raise LogError(
            "The file's text is damaged or in another encoding. Choose another, or save it again "
            'as "CSV UTF-8".'
        ) from error
    except LookupError as error:
        raise LogError(f"That is no encoding of text ({error}). Try utf-8 or cp1252.") from error


def _rows(text: io.TextIOWrapper, separator: str, quote: str | None) -> Iterator[list[str]]:
    csv.field_size_limit(limits.MAX_FILE_BYTES)
    # Without `strict`, one stray quotation mark would swallow every row after it.
    reader = csv.reader(
        text, delimiter=separator, quotechar=quote, skipinitialspace=True, strict=True
    )
    lines_read = 0
    try:
        for row in reader:
            yield row
            lines_read = reader.line_num
    except csv.Error as error:
        raise LogError(
            f"Line {lines_read + 1} has a quotation mark that is not closed at the end of its "
            "cell. Remove or close it, or export the file again."
        ) from error
