"""Fills in how a plan's questions are marked, or asks what the file leaves open."""

import math
import re
from collections.abc import Mapping, Sequence

import numpy as np

from livekt_core.errors import ChoiceNeededError, LogError
from livekt_core.importing import marks
from livekt_core.importing.answers import maxima, question_ids
from livekt_core.importing.cells import NUMBER, is_number, number, quoted
from livekt_core.importing.choices import BLANKS, Choices
from livekt_core.importing.plan import WHOLE_TABLE, Item, Plan
from livekt_core.importing.roles import NOTED_ROWS, Role, Row
from livekt_core.importing.table import Column

_OPTIONS = re.compile(r"[A-E](?:\W{0,3}[A-E])+")
_MAXIMUM = re.compile(rf"[^\d#]*({NUMBER})[^\d!]*")
_TRUE_OR_FALSE = ({"t", "f"}, {"v", "f"})
_MOST_KINDS_OF_MARK = 8


def labels_of(plan: Plan) -> list[str]:
    """What a key or full marks are given for."""
    if not plan.is_long:
        return [question.label for question in plan.questions]
    return list(dict.fromkeys(filter(None, question_ids(plan, plan.questions[0]).texts)))


def settle_marking(plan: Plan, choices: Choices) -> None:
    plan.blanks_are_wrong = choices.blanks == "wrong"
    plan.no_answer = frozenset(map(marks.symbol, choices.no_answer))
    _take_key(plan, choices)
    _take_full_marks(plan, choices)
    marked = [one for one in plan.questions if not plan.is_keyed(one)]
    _check_key(plan, choices)
    if unread := [question for question in marked if question.legend is None]:
        _read_legend(plan, unread, choices)
    counts_points = plan.is_typed and any(question.maximum > 1 for question in marked)
    for question in marked:
        for column in () if question.is_share else plan.columns(Role.MARK, question):
            _check_points(plan, question, column, counts_points)
    if plan.is_typed and choices.blanks is None and len(marked) == len(plan.questions):
        _check_blanks(plan)


def read_odd_rows(plan: Plan) -> None:
    for row, kind in sorted(plan.rows.items()):
        if kind not in NOTED_ROWS or plan.is_long:
            continue
        cells, skill, start = plan.table.cells_in(row), "", None
        for question in plan.questions:
            own = sorted(column.position for column in plan.answering(question))
            text = next(filter(None, (cells[position] for position in own)), "")
            if kind is Row.SKILLS:
                # A skill over several questions is one merged cell, and the rest read as empty.
                passed = cells[own[0] if start is None else start : own[0]]
                skill, start = text or next(filter(None, reversed(passed)), skill), own[-1] + 1
                question.skill = "" if marks.is_no_answer(skill) else skill
            elif kind is Row.KEY:
                is_any = plan.takes_one_option and _OPTIONS.fullmatch(text)
                text = " or ".join(filter(str.isalpha, text)) if is_any else text
                question.key = text or question.key
            elif (points := _MAXIMUM.fullmatch(text)) and not question.maximum_is_guess:
                question.maximum = number(points[1])


def _take_key(plan: Plan, choices: Choices) -> None:
    """A key turns cells into responses, unless it is the file's own and they are marks already."""
    questions = plan.questions
    alone = [one for one in questions if len(plan.answering(one)) == 1]
    keyed = [(one, plan.answering(one)[0]) for one in alone if one.key]
    matches = [marks.symbol(one.key) in map(marks.symbol, its.values) for one, its in keyed]
    is_reminder = 2 * sum(matches) <= len(matches) and all(_is_marked(its) for _, its in keyed)
    answered = [] if is_reminder else [question for question, _ in keyed]
    if choices.key:
        labels = labels_of(plan)
        given = choices.key_for(labels)
        if plan.is_long:
            plan.keys = dict(zip(labels, given, strict=True))
            return
        chosen = {one: key for one, key in zip(questions, given, strict=True) if key}
        for question, key in chosen.items():
            question.key = key
        # A typed key may leave out any question, and those that hold marks keep them.
        answered += [
            one for one in alone if one in chosen or not _is_marked(plan.answering(one)[0])
        ]
    for question in answered:
        column = plan.answering(question)[0]
        if plan.is_typed and choices.roles.get(plan.label(column)) != Role.MARK:
            plan.assign(column, Role.RESPONSE, question)


