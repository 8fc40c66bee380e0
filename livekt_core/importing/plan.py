"""How a table is to be read: what each of its rows and columns is.

Detectors propose a plan, the teacher may correct it, and `apply` carries it out to the letter.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any, NamedTuple

import numpy as np

from livekt_core.errors import ChoiceNeededError
from livekt_core.importing.cells import Distinct, shortened
from livekt_core.importing.roles import ANSWERING, Role, Row
from livekt_core.importing.table import Column, Table

LABEL_LENGTH = 100
WHOLE_TABLE, WHICH_WAY = "", " turned"  # no column has either label

Part = int | str  # a row by its number, a column by its label, or one of those two


@dataclass(eq=False)
class Item:
    """A group of columns. Without a `label`, each row says which question it is about.

    - `legend`: the share of full marks for each text that is not a number out of the maximum
    - `idle`: what the `STATUS` columns hold beside a zero that is no answer
    """

    label: str = ""
    wording: str = ""
    skill: str = ""
    maximum: float = math.nan
    key: str = ""
    tool_id: str = ""  # the same in every export, however it is reworded
    maximum_is_guess: bool = False
    is_share: bool = False  # the marks run from 0 to 1, whatever the maximum
    legend: Mapping[str, float] | None = None
    idle: frozenset[str] = frozenset()


class Use(NamedTuple):
    role: Role
    question: Item | None = None


class Fold(Enum):
    """Which rows of one pupil, question and occasion make a single answer."""

    NONE = auto()
    SKILLS = auto()  # those that differ in their skill
    ALL = auto()


@dataclass(eq=False)
class Plan:
    table: Table
    layout: str = ""
    quiz: str | None = None  # sets this file's "Q1" apart; None where questions have ids
    title: str = ""  # of the quiz, where questions have ids
    uses: dict[int, Use] = field(default_factory=dict)  # by position
    rows: dict[int, Row] = field(default_factory=dict)  # by number; the rest are pupils'
    closed: set[Role] = field(default_factory=set)  # roles that the teacher has filled
    guesses: dict[Part, str] = field(default_factory=dict)
    doubts: dict[Part, ChoiceNeededError] = field(default_factory=dict)

    maxima: Mapping[str, float] = field(default_factory=dict)  # by question, in a long table
    keys: Mapping[str, str] = field(default_factory=dict)  # likewise
    day_first: bool | None = None
    blanks_are_wrong: bool = False
    no_answer: frozenset[str] = frozenset()  # by `marks.symbol`
    repeats_are_namesakes: bool = False
    goes_by: int | None = None  # the column to take pupils' ids from, if it tells them all apart

    # A tool's habits
    is_typed: bool = False
    is_exact: bool = False  # texts that differ at all are different things
    has_markup: bool = False
    zero_when_skipped: bool = True
    draws_questions: bool = False  # one place in the paper may hold several questions
    attempt_ids: Role | None = None  # the column that numbers attempts alike in every export
    has_one_mark_each: bool = False  # a later export's mark replaces an earlier one's
    fold: Fold = Fold.NONE
    nobody: str = ""  # the id on a paper that has none
    nothing: frozenset[str] = frozenset("-")  # for a response, key or wording that is not there
    unticked: str | None = None
    takes_one_option: bool = False  # so a key of several means any of them
    has_exact_names: bool = False
    asked_twice: frozenset[str] = frozenset()  # wordings that only their `PART` tells apart
    renamed: Mapping[str, str] = field(default_factory=dict)  # `QUESTION` cells, in the order asked
    date: Column | None = None  # one cell from outside the table

    def __post_init__(self) -> None:
        self._positions: defaultdict[Use, list[int]] = defaultdict(list)
        self._labels = Distinct()
        self.rows = {} if self.table.is_turned else dict.fromkeys(self.table.above, Row.NOTE)
        self.body = self.table  # less its odd rows

    def columns(self, role: Role, question: Item | None = None) -> list[Column]:
        return [self.body.columns[n] for n in self._positions.get(Use(role, question), ())]

    def column(self, role: Role, question: Item | None = None) -> Column | None:
        return next(iter(self.columns(role, question)), None)

    def answering(self, question: Item) -> list[Column]:
        """The columns that hold its answers. The first decides their marks."""
        return [column for role in ANSWERING for column in self.columns(role, question)]

    def is_keyed(self, question: Item) -> bool:
        return not (self.columns(Role.MARK, question) or self.columns(Role.OUTCOME, question))

    @property
    def free(self) -> list[Column]:
        return [column for column in self.body.columns if column.position not in self.uses]

    @property
    def identifying(self) -> list[Column]:
        """The columns that say who a pupil is."""
        return [one for role in (Role.NAME, Role.EMAIL, Role.ID) for one in self.columns(role)]

    @property
    def questions(self) -> list[Item]:
        uses = (self.uses[position] for position in sorted(self.uses))
        return list(dict.fromkeys(one for role, one in uses if one and role in ANSWERING))

    @property
    def is_long(self) -> bool:
        """Whether each row is one answer."""
        return [question.label for question in self.questions] == [""]

    def label(self, column: Column) -> str:
        return self.table.labels[column.position]

    def assign(self, column: Column, role: Role, question: Item | None = None) -> None:
        self.release(column)
        self.uses[column.position] = Use(role, question)
        self._positions[Use(role, question)].append(column.position)

    def release(self, column: Column) -> None:
        if use := self.uses.pop(column.position, None):
            self._positions[use].remove(column.position)

    def offer(self, role: Role, *columns: Column | None, question: Item | None = None) -> None:
        """`assign`, unless the column or the role is spoken for."""
        for column in columns:
            if column and column.position not in self.uses and role not in self.closed:
                self.assign(column, role, question)

    def add(self, label: str, columns: Mapping[Role, Column | None], **facts: Any) -> Item:
        question = Item(self.new_label(label), **facts)
        for role, column in columns.items():
            self.offer(role, column, question=question)
        return question

    def new_label(self, label: str) -> str:
        return label and self._labels.add(shortened(label, LABEL_LENGTH))

    def set_rows(self, numbers: Iterable[int], kind: Row) -> None:
        self.change_rows({int(number): kind for number in numbers})

    def change_rows(self, kinds: Mapping[int, Row]) -> None:
        if kinds:
            self.rows = {n: kind for n, kind in {**self.rows, **kinds}.items() if kind != Row.PUPIL}
            is_odd = np.isin(self.table.rows, list(self.rows))
            self.body = self.table.only(~is_odd) if is_odd.any() else self.table

    def doubt(self, column: Column, message: str) -> None:
        label = self.label(column)
        self.doubts[label] = ChoiceNeededError(message, "roles", [label])
