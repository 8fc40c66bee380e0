"""Carries a teacher's corrections over to the next file with the same headings.

Next week's "Q1" may have another key and maximum, so those are only offered, unless the questions
are spelt out. No pupil's name is kept: headings and rows are known again by a digest.
"""

import json
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from hashlib import sha256
from typing import Any, NamedTuple

from livekt_core.errors import ChoiceNeededError, LogError
from livekt_core.importing.cells import tidy
from livekt_core.importing.choices import Choices
from livekt_core.importing.detect.headers import is_labelled
from livekt_core.importing.marking import labels_of
from livekt_core.importing.plan import WHOLE_TABLE, Plan
from livekt_core.importing.reading import load, try_sheets
from livekt_core.importing.roles import ANSWERING, Role, Row
from livekt_core.importing.sources import File
from livekt_core.importing.sources.sheet import HEAD_ROWS, Sheet
from livekt_core.records import Remembered
from livekt_core.text import plain

_AS_THEY_ARE = ("turned", "day_first", "encoding", "no_answer")
_ROWS_SEARCHED = 1000


class Recalled(NamedTuple):
    choices: Choices
    offers: Mapping[str, Any]  # answers to give with one click, should they be asked for


def to_remember(plan: Plan, choices: Choices, as_detected: Sheet) -> Remembered:
    """`as_detected` is the sheet before any choice of encoding, as the next will first be seen."""
    labels, rows = labels_of(plan), dict(choices.rows)
    maxima = zip(labels, choices.full_marks_for(labels), strict=True)
    kept: dict[str, object] = {
        "headings": bool(rows.pop(plan.table.header_row, None)) and not plan.table.is_turned,
        "rows": {mark: kind for row, kind in rows.items() for mark in _marks_of(plan, row)},
        "full_marks": {label: maximum for label, maximum in maxima if maximum > 0},
        "key": dict(zip(labels, choices.key_for(labels), strict=True)) if choices.key else {},
        **{name: getattr(choices, name) for name in ("roles", "right", "blanks", *_AS_THEY_ARE)},
    }
    kept = {name: its for name, its in kept.items() if its or (its is False and name != "headings")}
    headings = as_detected.rows[as_detected.numbers.index(plan.table.header_row)]
    return Remembered(_digest(headings), json.dumps(kept, ensure_ascii=False) if kept else "")


def recalled(file: File, name: str, known: Mapping[str, str]) -> Recalled:
    """`known` has each `Remembered.choices` by its headings."""
    with suppress(LogError):
        if any(known.values()) and (kept := look_up(load(file, Choices()), known)):
            return recall(kept, load(file, Choices(encoding=kept.get("encoding"))), name)
    return Recalled(Choices(), {})


def look_up(sheets: Sequence[Sheet], known: Mapping[str, str]) -> dict[str, Any]:
    """What was kept for these headings."""
    for sheet in sheets:
        for number, row in zip(sheet.numbers, sheet.rows[:HEAD_ROWS], strict=False):
            if kept := json.loads(known.get(_digest(row)) or "{}"):
                if not sheet.is_encoding_unsure:
                    kept.pop("encoding", None)
                return kept | {"headings": {number: Row.HEADINGS} if "headings" in kept else {}}
    return {}


def recall(kept: Mapping[str, Any], sheets: Sequence[Sheet], name: str) -> Recalled:
    choices = Choices(
        **{one: kept[one] for one in _AS_THEY_ARE if one in kept}, rows=kept["headings"]
    )
    if not (proposed := try_sheets(sheets, name, choices).plan):
        return Recalled(Choices(), {})
    roles = {
        one: role
        for one, role in kept.get("roles", {}).items()
        if _still_holds(proposed, one, role)
    }
    if "key" in kept and WHOLE_TABLE in proposed.guesses:  # TRUE and FALSE were answers last time
        columns = (proposed.answering(question)[0] for question in proposed.questions)
        roles = dict.fromkeys(map(proposed.label, columns), Role.RESPONSE) | roles
    choices = replace(choices, roles=roles)
    plan = try_sheets(sheets, name, choices).plan or proposed
    choices = replace(choices, rows={**choices.rows, **_rows(plan, kept.get("rows", {}))})

    offers = {one: kept[one] for one in ("key", "full_marks", "right") if one in kept}
    if plan.questions and all(
        "?" in one.wording or one.wording.count(" ") > 2 for one in plan.questions
    ):
        choices = replace(choices, **{one: kept[one] for one in offers.keys() - {"right"}})
    outcome = try_sheets(sheets, name, choices).outcome
    if isinstance(outcome, ChoiceNeededError) and outcome.choice == "blanks":
        choices = replace(choices, blanks=kept.get("blanks"))
    return Recalled(choices, offers)


def _still_holds(plan: Plan, label: str, role: str) -> bool:
    """A question that was left out last time may only have been waiting for its marks."""
    if label not in plan.table.labels:
        return False
    column = plan.table.named(label)
    is_answered = plan.uses.get(column.position, (None,))[0] in ANSWERING
    is_plainly_one = is_answered and (is_labelled(column.header) or not plan.is_typed)
    return role != Role.UNUSED or label in plan.doubts or not is_plainly_one


def _rows(plan: Plan, kinds: Mapping[str, str]) -> dict[int, str]:
    """Another class has its own Max, so a name of one word settles only a row that is in doubt."""
    found = {}
    for row in {*plan.rows, *plan.table.rows[:_ROWS_SEARCHED].tolist()} if kinds else ():
        by_name, by_cells = _marks_of(plan, row)
        is_open = row in plan.rows or row in plan.guesses or " " in " ".join(_names_in(plan, row))
        if kind := kinds.get(by_cells) or (kinds.get(by_name) if is_open else None):
            found[row] = kind
    return found


def _marks_of(plan: Plan, row: int) -> tuple[str, str]:
    """Digests of who or what the row is, and of its place and all its cells."""
    cells = plan.table.cells_in(row)
    name = _names_in(plan, row) or list(filter(None, cells))[:1]
    return _digest(name), _digest([str(row - plan.table.header_row), *cells])


def _names_in(plan: Plan, row: int) -> list[str]:
    cells = plan.table.cells_in(row)
    return [cells[column.position] for column in plan.identifying if cells[column.position]]


def _digest(cells: Iterable[str]) -> str:
    return sha256("\n".join(plain(tidy(cell)) for cell in cells).rstrip().encode()).hexdigest()[:24]
