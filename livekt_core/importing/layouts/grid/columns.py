"""Which columns of a grid are questions, and what their headers say."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from livekt_core.importing import marks, words
from livekt_core.importing.cells import is_number, number, quoted, stated_share
from livekt_core.importing.choices import Choices
from livekt_core.importing.layouts.grid.rows import Notes
from livekt_core.importing.table import Column, Table
from livekt_core.importing.times import is_dated

_POINTS = r"(\d{1,3}(?:[.,]\d{1,2})?)"
_UNIT = r"(?:marks?|mks?|m|points?|pts?|p|punkte?|pkt|be|puntos?|ptos?|pontos?|punti|punten|点)\.?"
_OF = r"(?:/|max\.?:?|maximum|out of|of|von|sur|sobre|de|su|van|配点)"
_MAXIMUM = re.compile(
    rf"(?: ?[(\[（] ?{_OF}? ?{_POINTS} ?{_UNIT}?(?: max)? ?[)\]）]"
    rf"|(?: / ?| out of | max\.? ?|(?<=[^\W\d]\d)/|(?<=[^\W\d]\d\d)/|(?<=[^\W\d])/){_POINTS} ?{_UNIT}?"
    rf"|(?<=\w)[ ,:-]{{1,3}}{_POINTS} ?(?:marks?|points?|pts?|punkte?|puntos?))$",
    re.IGNORECASE,
)
_NEVER_QUESTIONS = words.NOT_A_QUESTION | words.ROLE | words.ROW_NUMBER | words.CLOCK | words.DATE


def label_of(header: str) -> str:
    """`header` without the maximum in "Q1 (5)", "Q1 /5" or "Q1 [5 marks]"."""
    return header if _states_no_maximum(header) else _MAXIMUM.sub("", header)


def maximum_in(header: str) -> float:
    if _states_no_maximum(header) or not (found := _MAXIMUM.search(header)):
        return math.nan
    return number(next(filter(None, found.groups())))


def _states_no_maximum(header: str) -> bool:
    # "(1)" alone is a label, and "Work out 12 / 4" is a question.
    return bool(
        _MAXIMUM.match(header) or re.search(r"[^\W\d]{3} .*\b\d+ / \d+$", header[-80:])
    ) and not words.is_named_label(header)


def unworded(columns: Sequence[Column]) -> list[Column]:
    """Those of `columns` that are not plainly about something else, such as dates or comments."""
    return [
        column
        for column in columns
        if (column.sample or column.header)
        and not words.is_person(column.key)
        and not (is_dated(column) and not words.is_label(label_of(column.header)))
    ]


def question_columns(
    table: Table, columns: Sequence[Column], notes: Notes, choices: Choices
) -> tuple[Table, list[Column]]:
    """The columns that hold marks, and `table` with a note of each other one."""
    labelled = [column for column in columns if words.is_label(label_of(column.header))]
    labelled = labelled if len(labelled) > 1 or len(columns) == 1 else []
    plausible = [
        column
        for column in columns
        if column in labelled or _may_be_question(column, columns, notes, choices)
    ]
    totals = [one for one in plausible if one not in labelled and _is_total(one, plausible)]
    questions = [column for column in plausible if column not in totals]
    if 2 * len(labelled) >= len(questions) and labelled:
        questions = [one for one in questions if one in labelled or _joins(one, labelled, notes)]
    elif notes.maxima:
        questions = [one for one in questions if one in labelled or _is_noted(one, notes)]

    others = [column for column in columns if column not in questions and column.sample]
    if not questions:
        is_summed = any(words.is_summary(label_of(column.header)) for column in others)
        raise table.ask_for_columns(
            "The file has no per-question marks, only a total score."
            if is_summed
            else "No column holds marks for a question."
        )
    header_row = np.array([table.header_row])
    unread = [
        (header_row, f"The column {quoted([table.labels[column.position]])} is not a question")
        for column in others
    ]
    return replace(table, left_out=(*table.left_out, *unread)), questions


def _may_be_question(
    column: Column, columns: Sequence[Column], notes: Notes, choices: Choices
) -> bool:
    if column.key in _NEVER_QUESTIONS and not _is_topic_too(column):
        return False
    if words.is_summary(label_of(column.header)):
        # "Percentages" and "Mean" are topics too, and then their cells are right or wrong.
        is_first_of_many = column is not columns[-1] and len(columns) > 2
        return is_first_of_many and _is_right_or_wrong(column) and column.key not in words.TOTAL
    if choices.right or choices.key or column.position in notes.key:
        return bool(column.sample)
    # Remarks are longer than marks, even than marks that we cannot read.
    return column.mostly(
        lambda text: len(text) <= 3 or marks.is_mark(text) or marks.is_no_answer(text)
    ) or (bool(column.header) and 0 < len(column.sample) <= 4 and column.filled.mean() > 0.7)


def _is_topic_too(column: Column) -> bool:
    return column.key in ("time", "number", "zeit", "hora", "data") and _is_right_or_wrong(column)


def _is_right_or_wrong(column: Column) -> bool:
    counts = (text for text in column.sample if is_number(text) or stated_share(text) >= 0)
    return column.mostly(marks.is_mark) and all(number(text) in (0, 1) for text in counts)


def _is_total(column: Column, columns: Sequence[Column]) -> bool:
    """Whether `column` adds up the run of columns before it, whatever it is called."""
    totals = column.map(number)
    given = ~np.isnan(totals)
    if (
        given.sum() < 2
        or totals[given].max() <= 1
        or column is not columns[-1]
        and len(columns) > 60
    ):
        return False
    sums = np.zeros(len(totals))
    for count, earlier in enumerate(reversed(columns[: columns.index(column)]), 1):
        sums += np.nan_to_num(earlier.map(marks.face_value))
        if count > 1 and np.isclose(sums[given], totals[given]).mean() > 0.8:
            return True
    return False


def _joins(column: Column, labelled: Sequence[Column], notes: Notes) -> bool:
    """Whether a column like "Bonus" is one more question beside "Q1" to "Q5"."""
    if _is_noted(column, notes):
        return True
    if column.position < labelled[0].position or not column.sample:
        return False
    seen = {marks.symbol(text) for other in labelled for text in other.sample}
    is_inside = column.position < labelled[-1].position
    answers = [text for text in column.sample if not marks.is_no_answer(text)]
    return (
        (is_inside or bool(column.header))
        and not notes.maxima
        and seen >= set(map(marks.symbol, answers))
    )


def _is_noted(column: Column, notes: Notes) -> bool:
    position = column.position
    return position in notes.maxima or position in notes.key or maximum_in(column.header) > 0
