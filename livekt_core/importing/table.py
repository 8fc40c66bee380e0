"""A header and the rows below it, with every cell read as text.

A class repeats the same few names and marks, so a column keeps each distinct value once and
all cleaning and parsing is done on those.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import PurePath
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import DTypeLike
from propcache import cached_property

from livekt_core.errors import ChoiceNeededError
from livekt_core.importing import limits
from livekt_core.importing.cells import Distinct, quoted, shortened, tidy, tidy_all, words_in
from livekt_core.text import half_width, plain

_SAMPLE_SIZE = 200


class Column:
    """`cells` is a NumPy or pandas array, and `rows` holds each cell's row in the file."""

    def __init__(self, position: int, header: str, cells: Any, rows: np.ndarray) -> None:
        self.position = position
        self.header = half_width(tidy(header))
        self.words = words_in(self.header)
        self.key = "".join(self.words)
        # "Correct (1/0)" and "Alumno(a)" are known by what comes before the brackets.
        self.stem = "".join(words_in(self.header.partition("(")[0]))
        self.cells = cells
        self.rows = rows

    @cached_property
    def _distinct(self) -> tuple[np.ndarray, list[str]]:
        cells = self.cells
        codes, values = pd.factorize(cells) if isinstance(cells, np.ndarray) else cells.factorize()
        texts = np.asarray(values, dtype=object).tolist()
        if not isinstance(cells.dtype, pd.StringDtype):
            texts = [value if isinstance(value, str) else _as_text(value) for value in texts]
        if (missing := codes < 0).any():
            return np.where(missing, len(texts), codes), [*texts, ""]
        return codes, texts

    @property
    def codes(self) -> np.ndarray:
        """Each row's place in `values`."""
        return self._distinct[0]

    @property
    def exact_values(self) -> list[str]:
        return self._distinct[1]

    @cached_property
    def values(self) -> list[str]:
        return tidy_all(self.exact_values)

    @cached_property
    def sample(self) -> list[str]:
        """The first distinct values that are not empty: enough to tell what the column holds."""
        if self.is_datetime:  # writing out every one of them would take far longer than the rest
            return list(map(str, self.cells[~pd.isna(self.cells)][:3]))
        return list(dict.fromkeys(filter(None, tidy_all(self.exact_values[:_SAMPLE_SIZE]))))

    @property
    def texts(self) -> np.ndarray:
        return np.array(self.values, dtype=object)[self.codes]

    def texts_at(self, rows: np.ndarray) -> list[str]:
        return [self.values[code] for code in self.codes[rows].tolist()]

    @property
    def is_datetime(self) -> bool:
        """Whether the column came from a DataFrame with its times parsed already."""
        return self.cells.dtype.kind == "M"

    @property
    def filled(self) -> np.ndarray:
        return self.test(bool)

    def map(self, function: Callable[[str], Any], dtype: DTypeLike = float) -> np.ndarray:
        """`function` of each row's text."""
        return np.fromiter(map(function, self.values), dtype, len(self.values))[self.codes]

    def test(self, condition: Callable[[str], object]) -> np.ndarray:
        return self.map(condition, bool)

    def mostly(self, condition: Callable[[str], object]) -> bool:
        """Whether `condition` holds for most of the sample, a dash for "none" aside."""
        values = [value for value in self.sample if value != "-"]
        return 2 * sum(map(bool, map(condition, values))) > len(values)

    def place_of(self, value: str) -> str:
        return f"row {self.rows[self.test(value.__eq__).argmax()]} under {quoted([self.header])}"


