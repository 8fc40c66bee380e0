"""A grid typed by hand: a row per student and a column per question, or the other way round."""

from collections.abc import Sequence
from dataclasses import replace

from livekt_core.errors import LogError
from livekt_core.importing import marks, words
from livekt_core.importing.assembly import from_columns, no_graded_answers
from livekt_core.importing.cells import is_number, quoted
from livekt_core.importing.choices import Choices
from livekt_core.importing.imported import Imported
from livekt_core.importing.layouts.grid.columns import label_of, question_columns, unworded
from livekt_core.importing.layouts.grid.marking import mark
from livekt_core.importing.layouts.grid.orientation import upright
from livekt_core.importing.layouts.grid.rows import split_rows
from livekt_core.importing.layouts.sittings import besides, sitting_times
from livekt_core.importing.people import (
    Identity,
    find_identity,
    identify,
    with_names_by_shape,
    without_staff,
)
from livekt_core.importing.table import Column, Table, find


NAME = "Grid of marks"


def read(table: Table, choices: Choices) -> Imported:
    if not len(table):
        raise no_graded_answers()
    table = without_staff(upright(table, choices))
    chosen = [table.named(label) for label in choices.questions]
    identity = _identity(table, besides(table, chosen), choices)
    candidates = chosen or unworded(besides(table, identity.columns))
    table, notes = split_rows(table, identity, candidates)
    identity = identity.within(table)
    columns = [table.columns[column.position] for column in candidates]
    if not len(table):
        raise no_graded_answers()
    if not chosen:
        table, columns = question_columns(table, columns, notes, choices)
        _check_is_grid(table, identity, columns)
    questions = mark(columns, notes, choices)
    times = sitting_times(table, besides(table, [*columns, *identity.columns]), choices)
    return from_columns(NAME, table, identity, questions, times, table.title)


def _identity(table: Table, columns: Sequence[Column], choices: Choices) -> Identity:
    # "Set" or "Groups" may as well be the topic of a question.
    free = [one for one in columns if words.is_person(one.key) or not _is_ticked(one)]
    identity = find_identity(table, free, choices)
    if "student" in choices.columns:
        return identity
    identity = replace(identity, id=identity.id or find(free, {"id": 0}))
    unlabelled = [one for one in free if not words.is_label(label_of(one.header))]
    if not identity.telling or not unlabelled[0].header:
        identity = with_names_by_shape(identity, unlabelled, most=2)
    numbered = [one for one in free if one.key in words.ROW_NUMBER or one.header in ("#", "")]
    number = next(filter(_numbers_rows, numbered), None)
    if identity.telling:
        return replace(identity, number=number)
    if number and any(words.is_named_label(label_of(one.header)) for one in columns):
        return replace(identity, id=number)
    raise table.ask_for_columns("No column says which pupil each row belongs to.")


def _is_ticked(column: Column) -> bool:
    marked = set(map(marks.symbol, filter(marks.is_mark, column.sample)))
    return column.mostly(marks.is_mark) and ("0" in marked or not all(map(is_number, marked)))


def _numbers_rows(column: Column) -> bool:
    numbers = [text for text in column.texts if text.isdigit()]
    in_front = column.header or column.position <= 1
    return bool(in_front and numbers) and len(set(numbers)) == len(numbers) >= len(column.rows) / 2


def _check_is_grid(table: Table, identity: Identity, columns: Sequence[Column]) -> None:
    """Refuse tables that would read as a grid and mean something else."""
    headers = [label_of(column.header) for column in columns]
    is_unheaded = (
        len(set(headers)) < len(headers) or "0" in headers or not any(map(is_number, headers))
    )
    if is_unheaded and all(map(marks.is_mark, filter(None, headers))) and any(headers):
        raise LogError(
            f"Row {table.header_row} holds marks where the headings should be. "
            'Add a first row such as "Pupil, Q1, Q2".'
        )
    others = besides(table, identity.columns)
    if (
        (subject := find(others, words.QUESTION | words.QUIZ | words.SKILL))
        and len(subject.sample) > 1
        and not _is_ticked(subject)
    ):
        raise table.ask_for_columns(
            f"The column {quoted([subject.header])} says that rows are about different things, "
            "but no single column says whether each answer was right."
        )
    student, students = identify(identity)
    is_labelled = all(map(words.is_label, headers)) and len(headers) > 1
    if 3 * len(students) < 2 * (~student.missing).sum() and not is_labelled:
        raise table.ask_for_columns(
            "Pupils have several rows each, but the headings do not say which column holds the "
            "question and which the mark."
        )