def _is_marked(column: Column) -> bool:
    return all(marks.is_mark(text) or marks.is_no_answer(text) for text in column.values)


def _take_full_marks(plan: Plan, choices: Choices) -> None:
    """One for all fills the gaps. Where a typed file has none, it corrects them all."""
    if choices.full_marks is None:
        return
    labels, questions = labels_of(plan), plan.questions
    is_for_all = not isinstance(choices.full_marks, Mapping | Sequence)
    given = choices.full_marks_for(labels)
    if plan.is_long and not is_for_all:
        plan.maxima = dict(zip(labels, given, strict=True))
        return
    gaps = [one for one in questions if one.maximum_is_guess or not _has_maximum(plan, one)]
    open_to_it = set(gaps if is_for_all and (gaps or not plan.is_typed) else questions)
    for question, maximum in zip(questions, given, strict=False):
        if question in open_to_it and not math.isnan(maximum):
            question.maximum, question.maximum_is_guess = maximum, False


def _has_maximum(plan: Plan, question: Item) -> bool:
    return not math.isnan(question.maximum) or bool(plan.columns(Role.MAXIMUM, question))


def _check_key(plan: Plan, choices: Choices) -> None:
    keyed = [question for question in plan.questions if plan.is_keyed(question)]
    if keyed and not choices.key and not any(q.key or plan.columns(Role.KEY, q) for q in keyed):
        if plan.is_typed or plan.takes_one_option:
            raise _ask_for_key(plan, plan.answering(keyed[0])[0].sample)
        if len(keyed) < len(plan.questions):
            return
        raise ChoiceNeededError(
            "The file has no per-question marks, only responses and any total score. Download it "
            'with marks (in Google Forms, "Download responses (.csv)" and not the linked sheet), '
            "or give the right answer to each question.",
            "key",
            labels_of(plan),
        )


def _ask_for_key(plan: Plan, responses: Sequence[str]) -> ChoiceNeededError:
    return ChoiceNeededError(
        f"The cells hold the pupils' own answers, such as {quoted(responses[:3])}, and there is "
        "no answer key to say which are right. Give the right answer to each question, or "
        'add a row called "Key".',
        "key",
        labels_of(plan),
    )


def _mark_columns(plan: Plan, questions: Sequence[Item]) -> list[Column]:
    roles = (Role.OUTCOME, Role.MARK)
    return [one for question in questions for role in roles for one in plan.columns(role, question)]


def _read_legend(plan: Plan, questions: Sequence[Item], choices: Choices) -> None:
    columns = _mark_columns(plan, questions)
    texts = list(dict.fromkeys(text for column in columns for text in column.values))
    ignored = {text: math.nan for text in texts if marks.symbol(text) in plan.no_answer}
    texts = [text for text in texts if text not in ignored]
    known = marks.legend(texts, choices.right if plan.is_typed or plan.is_long else ()) | ignored
    found, unknown = marks.distinct_marks(texts), marks.unexplained(texts, known)
    symbols = set(map(marks.symbol, found))
    if not plan.is_typed:  # a tool writes words, in any language, only where there is no mark
        if wrong := [text for text in unknown if any(map(str.isdigit, text))]:
            where = _place(columns, wrong[0])
            raise LogError(f"{quoted(wrong[:1])}, in {where}, is not a mark. Correct or clear it.")
    elif not (plan.is_long or choices.right):
        are_options = len(symbols & marks.OPTIONS) > 1 and 2 * len(unknown) > len(found)
        if are_options or symbols in _TRUE_OR_FALSE or len(unknown) > _MOST_KINDS_OF_MARK:
            raise _ask_for_key(plan, found)
        if symbols == {"true", "false"}:
            plan.guesses[WHOLE_TABLE] = "TRUE counts as right. If pupils chose it, give the key."
    if unknown and plan.is_typed:
        cause = f"The file holds {quoted(unknown)}, first in {_place(columns, unknown[0])}"
        refusal = marks.ask_which_is_right(cause, texts)
        if any(marks.face_value(text) > 0 for text in found if text not in unknown):
            refusal.strays = tuple(unknown)
            refusal.cause = f"{cause}. Say whether that is no answer, or which values mean right."
        raise refusal
    for question in questions:
        question.legend = known
        if outcome := plan.column(Role.OUTCOME, question):
            question.legend = known | _outcomes(plan, outcome, known)


