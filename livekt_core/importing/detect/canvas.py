"""Canvas: the Student Analysis of either kind of quiz, and the gradebook."""

import math
import re
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from livekt_core.importing import words
from livekt_core.importing.cells import is_number, number, quoted
from livekt_core.importing.choices import Choices
from livekt_core.importing.detect import sittings
from livekt_core.importing.plan import Plan
from livekt_core.importing.roles import Role, Row
from livekt_core.importing.table import Column, find, joined

_QUESTION = re.compile(r"\d{2,}:(?: (.*))?")
_MAXIMUM = re.compile(r"(\d+(?:[.,]\d+)?)(?:\.\d+)?")  # pandas renames a second "1.0" to "1.0.1"
_GENERATED_LOGIN = re.compile(r"[0-9a-f]{40}")
_GRADE_POINTS = re.compile(r"[0-4][.,]\d")


def student_analysis(plan: Plan, _: Choices) -> str | None:
    """ "7041: Wording" over the responses, and then the maximum over the marks."""
    pairs = [
        (response, points, found[1] or "")
        for response, points in pairwise(plan.body.columns)
        if (found := _QUESTION.fullmatch(response.header))
    ]
    if not any(_MAXIMUM.fullmatch(points.header) for _, points, _ in pairs):
        return None
    for response, points, wording in pairs:
        maximum = number(found[1]) if (found := _MAXIMUM.fullmatch(points.header)) else 0
        columns = {Role.MARK: points, Role.RESPONSE: response}
        tool_id = f"canvas-{response.header.partition(':')[0]}"
        plan.add(response.header, columns, wording=wording, maximum=maximum, tool_id=tool_id)
    _go_by_ids(plan)
    _find_unmarked(plan, plan.body.columns[pairs[-1][1].position + 1 :])
    sittings.find_sitters(plan, by_bare_id=True)
    return "Canvas Student Analysis"


def _go_by_ids(plan: Plan) -> None:
    plan.quiz, plan.title, plan.attempt_ids = None, plan.table.title, Role.ATTEMPT
    plan.offer(Role.ATTEMPT, plan.body.headed("attempt"))


def _find_unmarked(plan: Plan, totals: Sequence[Column]) -> None:
    """An essay that waits for a mark has 0, but is not among the row's count of wrong answers."""
    unscored = [one for one in plan.questions if sittings.scored_nothing(plan, one)]
    if not unscored or len(totals) != 3 or not totals[1].mostly(is_number):
        sittings.ask_about_essays(plan)
        return
    zeros = {
        question: (columns[0].map(number) == 0) & columns[-1].filled
        for question in plan.questions
        if question.maximum and (columns := plan.answering(question))
    }
    uncounted = sum(zeros.values()) - totals[1].map(number)
    if (uncounted >= sum(zeros[question] for question in unscored)).all():
        for question in unscored:
            question.legend = dict.fromkeys(plan.answering(question)[0].values, math.nan)
        labels = quoted(question.label for question in unscored)
        plan.guesses["unmarked"] = f"Left out, as still waiting for marks: {labels}."
    elif (uncounted > 0).any():
        for question in unscored:
            sittings.ask_if_marked(plan, question)


def new_quizzes(plan: Plan, _: Choices) -> str | None:
    """Five columns to a question: its id and type, the response, the points, and a status."""
    columns = plan.body.columns
    stems = [column.header.partition(".")[0].casefold() for column in columns]
    starts = [
        column
        for n, column in enumerate(columns[:-4])
        if (stems[n] == "itemid" or stems.count(stems[n]) == stems.count(stems[n + 4]) > 1)
        and len(column.sample) == 1
        and is_number(column.sample[0])
        and columns[n + 1].mostly(lambda text: not is_number(text))
        and columns[n + 3].mostly(is_number)
        and columns[n + 4].mostly(lambda text: not is_number(text))
    ]
    if not starts:
        return None
    groups = [
        sittings.beside(plan, start, {Role.RESPONSE: 2, Role.MARK: 3, Role.STATUS: 4})
        for start in starts
    ]
    # In any language, the status of a marked answer is the one found beside points.
    graded = {"Graded"}.union(
        *(group[Role.STATUS].texts[group[Role.MARK].map(number) > 0] for group in groups)
    )
    for start, group in zip(starts, groups, strict=True):
        wording, idle = group[Role.RESPONSE].header, frozenset(group[Role.STATUS].values) - graded
        item = start.sample[0]
        plan.add(
            f"{item}: {wording}", group, wording=wording, idle=idle, tool_id=f"canvas-item-{item}"
        )
        plan.offer(Role.UNUSED, start, columns[start.position + 1])
    _go_by_ids(plan)
    plan.offer(Role.SECTION, plan.body.headed("sectionnames"))
    sittings.guess_maxima(plan)
    sittings.find_sitters(plan, by_bare_id=True)
    return "Canvas New Quizzes"


def gradebook(plan: Plan, _: Choices) -> str | None:
    """A column like "Title (8801)" for each assignment, under a row of maxima."""
    numbered = dict(sittings.matching(plan, r".+ \((\d+)\)"))
    ids = find(plan.body.columns, words.BARE_ID)
    # In a teacher's own "Q1 (5), Q2 (5)", the numbers are maxima.
    if not ids or not numbered or len({found[1] for found in numbered.values()}) < len(numbered):
        return None
    is_preamble = ~np.logical_or.accumulate(ids.filled)
    has_maxima = is_preamble & np.any([column.test(is_number) for column in numbered], axis=0)
    if has_maxima.sum() != 1 or is_preamble.all():
        return None
    has_ids = plan.has_one_mark_each = all(len(found[1]) > 2 for found in numbered.values())
    for column in numbered:
        question = plan.add(column.header, {Role.MARK: column}, maximum=0)
        question.tool_id = f"canvas-assignment-{numbered[column][1]}" * has_ids
        # Points have as many decimals as their maximum, and a grade such as 3.7 has one.
        [stated], given = column.texts[has_maxima], set(column.texts[~is_preamble]) - {""}
        if given and all(map(_GRADE_POINTS.fullmatch, given)) and re.search(r"[.,]\d\d$", stated):
            question.maximum, question.maximum_is_guess = 4, True
    rows = plan.body.rows
    plan.set_rows(rows[is_preamble], Row.NOTE)
    plan.set_rows(rows[has_maxima], Row.MAXIMA)
    plan.quiz = None
    sittings.find_sitters(plan, by_bare_id=True)
    plan.set_rows(plan.body.rows[_is_test_student(plan)], Row.STAFF)
    return "Canvas gradebook"


def _is_test_student(plan: Plan) -> np.ndarray:
    def gives_away(text: str) -> bool:
        return words.key(text) in words.TEST_STUDENT or bool(_GENERATED_LOGIN.fullmatch(text))

    names = plan.columns(Role.NAME)
    found = [
        one.test(gives_away) for one in [*plan.body.columns, *[joined(names, " ")] * bool(names)]
    ]
    # Real logins may be hashes too, and then they are no sign.
    return np.any([rows & (rows.sum() == 1) for rows in found], axis=0)
