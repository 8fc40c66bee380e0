"""A class list, which has pupils and no marks."""

from collections.abc import Sequence
from contextlib import suppress

import pandas as pd

from livekt_core.clock import TIME
from livekt_core.errors import LogError
from livekt_core.importing import words
from livekt_core.importing.detect import people
from livekt_core.importing.ledger import WHOLE, Ledger
from livekt_core.importing.plan import Plan
from livekt_core.importing.roles import Role
from livekt_core.importing.sources.sheet import Sheet
from livekt_core.importing.students import identify
from livekt_core.importing.table import find
from livekt_core.records import Imported

_TEXTS = dict.fromkeys(("student", "question", "skill", "response", "quiz"), "str")
_KINDS = {**_TEXTS, "time": TIME, "score": "float"}


def find_roster(sheets: Sequence[Sheet], name: str) -> Imported | None:
    """From a file's only sheet, if that has names beside e-mails or ids."""
    with suppress(LogError):
        if len(sheets) == 1 and len(table := sheets[0].table(name, sheets[0])):
            return _read(Plan(table, is_typed=True))
    return None


def is_bare(roster: Imported) -> bool:
    """Whether it has no column but those about who pupils are."""
    return not (roster.left_out["row"] == WHOLE).any()


def _read(plan: Plan) -> Imported | None:
    people.leave_out_staff(plan)
    people.find_people(plan, plan.free)
    plan.offer(Role.ID, None if plan.columns(Role.ID) else find(plan.free, words.BARE_ID))
    people.find_names_by_shape(plan, plan.free if plan.columns(Role.EMAIL) else ())
    if not (plan.columns(Role.NAME) and (plan.columns(Role.EMAIL) or plan.columns(Role.ID))):
        return None
    answers = pd.DataFrame(columns=list(_KINDS)).astype(_KINDS)
    students, left_out = identify(plan)[1], Ledger(plan).table()
    return Imported(plan.table.file_name, "Class list", answers, students, left_out, quiz=None)
