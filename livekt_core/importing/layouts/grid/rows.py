"""Which rows of a grid are students, and what the others say about the questions."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property

import numpy as np

from livekt_core.errors import LogError
from livekt_core.importing import marks, words
from livekt_core.importing.assembly import NO_STUDENT
from livekt_core.importing.cells import is_number, number, words_in
from livekt_core.importing.people import Identity
from livekt_core.importing.table import SUMS_UP, Column, Table


class Kind(Enum):
    STUDENT = auto()
    SKILLS = auto()
    MAXIMA = auto()
    KEY = auto()
    HEADER = auto()
    SUMMARY = auto()
    REMARK = auto()
    NAMELESS = auto()


_REASONS = {
    Kind.SKILLS: "The skills, not a pupil",
    Kind.MAXIMA: "The full marks, not a pupil",
    Kind.KEY: "The answer key, not a pupil",
    Kind.SUMMARY: SUMS_UP,
    Kind.REMARK: "A note, not a pupil",
    Kind.NAMELESS: NO_STUDENT,
}
_POINTS = re.compile(r"\d+(?:[.,]\d+)?")
_AS_MAXIMUM = re.compile(r"(?:[/(\[]|max|out of)[^\d/]*\d[^/]*|[\d.,]+ ?(?:marks?|pts?|点)", re.I)
_SENTENCE = re.compile(r"[:=]|( \S+){6}")
_ANSWERS = words.RESPONSE | words.CORRECT | words.ANSWERS
_REMARKS = words.QUESTION | words.DATE | words.NOT_A_QUESTION | words.ranked("weight weighting")
_ALSO_NAMES = words.ranked("mark sum som soma rank child ora")
_LOWEST = words.ranked("min minimum lowest mínimo")


@dataclass(frozen=True)
class Notes:
    """What a grid says about its questions, by the position of their columns."""

    skills: dict[int, str] = field(default_factory=dict)
    maxima: dict[int, float] = field(default_factory=dict)
    key: dict[int, str] = field(default_factory=dict)

    def take(self, kind: Kind, cells: dict[int, str]) -> None:
        skill = ""
        for position, text in cells.items():
            if kind is Kind.SKILLS:
                # A skill over several questions is one merged cell, and the rest read as empty.
                skill = text or skill
                self.skills[position] = "" if marks.is_no_answer(skill) else skill
            elif kind is Kind.KEY and text:
                self.key[position] = text
            elif kind is Kind.MAXIMA and (points := _POINTS.search(text)):
                self.maxima[position] = number(points[0])


def split_rows(table: Table, identity: Identity, columns: Sequence[Column]) -> tuple[Table, Notes]:
    """The students' rows, and the notes in the rest. `columns` are those that may be questions."""
    notes, positions = Notes(), [column.position for column in columns]
    for above in table.above:
        label = next(filter(None, (above[column.position] for column in identity.columns)), "")
        cells = {position: above[position] for position in positions}
        notes.take(_kind_above(label, cells, is_next=above is table.above[-1]), cells)

    body = _Body(identity, columns)
    kinds = np.array([body.kind(row) for row in range(len(table))], dtype=object)
    if (headers := table.rows[kinds == Kind.HEADER]).size:
        raise LogError(f"A second table starts in row {headers[0]}. Give each its own sheet.")
    for row in np.flatnonzero(kinds != Kind.STUDENT):
        notes.take(kinds[row], dict(zip(positions, body.cells[row], strict=True)))
    for kind, reason in _REASONS.items():
        table, kinds = table.without(kinds == kind, reason), kinds[kinds != kind]
    return table, notes


