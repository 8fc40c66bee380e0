"""The rows of one sheet, and which of them is the header."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from livekt_core.errors import LogError
from livekt_core.importing import limits, words
from livekt_core.importing.cells import is_number, tidy
from livekt_core.importing.table import Column, Table

HEAD_ROWS = 30
_PART = re.compile(r"(?:\(?(?:[a-h]|[ivx]{1,4})\)?)?")


@dataclass(frozen=True)
class Sheet:
    """The `rows` that hold something, and their `numbers` in the file."""

    name: str
    rows: list[tuple[str, ...]]
    numbers: list[int]
    has_long_cells: bool
    encoding: str = ""  # of a text file
    digest: str = ""  # of the whole file

    @classmethod
    def of(cls, name: str, rows: Iterable[Sequence[str]]) -> Self:
        kept: list[tuple[str, ...]] = []
        numbers, width = [], 0
        texts: dict[str, str] = {}
        for number, row in enumerate(rows, 1):
            if "".join(row).strip():
                if len(row) > width or len(kept) % 1000 == 0:
                    width = max(width, len(row))
                    limits.check(width, limits.MAX_COLUMNS, "columns")
                    limits.check(width * len(kept), limits.MAX_CELLS, "cells")
                # Equal cells share one string, which is most of a large file's memory.
                kept.append(tuple(map(texts.setdefault, row, row)))
                numbers.append(number)
        most = limits.MAX_CELL_CHARACTERS
        if has_long_cells := max(map(len, texts), default=0) > most:
            kept = [tuple(cell[: most + 1] for cell in row) for row in kept]
        return cls(name, kept, numbers, has_long_cells)

    @property
    def is_encoding_unsure(self) -> bool:
        """Unicode proves itself. The accents of a short text fit many other encodings."""
        return bool(self.encoding) and not self.encoding.lower().startswith(("utf", "ascii"))

    def head(self) -> list[list[str]]:
        """The first rows, tidied and of equal length."""
        rows = self.rows[:HEAD_ROWS]
        width = max(map(len, rows))
        return [[*map(tidy, row), *[""] * (width - len(row))] for row in rows]

    def table(self, file_name: str, cover: Self, header_row: int | None = None) -> Table:
        head = self.head()
        if header_row is not None and header_row not in self.numbers[:HEAD_ROWS]:
            raise LogError(f"Row {header_row} is empty, or too far down to hold the headings.")
        at = _header_row(head) if header_row is None else self.numbers.index(header_row)
        headers = _completed(head[at], head[at - 1]) if at else head[at]
        if (
            header_row is None
            and at + 1 < len(head)
            and (parts := _with_parts(headers, head[at + 1]))
        ):
            headers, at = parts, at + 1
        headers = self._lined_up(headers[: len(self.rows[at])], at)
        cells, numbers = self._body(at, len(headers))
        alike = np.flatnonzero(cells[:, len(self.rows[at]) - 1] == self.rows[at][-1])
        return Table(
            file_name,
            [Column(n, header, cells[:, n], numbers) for n, header in enumerate(headers)],
            numbers,
            above=dict(zip(self.numbers, head[:at], strict=False)),
            cover=cover.head(),
            header_row=self.numbers[at],
            repeats_of_header=[numbers[n] for n in alike if tuple(cells[n]) == self.rows[at]],
            has_long_cells=self.has_long_cells,
        )

    def _lined_up(self, headers: list[str], at: int) -> list[str]:
        """R gives its row names no heading. Any other cell too many or too few is damage."""
        rows = self.rows[at + 1 : at + HEAD_ROWS]
        named = [n for n, header in enumerate(headers) if _names_a_column(header)]
        extra = {len(row) - len(headers) for row in rows}
        if extra == {1} and not named and any(row[-1].strip() for row in rows):
            return ["", *headers]
        if extra == {-1} and named and named[0] and all(_is_shifted(row, named[0]) for row in rows):
            raise LogError(
                f"Every row has one cell fewer than the header in row {self.numbers[at]}, so the "
                "values are under the wrong headings. Delete the heading that has no column."
            )
        return headers

    def _body(self, header: int, width: int) -> tuple[np.ndarray, np.ndarray]:
        rows, numbers = self.rows[header + 1 :], self.numbers[header + 1 :]
        for index, row in enumerate(rows):
            if len(row) != width:
                if "".join(row[width:]).strip():
                    raise LogError(
                        f"Row {numbers[index]} has more cells than the header in row "
                        f"{self.numbers[header]}, so its values may be under the wrong headings. "
                        "Put quotation marks round any cell that holds the separator."
                    )
                rows[index] = (row + ("",) * width)[:width]
        return np.array(rows, dtype=object).reshape(len(rows), width), np.array(numbers, dtype=int)


def _is_shifted(row: Sequence[str], names: int) -> bool:
    before, under = (any(map(str.isalpha, cell)) for cell in (*row, "")[names - 1 : names + 1])
    return before and not under


def _header_row(head: list[list[str]]) -> int:
    """The row that names the columns. Titles and notes above it fill fewer cells."""
    filled = [sum(map(bool, row)) for row in head]
    wide = [
        at
        for at, row in enumerate(head)
        if filled[at] >= max(2, max(filled) / 2) and not _describes_questions(row)
    ]
    if named := [at for at in wide if any(map(_names_a_column, head[at]))]:
        # The first such row, unless it is only a line like "Name: ____" over a far fuller one.
        at = max(named, key=lambda at: filled[at] if at == named[0] else filled[at] - 1)
    else:
        at = next((at for at in wide if filled[at] >= 0.75 * max(filled) - 1), 0)
        # "Topic, Ana, Bo" is the header itself if marks come next.
        at -= at > 0 and _describes_questions(head[at - 1]) and not _is_header_like(head[at])
    has_second_tier = at + 1 < len(head) and _is_lower_tier(head[at], head[at + 1])
    return at + has_second_tier


def _names_a_column(text: str) -> bool:
    key = words.key(text[:100])
    return words.is_person(key) or key in words.QUESTION


def _is_header_like(row: list[str]) -> bool:
    return not row[0] or sum(words.is_label(text) and not is_number(text) for text in row) > 1


def _describes_questions(row: list[str]) -> bool:
    """Whether `row` gives the skills or maxima, which teachers also type above the header."""
    key = words.key(next(filter(None, row), ""))
    labelled = key in words.SKILL or key in words.OUT_OF or key in words.KEY
    return labelled and not any(map(_names_a_column, row))


def _is_lower_tier(upper: list[str], lower: list[str]) -> bool:
    """Whether `lower` numbers the questions under a row like "Name, Fractions, , Decimals"."""
    labels = list(filter(None, lower))
    counts_up = labels == [str(n + 1) for n in range(len(labels))]
    lettered = all(map(words.is_label, labels)) and not all(map(is_number, labels))
    first = next((at for at, text in enumerate(upper) if _names_a_column(text)), 0)
    return (
        len(labels) > 1
        and not lower[first]
        and (counts_up or lettered)
        and not any(map(words.is_label, upper))
    )


def _with_parts(upper: list[str], lower: list[str]) -> list[str]:
    """Headers for "Q1" merged over "a" and "b". There are none if the rows are not like that."""
    pairs = list(zip(upper, lower, strict=True))
    is_merged = any(part and not whole for whole, part in pairs)
    if lower[0] or not is_merged or not all(_PART.fullmatch(part) for part in lower):
        return []
    wholes = upper.copy()
    for n in range(1, len(wholes)):
        wholes[n] = wholes[n] or wholes[n - 1]
    return [whole + part if part else own for whole, (own, part) in zip(wholes, pairs, strict=True)]


def _completed(header: list[str], above: list[str]) -> list[str]:
    """`header`, with the headings like "Name" and "Total" that are merged down from above."""
    return [
        text or (upper if words.is_person(words.key(upper)) or words.is_summary(upper) else "")
        for text, upper in zip(header, above, strict=True)
    ]
