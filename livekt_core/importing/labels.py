"""Text for each answer, kept as numbers into a short list until the last moment."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from pandas.api.extensions import ExtensionArray

from livekt_core.importing.cells import half_width
from livekt_core.importing.table import Column
from livekt_core.log import SKILL_SEPARATOR, split_skills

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
    def blank(cls, count: int) -> Self:
        return cls(np.zeros(count, dtype=int), [""])

    @classmethod
    def skills(cls, codes: np.ndarray, cells: list[str]) -> Self:
        """Like `of`, for cells that may each join several skills."""
        if SKILL_SEPARATOR not in "".join(cells):
            return cls(codes, one_spelling(cells))
        parts = list(map(split_skills, cells))
        spellings = iter(one_spelling([skill for skills in parts for skill in skills]))
        respelt = [dict.fromkeys(next(spellings) for _ in skills) for skills in parts]
        return cls(codes, list(map(SKILL_SEPARATOR.join, respelt)))

    @property
    def missing(self) -> np.ndarray:
        if all(self.texts):
            return np.zeros(len(self.codes), dtype=bool)
        return np.array([not text for text in self.texts])[self.codes]

    @property
    def numbers(self) -> np.ndarray:
        """Codes that are equal exactly where the texts are."""
        return pd.factorize(np.array(self.texts, dtype=object))[0][self.codes]

    def take(self, rows: np.ndarray) -> ExtensionArray:
        return pd.array(self.texts, dtype=TEXT).take(self.codes[rows])


def one_spelling(texts: list[str]) -> list[str]:
    """`texts`, with the first spelling of those that differ in case, width or apostrophes."""
    whole = "".join(texts)
    if whole.isascii() and whole.lower() == whole:
        return texts
    spellings: dict[str, str] = {}
    fold = str.lower if whole.isascii() else _folded
    return [spellings.setdefault(fold(text), text) for text in texts]


def _folded(text: str) -> str:
    return half_width(text).casefold().replace("’", "'")
