"""A grid typed by hand: a row per student and a column per question, or the other way round."""

from collections.abc import Sequence
from dataclasses import replace

from livekt_core.errors import LogError
from livekt_core.importing import marks, words
from livekt_core.importing.assembly import from_columns, no_graded_answers
from livekt_core.importing.cells import is_number, quoted
from livekt_core.importing.choices import Choices
from livekt_core.importing.imported import Imported
from livekt_core.importing.layouts.grid.columns import is_right_or_wrong, question_columns
from livekt_core.importing.layouts.grid.headers import is_labelled, label_of
from livekt_core.importing.layouts.grid.marking import mark
from livekt_core.importing.layouts.grid.orientation import upright
from livekt_core.importing.layouts.grid.rows import split_rows
from livekt_core.importing.layouts.sittings import besides, sitting_times, time_columns
from livekt_core.importing.people import (
    Identity,
    find_identity,
    has_one_name_each,
    identify,
    with_names_by_shape,
    without_staff,
)
from livekt_core.importing.table import HEADER_AGAIN, Column, Table, find

NAME = "Grid of marks"

_SUBJECTS = words.QUESTION | words.QUIZ | words.SKILL


def read(table: Table, choices: Choices) -> Imported:
    if turned := upright(table, choices):
        imported = _read_upright(turned, replace(choices, columns={}))
        return replace(imported, headers=tuple(table.labels))
    return _read_upright(table, choices)


def _read_upright(table: Table, choices: Choices) -> Imported:
    table = without_staff(table)
    chosen = [table.named(label) for label in choices.questions]
    identity = _identity(besides(table, chosen), table, choices)
    rest = besides(table, [*identity.columns, *chosen])
    dates = time_columns(table, [one for one in rest if not is_labelled(one.header)], choices)
    columns = chosen or [one for one in rest if one not in dates and (one.header or one.sample)]
    if not columns:
        raise table.ask_for_columns("No column holds marks for a question.")

    table, notes = split_rows(table, identity, columns)
    if not len(table):
        raise no_graded_answers()
    identity, columns, dates = identity.within(table), table.same(columns), table.same(dates)
    if not chosen:
        table, columns = question_columns(table, columns, notes, choices)
        _check_is_grid(table, identity, columns)
    questions = mark(columns, notes, choices)
    times = sitting_times(table, dates, choices)
    return from_columns(NAME, table, identity, questions, times, table.title)


def _identity(columns: Sequence[Column], table: Table, choices: Choices) -> Identity:
    is_numbered = any(is_labelled(column.header) for column in columns)
    # Where topics head the questions, "Sets" and "Groups" may be two of them.
    free = [one for one in columns if is_numbered or not is_right_or_wrong(one)]
    identity = find_identity(table, free, choices)
    if "student" in choices.columns:
        return identity
    identity = replace(identity, id=identity.id or find(free, {"id": 0}))
    if not identity.telling:
        # The corner may hold anything, such as the name of the class.
        unlabelled = [one for one in free if one is free[0] or not is_labelled(one.header)]
        identity = with_names_by_shape(identity, unlabelled)
    number = next(filter(_numbers_rows, free), None)
    if identity.id and identity.names and not has_one_name_each(identity.id, identity.names):
        identity, number = replace(identity, id=None), identity.id  # each class counts from 1
    if identity.telling:
        return replace(identity, namesakes=list(filter(None, [identity.section, number])))
    if number and any(words.is_named_label(label_of(column.header)) for column in columns):
        return replace(identity, id=number)
    raise table.ask_for_columns("No column says which pupil each row belongs to.")


def _numbers_rows(column: Column) -> bool:
    is_headed_so = column.key in words.ROW_NUMBER or (not column.key and column.position < 2)
    if not is_headed_so or is_right_or_wrong(column):
        return False
    numbers = [text for text in column.sample if text.isdigit()]
    return 2 * len(numbers) >= min(len(column.rows), 20)


def _check_is_grid(table: Table, identity: Identity, columns: Sequence[Column]) -> None:
    """Refuse tables that would read as a grid and mean something else."""
    headers = [column.header for column in columns if column.header]
    counts_up = all(map(is_number, headers)) and len(set(headers) - {"0"}) == len(headers)
    if not counts_up and all(marks.face_value(header) in (0, 1) for header in headers):
        raise LogError(
            f"Row {table.header_row} holds marks where the headings should be. "
            'Add a first row such as "Pupil, Q1, Q2".'
        )
    subject = find(besides(table, identity.columns), _SUBJECTS)
    if subject and len(subject.sample) > 1 and not is_right_or_wrong(subject):
        raise table.ask_for_columns(
            f"The column {quoted([subject.header])} says that rows are about different things, "
            "but no single column says whether each answer was right."
        )
    student, students = identify(identity)
    rows = (~student.missing).sum()
    is_stacked = rows > len(students) and any(why == HEADER_AGAIN for _, why in table.left_out)
    own_headers = {column.key for column in identity.telling if column.key}
    if is_stacked or any(one.key in own_headers for one in besides(table, identity.columns)):
        raise LogError("The sheet holds two tables. Give each its own sheet or file.")
    has_many_repeats = 3 * len(students) < 2 * rows
    if has_many_repeats and sum(map(is_labelled, headers)) < max(2, len(headers) / 2):
        raise table.ask_for_columns(
            "Pupils have several rows each, but the headings do not say which column holds the "
            "question and which the mark."
        )