class _Body:
    """The rows below the header. A row's label proposes its kind; its place and cells decide."""

    def __init__(self, identity: Identity, columns: Sequence[Column]) -> None:
        self.columns, self.rows = columns, columns[0].rows
        self.cells = np.column_stack([column.texts for column in columns])
        self.numbers = np.column_stack([column.map(number) for column in columns])
        beside = zip(*(column.texts for column in identity.columns), strict=True)
        self.details = [list(filter(None, texts)) for texts in beside]
        self.labels = [texts[0] if texts else "" for texts in self.details]
        kinds = {label: _kind_by_label(label) for label in set(self.labels)}
        # A name with an id or a class beside it is a student, even if the name is Max.
        self.is_described = [len(texts) > 1 for texts in self.details]
        self.proposed = [
            Kind.STUDENT if described and kinds[label] is not Kind.HEADER else kinds[label]
            for label, described in zip(self.labels, self.is_described, strict=True)
        ]
        self.students = np.flatnonzero([kind is Kind.STUDENT for kind in self.proposed])
        self.highest = np.fmax.reduce(self.numbers[self.students], axis=0, initial=0)

    def kind(self, row: int) -> Kind:
        kind, label = self.proposed[row], self.labels[row]
        texts = list(filter(None, self.cells[row]))
        if kind is Kind.STUDENT:
            if self.is_described[row]:
                is_summary = self._sums_up(row) and any(map(words.is_summary, self.details[row]))
                return Kind.SUMMARY if is_summary else kind
            if not texts and (_SENTENCE.search(label[:200]) or row >= self._footnotes_from):
                return Kind.REMARK
            if label.endswith("?") and row == self.students[-1] and self._is_marked_apart(row):
                return Kind.REMARK
            is_summary = self._sums_up(row) or row in self._range_rows or row in self._rate_rows
            return Kind.SUMMARY if is_summary else kind
        if kind is Kind.MAXIMA and row in self._range_rows:
            return Kind.SUMMARY
        if kind is Kind.MAXIMA and label.casefold() == "max" and not self._max_is_no_name(row):
            return Kind.STUDENT
        if kind is Kind.KEY and words.key(label) in _ANSWERS and not self._is_on_top(row):
            return Kind.SUMMARY if all(is_number(one.rstrip("% ")) for one in texts) else kind
        if kind is Kind.SUMMARY and self._is_on_top(row) and _counts_points(label):
            return Kind.MAXIMA if self._bounds_marks(row) else kind
        if kind is Kind.NAMELESS and self._is_on_top(row) and texts:
            return Kind.MAXIMA if self._bounds_marks(row) else _kind_by_cells(texts)
        return Kind.REMARK if kind is Kind.HEADER and not texts else kind

    def _is_on_top(self, row: int) -> bool:
        return not self.students.size or row < self.students[0]

    def _is_marked_apart(self, row: int) -> bool:
        """Like a "Reteach?" row of Y and N under pupils who have 1 and 0."""
        others = set(self.cells[self.students[self.students != row]].flat)
        return others.isdisjoint(filter(None, self.cells[row]))

    def _bounds_marks(self, row: int) -> bool:
        given = self.numbers[row][self.cells[row] != ""]
        return bool(
            given.size and (given > 0).all() and not (self.highest > self.numbers[row]).any()
        )

    def _max_is_no_name(self, row: int) -> bool:
        is_at_an_end = self._is_on_top(row) or row > self.students[-1]
        have_surnames = all(" " in self.labels[student] for student in self.students[:5])
        is_plain = have_surnames or (self.numbers[row] > 1).any()
        return is_at_an_end and is_plain and self._bounds_marks(row)

    @cached_property
    def _footnotes_from(self) -> float:
        """The row after the first gap, if nobody has a mark from there on."""
        gaps = np.flatnonzero(np.diff(self.rows) > 1) + 1
        below = self.students[self.students >= gaps[0]] if gaps.size else None
        return math.inf if below is None or (self.cells[below] != "").any() else gaps[0]

    @cached_property
    def _range_rows(self) -> set[int]:
        """Beside a "Min" at the foot, "Max" is only the best mark that anyone got."""
        foot = range(max(0, len(self.labels) - 6), len(self.labels))
        lowest = {row for row in foot if words.key(self.labels[row]) in _LOWEST}
        highest = {row for row in foot if self.proposed[row] is Kind.MAXIMA}
        pairs = [(low, high) for low in lowest for high in highest if abs(low - high) == 1]
        return {row for pair in pairs if min(pair) > 0 for row in pair}

    @cached_property
    def _rate_rows(self) -> set[int]:
        """Rows of percentages at the foot, under pupils who are marked in another way."""
        is_rate = np.column_stack([one.test(lambda text: "%" in text) for one in self.columns])
        filled = (self.cells != "").sum(axis=1)
        marked = [int(row) for row in self.students if filled[row]]
        rates: set[int] = set()
        while marked and is_rate[marked[-1]].sum() > max(1, filled[marked[-1]] / 2):
            rates.add(marked.pop())
        is_usual = is_rate[marked].any(axis=0).mean() >= 0.5  # and not only as a total
        return rates if len(marked) > len(rates) and not is_usual else set()

    def _sums_up(self, row: int) -> bool:
        """Whether `row` holds the sums or the means of the rows above, whatever it is called."""
        if row < self.students[-2:][0]:
            return False
        values = np.column_stack([column.map(marks.face_value) for column in self.columns])
        above, own = values[self.students[self.students < row]], self.numbers[row]
        given = ~np.isnan(own) & (~np.isnan(above)).any(axis=0)
        above, own = above[:, given], own[given]
        # A student may match the averages by chance, but not with a mark that nobody else has.
        if len(above) < 3 or len(own) < 2 or np.isin(own, above).all():
            return False
        summaries = (np.nansum(above, axis=0), np.nanmean(above, axis=0))
        return any(np.allclose(own, summary, rtol=0, atol=0.051) for summary in summaries)


