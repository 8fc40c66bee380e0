"""What a teacher may have to decide about a file, and the refusal that asks for it."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, TypeVar

import numpy as np

from livekt_core.errors import LogError

ROLES = (
    "student",
    "question",
    "correct",
    "skill",
    "time",
    "out_of",
    "response",
    "name",
    "email",
    "section",
    "group",
)
BLANKS = ("wrong", "skipped")

ChoiceName = Literal[
    "columns", "right", "blanks", "key", "day_first", "full_marks", "sheet", "regraded"
]
_T = TypeVar("_T")


@dataclass(frozen=True)
class Choices:
    """Decisions about a file. Each may be left unset, and is then worked out or asked for.

    - `columns`: a header for some of `ROLES`. With `correct`, each row is read as one answer.
      An empty header says that the file has no such column.
    - `questions`: the headers of the question columns, where each row is one student
    - `right`: the values that mean right. Any other, unless it is blank or excused, is wrong.
    - `blanks`: whether an empty cell of a grid or long table is "wrong" or "skipped"
    - `key`: the right answer to each question, by label or in column order
    - `day_first`: whether 03/04 is 3 April
    - `full_marks`: the maximum where the file gives none: one for all, in order or by label.
      By label, it also corrects a grid's own.
    - `sheet`: the sheet of a workbook
    - `quiz`: the title that tells this file's "Q1" from another's
    """

    columns: Mapping[str, str] = field(default_factory=dict)
    questions: Sequence[str] = ()
    right: Sequence[str] = ()
    blanks: Literal["wrong", "skipped"] | None = None
    key: Mapping[str, str] | Sequence[str] = ()
    day_first: bool | None = None
    full_marks: float | Mapping[str, float] | Sequence[float] | None = None
    sheet: str | None = None
    quiz: str | None = None

    def __post_init__(self) -> None:
        if unknown := [role for role in self.columns if role not in ROLES]:
            raise LogError(f'"{unknown[0]}" is no kind of column. Use one of: {", ".join(ROLES)}.')
        if self.blanks not in (None, *BLANKS):
            raise LogError(f'Blanks can be "wrong" or "skipped", not "{self.blanks}".')
        marks = 1 if self.full_marks is None else self.full_marks
        maxima = np.ravel(list(marks.values()) if isinstance(marks, Mapping) else marks)
        if maxima.dtype.kind not in "iuf" or not (np.isfinite(maxima) & (maxima > 0)).all():
            raise LogError("Full marks must be a number above 0.")
        # A lone "yes" is one value, not three letters.
        for name in ("questions", "right"):
            values = np.ravel(np.array(getattr(self, name), dtype=object))
            object.__setattr__(self, name, tuple(map(str, values)))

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


class ChoiceNeededError(LogError):
    """A refusal that one of the `Choices` resolves.

    `choice` names the field to set, and `options` holds what is needed to ask for it:

    - `columns`: the file's headers (answer with `columns`, and `questions` for a grid)
    - `right`: the values found
    - `blanks`: "wrong" and "skipped"
    - `key`, `full_marks`: the labels of the questions
    - `day_first`: a few of the dates
    - `sheet`: the names of the sheets
    - `regraded`, an argument of `read_log`: the name of the later file
    """

    def __init__(self, message: str, choice: ChoiceName, options: Iterable[str]) -> None:
        super().__init__(message)
        self.choice = choice
        self.options = tuple(options)


def _for_each(
    given: Mapping[str, _T] | Sequence[_T], labels: Sequence[str], choice: ChoiceName, unset: _T
) -> list[_T]:
    if isinstance(given, Mapping):
        return [given.get(label, unset) for label in labels]
    if len(given) != len(labels):
        message = f"The file has {len(labels)} questions, not {len(given)}. Give a value for each."
        raise ChoiceNeededError(message, choice, labels)
    return list(given)
