"""What a teacher may have to decide about a file, and the refusal that asks for it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from livekt_core.errors import LogError

ROLES = (
    "student",
    "question",
    "correct",
    "skill",
    "time",
    "out_of",
    "name",
    "email",
    "section",
    "group",
)
BLANKS = ("wrong", "skipped")

ChoiceName = Literal["columns", "right", "blanks", "key", "day_first", "full_marks", "sheet"]


@dataclass(frozen=True)
class Choices:
    """Decisions about a file. Each may be left unset, and is then worked out or asked for.

    - `columns`: a header for some of `ROLES`. With `correct`, each row is read as one answer.
    - `questions`: the headers of the question columns, where each row is one student
    - `right`: the values that mean right. Any other, unless it is blank or excused, is wrong.
    - `blanks`: whether an empty cell of a grid is "wrong" or "skipped"
    - `key`: the right answer to each question, by label or in column order
    - `day_first`: whether 03/04 is 3 April
    - `full_marks`: the maximum, for every question or by label
    - `sheet`: the sheet of a workbook
    - `quiz`: the title that tells this file's "Q1" from another's
    """

    columns: Mapping[str, str] = field(default_factory=dict)
    questions: Sequence[str] = ()
    right: Sequence[str] = ()
    blanks: Literal["wrong", "skipped"] | None = None
    key: Mapping[str, str] | Sequence[str] = ()
    day_first: bool | None = None
    full_marks: float | Mapping[str, float] | None = None
    sheet: str | None = None
    quiz: str | None = None

    def __post_init__(self) -> None:
        if unknown := [role for role in self.columns if role not in ROLES]:
            raise LogError(f'"{unknown[0]}" is no kind of column. Use one of: {", ".join(ROLES)}.')
        if self.blanks not in (None, *BLANKS):
            raise LogError(f'Blanks can be "wrong" or "skipped", not "{self.blanks}".')
        marks = self.full_marks
        maxima = marks.values() if isinstance(marks, Mapping) else [1 if marks is None else marks]
        if not all(0 < maximum < float("inf") for maximum in maxima):
            raise LogError("Full marks must be a number above 0.")


class ChoiceNeededError(LogError):
    """A refusal that one of the `Choices` resolves.

    `choice` names the field to set, and `options` holds what is needed to ask for it:

    - `columns`: the file's headers (answer with `columns`, and `questions` for a grid)
    - `right`: the values found
    - `blanks`: "wrong" and "skipped"
    - `key`, `full_marks`: the labels of the questions
    - `day_first`: a few of the dates
    - `sheet`: the names of the sheets
    """

    def __init__(self, message: str, choice: ChoiceName, options: Iterable[str]) -> None:
        super().__init__(message)
        self.choice = choice
        self.options = tuple(options)
