"""Who each row is about."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from livekt_core.importing import words
from livekt_core.importing.cells import is_number
from livekt_core.importing.choices import Choices
from livekt_core.importing.labels import TEXT, Labels, one_spelling
from livekt_core.importing.marks import is_mark, is_no_answer
from livekt_core.importing.table import Column, Table, combinations, find
from livekt_core.importing.times import is_dated

DETAILS = ("name", "email", "id", "section", "group")

_NO_ID = ("-", "?", "n/a")
_NAME_WORD = re.compile(r"[^\W\d_]{1,30}(?:[-'’][^\W\d_]{1,30}){0,2}")
_NAME_WORDS = re.compile(rf"{_NAME_WORD.pattern}(?: {_NAME_WORD.pattern}){{0,2}}\.?")
_HALF_A_NAME = words.NAME_HINT.keys() & {*words.FIRST_NAME, *words.LAST_NAME}
_EMAIL = re.compile(r"[^@\s]{1,64}@[^@\s.]{1,64}(?:\.[^@\s.]{1,64}){1,8}")


@dataclass(frozen=True)
class Identity:
    """The columns that describe a student. `names` are joined, given name first.

    Students go by e-mail, else id, else name, unless `key` tells them all apart by itself.
    `namesakes`, such as a place in the register, separate only students who go by one name.
    """

    names: Sequence[Column] = ()
    email: Column | None = None
    id: Column | None = None
    section: Column | None = None
    group: Column | None = None
    namesakes: Sequence[Column] = ()
    key: Column | None = None

    @property
    def telling(self) -> list[Column]:
        """The columns that say who a student is."""
        return [column for column in (*self.names, self.email, self.id) if column]

    @property
    def columns(self) -> list[Column]:
        others = filter(None, (self.section, self.group, *self.namesakes))
        return list(dict.fromkeys([*self.telling, *others]))

    def within(self, table: Table) -> Self:
        """The same columns of `table`, which may have lost rows since."""
        moved: dict[str, Any] = {
            role: table.same([held])[0] if isinstance(held, Column) else table.same(held)
            for role, held in vars(self).items()
            if held
        }
        return replace(self, **moved)


def find_identity(table: Table, candidates: Sequence[Column], choices: Choices) -> Identity:
    """Look among `candidates` by header, and failing that by what the cells look like."""
    chosen = {role: table.named(label) for role, label in choices.columns.items() if label}
    free = [column for column in candidates if column not in chosen.values() and column.sample]
    student = chosen.get("student") or find(free, words.STUDENT)
    own = [column for column in free if words.SOMEONE_ELSE.keys().isdisjoint(column.words)]
    found = Identity(
        names=_names(own),
        email=next((column for column in own if is_email(column)), None),
        id=find((column for column in free if not is_email(column)), words.STUDENT_ID),
        section=find(free, words.SECTION),
        group=find(free, words.GROUP),
    )
    if "student" in chosen:
        found = Identity(section=found.section, group=found.group)
    details: dict[str, Any] = {
        role: chosen.get(role) for role in ("email", "section", "group") if role in choices.columns
    }
    found = replace(found, **details)
    if "name" in chosen:
        found = replace(found, names=[chosen["name"]])
    if not student and not found.telling:
        student = find(free, words.STAND_IN)
    found = _with_student(found, student) if student else found
    if chosen.keys() & {"student", "name"}:
        return found
    return with_whole_names(found, [one for one in own if _may_head_half_a_name(one, found)])


def with_names_by_shape(identity: Identity, candidates: Sequence[Column]) -> Identity:
    """For headers in a language that we do not know: the first column that holds names."""
    free = [column for column in candidates if column not in identity.columns]
    if identity.names:
        beside = [one for one in free if abs(one.position - identity.names[0].position) == 1]
        return with_whole_names(identity, list(filter(holds_names, beside))[:1])
    first = next(filter(holds_names, free), None)
    if first is None:
        return identity
    after = (one for one in free if one.position == first.position + 1 and holds_names(one))
    return replace(identity, names=[first, *(one for one in after if _completes(first, one))])


def has_one_name_each(ids: Column, names: Sequence[Column]) -> bool:
    spellings = [Labels.of(column).numbers[ids.filled] for column in names]
    codes = ids.codes[ids.filled]
    return len(combinations(codes, *spellings)[1]) == len(np.unique(codes))


def is_email(column: Column) -> bool:
    addresses = sum("@" in value and bool(_EMAIL.fullmatch(value)) for value in column.sample)
    return addresses > 0 and 2 * addresses >= len(column.sample)


def holds_names(column: Column) -> bool:
    if column.key in words.NOT_A_QUESTION or is_email(column) or is_dated(column):
        return False
    varied = 3 * len(column.exact_values) > column.filled.sum()
    return varied and column.mostly(_could_be_name)


def without_staff(table: Table) -> Table:
    if role := find(table.columns, words.ROLE):
        return table.without(role.test(lambda text: words.key(text) in words.STAFF), "Staff")
    return table


def identify(identity: Identity) -> tuple[Labels, pd.DataFrame]:
    """Each row's student, empty where it names nobody, and a table of their details."""
    columns = identity.columns
    codes, first = combinations(*(column.codes for column in columns))

    def texts(column: Column | None) -> list[str]:
        return column.texts[first].tolist() if column else [""] * len(first)

    def together(columns: Sequence[Column | None]) -> list[str]:
        parts = zip(*map(texts, columns or [None]), strict=True)
        return one_spelling([" ".join(filter(None, part)) for part in parts])

    names = together(identity.names)
    emails = one_spelling([text if "@" in text else "" for text in texts(identity.email)])
    addressed = {name for name, email in zip(names, emails, strict=True) if email}
    if len(addressed) > 2 * len(set(filter(None, emails))):
        emails = [""] * len(emails)  # an address that many names share is the marker's
    ids = one_spelling(["" if text.lower() in _NO_ID else text for text in texts(identity.id)])
    keys = _keys(names, emails, ids, together(identity.namesakes))
    if identity.key and len(columns) > 1:
        own_keys = one_spelling(texts(identity.key))
        if len(set(own_keys)) == len(set(zip(own_keys, keys, strict=True))) and all(own_keys):
            keys = own_keys
    details = zip(names, emails, ids, texts(identity.section), texts(identity.group), strict=True)
    return Labels(codes, keys), roster(keys, list(details))


