"""Text for each answer, kept as numbers into a short list until the last moment."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from pandas.api.extensions import ExtensionArray

from livekt_core.importing.table import Column, combinations
from livekt_core.log import skills_spelt_alike
from livekt_core.text import one_spelling

TEXT = pd.StringDtype(na_value=np.nan)


@dataclass(frozen=True)
class Labels:
    """Row `n` has the label `texts[codes[n]]`. Two codes may have the same text."""

    codes: np.ndarray
    texts: Sequence[str]

    @classmethod
    def of(cls, column: Column) -> Self:
        return cls(column.codes, one_spelling(column.values))

    @classmethod
    def same(cls, text: str, count: int) -> Self:
        return cls(np.broadcast_to(np.intp(0), count), [text])

    @classmethod
    def stacked(cls, parts: Sequence[Self], rows: Sequence[np.ndarray]) -> Self:
        """Some rows of each of `parts`, one after another."""
        starts = np.cumsum([0, *(len(part.texts) for part in parts[:-1])])
        codes = [p.codes[some] + start for p, some, start in zip(parts, rows, starts, strict=True)]
        return cls(np.concatenate(codes), [text for part in parts for text in part.texts])

    @classmethod
    def skills(cls, codes: np.ndarray, cells: list[str]) -> Self:
        """Like `of`, for cells that may each join several skills."""
        return cls(codes, skills_spelt_alike(cells))

    @property
    def missing(self) -> np.ndarray:
        if all(self.texts):
            return np.zeros(len(self.codes), dtype=bool)
        return np.array([not text for text in self.texts])[self.codes]

    @property
    def numbers(self) -> np.ndarray:
        """Codes that are equal exactly where the texts are."""
        return pd.factorize(np.array(self.texts, dtype=object))[0][self.codes]

    def at(self, rows: np.ndarray) -> list[str]:
        return [self.texts[code] for code in self.codes[rows].tolist()]

    def take(self, rows: np.ndarray) -> ExtensionArray:
        return pd.array(self.texts, dtype=TEXT).take(self.codes[rows])

    def map(self, function: Callable[[str], str]) -> "Labels":
        return Labels(self.codes, list(map(function, self.texts)))

    def blanked(self, rows: np.ndarray) -> "Labels":
        return Labels(np.where(rows, len(self.texts), self.codes), [*self.texts, ""])

    def or_else(self, other: "Labels") -> "Labels":
        if not any(self.texts) or not any(other.texts):
            return self if any(self.texts) else other
        codes = np.where(self.missing, len(self.texts) + other.codes, self.codes)
        return Labels(codes, [*self.texts, *other.texts])

    def joined(self, other: "Labels", separator: str) -> "Labels":
        codes, first = combinations(self.codes, other.codes)
        pairs = zip(self.at(first), other.at(first), strict=True)
        return Labels(codes, [separator.join(filter(None, pair)) for pair in pairs])

    def gathered(self, first: np.ndarray, separator: str) -> "Labels":
        """With each row's text added to that of its row in `first`."""
        if not any(self.texts):
            return self
        cells = np.array(self.texts, dtype=object)[self.codes]
        for row in np.flatnonzero((self.codes != self.codes[first]) & ~self.missing):
            cells[first[row]] = separator.join(filter(None, [cells[first[row]], cells[row]]))
        codes, texts = pd.factorize(cells)
        return Labels(codes, texts.tolist())
