"""Who each row is about, by the columns that a plan names."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from livekt_core.importing.cells import words_in
from livekt_core.importing.labels import TEXT, Labels
from livekt_core.importing.plan import Plan
from livekt_core.importing.roles import Role
from livekt_core.importing.table import Column, Table, combinations
from livekt_core.text import one_spelling

DETAILS = (Role.NAME, Role.EMAIL, Role.ID, Role.SECTION, Role.GROUP)
_NO_ID = ("-", "?", "n/a")


def identify(plan: Plan) -> tuple[Labels, pd.DataFrame]:
    """Each row's student, empty where it names nobody, and a table of their details.

    They go by e-mail, else id, else name. With none of those, each row is a student.
    """
    columns = [column for role in (*DETAILS, Role.SEAT) for column in plan.columns(role)]
    apart = [column.codes for column in columns] + ([] if plan.identifying else [plan.body.rows])
    codes, first = combinations(*apart)

    def together(*columns: Column) -> list[str]:
        parts = zip(*(column.texts_at(first) for column in columns), strict=True)
        return [" ".join(filter(None, part)) for part in parts] or [""] * len(first)

    names, emails, ids, sections, groups = (together(*plan.columns(role)) for role in DETAILS)
    if not plan.identifying:
        keys = [f"{plan.table.title}, row {row}" for row in plan.body.rows]
    elif plan.is_exact:
        keys = ids
        ids = [
            "" if id_ in others else id_ for id_, *others in zip(ids, names, emails, strict=True)
        ]
    else:
        names = names if plan.has_exact_names else one_spelling(names)
        emails = _own_addresses(emails, names)
        no_id = {*_NO_ID, *["na"] * (len(plan.identifying) > 1), plan.nobody}
        ids = one_spelling(["" if text.lower() in no_id else text for text in ids])
        places = plan.columns(Role.SECTION) if plan.is_typed and plan.goes_by is None else []
        keys = _keys(names, emails, ids, one_spelling(together(*places, *plan.columns(Role.SEAT))))
        keys = _named_apart(keys, names, emails if plan.is_long else keys)
        if plan.goes_by in [column.position for column in plan.identifying] and len(columns) > 1:
            own = one_spelling(together(plan.body.columns[plan.goes_by or 0]))
            if len(set(own)) == len(set(zip(own, keys, strict=True))) and all(own):
                keys = own
    details = list(zip(names, emails, ids, sections, groups, strict=True))
    student = Labels(codes, keys)
    if plan.repeats_are_namesakes:
        student, details = _numbered(student, plan.body), [details[code] for code in codes]
    return student, _roster(student.texts, details)


def _own_addresses(emails: list[str], names: list[str]) -> list[str]:
    """An address that many names share is the marker's."""
    emails = one_spelling([text if "@" in text else "" for text in emails])
    addressed = {name for name, email in zip(names, emails, strict=True) if email}
    return emails if len(addressed) <= 2 * len(set(filter(None, emails))) else [""] * len(emails)


def _keys(names: list[str], emails: list[str], ids: list[str], places: list[str]) -> list[str]:
    # Siblings may share a parent's address, and a row may lack an address that another gives.
    both = {(email, id_) for email, id_ in zip(emails, ids, strict=True) if email and id_}
    owners: dict[str, list[str]] = {}
    for email, id_ in sorted(both):
        owners.setdefault(email, []).append(id_)
    by_id = {owner[0]: email for email, owner in owners.items() if len(owner) == 1}
    keys = [
        by_id.get(id_, id_) if id_ else email or name
        for name, email, id_ in zip(names, emails, ids, strict=True)
    ]
    seats: dict[str, set[str]] = {}
    for name, seat in zip(names, places, strict=True):
        if seat:
            seats.setdefault(name, set()).add(seat)
    return [
        f"{key} ({seat})" if key and len(seats.get(key, ())) > 1 else key
        for key, seat in zip(keys, places, strict=True)
    ]


def _named_apart(keys: list[str], names: list[str], codes: list[str]) -> list[str]:
    """Two names under one of `codes` are siblings, or an id that was filled in wrongly."""
    called: dict[str, list[str]] = {}
    for name, code in dict.fromkeys(zip(names, codes, strict=True)):
        called.setdefault(code, []).append(name)
    shared = {
        one for one, its in called.items() if any(_are_two(its[0], name) for name in its[1:])
    } - {""}
    return [
        f"{name} ({key})" if key in shared else key for key, name in zip(keys, names, strict=True)
    ]


def _are_two(one: str, other: str) -> bool:
    """Unlike "Ana L" and "Ana Lee", each has a word that begins like none of the other's."""
    mine, theirs = words_in(one), words_in(other)
    is_near = np.array([[a.startswith(b[:3]) or b.startswith(a[:3]) for b in theirs] for a in mine])
    return bool(mine and theirs) and not (is_near.any(axis=0).all() or is_near.any(axis=1).all())


def _numbered(student: Labels, table: Table) -> Labels:
    """A student for each row. Namesakes go by their file and row, so no other file's match them."""
    numbers = student.numbers
    is_shared = (np.bincount(numbers)[numbers] > 1) & ~student.missing
    keys = [
        student.texts[code] + f" ({table.title}, row {row})" * bool(shared)
        for code, row, shared in zip(student.codes, table.rows, is_shared, strict=True)
    ]
    return Labels(np.arange(len(keys)), keys)


def _roster(keys: Sequence[str], details: Sequence[tuple[str, ...]]) -> pd.DataFrame:
    """The first that is known of each of `DETAILS`, by student."""
    known: dict[str, tuple[str, ...]] = {}
    for key, row in zip(keys, details, strict=True):
        if key:
            earlier = known.setdefault(key, row)
            if earlier != row:
                known[key] = tuple(old or new for old, new in zip(earlier, row, strict=True))
    index = pd.Index(list(known), dtype=TEXT, name="student")
    cells = pd.array([row[n] for n in range(len(DETAILS)) for row in known.values()], dtype=TEXT)
    count = len(known)
    columns = {role.value: cells[n * count : (n + 1) * count] for n, role in enumerate(DETAILS)}
    return pd.DataFrame(columns, index, copy=False)
