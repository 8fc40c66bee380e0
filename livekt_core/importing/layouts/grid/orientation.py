"""Whether the students of a grid run along the top, and turning it if they do."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from livekt_core.importing import limits, words
from livekt_core.importing.choices import Choices
from livekt_core.importing.layouts.grid.headers import is_labelled, label_of
from livekt_core.importing.people import is_email
from livekt_core.importing.table import Column, Table, find


def upright(table: Table, choices: Choices) -> Table | None:
    """`table` turned to have a row per student. None if it has that already."""
    questions = _questions_down_the_side(table, choices)
    if questions is None:
        return None
    limits.check(len(table), limits.MAX_COLUMNS, "questions")
    others = [column for column in table.columns if column is not questions]
    names = np.array([column.header for column in others], dtype=object)
    cells = np.array([column.texts for column in others]).reshape(len(others), len(table))
    top = np.full(len(others), table.header_row)
    turned = [
        Column(n + 1, label, cells[:, n], np.full(len(others), row))
        for n, (label, row) in enumerate(zip(questions.texts, table.rows, strict=True))
    ]
    return replace(table, columns=[Column(0, "Name", names, top), *turned], rows=top, above=())


def _questions_down_the_side(table: Table, choices: Choices) -> Column | None:
    if choices.questions or choices.columns.get("student"):
        return None
    if chosen := choices.columns.get("question"):
        return table.named(chosen)
    if 2 * sum(is_labelled(column.header) for column in table.columns) >= len(table.columns):
        return None
    side = [one for one in table.columns[:3] if 2 * len(one.sample) > min(len(table), 200)]
    names_students = any(words.is_person(column.key) for column in table.columns)
    for column in side:
        # "Name" may sit in the corner and mean the names to its right.
        is_alone = not names_students or words.is_person(column.key)
        if is_alone and column.mostly(lambda text: words.is_named_label(label_of(text))):
            return column
    if names_students:
        return None
    if headed := find(side, words.QUESTION) or find(side[:1], words.SKILL):
        return headed
    # Ids like "S1" could be either, but ids do not come in parts, as "3a" and "3b" do.
    corner = table.columns[0]
    in_parts = any(text[:1].isdigit() and text[-1].isalpha() for text in corner.sample)
    if in_parts and corner.mostly(words.is_label):
        return corner
    if any(map(is_email, side)):
        return None
    # Nothing says which is which. A class seldom has fewer pupils than questions.
    headers = [column.header for column in table.columns[1:] if column.header]
    is_wide = len(table.columns) - 1 > len(table) > 1
    if is_wide or _likeness_to_names(headers) > _likeness_to_names(corner.sample) + 0.2:
        raise table.ask_for_columns("It is unclear whether the pupils are the rows or the columns.")
    return None


def _likeness_to_names(texts: Sequence[str]) -> float:
    """From 1 for "Ana Ruiz", through 0 for "Ana" or "Ratio", to -1 for "Adding fractions"."""
    phrases = [text.split() for text in texts if text[0].isupper() and not words.is_summary(text)]
    votes = [0 if len(parts) == 1 else 1 if parts[-1][0].isupper() else -1 for parts in phrases]
    return sum(votes) / max(len(votes), 1)
