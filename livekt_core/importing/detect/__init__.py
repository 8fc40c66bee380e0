"""Proposes a plan for a table.

A detector fills in the plan and returns the layout's name. For a table of another shape it returns
None, and leaves the plan as it was.
"""

from collections.abc import Callable

from livekt_core.errors import LogError
from livekt_core.importing.apply import no_graded_answers
from livekt_core.importing.choices import Choices
from livekt_core.importing.detect import canvas, forms, grid, logs, long_table, moodle, tools
from livekt_core.importing.detect.people import name_student
from livekt_core.importing.detect.verdicts import judge
from livekt_core.importing.plan import Plan
from livekt_core.importing.roles import OF_A_QUESTION, Role, Row
from livekt_core.importing.table import Table
from livekt_core.importing.words import is_total_row

Detector = Callable[[Plan, Choices], str | None]

# The most particular first. Whatever none of them claims is a grid.
DETECTORS: tuple[Detector, ...] = (
    logs.known_headers,
    logs.kahoot,
    logs.brightspace_attempts,
    tools.blackboard,
    canvas.new_quizzes,
    canvas.student_analysis,
    canvas.gradebook,
    tools.gradescope,
    tools.zipgrade,
    tools.iclicker,
    tools.webwork,
    tools.open_edx,
    tools.brightspace_grades,
    forms.google,
    forms.microsoft,
    moodle.quiz,
    moodle.gradebook,
    judge,
    long_table.any_table,
    forms.linked_sheet,
)
_FOOT_ROWS = 3


def propose(table: Table, choices: Choices) -> Plan:
    if len(table.columns) == 1:
        raise LogError(
            "The file has a single column, so it is no table of results. "
            "Save it as CSV, with commas, semicolons or tabs between the cells."
        )
    if not len(table):
        raise no_graded_answers()
    plan = Plan(table, quiz=table.title)
    if not choices.columns and logs.own_export(plan):
        return plan
    plan.set_rows(table.repeats_of_header, Row.REPEAT)
    foot = table.rows[-_FOOT_ROWS:] if table.cover else ()
    plan.set_rows((row for row in foot if is_total_row(table.cells_in(row))), Row.SUMMARY)
    if not len(plan.body):
        raise no_graded_answers()
    _take_columns(plan, choices)

    detectors = () if choices.questions or choices.turned else DETECTORS
    for detect in (judge, long_table.any_table) if choices.headers("correct") else detectors:
        if layout := detect(plan, choices):
            plan.layout = layout
            return plan
    return grid.propose(plan, choices)


def _take_columns(plan: Plan, choices: Choices) -> None:
    """The rest is worked out around these. Those about a question wait for the layout."""
    for name in choices.columns.keys() - {"student"}:
        plan.closed.add(role := Role(name))
        for column in map(plan.body.named, choices.headers(name)):
            if role not in OF_A_QUESTION:
                plan.assign(column, role)
    if "student" in choices.columns:
        name_student(plan, *map(plan.body.named, choices.headers("student")))
        plan.closed |= {Role.NAME, Role.EMAIL, Role.ID}
