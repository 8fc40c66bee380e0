"""The layouts that LiveKT knows.

Each is a module with `read(table, choices)`, which returns None for a table of another shape.
"""

from collections.abc import Callable

from livekt_core.errors import LogError
from livekt_core.importing.assembly import no_graded_answers
from livekt_core.importing.choices import Choices
from livekt_core.importing.imported import Imported
from livekt_core.importing.layouts import (
    assistments,
    canvas_gradebook,
    canvas_quiz,
    datashop,
    form_responses,
    google_forms,
    gradescope,
    grid,
    judge,
    kahoot,
    livekt,
    long_table,
    microsoft_forms,
    moodle,
    prairielearn,
)
from livekt_core.importing.table import Table

# The most particular first. Whatever none of them claims is read as a grid.
LAYOUTS: tuple[Callable[[Table, Choices], Imported | None], ...] = (
    livekt.read,
    assistments.read,
    datashop.read,
    prairielearn.read,
    kahoot.read,
    canvas_quiz.read,
    canvas_gradebook.read,
    gradescope.read,
    google_forms.read,
    microsoft_forms.read,
    moodle.read,
    judge.read,
    long_table.read,
    form_responses.read,
)


def read_table(table: Table, choices: Choices) -> Imported:
    """Read `table` in the layout that the teacher's choices imply, or else the first that fits."""
    if len(table.columns) == 1:
        raise LogError(
            "The file has a single column, so it is no table of results. "
            "Save it as CSV, with commas, semicolons or tabs between the cells."
        )
    if not len(table):
        raise no_graded_answers()
    layouts = () if choices.questions else LAYOUTS
    if choices.columns.get("correct"):
        layouts = (judge.read, long_table.read)
    for read in layouts:
        if imported := read(table, choices):
            return imported
    return grid.read(table, choices)
