"""Gradescope's scores: a column like "2.1: Title (1.0 pts)" per question."""

import re

from livekt_core.errors import LogError
from livekt_core.importing.assembly import Question, from_columns
from livekt_core.importing.cells import NUMBER, number
from livekt_core.importing.choices import Choices
from livekt_core.importing.imported import Imported
from livekt_core.importing.layouts.sittings import awarded, besides, sitting_times
from livekt_core.importing.people import find_identity
from livekt_core.importing.table import Table

_QUESTION = re.compile(rf"(\d+(?:\.\d+)*(?:: .+?)?):? \(({NUMBER}) pts?\)", re.IGNORECASE)


def read(table: Table, choices: Choices) -> Imported | None:
    if not table.headed("latenesshms", "submissionid", "sid"):
        return None
    headers = {one: header for one in table.columns if (header := _QUESTION.fullmatch(one.header))}
    if not headers and table.headed("latenesshms"):
        raise LogError(
            "The file has no per-question marks, only a total score. In Gradescope, download the "
            "grades of one assignment."
        )
    if not headers:
        return None
    about = besides(table, list(headers))
    questions = [
        Question(header[1], column, awarded(column, number(header[2])))
        for column, header in headers.items()
    ]
    identity, times = find_identity(table, about, choices), sitting_times(table, about, choices)
    return from_columns("Gradescope", table, identity, questions, times, table.title)
