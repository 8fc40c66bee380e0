"""The scores in a grid's question columns, or the question that must be answered first."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from livekt_core.importing import marks
from livekt_core.importing.assembly import Question
from livekt_core.importing.cells import is_number, number, quoted, told_apart
from livekt_core.importing.choices import BLANKS, ChoiceNeededError, Choices
from livekt_core.importing.layouts.grid.columns import label_of, maximum_in
from livekt_core.importing.layouts.grid.rows import Notes
from livekt_core.importing.table import Column

_OPTION_LETTERS = frozenset("abcde")
_TRUE_OR_FALSE = ({"t", "f"}, {"v", "f"})
_MOST_KINDS_OF_MARK = 8


def mark(columns: Sequence[Column], notes: Notes, choices: Choices) -> list[Question]:
    labels, maxima = _labels_and_maxima(columns, notes)
    texts = list(dict.fromkeys(text for column in columns for text in column.values))
    key = choices.key_for(labels) if choices.key else _key_row(columns, notes, texts)
    if any(key):
        scores = list(map(marks.against_key, columns, key))
        maxima = [1 if answer else 0 for answer in key]
    else:
        known = _legend(columns, labels, texts, choices)
        scores = _scores(columns, labels, maxima, known, choices)
    if choices.blanks == "wrong":
        scores = [
            np.where(column.test(_is_blank), 0, score)
            for column, score in zip(columns, scores, strict=True)
        ]
    return [
        Question(label, column, score, notes.skills.get(column.position, ""))
        for label, column, score, maximum in zip(labels, columns, scores, maxima, strict=True)
        if maximum != 0
    ]


def _is_blank(text: str) -> bool:
    return not text.strip("-–—.")


def _labels_and_maxima(columns: Sequence[Column], notes: Notes) -> tuple[list[str], list[float]]:
    headers = [column.header or f"Column {column.position + 1}" for column in columns]
    labels, maxima = list(map(label_of, headers)), list(map(maximum_in, headers))
    # In "1(1), 1(2), 2(1)" the brackets number the parts.
    if len(set(labels)) < len(set(headers)):
        labels, maxima = headers, [math.nan] * len(headers)
    pairs = zip(columns, maxima, strict=True)
    return told_apart(labels), [notes.maxima.get(one.position, own) for one, own in pairs]


def _key_row(columns: Sequence[Column], notes: Notes, texts: Sequence[str]) -> list[str]:
    """The grid's own key, unless the cells below it are marks already."""
    key = [notes.key.get(column.position, "") for column in columns]
    matched = sum(
        marks.symbol(answer) in map(marks.symbol, column.values)
        for column, answer in zip(columns, key, strict=True)
        if answer
    )
    is_marked = all(marks.is_mark(text) or marks.is_no_answer(text) for text in texts)
    return [] if is_marked and 2 * matched <= len(columns) else key


def _legend(
    columns: Sequence[Column], labels: Sequence[str], texts: Sequence[str], choices: Choices
) -> dict[str, float]:
    known = marks.legend(texts, choices)
    if choices.right:
        return known
    found = marks.distinct_marks(texts)
    symbols, unknown = set(map(marks.symbol, found)), marks.unexplained(texts, known)
    are_options = len(symbols & _OPTION_LETTERS) > 1 and 2 * len(unknown) > len(found)
    if are_options or symbols in _TRUE_OR_FALSE or len(unknown) > _MOST_KINDS_OF_MARK:
        raise ChoiceNeededError(
            f"The cells hold the pupils' own answers, such as {quoted(found[:3])}, and there is "
            "no answer key to say which are right. Give the right answer to each question, or "
            'add a row called "Key".',
            "key",
            labels,
        )
    if unknown:
        column = next(column for column in columns if unknown[0] in column.values)
        cause = (
            f"The grid holds {quoted(unknown)}, first in row {column.first_row_with(unknown[0])} "
            f"under {quoted([column.header])}"
        )
        raise marks.ask_which_is_right(cause, texts)
    if symbols and symbols <= marks.WRONG and symbols & {"x", "×", "✗", "✘", "❌", "✕", "✖"}:
        raise marks.ask_which_is_right("The grid has crosses and no other mark", texts)
    return known


def _scores(
    columns: Sequence[Column],
    labels: Sequence[str],
    stated: Sequence[float],
    known: Mapping[str, float],
    choices: Choices,
) -> list[np.ndarray]:
    maxima = np.where(np.isnan(stated), choices.full_marks_for(labels), stated)
    unbounded = (one for one, maximum in zip(columns, maxima, strict=True) if math.isnan(maximum))
    points = (text for column in unbounded for text in column.values if text not in known)
    highest = max(map(number, filter(is_number, points)), default=0)
    if highest > 1:
        raise marks.ask_for_full_marks(f"The grid has marks up to {highest:g}", labels)
    scores = [
        marks.shares(column, known, 1 if math.isnan(maximum) else maximum)
        for column, maximum in zip(columns, maxima, strict=True)
    ]
    if choices.blanks is None:
        _check_blanks(columns, np.column_stack(scores))
    return scores


def _check_blanks(columns: Sequence[Column], scores: np.ndarray) -> None:
    """A teacher who only ever ticks leaves a blank for wrong and for not attempted alike."""
    answered = ~np.isnan(scores)
    has_blanks = any(_is_blank(text) for column in columns for text in column.values)
    if answered.any() and (scores[answered] >= 1).all() and has_blanks:
        raise ChoiceNeededError(
            "The grid has marks for right but no mark for wrong, so a blank cell could mean "
            "wrong or not attempted. Say which it means.",
            "blanks",
            BLANKS,
        )
