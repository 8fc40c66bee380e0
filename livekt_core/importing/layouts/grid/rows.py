"""Which rows of a grid are students, and what the others say about the questions."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from livekt_core.errors import LogError
from livekt_core.importing import marks, words
from livekt_core.importing.cells import is_number, number
from livekt_core.importing.people import Identity
from livekt_core.importing.table import Column, Table

_MAXIMUM = re.compile(r"\d+(?:[.,]\d+)?")
_WRITTEN_AS_MAXIMUM = re.compile(
    r"(?:/|\(|\[|max|out of)[^\d/]*\d[^/]*|[\d.,]+ ?(?:marks?|pts?|点)", re.I
)
_ANSWERS = words.ranked("answers réponses respuestas antworten respostas risposte antwoorden")
_KEYS = words.RESPONSE | words.CORRECT | _ANSWERS
_LOWEST = words.ranked("min minimum lowest mínimo minimo")


@dataclass(frozen=True)
class Notes:
    """What a grid says about its questions, by the position of their columns."""

    skills: dict[int, str] = field(default_factory=dict)
    maxima: dict[int, float] = field(default_factory=dict)
    key: dict[int, str] = field(default_factory=dict)

    def take(self, kind: str, cells: dict[int, str]) -> None:
        if kind == "skills":
            skill = ""
            # A skill over several questions is one merged cell, and the rest read as empty.
            for position, text in cells.items():
                skill = text or skill
                self.skills[position] = "" if marks.is_no_answer(skill) else skill
        for position, text in cells.items():
            if kind == "key" and text:
                self.key[position] = text
            elif kind == "maxima" and (maximum := _MAXIMUM.search(text)):
                self.maxima[position] = number(maximum[0])


def split_rows(table: Table, identity: Identity, columns: Sequence[Column]) -> tuple[Table, Notes]:
    """The students' rows, and the notes in the rest. `columns` are those that may be questions."""
    notes, positions = Notes(), [column.position for column in columns]
    _read_above(table, identity, positions, notes)
    if not columns:
        return table, notes
    cells = np.column_stack([column.texts for column in columns])
    numbers = np.column_stack([column.map(number) for column in columns])
    beside = [column.texts for column in identity.columns]
    labels = [next(filter(None, texts), "") for texts in zip(*beside, strict=True)]
    # A name with an id or an address beside it is a student, even if the name is Max.
    described = np.sum([column.filled for column in identity.columns], axis=0) > 1
    kind_of = {label: _kind(label) for label in set(labels)}
    kinds = np.array([kind_of[label] for label in labels], dtype=object)
    kinds[described & (kinds != "header")] = "student"

    students = np.flatnonzero(kinds == "student")
    for row in np.flatnonzero(kinds != "student"):
        on_top = not len(students) or row < students[0]
        kinds[row] = _settled(kinds[row], row, on_top, labels, cells, numbers, students)
        if kinds[row] == "header":
            raise LogError(
                f"A second table starts in row {table.rows[row]}. Give each its own sheet or file."
            )
        notes.take(kinds[row], dict(zip(positions, cells[row], strict=True)))
    for row in students[-2:]:
        if not described[row] and _sums_up(numbers[row], numbers[students[students < row]]):
            kinds[row] = "summary"
    for row in np.flatnonzero((kinds == "student") & (cells == "").all(axis=1) & ~described):
        if re.search(r"[:=]|( \S+){6}", labels[row]):
            kinds[row] = "remark"

    for kind, reason in _REASONS.items():
        table, kinds = table.without(kinds == kind, reason), kinds[kinds != kind]
    return table.only(kinds == "student"), notes


_REASONS = {
    "summary": "A total or average, not a pupil",
    "remark": "A note, not a pupil",
    "nameless": "No pupil is named",
}


def _kind(label: str) -> str:
    key = words.key(label)
    if not key:
        return "summary" if words.is_summary(label) else "maxima" if label == "/" else "nameless"
    if words.is_person(key) and len(label) > 3 and key not in ("child", "kind"):
        return "header"
    for kind, headers in (("skills", words.SKILL), ("maxima", words.OUT_OF), ("key", words.KEY)):
        if key in headers:
            return kind
    if key in _KEYS:
        return "key or summary"
    if key in words.QUESTION or key in words.DATE or key in words.NOT_A_QUESTION:
        return "remark"
    if words.is_summary(label) or key in _LOWEST:
        return "summary"
    first, *rest = words.words_in(label)
    if (
        first in words.OUT_OF
        and rest
        and all(word in words.SUMMARY or word in words.FILLER for word in rest)
    ):
        return "maxima"
    return "student"


