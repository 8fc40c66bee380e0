"""A Microsoft Forms quiz: "X", "Points - X" and "Feedback - X", with no maximum anywhere."""

import math
import re

import numpy as np

from livekt_core.importing import words
from livekt_core.importing.assembly import Question, from_columns
from livekt_core.importing.cells import is_number, number
from livekt_core.importing.choices import Choices
from livekt_core.importing.imported import Imported
from livekt_core.importing.layouts.sittings import awarded, besides, respondents, sitting_times
from livekt_core.importing.table import Column, Table

NAME = "Microsoft Forms quiz"

_PREFIXED = re.compile(r"(\D{1,30}?)(?: [-–—] | ?[:：] ?)(.+)")


def read(table: Table, choices: Choices) -> Imported | None:
    by_prefix = _by_prefix(table)
    prefix = _points_prefix(by_prefix)
    if prefix is None:
        return None
    pairs = by_prefix[prefix]
    best = {points: np.fmax.reduce(points.map(number), initial=0) for _, points in pairs}

    taken = [column for each in by_prefix.values() for pair in each for column in pair]
    about = besides(table, taken)
    asked = [response for response, points in pairs if not best[points]]
    identity = respondents(table, about, asked, choices)
    pairs = [
        (response, points)
        for response, points in pairs
        if points.sample and response not in identity.columns
    ]
    chosen = choices.full_marks_for([response.header for response, _ in pairs])
    questions = []
    for (response, points), maximum in zip(pairs, chosen, strict=True):
        if math.isnan(maximum):
            # If nobody scored, everybody was wrong, whatever the maximum is.
            maximum = best[points] or 1
        questions.append(Question(response.header, points, awarded(points, maximum, response)))
    times = sitting_times(table, about, choices)
    return from_columns(NAME, table, identity, questions, times, table.title)


def _by_prefix(table: Table) -> dict[str, list[tuple[Column, Column]]]:
    """Each question's column beside the one that repeats its header after a prefix."""
    worded: dict[str, list[Column]] = {}
    for column in table.columns:
        worded.setdefault(column.header, []).append(column)
    pairs: dict[str, list[tuple[Column, Column]]] = {}
    for column in table.columns:
        if not (header := _PREFIXED.fullmatch(column.header)):
            continue
        # Where a question repeats a header, such as "Name", only its own column gets a number.
        if namesakes := [*worded.get(header[2], ()), *worded.get(f"{header[2]}2", ())]:
            response = min(namesakes, key=lambda one: abs(column.position - one.position - 0.5))
            pairs.setdefault(header[1], []).append((response, column))
    return pairs


def _points_prefix(by_prefix: dict[str, list[tuple[Column, Column]]]) -> str | None:
    if known := [prefix for prefix in by_prefix if words.key(prefix) in words.SCORE]:
        return known[0]
    numeric = {
        prefix: sum(column.mostly(is_number) for _, column in pairs)
        for prefix, pairs in by_prefix.items()
    }
    if len(numeric) < 2 or not any(numeric.values()):
        return None
    return max(numeric, key=numeric.__getitem__)
