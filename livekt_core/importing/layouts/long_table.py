"""Any table with a row per answer, pyBKT's included."""

import math
from collections.abc import Callable, Mapping
from dataclasses import replace

import numpy as np

from livekt_core.importing import marks, words
from livekt_core.importing.assembly import Answers, from_rows
from livekt_core.importing.cells import number, quoted
from livekt_core.importing.choices import Choices
from livekt_core.importing.imported import Imported
from livekt_core.importing.labels import Labels
from livekt_core.importing.layouts.clock import read_clock
from livekt_core.importing.layouts.sittings import unless_skipped
from livekt_core.importing.people import (
    Identity,
    find_identity,
    has_one_name_each,
    identify,
    without_staff,
)
from livekt_core.importing.table import Column, Table, combinations, find, joined, repeats

NAME = "Long table"

Roles = Mapping[str, int]  # the position of the column that plays each role

_HEADERS = {"question": words.QUESTION, "skill": words.SKILL, "out_of": words.OUT_OF}
_LAST_RESORT = words.ranked("response answer status")
_PERCENT = ("percent", "percentage")


def read(table: Table, choices: Choices) -> Imported | None:
    chosen = choices.columns.get("correct")
    outcome = table.named(chosen) if chosen else _outcome_column(table)
    if outcome is None or not (found := find_columns(table, choices, outcome)):
        return None
    return read_columns(NAME, table, found, choices)


def find_columns(table: Table, choices: Choices, outcome: Column) -> Roles | None:
    """None if the table has no row per answer after all."""
    chosen = {role: table.named(label) for role, label in choices.columns.items() if label}
    free = [one for one in table.columns if one is not outcome and one not in chosen.values()]
    found = {"correct": outcome}
    for role, headers in _HEADERS.items():
        if column := chosen.get(role) if role in choices.columns else find(free, headers):
            found[role] = column
    roles = {role: column.position for role, column in found.items()}
    has_subject = "question" in found or "skill" in found
    if "response" in chosen:
        roles["response"] = chosen["response"].position
    if "correct" in chosen:
        if not has_subject:
            raise table.ask_for_columns("No column says which question each row is about.")
        return roles
    # A grid may have a "Topic" and a "Score" too, but its questions have columns of their own.
    is_grid = "question" not in found and sum(words.is_label(one.header) for one in free) > 1
    if has_subject and not is_grid and _identity(table, roles, choices).telling:
        return roles
    return None


def read_columns(
    layout: str,
    table: Table,
    roles: Roles,
    choices: Choices,
    scores: Callable[[Column], np.ndarray] | None = None,
) -> Imported:
    """`scores` reads the outcomes, where a layout has its own way."""
    table = without_staff(table)
    found = {role: table.columns[position] for role, position in roles.items()}
    identity = _identity(table, roles, choices)
    if not identity.telling:
        raise table.ask_for_columns("No column says which pupil each row belongs to.")
    student, students = identify(identity)
    skills = found.get("skill")
    skill = Labels.skills(skills.codes, skills.values) if skills else Labels.blank(len(table))
    question = _questions(table, found["question"]) if "question" in found else skill
    score = scores(found["correct"]) if scores else _scores(table, found, question, choices)
    if choices.blanks == "wrong":
        score = marks.blanks_as_wrong(found["correct"], score)
    elif response := _responses(table, score):
        score = unless_skipped(score, response)
    free = [one for one in table.columns if one not in (*found.values(), *identity.columns)]
    time, sequence = read_clock(table, free, student, choices)
    given = found.get("response") or _given(table, free, found["correct"], question, score, choices)
    response_texts = Labels(given.codes, given.values) if given else None
    answers = Answers(student, question, skill, score, time, response_texts)
    attempts = _attempts(answers, sequence) if skills and question is not skill else None
    return from_rows(layout, table, answers, students, sequence, attempts)


def outcomes(column: Column, choices: Choices, is_pybkt: bool = False) -> np.ndarray:
    """The scores in a column that says whether each answer was right.

    -1 is no response, as in pyBKT, unless it may be the file's only way to say wrong.
    """
    known = _legend(column, choices)
    numbers = {number(text) for text in column.values if text not in known}
    may_be_signs = numbers == {-1, 1} and not is_pybkt
    if may_be_signs or not all(0 <= one <= 1 or one == -1 for one in numbers):
        held = quoted(marks.distinct_marks(column.values))
        cause = f"The column {quoted([column.header])} holds {held}"
        raise marks.ask_which_is_right(cause, column.values)
    scores = marks.shares(column, known, 1)
    if choices.blanks is None and column.mostly(marks.is_tick):
        marks.check_blanks({column: scores})
    return np.where(scores == -1, math.nan, scores)


def _responses(table: Table, score: np.ndarray) -> Column | None:
    """The pupils' own answers, if they were kept for right and wrong ones alike."""
    if response := find(table.columns, words.RESPONSE):
        right, wrong = response.filled[score > 0], response.filled[score <= 0]
        if right.size and right.all() and 2 * wrong.sum() > wrong.size:
            return response
    return None


def _given(
    table: Table,
    free: list[Column],
    outcome: Column,
    question: Labels,
    score: np.ndarray,
    choices: Choices,
) -> Column | None:
    """The column of what each pupil chose or typed."""
    if "response" in choices.columns:
        return None
    if _key_for(table, outcome):
        return outcome
    graded = ~np.isnan(score)
    for headers in (words.RESPONSE, words.CHOSEN):
        for column in free:
            if not find([column], headers) or np.array_equal(column.texts, outcome.texts):
                continue
            # An "Answer" that is the same whether pupils were right or wrong is the key.
            rows = graded & column.filled
            asked = question.numbers[rows]
            questions, texts, marks_ = (
                len(combinations(asked, *more)[1])
                for more in ((), (column.codes[rows],), (score[rows],))
            )
            if texts > questions or marks_ == questions:
                return column
    return None


