"""What a teacher may have to decide about a file."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, TypeVar

import numpy as np

from livekt_core.errors import ChoiceName, ChoiceNeededError, LogError
from livekt_core.importing.roles import Role, Row

ROLES = ("student", *(role.value for role in Role))
BLANKS, NAMESAKES = ("wrong", "skipped"), ("retakes", "pupils")

_T = TypeVar("_T")


@dataclass(frozen=True)
class Choices:
    """Decisions about a file. Each may be left unset, and is then worked out or asked for.

    - `columns`: a header, or several, for some of `ROLES`. LiveKT works out the rest around them.
      With `correct`, each row is one answer. An empty header says that there is no such column.
    - `questions`: the headers of the question columns, where each row is one student
    - `roles`, `rows`: what some columns are, by header, and rows, by number. Nothing else changes.
    - `turned`: whether the pupils are along the top
    - `right`: the values that mean right. Any other, unless it is blank or excused, is wrong.
    - `no_answer`: further values that mean absent, or not marked yet
    - `blanks`: whether an empty cell is "wrong" or "skipped"
    - `key`: the right answer to each question, by label or in column order
    - `full_marks`: the maximum: one for all, in order or by label
    - `namesakes`: whether rows with one name are "retakes" or different "pupils"
    - `day_first`: whether 03/04 is 3 April
    - `sheet`, `encoding`: of a workbook, and of a text file
    - `quiz`: the title that tells this file's "Q1" from another's
    """

    columns: Mapping[str, str | Sequence[str]] = field(default_factory=dict)
    questions: Sequence[str] = ()
    roles: Mapping[str, str] = field(default_factory=dict)
    rows: Mapping[int, str] = field(default_factory=dict)
    turned: bool | None = None
    right: Sequence[str] = ()
    no_answer: Sequence[str] = ()
    blanks: Literal["wrong", "skipped"] | None = None
    key: Mapping[str, str] | Sequence[str] = ()
    full_marks: float | Mapping[str, float] | Sequence[float] | None = None
    namesakes: Literal["retakes", "pupils"] | None = None
    day_first: bool | None = None
    sheet: str | None = None
    encoding: str | None = None
    quiz: str | None = None

    def __post_init__(self) -> None:
        for what, given, allowed in (
            ("kind of column", self.columns, ROLES),
            ("kind of column", self.roles.values(), ROLES[1:]),
            ("kind of row", self.rows.values(), tuple(Row)),
            ("choice for blanks", filter(None, [self.blanks]), BLANKS),
            ("choice for namesakes", filter(None, [self.namesakes]), NAMESAKES),
        ):
            if unknown := [one for one in given if one not in allowed]:
                raise LogError(f'"{unknown[0]}" is no {what}. Use one of: {", ".join(allowed)}.')
        marks = 1 if self.full_marks is None else self.full_marks
        maxima = np.ravel(list(marks.values()) if isinstance(marks, Mapping) else marks)
        if maxima.dtype.kind not in "iuf" or not (np.isfinite(maxima) & (maxima > 0)).all():
            raise LogError("Full marks must be a number above 0.")
        # A lone "yes" is one value, not three letters.
        for name in ("questions", "right", "no_answer"):
            values = np.ravel(np.array(getattr(self, name), dtype=object))
            object.__setattr__(self, name, tuple(map(str, values)))

    def headers(self, role: str) -> list[str]:
        given = self.columns.get(role) or ()
        return [given] if isinstance(given, str) else list(given)

    def key_for(self, labels: Sequence[str]) -> list[str]:
        """The right answer to each question, empty where none is given."""
        key = self.key.split(",") if isinstance(self.key, str) and "," in self.key else self.key
        return [str(answer).strip() for answer in _for_each(key, labels, "key", "")]

    def full_marks_for(self, labels: Sequence[str]) -> list[float]:
        """The maximum for each question, NaN where none is given."""
        marks = math.nan if self.full_marks is None else self.full_marks
        if isinstance(marks, Mapping | Sequence):
            return _for_each(marks, labels, "full_marks", math.nan)
        return [marks] * len(labels)


def _for_each(
    given: Mapping[str, _T] | Sequence[_T], labels: Sequence[str], choice: ChoiceName, unset: _T
) -> list[_T]:
    if isinstance(given, Mapping):
        return [given.get(label, unset) for label in labels]
    if len(given) != len(labels):
        message = f"The file has {len(labels)} questions, not {len(given)}. Give a value for each."
        raise ChoiceNeededError(message, choice, labels)
    return list(given)
