"""Any table with a row per answer, pyBKT's included."""

import numpy as np

from livekt_core.importing import marks, words
from livekt_core.importing.answers import is_numbered
from livekt_core.importing.cells import number, quoted
from livekt_core.importing.choices import Choices
from livekt_core.importing.detect.clock import find_clock
from livekt_core.importing.detect.people import find_people, has_one_name_each, leave_out_staff
from livekt_core.importing.plan import WHOLE_TABLE, Fold, Item, Plan
from livekt_core.importing.roles import OF_A_QUESTION, Role, Row
from livekt_core.importing.table import Column, combinations, find

_LAST_RESORT = words.ranked("response answer status")
_STATUS = words.ranked("status state statut estado stato")


def any_table(plan: Plan, choices: Choices) -> str | None:
    chosen = choices.headers("correct")
    outcome = plan.body.named(chosen[0]) if chosen else _outcome_column(plan)
    if not outcome or not (question := claim(plan, choices, outcome)):
        return None
    outcome = plan.body.columns[outcome.position]
    if not chosen and sum(one.header == outcome.header for one in plan.body.columns) > 1:
        cause = f"Two columns are headed {quoted([outcome.header])}."
        plan.doubts[WHOLE_TABLE] = plan.table.ask_for_columns(cause)
    plan.offer(Role.KEY, find(plan.free, words.KEY), question=question)
    plan.offer(Role.WORDING, find(plan.free, words.WORDING), question=question)
    plan.offer(Role.MAXIMUM, find(plan.free, words.OUT_OF), question=question)
    if outcome.key in words.RESPONSE and plan.columns(Role.KEY, question):
        plan.assign(outcome, Role.RESPONSE, question)
        return "Long table"
    score, out_of = find(plan.free, words.SCORE), plan.column(Role.MAXIMUM, question)
    has_points = outcome.stem in words.SCORE or choices.full_marks or (out_of and not score)
    if has_points and not choices.right:
        plan.assign(outcome, Role.MARK, question)
    elif score and not choices.right and _explains(score, out_of, outcome):
        plan.offer(Role.MARK, score, question=question)
    _find_responses(plan, question, outcome)
    if status := find(plan.free, _STATUS):
        question.idle = frozenset(
            text for text in status.values if text and marks.is_no_answer(text)
        )
        plan.offer(Role.STATUS, status if question.idle else None, question=question)
    return "Long table"


def claim(plan: Plan, choices: Choices, outcome: Column) -> Item | None:
    """Fill in what any such table has around its `outcome`, unless it is a grid after all."""
    if not choices.headers("correct") and not _has_a_row_per_answer(plan, outcome):
        return None
    leave_out_staff(plan)
    question = Item()
    plan.assign(outcome, Role.OUTCOME, question)
    for role in set(OF_A_QUESTION) - {Role.OUTCOME}:
        for header in choices.headers(role):
            plan.assign(plan.body.named(header), role, question)
    plan.offer(Role.QUESTION, find(plan.free, words.QUESTION))
    plan.offer(Role.SKILL, find(plan.free, words.SKILL))
    if (
        (asked := plan.column(Role.QUESTION))
        and plan.table.cover
        and any(map(_is_total, asked.sample))
    ):
        plan.set_rows(plan.body.rows[asked.test(_is_total)], Row.SUMMARY)
    find_people(plan, plan.free)
    # A bare "id" may as well number the rows or the questions.
    if (ids := plan.body.headed("id")) and not plan.columns(Role.ID):
        is_repeated = len(ids.exact_values) < len(plan.body)
        plan.offer(
            Role.ID,
            ids if is_repeated and has_one_name_each(ids, plan.columns(Role.NAME)) else None,
        )
    # Code that passes a `student` column expects to find the same ids in the log.
    plan.goes_by = student.position if (student := plan.table.headed("student")) else None
    plan.offer(Role.QUIZ, find(plan.free, words.QUIZ))
    _find_part(plan)
    find_clock(plan)
    plan.quiz, plan.is_typed, plan.zero_when_skipped = None, True, False
    if plan.columns(Role.QUESTION) and plan.columns(Role.SKILL):
        plan.fold = Fold.SKILLS
    return question


