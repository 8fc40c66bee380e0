"""Moodle's quiz Grades report: "Grade/10.00", then a column like "Q. 1 /1.43" per question."""

import re

import numpy as np

from livekt_core.errors import LogError
from livekt_core.importing import words
from livekt_core.importing.assembly import Question, from_columns
from livekt_core.importing.cells import NUMBER, number
from livekt_core.importing.choices import Choices
from livekt_core.importing.dates import has_clock
from livekt_core.importing.imported import Imported
from livekt_core.importing.layouts.sittings import awarded, besides, sitting_times
from livekt_core.importing.people import (
    find_identity,
    holds_names,
    with_names_by_shape,
    with_whole_names,
)
from livekt_core.importing.table import SUMS_UP, Table
from livekt_core.importing.times import is_dated

_QUESTION = re.compile(rf"\D{{1,15}}?(\d+\w?)\D{{0,3}}?/ ?({NUMBER})")
_DECIMALS = re.compile(r"\d[.,]\d\d+$")
_GRADE = re.compile(rf"\D{{1,30}}/ ?{NUMBER}")


def read(table: Table, choices: Choices) -> Imported | None:
    grades = [column for column in table.columns if _GRADE.fullmatch(column.header)]
    if not grades:
        return None
    headers = {one.position: _QUESTION.fullmatch(one.header) for one in table.columns}
    marked = [column for column in table.columns if headers[column.position]]
    about = besides(table, [*grades, *marked])
    dates = [column for column in about if is_dated(column) and column.mostly(has_clock)]
    # Teachers type "Q1 /5" too, but without decimals, or the times of each start and finish.
    if len(about) < 2 or not (_DECIMALS.search(grades[0].header) or len(dates) > 1):
        return None
    if not marked:
        if not dates or any(words.is_label(column.header) for column in about):
            return None
        raise LogError(
            "The file has no per-question marks, only a total score. In Moodle, download the "
            'Grades report with "Marks for each question" set to Yes.'
        )

    # The row of averages has a label and nothing else beside its marks.
    is_average = np.sum([column.filled for column in about], axis=0) <= max(1, len(about) // 3)
    is_average[:-2] = False
    table = table.without(is_average, SUMS_UP)
    about = besides(table, [*grades, *marked])
    identity = with_names_by_shape(find_identity(table, about, choices), about)
    identity = with_whole_names(identity, list(filter(holds_names, about)))
    questions = [
        Question(f"Q{header[1]}", column, awarded(column, number(header[2])))
        for column in table.columns
        if (header := headers[column.position])
    ]
    times = sitting_times(table, about, choices)
    return from_columns("Moodle quiz", table, identity, questions, times, table.title)
