"""Tools that write a row for each answer, or several."""

import math
import re
from collections import Counter
from collections.abc import Mapping
from itertools import permutations
from typing import NamedTuple

import numpy as np

from livekt_core.importing import marks, words
from livekt_core.importing.cells import is_number, number, shortened, without_markup
from livekt_core.importing.choices import Choices
from livekt_core.importing.dates import looks_like_date
from livekt_core.importing.detect.people import is_email, leave_out_staff
from livekt_core.importing.detect.sittings import find_sitters
from livekt_core.importing.export import EXPORT_COLUMNS
from livekt_core.importing.plan import LABEL_LENGTH, Fold, Item, Plan
from livekt_core.importing.roles import OF_A_QUESTION, Role
from livekt_core.importing.table import Column, find
from livekt_core.log import ANSWER_COLUMNS
from livekt_core.spreadsheet import unguard


class Tool(NamedTuple):
    """Headers by role. A space separates columns, and a slash the patterns for one, best first."""

    name: str
    needs: Mapping[Role, str]
    may_have: Mapping[Role, str]
    fold: Fold = Fold.NONE


_TOOLS = [
    Tool(
        "ASSISTments",
        {
            Role.ORDER: "orderid",
            Role.ID: "userid",
            Role.QUESTION: "problemid",
            Role.OUTCOME: "correct",
        },
        {
            Role.SKILL: "skillname skillid",
            Role.SECTION: "studentclassid",
            Role.RESPONSE: "answertext",
        },
        Fold.ALL,
    ),
    Tool(
        "DataShop",
        {
            Role.ID: "anonstudentid",
            Role.QUESTION: "problemname stepname",
            Role.OUTCOME: "firstattempt/correctfirstattempt/outcome",
        },
        {
            Role.SKILL: "kcdefault/kc(?!singlekc|uniquestep).+",  # those two say nothing of skills
            Role.TIME: "firsttransactiontime/stepstarttime/stependtime/time",
            Role.ATTEMPT: "problemhierarchy problemview",
        },
        Fold.SKILLS,
    ),
    Tool(
        "PrairieLearn",
        {
            Role.ID: "uid",
            Role.QUESTION: "question",
            Role.MARK: "score correct",
            Role.TIME: "submissiondate",
        },
        {Role.NAME: "name", Role.ORDER: "submissionid", Role.QUIZ: "assessment"},
    ),
]
_ATTEMPT_DETAILS = (
    *("attempt", "attemptstart", "attemptend", "section", "q", "qtype", "qtitle", "qtext"),
    *("bonus", "difficulty", "answer", "answermatch", "score", "outof"),
)
_RENAMED = {"student": Role.ID, "score": Role.MARK, "full_marks": Role.MAXIMUM}
_OPTION = re.compile(r"(\D+)[1-6]")
_NUMBERED = re.compile(r"(\d+)\b\D*")
_AFTER_OPTIONS = ("key", "time limit", "player", "answer", "status", "right", "wrong")


def own_export(plan: Plan) -> bool:
    """Its text is taken exactly as it stands, so that a class returns whole. So is a log's."""
    known = {words.key(header): header for header in EXPORT_COLUMNS}
    keys = [column.key for column in plan.table.columns]
    is_file = set(list(known)[:10]) <= set(keys) <= set(known)  # release 0.1 wrote the first ten
    if not is_file and (plan.table.cover or keys != ANSWER_COLUMNS):
        return False
    question = Item(is_share=True)
    for column in plan.table.columns:
        role = _RENAMED.get(known[column.key]) or Role(known[column.key])
        if role is not Role.TIME:
            column.values = list(map(unguard if is_file else str, column.exact_values))
        plan.assign(column, role, question if role in OF_A_QUESTION else None)
    plan.layout, plan.quiz, plan.is_exact, plan.zero_when_skipped = (
        "LiveKT export",
        None,
        True,
        False,
    )
    return True


def known_headers(plan: Plan, _: Choices) -> str | None:
    keys = {column.key for column in plan.table.columns}
    for tool in _TOOLS:
        needed = (header for headers in tool.needs.values() for header in headers.split())
        if not all(keys.intersection(header.split("/")) for header in needed):
            continue
        leave_out_staff(plan)
        question = Item(is_share=True)
        for role, headers in {**tool.needs, **tool.may_have}.items():
            columns = (_first_like(plan, header.split("/")) for header in headers.split())
            plan.offer(role, *columns, question=question if role in OF_A_QUESTION else None)
        if (user := plan.column(Role.ID)) and is_email(user):
            plan.assign(user, Role.EMAIL)
            plan.offer(Role.ID, plan.table.headed("uin"))
        plan.quiz, plan.fold, plan.zero_when_skipped = None, tool.fold, False
        order = plan.column(Role.ORDER)
        if order and np.fmin.reduce(order.map(number)) > 1:  # or else it only counts the rows
            plan.attempt_ids = Role.ORDER
        return tool.name
    return None


def _first_like(plan: Plan, patterns: list[str]) -> Column | None:
    found = [one for pattern in patterns for one in plan.free if re.fullmatch(pattern, one.key)]
    return min(found, key=lambda column: not column.sample, default=None)


