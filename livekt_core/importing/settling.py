"""From a proposed plan to one that leaves nothing open. What only the teacher knows is asked."""

from copy import copy

import numpy as np
import pandas as pd

from livekt_core.errors import ChoiceNeededError
from livekt_core.importing import limits
from livekt_core.importing.apply import no_graded_answers
from livekt_core.importing.cells import quoted
from livekt_core.importing.choices import NAMESAKES, Choices
from livekt_core.importing.corrections import correct
from livekt_core.importing.labels import Labels
from livekt_core.importing.marking import read_odd_rows, settle_marking
from livekt_core.importing.ordering import read_clock
from livekt_core.importing.plan import Plan
from livekt_core.importing.roles import Role
from livekt_core.importing.students import identify
from livekt_core.importing.table import repeats

_ONE_SITTING, _TOO_SOON = pd.Timedelta(minutes=15), pd.Timedelta(minutes=3)


def settle(plan: Plan, choices: Choices) -> None:
    correct(plan, choices)
    if not len(plan.body):
        raise no_graded_answers()
    _check_cell_sizes(plan)
    read_odd_rows(plan)
    _check_shape(plan, choices)
    settle_marking(plan, choices)
    plan.day_first, plan.repeats_are_namesakes = choices.day_first, choices.namesakes == "pupils"
    if choices.namesakes is None and not plan.is_long:
        _check_namesakes(plan)
    if guessed := [question.label for question in plan.questions if question.maximum_is_guess]:
        plan.guesses["full marks"] = f"Full marks are a guess for {quoted(guessed, 3)}."


def _check_cell_sizes(plan: Plan) -> None:
    """Only where they are read: an export may carry whole uploads in a column of its own."""
    for position, (role, _) in plan.uses.items() if plan.table.has_long_cells else ():
        if role is not Role.UNUSED:
            longest = max(map(len, plan.body.columns[position].exact_values))
            limits.check(longest, limits.MAX_CELL_CHARACTERS, "characters in one cell")


def _check_shape(plan: Plan, choices: Choices) -> None:
    ask = plan.table.ask_for_columns
    for doubt in plan.doubts.values():
        raise doubt
    if not plan.identifying and (plan.is_long or choices.columns.get("student") != ""):
        raise ask("No column says which pupil each row belongs to.")
    if not plan.questions:
        raise ask("No column holds marks for a question.") if plan.is_typed else no_graded_answers()
    if plan.is_long:
        [question] = plan.questions
        if not (plan.columns(Role.QUESTION) or plan.columns(Role.SKILL) or plan.draws_questions):
            raise ask("No column says which question each row is about.")
        if plan.is_typed and len(marks := plan.columns(Role.MARK, question)) > 1:
            listed = quoted(map(plan.label, marks))
            raise ask(f"Each row is one answer, so only one of {listed} can hold its mark.")


def _check_namesakes(plan: Plan) -> None:
    """A second row at a time of its own is a retake, unless a form has only a first name."""
    names = plan.columns(Role.NAME)
    if not names or len(plan.identifying) > len(names):
        return
    student, _ = identify(plan)
    quiz = plan.column(Role.QUIZ)
    has_marks = np.any([plan.answering(one)[0].filled for one in plan.questions], axis=0)
    apart = [Labels.of(quiz).numbers] if quiz else []
    if times := plan.columns(Role.TIME):
        is_whole = np.array(
            [plan.is_typed or " " in one or not one.isascii() for one in student.texts]
        )
        is_apart = is_whole[student.codes] & ~_sat_together(plan, student.numbers)
        apart.append(np.where(is_apart, times[0].codes, -1))
    again = (repeats(student.numbers, has_marks, *apart) > 0) & has_marks & ~student.missing
    unclear = list(dict.fromkeys(student.at(np.flatnonzero(again))))
    if unclear:
        raise ChoiceNeededError(
            f"More than one row is for {quoted(unclear, 3)}, and nothing tells those rows apart. "
            "Say whether they are retakes or different pupils.",
            "namesakes",
            NAMESAKES,
        )


def _sat_together(plan: Plan, students: np.ndarray) -> np.ndarray:
    """The rows of a name that came again at once, or soon and before the class was done."""
    if len(np.unique(students)) == len(students):
        return np.zeros(len(students), dtype=bool)
    either_way = copy(plan)  # minutes apart is so whichever of day and month comes first
    either_way.day_first = True
    times = pd.Series(read_clock(either_way)[0][0])
    first = times.groupby(students).transform("min")
    is_soon = (times > first) & (times - first < _ONE_SITTING)
    starts = np.sort(first.dropna().to_numpy())
    later = np.searchsorted(starts, (times + _ONE_SITTING).to_numpy()) - np.searchsorted(
        starts, times.to_numpy()
    )
    return np.isin(students, students[is_soon & ((later > 0) | (times - first < _TOO_SOON))])