def _settled(
    kind: str,
    row: int,
    on_top: bool,
    labels: Sequence[str],
    cells: np.ndarray,
    numbers: np.ndarray,
    students: np.ndarray,
) -> str:
    """What a row is, now that its place and its cells are known as well as its label."""
    texts, key = list(filter(None, cells[row])), words.key(labels[row])
    at_foot = bool(len(students)) and row > students[-1]
    bounds = all(map(is_number, texts)) and _bounds(numbers[row], numbers[students])
    has_lowest = any(words.key(label) in _LOWEST for label in labels[row - 3 : row + 3])
    has_highest = any(words.key(label) in words.OUT_OF for label in labels[-6:])
    if kind == "maxima" and labels[row].casefold() == "max":  # a name too
        has_surnames = all(" " in labels[student] for student in students[:5])
        is_plain = has_surnames or np.nanmax([0, *numbers[row]]) > 1
        if not (bounds and (on_top or at_foot) and (is_plain or has_lowest)):
            return "student"
    if kind == "maxima" and at_foot and has_lowest:
        return "summary"  # the highest mark that anyone got
    if kind == "key or summary":
        is_count = all(is_number(text) or "%" in text for text in texts)
        return "summary" if is_count and not on_top else "key"
    if kind == "summary" and labels[row].casefold() in (
        "min",
        "mark",
        "sum",
        "som",
        "soma",
        "rank",
    ):
        is_summary = at_foot and (has_highest if key == "min" else bounds and key != "mark")
        return "summary" if is_summary else "student"
    if kind == "summary" and on_top and bounds and _counts_points(labels[row]):
        return "maxima"
    if kind == "nameless" and on_top and texts:
        if bounds or all(map(_WRITTEN_AS_MAXIMUM.fullmatch, texts)):
            return "maxima"
        if all(len(text) > 2 and not marks.is_mark(text) for text in texts):
            return "skills"
    return "remark" if kind == "header" and not texts else kind


def _counts_points(label: str) -> bool:
    """ "Total marks" heads the maxima, but "Total" or "Average" alone sums up the class."""
    parts = words.words_in(label)
    return any(word in words.SCORE for word in parts) and all(
        word in words.SCORE or word == "total" for word in parts
    )


def _bounds(row: np.ndarray, students: np.ndarray) -> bool:
    """Whether `row` could hold the maxima for the marks of `students`."""
    return bool((row > 0).any() and not (row <= 0).any() and not (students > row).any())


def _sums_up(row: np.ndarray, students: np.ndarray) -> bool:
    """Whether `row` holds the sums or the means of the rows above, whatever it is called."""
    given = ~np.isnan(row) & (~np.isnan(students)).any(axis=0)
    if len(students) < 3 or given.sum() < 2 or np.isin(row[given], students[:, given]).all():
        return False
    sums, means = np.nansum(students[:, given], axis=0), np.nanmean(students[:, given], axis=0)
    return any(np.allclose(row[given], one, rtol=0, atol=0.051) for one in (sums, means))


def _read_above(table: Table, identity: Identity, positions: Sequence[int], notes: Notes) -> None:
    for row in table.above:
        cells = {position: row[position] for position in positions}
        texts = list(filter(None, cells.values()))
        label = next(filter(None, (row[column.position] for column in identity.columns)), "")
        kind = _kind(label)
        if kind == "summary" and _counts_points(label):
            kind = "maxima"
        is_tier = row is table.above[-1] and kind in ("nameless", "header") and len(texts) > 1
        if is_tier and all(map(_WRITTEN_AS_MAXIMUM.fullmatch, texts)):
            kind = "maxima"
        elif is_tier and not any(map(marks.is_mark, texts)):
            kind = "skills"
        # One cell beside "Topic:" is the title of the whole sheet, and that is a skill too.
        notes.take(kind, cells)
