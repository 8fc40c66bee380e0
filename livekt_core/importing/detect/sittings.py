"""What quiz tools' exports share: a row for each sitting, with marks and a few dates."""

import re
from collections.abc import Iterator, Mapping

import numpy as np

from livekt_core.importing import words
from livekt_core.importing.cells import number, quoted
from livekt_core.importing.detect.clock import find_start
from livekt_core.importing.detect.people import find_names_by_shape, find_people
from livekt_core.importing.marks import face_value
from livekt_core.importing.plan import Item, Plan
from livekt_core.importing.roles import Role
from livekt_core.importing.table import Column, find

_ESSAY_WORDS = 5


def matching(plan: Plan, pattern: str) -> Iterator[tuple[Column, re.Match[str]]]:
    compiled = re.compile(pattern, re.IGNORECASE)
    return ((one, found) for one in plan.body.columns if (found := compiled.fullmatch(one.header)))


def beside(plan: Plan, anchor: Column, roles: Mapping[Role, int]) -> dict[Role, Column]:
    """The columns so many places after `anchor`, as far as the table goes."""
    columns, at = plan.body.columns, anchor.position
    return {role: columns[at + n] for role, n in roles.items() if 0 <= at + n < len(columns)}


def find_sitters(plan: Plan, *, by_bare_id: bool = False) -> None:
    """Who sat it and when, from the columns that are about no question."""
    about = [one for one in plan.free if not _is_in_a_group(plan, one)]
    plan.offer(Role.ID, find(about, words.BARE_ID) if by_bare_id else None)
    named = plan.column(Role.ID)
    find_people(plan, about)
    for other in plan.columns(Role.ID)[1:] if named else ():
        plan.release(other)
    find_names_by_shape(plan, about)
    find_start(plan, about)


def _is_in_a_group(plan: Plan, column: Column) -> bool:
    """Tools that repeat a header, such as "Time", do so for each question."""
    return plan.label(column) != column.header and bool(column.header)


def guess_maxima(plan: Plan) -> None:
    """The best score stands for full marks. If nobody scored, all were wrong whatever it is."""
    questions = plan.questions
    for question in questions:
        best = np.fmax.reduce(plan.answering(question)[0].map(number), initial=0)
        question.maximum = float(best) or 1
    total = sum(question.maximum for question in questions)
    possible = [one for one in plan.free if not words.OUT_OF.keys().isdisjoint(one.words)]
    is_confirmed = any(list(map(number, one.sample)) == [total] for one in possible)
    for question in questions:
        question.maximum_is_guess = not is_confirmed


def scored_nothing(plan: Plan, question: Item) -> bool:
    mark, response = plan.column(Role.MARK, question), plan.column(Role.RESPONSE, question)
    scores = {face_value(text) for text in mark.sample} if mark else set()
    has_zeros = 0 in scores and not any(score > 0 for score in scores)
    return bool(response and response.sample and has_zeros and question.maximum)


def ask_about_essays(plan: Plan) -> None:
    """Some tools write 0 beside work that nobody has marked yet."""
    for question in filter(lambda one: scored_nothing(plan, one), plan.questions):
        if plan.answering(question)[-1].mostly(lambda text: len(text.split()) >= _ESSAY_WORDS):
            ask_if_marked(plan, question)


def ask_if_marked(plan: Plan, question: Item) -> None:
    plan.doubt(
        plan.answering(question)[0],
        f"Everybody has 0 for {quoted([question.label])}, which may still be waiting for its "
        "marks. Say whether to read them or leave them out.",
    )
