"""Which columns of a grid are questions, and which are totals, remarks or about the student."""

from collections.abc import Sequence

import numpy as np

from livekt_core.importing import marks, words
from livekt_core.importing.cells import quoted
from livekt_core.importing.choices import Choices
from livekt_core.importing.layouts.grid.headers import is_labelled, label_of, split_header
from livekt_core.importing.layouts.grid.rows import Notes
from livekt_core.importing.table import Column, Table

_OTHER_THINGS = words.NOT_A_QUESTION | words.ROLE | words.ROW_NUMBER | words.CLOCK | words.DATE
_MARK = words.ranked("mark score points correct result")
_REMARK = words.ranked("total subtotal comment comments feedback notes")
_ALSO_TOPICS = words.ranked("""
    mean median mode average maximum percent percentage sum rate time number data
""")


def question_columns(
    table: Table, columns: Sequence[Column], notes: Notes, choices: Choices
) -> tuple[Table, list[Column]]:
    """Those of `columns` that are questions, and `table` with a note of each other one."""
    own = _without_companions(columns)
    labelled = [column for column in own if is_labelled(column.header)]
    has_meanings = bool(choices.right or choices.key or notes.key)
    plausible = [one for one in own if one in labelled or _may_be_question(one, has_meanings)]
    questions = _without_totals(plausible, labelled)
    titled = [one for one in questions if one not in labelled and one.mostly(marks.is_mark)]
    if len(labelled) > 1 and len(labelled) >= len(titled):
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
    unread = (quoted([table.labels[column.position]]) for column in others)
    return table.noting(f"The column {label} is not a question" for label in unread), questions


def is_right_or_wrong(column: Column) -> bool:
    """Whether `column` is marked in ticks, words or 1 and 0, and so counts nothing."""
    values = list(map(marks.face_value, filter(marks.is_mark, column.sample)))
    return column.mostly(marks.is_mark) and all(value in (0, 1) for value in values)


def _without_companions(columns: Sequence[Column]) -> list[Column]:
    """Drop "Q1 comment" and "Q1-3 total", and any "Q1" that has a "Q1 mark" beside it."""
    parts = {
        column: ("".join(column.words[:-1]), column.words[-1])
        for column in columns
        if len(column.words) > 1 and words.is_named_label(" ".join(column.words[:-1]))
    }
    marked = {label for label, word in parts.values() if word in _MARK}

    def is_companion(column: Column) -> bool:
        label, word = parts.get(column, (column.key, ""))
        return word in _REMARK or (label in marked and word not in _MARK)

    return [column for column in columns if not is_companion(column)]


def _may_be_question(column: Column, has_meanings: bool) -> bool:
    label = label_of(column.header)
    if words.is_summary(label) or column.key in _OTHER_THINGS or column.key in words.OUT_OF:
        # "Mean" and "Total internal reflection" are topics too.
        is_topic = words.key(label) in _ALSO_TOPICS or len(label.split()) > 2
        return is_topic and is_right_or_wrong(column)
    if has_meanings or not column.sample:
        return bool(column.sample or column.header)
    # Marks that we cannot read must be asked about. Unlike remarks, they are short or few.
    readable = column.test(lambda text: 0 < len(text) <= 3 or marks.is_mark(text))
    is_coded = len(column.sample) <= 4 and column.filled.mean() > 0.7
    return is_coded or 3 * readable.sum() > column.filled.sum()


def _without_totals(columns: Sequence[Column], labelled: Sequence[Column]) -> list[Column]:
    """Drop columns that add up the paper or the section before them, whatever they are called."""
    questions: list[Column] = []
    paper = section = np.zeros(1)
    for column in columns:
        values = column.map(marks.face_value)
        given = ~np.isnan(values)
        if column not in labelled and len(questions) > 1 and (values > 1).any():
            agreement = max(np.isclose(sums, values)[given].mean() for sums in (paper, section))
            if agreement > 0.8 and given.sum() > 1:
                section = np.zeros(1)
                continue
        questions.append(column)
        paper, section = paper + np.nan_to_num(values), section + np.nan_to_num(values)
    return questions


def _joins(column: Column, labelled: Sequence[Column], notes: Notes) -> bool:
    """Whether a column like "Bonus" is one more question, marked like "Q1" to "Q5" before it."""
    if _is_noted(column, notes):
        return True
    if column.header.endswith("?") and len(column.words) < 4:
        return False  # a checklist, such as "Homework in?"
    is_placed = labelled[0].position < column.position and (
        bool(column.header) or column.position < labelled[-1].position
    )
    seen = {marks.symbol(text) for other in labelled for text in other.sample}
    own = set(map(marks.symbol, marks.distinct_marks(column.sample)))
    return is_placed and not notes.maxima and bool(own) and own <= seen


def _is_noted(column: Column, notes: Notes) -> bool:
    position = column.position
    return position in notes.maxima or position in notes.key or split_header(column.header)[1] > 0
