"""Carries out a plan. Nothing is guessed here, and no cell goes missing without a reason."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from livekt_core.errors import LogError
from livekt_core.importing import limits
from livekt_core.importing.answers import Answers, read_answers
from livekt_core.importing.cells import number
from livekt_core.importing.labels import Labels
from livekt_core.importing.ledger import Ledger
from livekt_core.importing.ordering import as_moments, chronological, read_clock
from livekt_core.importing.plan import Fold, Plan
from livekt_core.importing.roles import Role
from livekt_core.importing.students import identify
from livekt_core.importing.table import combinations, repeats
from livekt_core.log import MAX_ANSWERS, passes
from livekt_core.records import Imported


def apply(plan: Plan) -> Imported:
    student, students = identify(plan)
    (times, utc), sequence = read_clock(plan)
    occasions = _occasions(plan, student, times, sequence)
    parts = [read_answers(plan, question, occasions) for question in plan.questions]
    ledger = _ledger(plan, student, parts)
    if not ledger.kept.any():
        raise no_graded_answers()
    limits.check(int(ledger.kept.sum()), MAX_ANSWERS, "answers")

    moments = as_moments(times)
    in_order = chronological(moments, student.numbers, sequence)
    picked = [in_order[kept[in_order]] for kept in ledger.kept.T]
    rows = np.concatenate(picked)
    order = np.arange(len(rows)) if plan.is_long else _as_sat(rows, in_order, moments, student)

    def stacked(field: str) -> Labels:
        return Labels.stacked([getattr(part, field) for part in parts], picked)

    skill = stacked("skill")
    scores = np.concatenate([part.score[some] for part, some in zip(parts, picked, strict=True)])
    columns = {
        "student": student.take(rows[order]),
        "question": stacked("question").take(order),
        "skill": (skill if plan.is_long else Labels.skills(skill.codes, [*skill.texts])).take(
            order
        ),
        "time": times[rows[order]],
        "score": scores[order].clip(0, 1),
        "response": stacked("response").take(order),
        "quiz": stacked("quiz").take(order),
    }
    if not np.isnat(utc).all():
        columns["utc"] = utc[rows[order]]
    if (attempts := _attempt_ids(plan)) is not None:
        columns["attempt"] = attempts[rows[order]]
    if plan.draws_questions and not plan.is_long:
        slots = np.repeat([one.label for one in plan.questions], list(map(len, picked)))[order]
        columns["slot"] = np.where(slots == np.asarray(columns["question"]), "", slots)
    return Imported(
        plan.table.file_name,
        plan.layout,
        pd.DataFrame(columns, copy=False),
        students,
        ledger.table(),
        quiz=None if plan.columns(Role.QUIZ) and not plan.is_long else plan.quiz,
        questions={id_: facts for part in parts for id_, facts in part.details.items()},
        tool_ids={one.label: one.tool_id for one in plan.questions if one.tool_id},
        is_export=plan.is_exact,
        identities=_identities(plan, parts[0]),
        guesses=tuple(dict.fromkeys(plan.guesses.values())),
        pass_mark=_stated_pass_mark(plan, parts[0]) or parts[0].pass_mark,
    )


def no_graded_answers() -> LogError:
    return LogError(
        "The file has no graded answers: every attempt is blank, still in progress or waiting "
        "to be marked. Export it again once some have been finished and marked."
    )


def _attempt_ids(plan: Plan) -> np.ndarray | None:
    """With a pupil and a question, each names one attempt in every export. 0 is unknown."""
    if plan.has_one_mark_each:
        return np.ones(len(plan.body), dtype="i8")
    if not (plan.attempt_ids and (column := plan.column(plan.attempt_ids))):
        return None
    return np.nan_to_num(column.map(number)).clip(0, 2**53).astype("i8")


def _identities(plan: Plan, answers: Answers) -> dict[str, str] | None:
    if not (column := plan.column(Role.IDENTITY)):
        return None
    rows = combinations(answers.question.codes)[1]
    return {
        one: its
        for one, its in zip(answers.question.at(rows), column.texts_at(rows), strict=True)
        if its
    }


def _stated_pass_mark(plan: Plan, answers: Answers) -> float | None:
    """It holds unless someone has edited the outcomes beside it."""
    column, outcomes = plan.column(Role.PASS_MARK), plan.column(Role.OUTCOME, plan.questions[0])
    if not (column and outcomes and len(column.sample) == 1):
        return None
    stated, known = number(column.sample[0]), ~np.isnan(answers.score)
    fits = (passes(answers.score, stated) == (outcomes.map(number) == 1))[known].all()
    return stated if fits and 0 < stated <= 1 else None


def _occasions(
    plan: Plan, student: Labels, times: np.ndarray, sequence: np.ndarray | None
) -> list[np.ndarray]:
    if plan.fold is Fold.NONE or not plan.is_long:
        return []
    attempts = [column.codes for column in plan.columns(Role.ATTEMPT)]
    moments = as_moments(times) if sequence is None else sequence
    if attempts or (plan.fold is Fold.SKILLS and not plan.is_typed):
        return [student.numbers, *attempts, np.nan_to_num(moments)]
    if (unknown := np.isnan(moments)).all():
        return []
    return [student.numbers, np.where(unknown, -1.5 - np.arange(len(moments)), moments)]


def _ledger(plan: Plan, student: Labels, parts: Sequence[Answers]) -> Ledger:
    ledger = Ledger(plan)
    is_graded = np.column_stack([~np.isnan(part.score) for part in parts])
    ledger.drop_rows(student.missing, "No pupil is named")
    if plan.is_long:
        [part], graded = parts, is_graded[:, 0]
        _check_named(graded, pupil=student, question=part.question)
        ledger.drop_rows(part.question.missing, "No question is named")
        ledger.drop_rows(part.is_extra, "Part of an earlier row's answer")
        ledger.drop_rows(~graded, "Not answered or not graded")
        return ledger
    is_graded &= np.column_stack([~part.question.missing for part in parts]) & ledger.kept
    ledger.drop_rows(is_graded.sum(axis=1) == 0, "No graded answer")
    for place, question in enumerate(plan.questions):
        name = question.label or plan.label(plan.answering(question)[0])
        if is_graded[:, place].any():
            ledger.drop_cells(place, ~is_graded[:, place], f"{name}: no mark")
        else:
            cause = "no marks, and no key" if plan.is_keyed(question) else "no marks, or worth 0"
            ledger.drop_question(place, f"{name}: {cause}")
    return ledger


def _check_named(graded: np.ndarray, **labels: Labels) -> None:
    """Typing a name on only the first of its rows would otherwise lose the rest unnoticed."""
    for what, named in labels.items():
        if (unnamed := (named.missing & graded).sum()) > max(2, graded.sum() / 3):
            raise LogError(
                f"{unnamed:,} rows have a mark but no {what}. Fill in the {what} on every row."
            )


def _as_sat(
    rows: np.ndarray, in_order: np.ndarray, moments: np.ndarray, student: Labels
) -> np.ndarray:
    """A class works through a paper together, so one moment's rows go question by question.

    A student's second row starts a second pass.
    """
    moment, sitting = np.empty((2, len(moments)))
    moment[in_order] = np.fmax.accumulate(np.nan_to_num(moments[in_order], nan=-np.inf))
    sitting[in_order] = repeats(moment[in_order], student.numbers[in_order])
    return np.lexsort((sitting[rows], moment[rows]))
