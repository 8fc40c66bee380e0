"""CSV, TSV and TXT, in whatever encoding and with whatever separator."""

import csv
import io
from collections.abc import Iterator

from livekt_core.errors import LogError
from livekt_core.importing import limits
from livekt_core.importing.sources.sheet import Sheet

_SEPARATORS = [",", ";", "\t", "|"]
_NOT_QUOTES = str.maketrans("'~", "  ")
_SAMPLE_CHARACTERS = 20_000


def read_delimited(content: bytes) -> Sheet:
    import chardet
    import clevercsv

    limits.check(max(content.count(b"\n"), content.count(b"\r")), limits.MAX_LINES, "lines")
    encoding = chardet.detect(
        content,
        encoding_era=chardet.EncodingEra.MODERN_WEB | chardet.EncodingEra.LEGACY_MAC,
        max_bytes=limits.MAX_FILE_BYTES,
        prefer_superset=True,
    )["encoding"]
    if encoding is None:
        raise LogError(
            "The file is neither text nor a workbook. Save the results as CSV, XLSX, XLS or ODS."
        )
    text = io.TextIOWrapper(io.BytesIO(content), encoding, newline="")
    try:
        lines = text.read(_SAMPLE_CHARACTERS).replace("\0", "").splitlines(keepends=True)
        # The detector would take these for quotation marks too, and it gives up on a tie.
        sample = "".join(line for line in lines if not line.isspace()).translate(_NOT_QUOTES)
        dialect = clevercsv.Detector().detect(sample, delimiters=_SEPARATORS) if sample else None
        separator = (dialect and dialect.delimiter) or ","
        limits.check(content.count(separator.encode()), limits.MAX_CELLS, "cells")
        # DataShop's tabs leave the quotation marks in a step such as "x"+1 just as they are.
        is_literal = separator == "\t" and '"' in sample and not (dialect and dialect.quotechar)
        text.seek(0)
        return Sheet.of("", _rows(text, separator, None if is_literal else '"'))
    except UnicodeError as error:
        raise LogError(
            'The file\'s text is damaged or mixes encodings. Save it again as "CSV UTF-8".'
        ) from error


def _rows(text: io.TextIOWrapper, separator: str, quote: str | None) -> Iterator[list[str]]:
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
        if "field limit" in str(error) and reader.line_num == lines_read + 1:
            raise limits.over(limits.MAX_CELL_CHARACTERS, "characters in one cell") from error
        raise LogError(
            f"Line {lines_read + 1} has a quotation mark that is not closed at the end of its "
            "cell. Remove or close it, or export the file again."
        ) from error
