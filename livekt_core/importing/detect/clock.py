"""Which columns say when, and which only say how long."""

import re
from collections.abc import Sequence

import numpy as np

from livekt_core.importing import words
from livekt_core.importing.cells import is_number, quoted
from livekt_core.importing.dates import has_clock
from livekt_core.importing.ordering import counted, direction, is_clock
from livekt_core.importing.plan import Plan
from livekt_core.importing.roles import Role
from livekt_core.importing.table import Column, combinations, find
from livekt_core.importing.times import is_dated, is_excel_days

_LONGEST_ANSWER = 1_000_000  # in milliseconds, and more than any in seconds
_DAY_AND_MONTH = re.compile(r"\d\d?/\d\d?")
_WHEN = words.DATE | {word: len(words.DATE) + rank for word, rank in words.CLOCK.items()}
_OTHER_DATES = words.ranked("birth dob due naissance nacimiento nascimento nascita")


def find_start(plan: Plan, candidates: Sequence[Column]) -> None:
    """A time of day marks a column out. A bare date might be a birthday, so it needs a header."""
    dated = [one for one in candidates if is_dated(one) and not _OTHER_DATES.keys() & one.words]
    timed = [column for column in dated if column.mostly(has_clock)]
    days = (*dated, *filter(is_excel_days, candidates))
    plan.offer(Role.TIME, *timed or [one for one in days if _WHEN.keys() & one.words][:1])


def find_clock(plan: Plan) -> None:
    """For a table with a row per answer."""
    order = find(plan.free, words.ORDER)
    plan.offer(Role.ORDER, order if order and order.mostly(is_number) else None)
    if Role.TIME in plan.closed:
        return
    named = sorted((one for one in plan.free if one.key in _WHEN), key=lambda one: _WHEN[one.key])
    # "12/03" could be a mark anywhere else.
    if dates := [one for one in named if is_dated(one) or one.mostly(_DAY_AND_MONTH.fullmatch)]:
        plan.offer(Role.TIME, dates[0])
        plan.offer(Role.CLOCK, next(filter(is_clock, named), None))
        return
    find_start(plan, plan.free)
    counter = next((one for one in named if one.mostly(is_number) or is_clock(one)), None)
    if not counter or plan.columns(Role.TIME):
        return
    counts = counted(counter)
    is_calendar = is_excel_days(counter) or np.nanmin(counts) > _LONGEST_ANSWER
    if is_calendar or counter.key in words.DATE or _counts_up(plan, counts):
        plan.offer(Role.TIME, counter)
    elif not (plan.closed or plan.columns(Role.ORDER)):
        plan.doubts[plan.label(counter)] = plan.table.ask_for_columns(
            f"The column {quoted([counter.header])} could say when each answer was given or how "
            "long it took. If it says when, name it as the time."
        )


def _counts_up(plan: Plan, counts: np.ndarray) -> bool:
    """Whether `counts` run in order already, or else never tie and have no other likely meaning."""
    known = ~np.isnan(counts)
    students = combinations(known, *(column.codes for column in plan.identifying))[0][known]
    counts = counts[known]
    if np.ptp(counts) == 0 or direction(counts, students) > 0:
        return True
    if len(combinations(counts, students)[1]) < len(counts):
        return False
    has_few_gaps = (np.diff(np.unique(counts)) == 1).mean() > 0.9
    return bool(has_few_gaps) or all(map(plan.table.headed, ("student", "question", "correct")))
