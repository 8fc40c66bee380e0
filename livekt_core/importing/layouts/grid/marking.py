"""The scores in a grid's question columns, or the question that must be answered first."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from livekt_core.errors import LogError
from livekt_core.importing import marks
from livekt_core.importing.assembly import Question
from livekt_core.importing.cells import is_number, number, quoted, told_apart
from livekt_core.importing.choices import ChoiceNeededError, Choices
from livekt_core.importing.layouts.grid.headers import split_header
from livekt_core.importing.layouts.grid.rows import Notes
from livekt_core.importing.table import Column

_TRUE_OR_FALSE = ({"t", "f"}, {"v", "f"})
_MOST_KINDS_OF_MARK = 8


def mark(columns: Sequence[Column], notes: Notes, choices: Choices) -> list[Question]:
    labels, stated = _labels_and_maxima(columns, notes)
    chosen = choices.full_marks_for(labels)
    # A maximum chosen for one question corrects the file's. One for all only fills the gaps.
    is_chosen = ~np.isnan(chosen) if isinstance(choices.full_marks, Mapping) else np.isnan(stated)
    maxima = dict(zip(columns, np.where(is_chosen, chosen, stated), strict=True))
    answers = choices.key_for(labels) if choices.key else _key_row(columns, notes)
    key = dict(zip(columns, answers, strict=True))

    # A key may leave out questions that were marked by hand, and a typed key any at all.
    marked = [one for one in columns if not key[one] and (not choices.key or _is_marked(one))]
    known = _legend(marked, labels, choices)
    _check_maxima({column: maxima[column] for column in marked}, known, labels)
    scores = {one: marks.shares(one, known, np.nan_to_num(maxima[one], nan=1)) for one in marked}
    scores |= {one: marks.against_key(one, key[one]) for one in columns if key[one]}
    if choices.blanks is None and not any(answers):
        marks.check_blanks(scores)
    if choices.blanks == "wrong":
        scores = {one: marks.blanks_as_wrong(one, score) for one, score in scores.items()}
    unmarked = np.full(len(columns[0].rows), math.nan)
    return [
        Question(label, one, scores.get(one, unmarked), notes.skills.get(one.position, ""))
        for label, one in zip(labels, columns, strict=True)
    ]


def _labels_and_maxima(columns: Sequence[Column], notes: Notes) -> tuple[list[str], list[float]]:
    headers = [column.header or f"Column {column.position + 1}" for column in columns]
    split = list(map(split_header, headers))
    # In "1(1), 1(2), 2(1)" the brackets number the parts.
    if len({label for label, _ in split}) < len(set(headers)):
        split = [(header, math.nan) for header in headers]
    pairs = zip(columns, split, strict=True)
    maxima = [notes.maxima.get(column.position, own) for column, (_, own) in pairs]
    return told_apart(label for label, _ in split), maxima


def _is_marked(column: Column) -> bool:
    return all(marks.is_mark(text) or marks.is_no_answer(text) for text in column.values)


def _key_row(columns: Sequence[Column], notes: Notes) -> list[str]:
    """The grid's own key, unless the cells below it are marks already."""
    key = [notes.key.get(column.position, "") for column in columns]
    matches = [
        marks.symbol(answer) in map(marks.symbol, column.values)
        for column, answer in zip(columns, key, strict=True)
        if answer
    ]
    is_reminder = 2 * sum(matches) <= len(matches) and all(map(_is_marked, columns))
    return [""] * len(key) if is_reminder else key


def _legend(columns: Sequence[Column], labels: Sequence[str], choices: Choices) -> dict[str, float]:
    texts = list(dict.fromkeys(text for column in columns for text in column.values))
    known = marks.legend(texts, choices) if texts else {}
    found, unknown = marks.distinct_marks(texts), marks.unexplained(texts, known)
    symbols = set(map(marks.symbol, found))
    are_options = len(symbols & marks.OPTIONS) > 1 and 2 * len(unknown) > len(found)
    are_responses = are_options or symbols in _TRUE_OR_FALSE or len(unknown) > _MOST_KINDS_OF_MARK
    if are_responses and not choices.right:
        raise ChoiceNeededError(
            f"The cells hold the pupils' own answers, such as {quoted(found[:3])}, and there is "
            "no answer key to say which are right. Give the right answer to each question, or "
            'add a row called "Key".',
            "key",
            labels,
        )
    if unknown:
        cause = f"The grid holds {quoted(unknown)}, first in {_place(columns, unknown[0])}"
        raise marks.ask_which_is_right(cause, texts)
    return known


def _check_maxima(
    maxima: Mapping[Column, float], known: Mapping[str, float], labels: Sequence[str]
) -> None:
    """With no maximum anywhere, marks from 0 to 1 are out of 1. Any others need theirs."""
    counts_points = any(maximum > 1 for maximum in maxima.values())
    for column, maximum in maxima.items():
        points = [text for text in column.values if is_number(text) and text not in known]
        if not points or maximum == 0:
            continue
        highest = max(points, key=number)
        cause = f"The grid has the mark {highest} in {_place([column], highest)}"
        if math.isnan(maximum) and (number(highest) > 1 or counts_points):
            raise marks.ask_for_full_marks(cause, labels)
        # A bonus is a little over full marks, but 99 is a slip of the finger or a code.
        if number(highest) > 2 * maximum + 2:
            raise LogError(f"{cause}, where full marks are {maximum:g}. Correct it or clear it.")


def _place(columns: Sequence[Column], text: str) -> str:
    column = next(column for column in columns if text in column.values)
    return f"row {column.first_row_with(text)} under {quoted([column.header])}"
