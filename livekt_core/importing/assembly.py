"""The last step of every layout: students, questions and scores become an `Imported`."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from livekt_core.errors import LogError
from livekt_core.importing import limits
from livekt_core.importing.cells import shortened, told_apart
from livekt_core.importing.imported import Imported
from livekt_core.importing.labels import Labels
from livekt_core.importing.ordering import as_moments, chronological
from livekt_core.importing.people import Identity, identify
from livekt_core.importing.table import Column, LeftOut, Table, combinations, repeats
from livekt_core.log import MAX_ANSWERS, SKILL_SEPARATOR

NO_STUDENT = "No pupil is named"
NOT_GRADED = "Not answered or not graded"

_LABEL_LENGTH = 100
_NOTHING_LEFT_OUT = pd.DataFrame({"row": pd.array([], "int64"), "reason": pd.array([], "str")})


@dataclass(frozen=True)
class Answers:
    """Parallel arrays, in any order. A score of NaN is no answer."""

    student: Labels
    question: Labels
    skill: Labels
    score: np.ndarray
    time: np.ndarray
    response: Labels | None = None

    def as_one(self, attempts: np.ndarray) -> tuple["Answers", np.ndarray]:
        """Gather the skills of rows that are one attempt. Also marks all but the first of them."""
        codes, first = combinations(attempts)
        extra = first[codes] != np.arange(len(codes))
        if not extra.any():
            return self, extra
        cells = np.array(self.skill.texts, dtype=object)[self.skill.codes]
        for row in np.flatnonzero(extra):
            cells[first[codes[row]]] += SKILL_SEPARATOR + cells[row]
        skill_codes, texts = pd.factorize(cells)
        return replace(self, skill=Labels.skills(skill_codes, texts.tolist())), extra


@dataclass(frozen=True)
class Question:
    """One question of a table with a row per student: the `scores` read from its `column`."""

    label: str
    column: Column
    scores: np.ndarray
    skill: str = ""


def from_rows(
    layout: str,
    table: Table,
    answers: Answers,
    students: pd.DataFrame,
    sequence: np.ndarray | None = None,
    attempts: np.ndarray | None = None,
) -> Imported:
    """Each row is an answer, unless it shares its number in `attempts` with an earlier row.

    `sequence` orders the rows where their times do not.
    """
    faults = {
        NO_STUDENT: answers.student.missing,
        "No question is named": answers.question.missing,
        NOT_GRADED: np.isnan(answers.score),
    }
    if attempts is not None:
        answers, faults["The same answer as an earlier row"] = answers.as_one(attempts)
    kept, left_out = np.ones(len(table), dtype=bool), list(table.left_out)
    for reason, rows in faults.items():
        if (rows := rows & kept).any():
            left_out.append((table.rows[rows], reason))
            kept &= ~rows
    _check_named(answers)
    order = chronological(as_moments(answers.time), answers.student.numbers, sequence)
    return _imported(layout, table, answers, order[kept[order]], students, left_out, None)


def from_columns(
    layout: str,
    table: Table,
    identity: Identity,
    questions: Sequence[Question],
    times: np.ndarray,
    quiz: str | None,
) -> Imported:
    """Each row is one student's sitting of all the `questions`.

    A class works through a paper together, so rows from the same moment, or from none, are read
    question by question. A student's second row starts a second pass.
    """
    if not identity.telling:
        raise table.ask_for_columns("No column says which pupil each row belongs to.")
    if not questions:
        raise no_graded_answers()
    student, students = identify(identity)
    labels = told_apart(shortened(question.label, _LABEL_LENGTH) for question in questions)
    scores = np.column_stack([question.scores for question in questions])
    named = ~student.missing
    answered = ~np.isnan(scores) & named[:, None]
    limits.check(int(answered.sum()), MAX_ANSWERS, "answers")

    takes_part = answered.any(axis=1)
    is_marked = answered.any(axis=0)
    unmarked = (f"{labels[n]}: no marks, or worth 0" for n in np.flatnonzero(~is_marked))
    left_out = [
        *table.noting(unmarked).left_out,
        (table.rows[~named], NO_STUDENT),
        (table.rows[named & ~takes_part], "No graded answer"),
        *(
            (question.column.rows[takes_part & ~answered[:, n]], f"{labels[n]}: no mark")
            for n, question in enumerate(questions)
            if is_marked[n]
        ),
    ]
    moments = as_moments(times)
    rows = chronological(moments, student.numbers)
    moment = np.fmax.accumulate(np.nan_to_num(moments[rows], nan=-np.inf))
    sitting = repeats(moment, student.numbers[rows])
    place, column = np.nonzero(answered[rows])
    row = rows[place]
    answers = Answers(
        student=Labels(student.codes[row], student.texts),
        question=Labels(column, labels),
        skill=Labels.skills(column, [question.skill for question in questions]),
        score=scores[row, column],
        time=times[row],
    )
    order = np.lexsort((column, sitting[place], moment[place]))
    return _imported(layout, table, answers, order, students, left_out, quiz)


def no_graded_answers() -> LogError:
    return LogError(
        "The file has no graded answers: every attempt is blank, still in progress or waiting "
        "to be marked. Export it again once some have been finished and marked."
    )


def _check_named(answers: Answers) -> None:
    """Typing a name on only the first of its rows would otherwise lose the rest unnoticed."""
    graded = ~np.isnan(answers.score)
    for what, labels in (("pupil", answers.student), ("question", answers.question)):
        if (unnamed := (labels.missing & graded).sum()) > max(2, graded.sum() / 3):
            raise LogError(
                f"{unnamed:,} rows have a mark but no {what}. Fill in the {what} on every row."
            )


def _imported(
    layout: str,
    table: Table,
    answers: Answers,
    order: np.ndarray,
    students: pd.DataFrame,
    left_out: Sequence[LeftOut],
    quiz: str | None,
) -> Imported:
    if not len(order):
        raise no_graded_answers()
    limits.check(len(order), MAX_ANSWERS, "answers")
    columns = {
        "student": answers.student.take(order),
        "question": answers.question.take(order),
        "skill": answers.skill.take(order),
        "time": answers.time[order],
        "score": answers.score[order].clip(0, 1),
        "response": (answers.response or Labels.blank(len(answers.score))).take(order),
    }
    frame = pd.DataFrame(columns, copy=False)
    return Imported(
        table.file_name, layout, frame, students, _listed(left_out), quiz, tuple(table.labels)
    )


def _listed(left_out: Sequence[LeftOut]) -> pd.DataFrame:
    if not left_out:
        return _NOTHING_LEFT_OUT.copy(deep=False)
    groups, reasons = zip(*left_out, strict=True)
    rows = np.concatenate(groups)
    reason = Labels(np.repeat(np.arange(len(groups)), list(map(len, groups))), reasons)
    order = np.argsort(rows, kind="stable")
    return pd.DataFrame({"row": rows[order], "reason": reason.take(order)})