@dataclass(frozen=True, eq=False)
class Table:
    """`above` holds the rows over the header, and `cover` the first rows of a workbook.

    A table that `is_turned` has the file's columns for its `rows`.
    """

    file_name: str
    columns: Sequence[Column]
    rows: np.ndarray
    above: Mapping[int, Sequence[str]] = field(default_factory=dict)
    cover: Sequence[Sequence[str]] = ()
    header_row: int = 1
    repeats_of_header: Sequence[int] = ()
    has_long_cells: bool = False
    is_turned: bool = False

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def title(self) -> str:
        return PurePath(self.file_name).stem

    @cached_property
    def labels(self) -> list[str]:
        """A distinct name for each column, for a teacher to choose it by."""
        labels = Distinct()
        return [
            labels.add(shortened(column.header, 100) or f"Column {column.position + 1}")
            for column in self.columns
        ]

    def cells_in(self, row: int) -> Sequence[str]:
        if row in self.above and not self.is_turned:
            return self.above[row]
        at = int(np.searchsorted(self.rows, row))
        cells = (column.cells[at] for column in self.columns)
        return ["" if pd.isna(cell) else tidy(_as_text(cell)) for cell in cells]

    def named(self, label: str) -> Column:
        """The column that a teacher chose."""
        spellings: tuple[Callable[[str], str], ...] = (tidy, lambda text: plain(tidy(text)))
        for spelling in spellings:
            for known, column in zip(self.labels, self.columns, strict=True):
                if spelling(label) in (spelling(known), spelling(column.header)):
                    return column
        raise self.ask_for_columns(f"The file has no column headed {quoted([label])}.")

    def ask_for_columns(self, cause: str) -> ChoiceNeededError:
        remedy = f"Choose the columns to read, from {quoted(self.labels, 12)}."
        return ChoiceNeededError(cause, "columns", self.labels, remedy)

    def headed(self, *keys: str) -> Column | None:
        """The column with the first of `keys` that the table has, for headers that never vary."""
        return next((one for key in keys for one in self.columns if one.key == key), None)

    def turned(self, side: Column) -> Self:
        """With a column for each cell of `side`, and a row for each other column."""
        limits.check(len(self), limits.MAX_COLUMNS, "questions")
        others = [column for column in self.columns if column is not side]
        cells = np.array([[column.header, *column.texts] for column in others], dtype=object)
        headed = zip(["Name", *side.texts], [self.header_row, *self.rows], strict=True)
        columns = [
            Column(n, header, cells[:, n], np.full(len(others), row))
            for n, (header, row) in enumerate(headed)
        ]
        rows = np.array([column.position + 1 for column in others])
        return replace(self, columns=columns, rows=rows, repeats_of_header=(), is_turned=True)

    def only(self, rows: np.ndarray) -> Self:
        columns = [
            Column(column.position, column.header, column.cells[rows], column.rows[rows])
            for column in self.columns
        ]
        return replace(self, columns=columns, rows=self.rows[rows])


def find(columns: Iterable[Column], headers: Mapping[str, int]) -> Column | None:
    """The column, not an empty one, whose header ranks first in `headers`."""
    matches = [column for column in columns if column.stem in headers and column.sample]
    return min(matches, key=lambda one: (one.stem != one.key, headers[one.stem]), default=None)


def combinations(*keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A number for each row's combination of `keys`, and the first row with each number."""
    codes = pd.factorize(keys[0])[0]
    for key in keys[1:]:
        key_codes, distinct = pd.factorize(key)
        codes = pd.factorize(codes * len(distinct) + key_codes)[0]
    first = np.empty(codes.max(initial=-1) + 1, dtype=np.int64)
    first[codes[::-1]] = np.arange(len(codes))[::-1]
    return codes, first


def repeats(*keys: np.ndarray) -> np.ndarray:
    """How many earlier rows have the same `keys`."""
    codes, _ = combinations(*keys)
    return pd.Series(codes).groupby(codes).cumcount().to_numpy()


def joined(columns: Sequence[Column], separator: str) -> Column:
    """One column whose cells join those of `columns`."""
    if len(columns) == 1:
        return columns[0]
    codes, first = combinations(*(column.codes for column in columns))
    parts = zip(*(column.texts_at(first) for column in columns), strict=True)
    texts = np.array([separator.join(filter(None, part)) for part in parts], dtype=object)
    return Column(columns[-1].position, columns[-1].header, texts[codes], columns[-1].rows)


def _as_text(value: object) -> str:
    # One gap makes pandas hold a whole column of ids as floats.
    return str(int(value)) if isinstance(value, float) and value.is_integer() else str(value)