def brightspace_attempts(plan: Plan, _: Choices) -> str | None:
    """A row for each option of each question, which says whether it was checked."""
    # Where the headers are in another language, they are at least in this order.
    columns = [column for column in plan.body.columns if column.header]
    found = dict(zip(reversed(_ATTEMPT_DETAILS), reversed(columns), strict=False))
    if plan.body.headed("answermatch"):
        found = {key: column for key in _ATTEMPT_DETAILS if (column := plan.body.headed(key))}
    elif len(found) < len(_ATTEMPT_DETAILS) or not (
        found["outof"].key in words.OUT_OF
        and found["score"].key in words.SCORE
        and found["answer"].key in words.RESPONSE
        and found["q"].mostly(is_number)
    ):
        return None
    if not found.keys() >= {"q", "score", "outof"}:
        return None
    roles = {
        Role.MARK: "score",
        Role.MAXIMUM: "outof",
        Role.RESPONSE: "answer",
        Role.TICK: "answermatch",
        Role.WORDING: "qtext",
    }
    plan.add("", {role: found.get(key) for role, key in roles.items()})
    plan.offer(Role.QUESTION, found["q"])
    plan.offer(Role.ATTEMPT, found.get("attempt"), found.get("section"))
    plan.offer(Role.TIME, found.get("attemptstart"))
    plan.offer(Role.UNUSED, *found.values())
    find_sitters(plan)
    plan.unticked, plan.nothing = _unticked(Counter(found["answermatch"].texts)), frozenset()
    plan.renamed = {
        place: f"Q{number(place):g}"
        for place in sorted(filter(is_number, found["q"].values), key=number)
    }
    plan.fold, plan.draws_questions, plan.has_markup = Fold.ALL, True, True
    return "Brightspace attempts"


def _unticked(matches: Counter[str]) -> str | None:
    """The word for an option that was not chosen. Beside typed answers there is no such word."""
    if {"Checked", "UnChecked"} & matches.keys():
        return "UnChecked"
    del matches[""]
    pairs = permutations([text for text, _ in matches.most_common(3)], 2)
    # As "Non coché" is to "Coché".
    negations = (no for yes, no in pairs if len(yes) > 3 and no.casefold().endswith(yes.casefold()))
    return next(negations, None)


def kahoot(plan: Plan, _: Choices) -> str | None:
    """The raw data sheet of a report. Its points measure speed, so they are not read."""
    table = plan.body
    options = [
        one
        for one in table.columns
        if _OPTION.fullmatch(one.key) and not words.is_label(one.header)
    ]
    if len(options) not in (4, 6) or len(table.columns) < len(options) + 9:
        return None
    # Where headers are unknown, these follow the options in the order that Kahoot writes them.
    usual = dict(zip(_AFTER_OPTIONS, table.columns[options[-1].position + 1 :], strict=False))
    flags = [column for column in table.columns if set(column.sample) <= {"0", "1"}]
    right = next((one for one in flags if one.key in marks.RIGHT), usual.get("right"))
    wrong = next((one for one in flags if one.key in marks.WRONG), usual.get("wrong"))
    player = find(table.columns, words.STUDENT | words.NAME) or usual.get("player")
    answer = table.headed(options[0].key[:-1]) or usual.get("answer")
    asked = [column for column in table.columns if column.key in words.QUESTION]
    asked = sorted(asked, key=lambda column: not column.mostly(_NUMBERED.fullmatch))
    place, wording = asked if len(asked) == 2 else table.columns[:2]
    if not (player and answer and right and wrong and right in flags and wrong in flags):
        return None
    is_exclusive = not ((right.map(number) == 1) & (wrong.map(number) == 1)).any()
    if not (is_exclusive and place.mostly(_NUMBERED.fullmatch)) or player in flags:
        return None

    key = find(table.columns, words.KEY) or usual.get("key")
    group = {Role.OUTCOME: right, Role.STATUS: wrong, Role.RESPONSE: answer, Role.WORDING: wording}
    plan.add("", {**group, Role.KEY: key}, idle=frozenset("0"))
    plan.offer(Role.NAME, player)
    plan.has_exact_names, plan.nothing = True, frozenset()
    plan.offer(Role.QUESTION, place)
    wordings = dict(zip(place.texts, wording.texts, strict=True))
    plan.renamed = {text: _label(text, wordings[text]) for text in sorted(wordings, key=_place)}
    title, *others = table.cover[0] if table.cover else [""]
    plan.quiz, plan.has_markup = title if title and not any(others) else table.title, True
    for row, cells in enumerate(table.cover[1:6], 2):  # the only date is on the first sheet
        if len(filled := list(filter(None, cells))) > 1 and looks_like_date(filled[1]):
            plan.date = plan.date or Column(
                1, filled[0], np.array(filled[1:2], object), np.array([row])
            )
    return "Kahoot"


def _place(text: str) -> float:
    return number(numbered[1]) if (numbered := _NUMBERED.fullmatch(text)) else math.inf


def _label(place: str, wording: str) -> str:
    if not (numbered := _NUMBERED.fullmatch(place)):
        return place
    return shortened(f"Q{numbered[1]}: {without_markup(wording)}".removesuffix(": "), LABEL_LENGTH)
