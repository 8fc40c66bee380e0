"""The rows of one sheet, and which of them is the header."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from livekt_core.errors import LogError
from livekt_core.importing import limits, words
from livekt_core.importing.cells import is_number, tidy, words_in
from livekt_core.importing.export import EXPORT_COLUMNS
from livekt_core.importing.table import HEADER_AGAIN, SUMS_UP, Column, Table

_HEAD_ROWS, _FOOT_ROWS = 30, 3


@dataclass(frozen=True)
class Sheet:
    """The `rows` that hold something, and their `numbers` in the file."""

    name: str
    rows: list[tuple[str, ...]]
    numbers: list[int]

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
        longest = max(map(len, texts), default=0)
        limits.check(longest, limits.MAX_CELL_CHARACTERS, "characters in one cell")
        return cls(name, kept, numbers)

    def head(self) -> list[list[str]]:
        """The first rows, tidied and of equal length."""
        rows = self.rows[:_HEAD_ROWS]
        width = max(map(len, rows))
        return [[*map(tidy, row), *[""] * (width - len(row))] for row in rows]

    def table(self, file_name: str, cover: Self) -> Table:
        head = self.head()
        at = _header_row(head)
        headers = _completed(head[at], head[at - 1]) if at else head[at]
        width = len(self.rows[at])
        cells, numbers = self._body(at, width)
        columns = [Column(n, headers[n], cells[:, n], numbers) for n in range(width)]
        above = [row[:width] for row in head[:at]]
        table = Table(file_name, columns, numbers, above, cover.head(), self.numbers[at])
        repeated = (cells == np.array(self.rows[at], dtype=object)).all(axis=1)
        is_total = np.zeros(len(cells), dtype=bool)
        if headers[:10] != EXPORT_COLUMNS[:10]:  # in our own export, Total is somebody's name
            is_total[-_FOOT_ROWS:] = [_is_total(row) for row in cells[-_FOOT_ROWS:]]
        return table.without(is_total, SUMS_UP).without(repeated[~is_total], HEADER_AGAIN)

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


def _is_total(row: Sequence[str]) -> bool:
    """Whether `row` is like "Total, , 14", which teachers add under any tool's export."""
    label, *rest = filter(None, map(str.strip, row))
    has_only_figures = not any(map(str.isalpha, "".join(rest)))
    parts = set(words_in(label[:100])) - words.FILLER.keys()
    says_total = parts <= words.SUMMARY.keys() and not parts.isdisjoint(words.TOTAL)
    return says_total and has_only_figures and len(rest) < len(row) - 1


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


def _completed(header: list[str], above: list[str]) -> list[str]:
    """`header`, with the headings like "Name" and "Total" that are merged down from above."""
    return [
        text or (upper if words.is_person(words.key(upper)) or words.is_summary(upper) else "")
        for text, upper in zip(header, above, strict=True)
    ]