def roster(keys: Sequence[str], details: Sequence[tuple[str, ...]]) -> pd.DataFrame:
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
    columns = {detail: cells[n * count : (n + 1) * count] for n, detail in enumerate(DETAILS)}
    return pd.DataFrame(columns, index, copy=False)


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


def _names(columns: Sequence[Column]) -> list[Column]:
    """Beside "Vorname", "Name" is the surname; beside "Apellidos", "Nombre" is the given name."""
    whole = find(columns, words.NAME)
    first, last = find(columns, words.FIRST_NAME), find(columns, words.LAST_NAME)
    if whole and not (first or last):
        # "Name (first)" and "Name (last)"
        after = (one for one in columns if one.position == whole.position + 1)
        return [whole, *(one for one in after if one.stem == whole.stem and one.key != whole.key)]
    parts = [first or whole, last or whole]
    return [column for column in parts if column]


def _may_head_half_a_name(column: Column, identity: Identity) -> bool:
    """Like "Your surname" or "Last initial", or empty under a "Name" merged over two columns."""
    if not column.header:
        follows = any(column.position == name.position + 1 for name in identity.names)
        is_remark = column.mostly(str.islower) or column.filled.mean() < 0.6
        return follows and holds_names(column) and not is_remark
    # Microsoft Forms numbers a question that repeats one of its own headers: "Nom2".
    *before, last = [word.rstrip("0123456789") for word in column.words] or [""]
    is_own = (last in words.NAME_HINT or last == "initial") and words.OWN.keys() >= set(before)
    return is_own or not _HALF_A_NAME.isdisjoint(column.words)


def with_whole_names(identity: Identity, candidates: Sequence[Column]) -> Identity:
    """Names of one word would make one pupil of two Anas, so add `candidates` that go with them."""
    if len(identity.names) != 1 or not identity.names[0].mostly(_NAME_WORD.fullmatch):
        return identity
    [known] = identity.names
    halves = [
        column
        for column in candidates
        if column not in identity.columns
        and column.header != known.header  # or it starts a second table
        and column.mostly(_NAME_WORDS.fullmatch)
        and _completes(known, column)
    ]
    names = [*halves, known] if known.stem in words.LAST_NAME else [known, *halves]
    names.sort(key=lambda column: words.FIRST_NAME.keys().isdisjoint(column.words))
    return replace(identity, names=names)


def _completes(half: Column, other: Column) -> bool:
    """The other half of each name varies about as much, and adds few students, if any."""
    count = len(half.exact_values)
    adds_few = len(combinations(half.codes, other.codes)[1]) <= 1.5 * count
    return adds_few and count < 2 * len(other.exact_values)


def _with_student(identity: Identity, student: Column) -> Identity:
    """A column headed just "Student" may hold addresses, ids or names."""
    if is_email(student) and all("@" in value for value in student.values if value):
        return replace(identity, email=student)
    is_other_half = [name.stem in words.LAST_NAME for name in identity.names] == [True]
    if is_other_half and student.mostly(lambda text: text.istitle() and text.isalpha()):
        return replace(identity, names=[student, *identity.names])
    if identity.names or not student.mostly(_could_be_name):
        return replace(identity, id=identity.id or student)
    return replace(identity, names=[student])


def _could_be_name(text: str) -> bool:
    is_wordy = any(map(str.isalpha, text)) and len(text) < 80
    return is_wordy and not (is_number(text) or is_mark(text) or is_no_answer(text))
