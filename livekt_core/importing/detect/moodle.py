"""Moodle: a quiz's Grades and Responses reports, and the gradebook."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from livekt_core.errors import ChoiceNeededError, LogError
from livekt_core.importing import marks, words
from livekt_core.importing.cells import NUMBER, number
from livekt_core.importing.choices import Choices
from livekt_core.importing.dates import has_clock
from livekt_core.importing.detect import sittings
from livekt_core.importing.detect.people import find_other_half, holds_names
from livekt_core.importing.plan import WHOLE_TABLE, Plan
from livekt_core.importing.roles import Role, Row
from livekt_core.importing.table import Column
from livekt_core.importing.times import is_dated

_PLACE = r"\D{1,30}?(\d[\w.()-]{0,15})"
_DECIMALS = re.compile(r"\d[.,]\d\d+$")
_USE_GRADES = 'In Moodle, download the Grades report with "Marks for each question" set to Yes.'


def quiz(plan: Plan, _: Choices) -> str | None:
    """ "Grade/10.00", and then "Q. 1 /1.43", or else "Response 1" and "Right answer 1"."""
    grades = dict(sittings.matching(plan, rf"(\D{{1,30}})/ ?({NUMBER})"))
    if not grades:
        return None
    grade = next(iter(grades))
    marked = dict(sittings.matching(plan, rf"{_PLACE}\D{{0,3}}?/ ?({NUMBER})"))
    groups = defaultdict(list)
    for column, found in () if marked else sittings.matching(plan, _PLACE):
        groups[found[1]].append(column)
    taken = {*grades, *marked, *(column for group in groups.values() for column in group)}
    about = [column for column in plan.body.columns if column not in taken]
    dates = [column for column in about if is_dated(column) and column.mostly(has_clock)]
    # Teachers type "Q1 /5" too, but without decimals, or the times of each start and finish.
    if len(about) < 2 or not (_DECIMALS.search(grade.header) or len(dates) > 1):
        return None
    answered = {place: group for place, group in groups.items() if _has_right_answers(group)}
    if not marked and not answered:
        if not dates or (len(dates) < 2 and any(words.is_label(one.header) for one in taken)):
            return None
        raise LogError(f"The file has no per-question marks, only a total score. {_USE_GRADES}")

    # The row of averages has a label and nothing else beside its marks.
    details = np.sum([one.test(lambda text: text not in ("", "NA")) for one in about], axis=0)
    plan.set_rows(plan.body.rows[-2:][details[-2:] <= max(1, len(about) // 3)], Row.SUMMARY)
    if marked:
        # A question may be numbered with a letter, and then its header is like the grade's.
        lettered = {one: found for one, found in grades.items() if one is not grade}
        _add_marks(plan, marked, lettered, number(grades[grade][2]))
    else:
        _add_responses(plan, answered, plan.body.columns[grade.position], number(grades[grade][2]))
    plan.offer(Role.UNUSED, *taken)
    sittings.find_sitters(plan)
    find_other_half(plan, list(filter(holds_names, plan.free)))
    return "Moodle quiz" if marked else "Moodle responses"


def _add_marks(
    plan: Plan,
    numbered: Mapping[Column, re.Match[str]],
    lettered: Mapping[Column, re.Match[str]],
    full_grade: float,
) -> None:
    maxima = [found[2] for found in numbered.values()]
    if "0" in maxima and all(map(str.isdigit, maxima)) and sum(map(int, maxima)) != full_grade:
        raise LogError(
            "Moodle has rounded the marks to whole numbers, and some to nothing. In the quiz's "
            'settings, set "Decimal places in grades" to 2, and export it again.'
        )
    for column, found in {**numbered, **lettered}.items():
        label = f"Q{found[1].rstrip('.')}" if column in numbered else found[1].strip()
        plan.add(label, {Role.MARK: column}, maximum=number(found[2]))


def _has_right_answers(group: Sequence[Column]) -> bool:
    """The report gives the wording, the response and the right answer, or some of them."""
    return len(group) == 3 or (
        len(group) == 2 and bool({*group[0].sample} & {*group[1].sample} - {"-"})
    )


def _add_responses(
    plan: Plan, groups: Mapping[str, Sequence[Column]], grade: Column, full_grade: float
) -> None:
    """A match of text misses part marks and other accepted spellings, so check it by the grades."""
    matches = []
    for place, group in groups.items():
        roles = dict(zip((Role.KEY, Role.RESPONSE, Role.WORDING), reversed(group), strict=False))
        plan.add(f"Q{place}", roles)
        key, response = (plan.body.columns[one.position].texts for one in group[:-3:-1])
        matches.append(np.array(list(map(marks.against_key, response, key))) * (key != "-") == 1)
    plan.draws_questions = all(len(group) == 3 for group in groups.values())
    grades = grade.map(number)
    right, grades = np.transpose(matches)[~np.isnan(grades)], grades[~np.isnan(grades)]
    weights = [np.full(len(matches), full_grade / len(matches))]
    if len(grades) > len(matches) + 2:
        weights.append(np.linalg.lstsq(right.astype(float), grades)[0])
    if not (len(grades) and any(np.allclose(right @ one, grades, 0, 0.06) for one in weights)):
        plan.doubts[WHOLE_TABLE] = ChoiceNeededError(
            "The file has no per-question marks, and matching its responses to the right answers "
            f"does not give its grades. {_USE_GRADES}",
            "roles",
            [plan.label(grade)],
        )


def gradebook(plan: Plan, _: Choices) -> str | None:
    """ "Quiz: Week 1 (Real)" and perhaps "(Percentage)" for each item, and then a Unix time."""
    stamp = plan.body.columns[-1]
    items = defaultdict(list)
    for column, found in sittings.matching(plan, r"(.+) \(\D{2,20}\)"):
        items[found[1]].append(column)
    if not items or len(stamp.sample) != 1 or not re.fullmatch(r"1\d{9}", stamp.sample[0]):
        return None
    for label, columns in items.items():
        shown = [one for one in columns if one.mostly(marks.is_mark)]
        if shown and (": " in label or not words.is_summary(label)):
            column = max(shown, key=lambda one: one.mostly(lambda text: "%" in text))
            plan.add(label, {Role.MARK: column})
        plan.offer(Role.UNUSED, *columns)
    sittings.find_sitters(plan)
    plan.quiz = None
    return "Moodle gradebook"