def _is_total(question: str) -> bool:
    return question.casefold() in ("total", "totale", "totaal", "gesamt", "summe", "合計")


def _has_a_row_per_answer(plan: Plan, outcome: Column) -> bool:
    """A grid may have a "Topic" and a "Score" too, but its questions have columns of their own."""
    free = [column for column in plan.free if column is not outcome]
    has_questions = plan.columns(Role.QUESTION) or find(free, words.QUESTION)
    if not (has_questions or plan.columns(Role.SKILL) or find(free, words.SKILL)):
        return False
    if has_questions and (plan.identifying or find(free, words.STUDENT)):
        return True
    trial = Plan(plan.table)
    find_people(trial, [one for one in free if one.stem not in words.QUESTION | words.SKILL])
    if not (
        identifying := plan.identifying
        or trial.identifying
        or list(filter(None, [plan.body.headed("id")]))
    ):
        return False
    once_each = len(combinations(*(column.codes for column in identifying))[1]) == len(
        identifying[0].rows
    )
    marked = sum(
        words.is_label(one.header) or (once_each and marks.is_right_or_wrong(one)) for one in free
    )
    return bool(has_questions) or marked < 2


def _outcome_column(plan: Plan) -> Column | None:
    columns = plan.free
    correct, score = find(columns, words.CORRECT), find(columns, words.SCORE)
    if (
        outcome := score
        if correct and score and not correct.mostly(marks.is_mark)
        else correct or score
    ):
        return outcome
    if empty := [one for one in columns if one.key in words.CORRECT or one.key in words.SCORE]:
        return empty[0]
    if find(columns, words.KEY) and (response := find(columns, words.RESPONSE)):
        return response
    unsure = find(columns, _LAST_RESORT)
    is_marked = unsure and {"correct", "incorrect"} & set(map(marks.symbol, unsure.sample))
    return unsure if is_marked else None


def _find_part(plan: Plan) -> None:
    """A "Part" that divides no question is a part of the paper."""
    part, question = find(plan.free, words.PART), plan.column(Role.QUESTION)
    if part and question and is_numbered(question):
        whole = [column.codes for column in (question, *plan.columns(Role.QUIZ))]
        divides = len(combinations(*whole, part.codes)[1]) > len(combinations(*whole)[1])
        plan.offer(Role.PART, part if divides else None)


def _explains(score: Column, out_of: Column | None, outcome: Column) -> bool:
    """Whether there is a pass mark at which these scores give these outcomes."""
    if not all(marks.is_mark(text) or not text for text in score.values):
        return False
    share, correct = (
        marks.shares(score, {}, out_of.map(number) if out_of else 1),
        outcome.map(marks.face_value),
    )
    best_wrong = np.fmax.reduce(share[correct == 0], initial=0)
    is_share = np.fmax.reduce(share, initial=0) <= 1 and not (share < 0).any()
    return is_share and best_wrong < np.fmin.reduce(share[correct == 1], initial=1)


def _find_responses(plan: Plan, question: Item, outcome: Column) -> None:
    subject = plan.column(Role.QUESTION) or plan.column(Role.SKILL)
    candidates = [
        column
        for headers in (words.RESPONSE, words.CHOSEN)
        for column in plan.free
        if find([column], headers) and not np.array_equal(column.texts, outcome.texts)
    ]
    for column in candidates if subject else ():
        # An "Answer" that is the same whether pupils were right or wrong is the key.
        rows = outcome.filled & column.filled
        questions, texts, outcomes = (
            len(combinations(*(one.codes[rows] for one in (subject, *more) if one))[1])
            for more in ((), (column,), (outcome,))
        )
        role = Role.RESPONSE if texts > questions or outcomes == questions else Role.KEY
        plan.offer(role, None if plan.columns(role, question) else column, question=question)
    if (response := plan.column(Role.RESPONSE, question)) and response.stem in words.RESPONSE:
        wrong = response.filled[outcome.map(marks.face_value) <= 0]
        plan.zero_when_skipped = bool(2 * wrong.sum() > wrong.size)  # so they were kept