def _key_for(table: Table, outcome: Column) -> Column | None:
    """The right answers, where the table has responses to mark and no marks."""
    return find(table.columns, words.KEY) if outcome.key in words.RESPONSE else None


def _outcome_column(table: Table) -> Column | None:
    columns = table.columns
    correct, score = find(columns, words.CORRECT), find(columns, words.SCORE)
    if correct and score and not correct.mostly(marks.is_mark):
        return score
    if outcome := correct or score:
        is_repeated = sum(column.header == outcome.header for column in columns) > 1
        if is_repeated and find(columns, words.QUESTION):
            raise table.ask_for_columns(f"Two columns are headed {quoted([outcome.header])}.")
        return outcome
    if empty := [one for one in columns if one.key in words.CORRECT or one.key in words.SCORE]:
        return empty[0]
    if find(columns, words.KEY) and (response := find(columns, words.RESPONSE)):
        return response
    unsure = find(columns, _LAST_RESORT)
    is_marked = unsure and {"correct", "incorrect"} & set(map(marks.symbol, unsure.sample))
    return unsure if is_marked else None


def _identity(table: Table, roles: Roles, choices: Choices) -> Identity:
    free = [column for column in table.columns if column.position not in roles.values()]
    identity = find_identity(table, free, choices)
    # A bare "id" may as well number the rows or the questions.
    ids = table.headed("id")
    if ids and ids in free and not identity.id and "student" not in choices.columns:
        is_students = len(ids.exact_values) < len(table) and has_one_name_each(ids, identity.names)
        identity = replace(identity, id=ids if is_students else None)
    # Code that passes a `student` column expects to find the same ids in the log.
    student = table.headed("student")
    return replace(identity, key=student if student in identity.telling else None)


def _questions(table: Table, column: Column) -> Labels:
    """Where a table holds several quizzes or parts, "Q1" alone would not say which question."""
    quiz, part = find(table.columns, words.QUIZ), find(table.columns, words.PART)
    is_numbered = column.mostly(lambda text: len(text) == 1 or words.is_label(text))
    whole = joined([quiz, column], ": ") if quiz and is_numbered else column
    # A "Part" that divides no question is a part of the paper.
    if (
        part
        and is_numbered
        and len(combinations(whole.codes, part.codes)[1]) > len(whole.exact_values)
    ):
        whole = joined([whole, part], " ")
    if whole is column:
        return Labels.of(column)
    texts = np.where(column.filled, whole.texts, "")
    return Labels.of(Column(column.position, column.header, texts, column.rows))


def _scores(
    table: Table, found: Mapping[str, Column], question: Labels, choices: Choices
) -> np.ndarray:
    column = found["correct"]
    if key := _key_for(table, column):
        given, wanted = (one.map(marks.symbol, object) for one in (column, key))
        return np.where(column.filled & key.filled, given == wanted, math.nan)
    if choices.right:
        return outcomes(column, choices)
    if column.stem in words.SCORE or choices.full_marks is not None:
        return _points(column, found.get("out_of"), question, choices)
    score = find(table.columns, words.SCORE)
    if "out_of" in found and not score:
        return _points(column, found["out_of"], question, choices)
    correct = outcomes(column, choices, is_pybkt=bool(table.headed("skillname")))
    if score is None:
        return correct
    # The score behind an outcome is worth keeping, if the two tell the same story throughout.
    share = marks.shares(score, {}, found["out_of"].map(number) if "out_of" in found else 1)
    agrees = np.array_equal(np.floor(share), correct, equal_nan=True)
    return share if agrees else correct


def _points(
    column: Column, out_of: Column | None, question: Labels, choices: Choices
) -> np.ndarray:
    known, points = _legend(column, choices), column.map(number)
    labels = list(dict.fromkeys(filter(None, question.texts)))
    chosen = dict(zip(labels, choices.full_marks_for(labels), strict=True))
    maxima = np.array([chosen.get(label, math.nan) for label in question.texts])[question.codes]
    if out_of:
        maxima = np.where(np.isnan(stated := out_of.map(number)), maxima, stated)
    highest = np.fmax.reduce(points[np.isnan(maxima) & ~question.missing], initial=0)
    is_percent = "%" in column.header or any(word in _PERCENT for word in column.words)
    if highest > 1 and not is_percent:
        cause = f"The column {quoted([column.header])} holds marks up to {highest:g}"
        raise marks.ask_for_full_marks(cause, labels)
    return marks.shares(column, known, np.nan_to_num(maxima, nan=100 if highest > 1 else 1))


def _legend(column: Column, choices: Choices) -> dict[str, float]:
    known = marks.legend(column.values, choices)
    if unknown := marks.unexplained(column.values, known):
        cause = (
            f"The column {quoted([column.header])} holds {quoted(unknown)}, "
            f"first in row {column.first_row_with(unknown[0])}"
        )
        raise marks.ask_which_is_right(cause, column.values)
    return known


def _attempts(answers: Answers, sequence: np.ndarray | None) -> np.ndarray | None:
    """Rows that differ only in their skill, at one known moment, are one answer."""
    untimed = np.isnat(answers.time)
    if untimed.all() and sequence is None:
        return None
    moment = answers.time.astype("int64") if sequence is None else np.nan_to_num(sequence)
    keys = [
        answers.student.numbers,
        answers.question.numbers,
        np.where(untimed & (sequence is None), np.arange(len(moment)), moment),
        np.nan_to_num(answers.score, nan=-1),
    ]
    occasions, first = combinations(*keys)
    if len(first) == len(occasions):
        return None
    return combinations(occasions, repeats(occasions, answers.skill.numbers))[0]
