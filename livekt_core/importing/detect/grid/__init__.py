"""A grid typed by hand: a row per student and a column per question, or the other way round."""

from collections.abc import Sequence

from livekt_core.errors import LogError
from livekt_core.importing import marks, words
from livekt_core.importing.cells import is_number, quoted
from livekt_core.importing.choices import Choices
from livekt_core.importing.detect import people
from livekt_core.importing.detect.clock import find_start
from livekt_core.importing.detect.grid.columns import add_questions, find_questions
from livekt_core.importing.detect.grid.orientation import questions_down_the_side
from livekt_core.importing.detect.grid.rows import find_odd_rows
from livekt_core.importing.detect.headers import is_labelled, split_header
from livekt_core.importing.plan import WHOLE_TABLE, Plan
from livekt_core.importing.roles import Role
from livekt_core.importing.table import Column, combinations, find

_SUBJECTS = words.QUESTION | words.QUIZ | words.SKILL


def propose(plan: Plan, choices: Choices) -> Plan:
    if side := questions_down_the_side(plan, choices):
        plan = Plan(plan.table.turned(plan.table.columns[side.position]), quiz=plan.quiz)
    plan.layout, plan.is_typed, plan.zero_when_skipped = "Grid of marks", True, False
    people.leave_out_staff(plan)
    chosen = [plan.body.named(label) for label in choices.questions]
    _find_people(plan, [column for column in plan.free if column not in chosen])
    find_start(plan, [one for one in plan.free if not (one in chosen or is_labelled(one.header))])
    columns = chosen or [column for column in plan.free if column.header or column.sample]
    if columns and len(plan.body):
        find_odd_rows(plan, columns, choices)
        columns = [plan.body.columns[column.position] for column in columns]
        if chosen:
            add_questions(plan, columns)
        elif len(plan.body):
            find_questions(plan, columns, choices)
            _check_is_grid(plan)
    return plan


def _find_people(plan: Plan, columns: Sequence[Column]) -> None:
    is_numbered = any(is_labelled(column.header) for column in columns)
    # Where topics head the questions, "Sets" and "Groups" may be two of them.
    free = [one for one in columns if is_numbered or not marks.is_right_or_wrong(one)]
    people.find_people(plan, free)
    plan.offer(Role.ID, None if plan.columns(Role.ID) else find(free, {"id": 0}))
    if not plan.identifying:  # the corner may hold anything, such as the name of the class
        unlabelled = [one for one in free if one is free[0] or not is_labelled(one.header)]
        people.find_names_by_shape(plan, unlabelled)
    ids, names = plan.column(Role.ID), plan.columns(Role.NAME)
    number = next(filter(_numbers_rows, free), None)
    if ids and names and Role.ID not in plan.closed and not people.has_one_name_each(ids, names):
        plan.assign(ids, Role.SEAT)  # each class counts from 1
    elif plan.identifying:
        plan.offer(Role.SEAT, number)
    elif any(is_labelled(one.header) and not is_number(one.header) for one in columns):
        plan.offer(Role.ID, number)


def _numbers_rows(column: Column) -> bool:
    is_headed_so = column.key in words.ROW_NUMBER or (not column.key and column.position < 2)
    if not is_headed_so or marks.is_right_or_wrong(column):
        return False
    return 2 * sum(map(str.isdigit, column.sample)) >= min(len(column.rows), 20)


def _check_is_grid(plan: Plan) -> None:
    """Some tables would read as a grid and mean something else."""
    columns = [plan.answering(question)[0] for question in plan.questions]
    headers = [column.header for column in columns if column.header]
    if not columns or not plan.identifying:
        return
    counts_up = all(map(is_number, headers)) and len(set(headers) - {"0"}) == len(headers)
    if not counts_up and all(marks.face_value(header) in (0, 1) for header in headers):
        raise LogError(
            f"Row {plan.table.header_row} holds marks where the headings should be. "
            'Add a first row such as "Pupil, Q1, Q2".'
        )
    others = [*plan.free, *columns]
    students = len(combinations(*(column.codes for column in plan.identifying))[1])
    is_stacked = len(plan.body) > students and len(plan.table.repeats_of_header)
    if is_stacked or {one.key for one in plan.identifying if one.key} & {one.key for one in others}:
        raise LogError("The sheet holds two tables. Give each its own sheet or file.")

    subject, labelled = (
        find((one for one in others if not split_header(one.header)[1] > 0), _SUBJECTS),
        sum(map(is_labelled, headers)),
    )
    if subject and len(subject.sample) > 1 and not marks.is_right_or_wrong(subject):
        plan.doubts[WHOLE_TABLE] = plan.table.ask_for_columns(
            f"The column {quoted([subject.header])} says that rows are about different things, "
            "but no single column says whether each answer was right."
        )
    elif 3 * students < 2 * len(plan.body) and labelled < max(2, len(headers) / 2):
        plan.doubts[WHOLE_TABLE] = plan.table.ask_for_columns(
            "Pupils have several rows each, but the headings do not say which column holds the "
            "question and which the mark."
        )