def _kind_by_label(label: str) -> Kind:
    key = words.key(label)
    if key in _ALSO_NAMES:
        return Kind.STUDENT
    if words.is_person(key):
        return Kind.HEADER
    if key in words.SKILL:
        return Kind.SKILLS
    if key in words.KEY or key in _ANSWERS:
        return Kind.KEY
    first, *rest = words_in(label) or [""]
    starts_with_max = first in words.OUT_OF and words.is_summary(" ".join(rest))
    if key in words.OUT_OF or starts_with_max or label == "/":
        return Kind.MAXIMA
    if key in _REMARKS:
        return Kind.REMARK
    if words.is_summary(label):
        return Kind.SUMMARY
    return Kind.STUDENT if label else Kind.NAMELESS


def _kind_by_cells(texts: Sequence[str]) -> Kind:
    if all(map(_AS_MAXIMUM.fullmatch, texts)):
        return Kind.MAXIMA
    is_worded = all(len(text) > 1 and not marks.is_mark(text) for text in texts)
    return Kind.SKILLS if is_worded else Kind.NAMELESS


def _kind_above(label: str, cells: dict[int, str], is_next: bool) -> Kind:
    """Over the header, a row without a label matters only if it is the next one up."""
    kind, texts = _kind_by_label(label), list(filter(None, cells.values()))
    if kind is Kind.SUMMARY and _counts_points(label):
        kind = Kind.MAXIMA
    if kind is Kind.MAXIMA and len(texts) < min(2, len(cells)):
        return Kind.REMARK  # "Out of: 20" is about the whole paper
    if kind in (Kind.NAMELESS, Kind.HEADER) and is_next and len(texts) > 1:
        return _kind_by_cells([text for text in texts if not words.is_summary(text)])
    return kind


def _counts_points(label: str) -> bool:
    """Whether `label` is like "Total marks", and not like "Total" or "Average mark"."""
    parts = [word for word in words_in(label) if word != "total"]
    return bool(parts) and all(word in words.SCORE for word in parts)
