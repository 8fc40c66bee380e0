"""The sheet that a Google Form fills: a timestamp, one total, and the responses unmarked."""

import re

from livekt_core.importing import words
from livekt_core.importing.assembly import Question, from_columns
from livekt_core.importing.cells import NUMBER, told_apart
from livekt_core.importing.choices import ChoiceNeededError, Choices
from livekt_core.importing.dates import has_clock
from livekt_core.importing.imported import Imported
from livekt_core.importing.layouts.sittings import besides, respondents, sitting_times
from livekt_core.importing.marks import against_key, is_tick
from livekt_core.importing.table import Table, find
from livekt_core.importing.times import is_dated

_TOTAL = re.compile(rf"{NUMBER} / {NUMBER}")


def read(table: Table, choices: Choices) -> Imported | None:
    stamps = [one for one in table.columns if is_dated(one) and one.mostly(has_clock)]
    totals = [column for column in table.columns if column.mostly(_TOTAL.fullmatch)]
    if not totals and find(stamps, words.TIMESTAMP):
        # Saved as a workbook, "3 / 4" is the number 3 in a special format.
        totals = [column for column in table.columns if column.key in words.SCORE]
    # With no total at all, "Yes" under "Did you revise?" is still no mark.
    is_survey = not totals and any(column.header.endswith("?") for column in table.columns)
    if not stamps or not (len(totals) == 1 or is_survey):
        return None

    responses = besides(table, [stamps[0], *totals])
    identity = respondents(table, [], responses, choices)
    responses = [column for column in responses if column not in identity.columns]
    if all(set(column.sample) <= {"0", "1"} or column.mostly(is_tick) for column in responses):
        return None
    labels = told_apart(column.header for column in responses)
    if not choices.key:
        raise ChoiceNeededError(
            "The file has no per-question marks, only responses and any total score. In Google "
            'Forms, use "Download responses (.csv)" and not the linked sheet, or give the right '
            "answer to each question.",
            "key",
            labels,
        )
    questions = [
        Question(label, column, against_key(column, key))
        for label, column, key in zip(labels, responses, choices.key_for(labels), strict=True)
        if key
    ]
    times = sitting_times(table, stamps[:1], choices)
    return from_columns("Google Forms responses", table, identity, questions, times, table.title)