def _outcomes(plan: Plan, column: Column, known: Mapping[str, float]) -> dict[str, float]:
    """-1 is no response, as in pyBKT, unless it may be the file's only way to say wrong."""
    numbers = {
        text: number(text) for text in column.values if is_number(text) and text not in known
    }
    may_be_signs = set(numbers.values()) == {-1, 1} and not plan.table.headed("skillname")
    if may_be_signs or not all(0 <= one <= 1 or one == -1 for one in numbers.values()):
        held = quoted(marks.distinct_marks(column.values))
        raise marks.ask_which_is_right(
            f"The column {quoted([column.header])} holds {held}", column.values
        )
    return {text: math.nan for text, one in numbers.items() if one == -1}


def _check_points(plan: Plan, question: Item, column: Column, counts_points: bool) -> None:
    """With no maximum anywhere, marks from 0 to 1 are out of 1. Any others need theirs."""
    known, maximum = question.legend or {}, maxima(plan, question, question_ids(plan, question))
    points = column.map(lambda text: math.nan if text in known else number(text))
    lacks_one = np.isnan(maximum) & ~np.isnan(points)
    # A bonus is a little over full marks, but 99 is a slip of the finger or a code.
    is_slip = (points > 2 * maximum + 2) & (maximum > 0) & plan.is_typed
    if plan.is_typed and (is_over := (points > maximum) & (maximum > 0)).any():
        where = column.place_of(column.texts_at(is_over.argmax(0, keepdims=True))[0])
        plan.guesses.setdefault(
            "bonus", f"A mark above the maximum, as in {where}, counts as full marks."
        )
    if not (rows := lacks_one if lacks_one.any() else is_slip).any():
        return
    row = np.where(rows, points, -np.inf).argmax(0, keepdims=True)
    [text], [mark], [full] = column.texts_at(row), points[row], maximum[row]
    cause = (
        f"The file has the mark {text} in row {column.rows[row][0]} under {quoted([column.header])}"
    )
    if rows is is_slip:
        raise LogError(f"{cause}, where full marks are {full:g}. Correct it or clear it.")
    if mark > 1 and _is_percent(column):
        question.maximum = 100
    elif mark > 1 or counts_points:
        raise marks.ask_for_full_marks(cause, labels_of(plan))


def _is_percent(column: Column) -> bool:
    return "%" in column.header or not {"percent", "percentage"}.isdisjoint(column.words)


def _check_blanks(plan: Plan) -> None:
    """A teacher who only ever ticks leaves a blank for wrong and for not attempted alike."""
    questions = plan.questions
    if plan.is_long and not plan.answering(questions[0])[0].mostly(marks.is_tick):
        return
    cells = [(text, one) for one in questions for text in plan.answering(one)[0].values]
    shares = {
        (one.legend or {}).get(text, number(text) / max(1, one.maximum)) for text, one in cells
    }
    is_all_right = any(one >= 1 for one in shares) and not any(one < 1 for one in shares)
    if is_all_right and any(marks.is_blank(text) for text, _ in cells):
        raise ChoiceNeededError(
            "The file has marks for right but no mark for wrong, so a blank cell could mean "
            "wrong or not attempted. Say which it means.",
            "blanks",
            BLANKS,
        )


def _place(columns: Sequence[Column], text: str) -> str:
    return next(column for column in columns if text in column.values).place_of(text)
