"""The Canvas gradebook: a column like "Title (8801)" per assignment, and a row of maxima."""

import re
from dataclasses import replace

import numpy as np

from livekt_core.importing import words
from livekt_core.importing.assembly import Question, from_columns
from livekt_core.importing.cells import is_number, number
from livekt_core.importing.choices import Choices
from livekt_core.importing.imported import Imported
from livekt_core.importing.layouts.sittings import awarded, besides
from livekt_core.importing.people import find_identity, with_names_by_shape
from livekt_core.importing.table import Table, find
from livekt_core.importing.times import no_times

_ASSIGNMENT = re.compile(r" \((\d+)\)$")
_GENERATED_LOGIN = re.compile(r"[0-9a-f]{40}")


def read(table: Table, choices: Choices) -> Imported | None:
    numbered = {one: found[1] for one in table.columns if (found := _ASSIGNMENT.search(one.header))}
    assignments, ids = list(numbered), find(table.columns, words.BARE_ID)
    # In a teacher's own "Q1 (5), Q2 (5)", the numbers are maxima.
    if not ids or not numbered or len(set(numbered.values())) < len(numbered):
        return None
    is_preamble = ~np.logical_or.accumulate(ids.filled)
    has_numbers = np.any([column.test(is_number) for column in assignments], axis=0)
    if (has_numbers & is_preamble).sum() != 1:
        return None
    maxima = [number(column.texts[has_numbers.argmax()]) for column in assignments]

    table = table.only(~is_preamble)
    table = table.without(_is_test_student(table), "Canvas's test student")
    about = besides(table, assignments)
    identity = with_names_by_shape(find_identity(table, about, choices), about)
    if "student" not in choices.columns:
        identity = replace(identity, id=table.same([ids])[0])
    questions = [
        Question(column.header, column, awarded(column, maximum))
        for column, maximum in zip(table.same(assignments), maxima, strict=True)
    ]
    times = no_times(len(table))
    return from_columns("Canvas gradebook", table, identity, questions, times, quiz=None)


def _is_test_student(table: Table) -> np.ndarray:
    def gives_away(text: str) -> bool:
        return words.key(text) in words.TEST_STUDENT or bool(_GENERATED_LOGIN.fullmatch(text))

    # Real logins may be hashes too, and then they are no sign.
    found = [column.test(gives_away) for column in table.columns]
    return np.any([rows & (rows.sum() == 1) for rows in found], axis=0)
