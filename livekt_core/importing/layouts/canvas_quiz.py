"""Canvas's Student Analysis: each "70411: wording" column, then one headed by its maximum."""

import re
from dataclasses import replace
from itertools import pairwise

from livekt_core.importing import words
from livekt_core.importing.assembly import Question, from_columns
from livekt_core.importing.cells import number
from livekt_core.importing.choices import Choices
from livekt_core.importing.imported import Imported
from livekt_core.importing.layouts.sittings import awarded, besides, sitting_times
from livekt_core.importing.people import find_identity, with_names_by_shape
from livekt_core.importing.table import Table, find

_QUESTION = re.compile(r"\d{2,}:(?: |$)")
# pandas renames a second "1.0" to "1.0.1".
_MAXIMUM = re.compile(r"(\d+(?:[.,]\d+)?)(?:\.\d+)?")


def read(table: Table, choices: Choices) -> Imported | None:
    pairs = [pair for pair in pairwise(table.columns) if _QUESTION.match(pair[0].header)]
    if not any(_MAXIMUM.fullmatch(points.header) for _, points in pairs):
        return None
    about = besides(table, [column for pair in pairs for column in pair])
    identity = with_names_by_shape(find_identity(table, about, choices), about)
    if "student" not in choices.columns:
        identity = replace(identity, id=find(about, words.BARE_ID) or identity.id)
    questions = [
        Question(response.header, points, awarded(points, _maximum(points.header), response))
        for response, points in pairs
    ]
    times = sitting_times(table, about, choices)
    return from_columns("Canvas Student Analysis", table, identity, questions, times, quiz=None)


def _maximum(header: str) -> float:
    return number(found[1]) if (found := _MAXIMUM.fullmatch(header)) else 0
