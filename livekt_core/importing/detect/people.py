"""Which columns say who a row is about."""

import re
from collections.abc import Iterable, Sequence

from livekt_core.importing import words
from livekt_core.importing.cells import is_number
from livekt_core.importing.labels import Labels
from livekt_core.importing.marks import is_mark, is_no_answer
from livekt_core.importing.plan import Plan
from livekt_core.importing.roles import Role, Row
from livekt_core.importing.table import Column, combinations, find
from livekt_core.importing.times import is_dated

_NAME_WORD = re.compile(r"[^\W\d_]{1,30}(?:[-'’][^\W\d_]{1,30}){0,2}")
_NAME_WORDS = re.compile(rf"{_NAME_WORD.pattern}(?: {_NAME_WORD.pattern}){{0,2}}\.?")
_HALF_A_NAME = words.NAME_HINT.keys() & {*words.FIRST_NAME, *words.LAST_NAME}
_EMAIL = re.compile(r"[^@\s]{1,64}@[^@\s.]{1,64}(?:\.[^@\s.]{1,64}){1,8}")


def find_people(plan: Plan, candidates: Iterable[Column]) -> None:
    """By their headers, and e-mail addresses by their look."""
    free = [one for one in _free(plan, candidates) if one.sample not in ([], ["NA"], ["-"])]
    own = [column for column in free if words.SOMEONE_ELSE.keys().isdisjoint(column.words)]
    plan.offer(Role.SECTION, find(free, words.SECTION))
    plan.offer(Role.GROUP, find(free, words.GROUP))
    if Role.ID in plan.closed and Role.NAME in plan.closed:
        return
    plan.offer(Role.EMAIL, next(filter(is_email, own), None))
    plan.offer(Role.NAME, *_names(own))
    plan.offer(Role.ID, find((one for one in free if not is_email(one)), words.STUDENT_ID))
    student = find(free, words.STUDENT) or (
        None if plan.identifying else find(free, words.STAND_IN)
    )
    if student:
        name_student(plan, student)
    find_other_half(plan, [column for column in own if _may_head_half_a_name(plan, column)])


def name_student(plan: Plan, *columns: Column) -> None:
    """A column headed just "Student" may hold addresses, ids or names."""
    names = plan.columns(Role.NAME)
    if len(columns) != 1:
        _set_names(plan, [*columns, *names])
        return
    [student] = columns
    is_given_name = student.mostly(lambda text: text.istitle() and text.isalpha())
    if is_email(student) and all("@" in value for value in student.values if value):
        for other in plan.columns(Role.EMAIL):
            plan.release(other)
        plan.assign(student, Role.EMAIL)
    elif is_given_name and [name.stem in words.LAST_NAME for name in names] == [True]:
        _set_names(plan, [student, *names])
    elif not names and student.mostly(_could_be_name):
        plan.assign(student, Role.NAME)
    elif not plan.columns(Role.ID):
        plan.assign(student, Role.ID)


def find_names_by_shape(plan: Plan, candidates: Iterable[Column]) -> None:
    """For headers in a language that we do not know: the first column that holds names."""
    free = list(filter(holds_names, _free(plan, candidates)))
    if names := plan.columns(Role.NAME):
        find_other_half(
            plan, [one for one in free if abs(one.position - names[0].position) == 1][:1]
        )
    elif free and Role.NAME not in plan.closed:
        first = free[0]
        after = [one for one in free[1:2] if one.position == first.position + 1]
        plan.offer(Role.NAME, first, *(one for one in after if _completes(first, one)))
        if first.header:
            plan.guesses[plan.label(first)] = f'The column "{first.header}" is taken for names.'


def find_other_half(plan: Plan, candidates: Iterable[Column]) -> None:
    """Names of one word would make one pupil of two Anas, so add `candidates` that go with them."""
    names = plan.columns(Role.NAME)
    if len(names) != 1 or Role.NAME in plan.closed or not names[0].mostly(_NAME_WORD.fullmatch):
        return
    [known] = names
    halves = [
        column
        for column in _free(plan, candidates)
        if column.header != known.header  # or it starts a second table
        and column.mostly(_NAME_WORDS.fullmatch)
        and _completes(known, column)
    ]
    names = [*halves, known] if known.stem in words.LAST_NAME else [known, *halves]
    _set_names(plan, sorted(names, key=lambda one: words.FIRST_NAME.keys().isdisjoint(one.words)))


def leave_out_staff(plan: Plan) -> None:
    if role := find(plan.body.columns, words.ROLE):
        is_staff = role.test(lambda text: words.key(text) in words.STAFF)
        plan.set_rows(plan.body.rows[is_staff], Row.STAFF)


def has_one_name_each(ids: Column, names: Sequence[Column]) -> bool:
    spellings = [Labels.of(column).numbers[ids.filled] for column in names]
    codes = ids.codes[ids.filled]
    return len(combinations(codes, *spellings)[1]) == len(combinations(codes)[1])


def is_email(column: Column) -> bool:
    addresses = sum("@" in value and bool(_EMAIL.fullmatch(value)) for value in column.sample)
    return addresses > 0 and 2 * addresses >= len(column.sample)


def holds_names(column: Column) -> bool:
    if column.key in words.NOT_A_QUESTION or is_email(column) or is_dated(column):
        return False
    varied = 3 * len(column.exact_values) > column.filled.sum()
    return varied and column.mostly(_could_be_name)


def _free(plan: Plan, candidates: Iterable[Column]) -> list[Column]:
    return [plan.body.columns[one.position] for one in candidates if one.position not in plan.uses]


def _set_names(plan: Plan, columns: Iterable[Column]) -> None:
    for column in columns:
        plan.assign(column, Role.NAME)


def _names(columns: Sequence[Column]) -> list[Column | None]:
    """Beside "Vorname", "Name" is the surname; beside "Apellidos", "Nombre" is the given name."""
    whole = find(columns, words.NAME)
    first, last = find(columns, words.FIRST_NAME), find(columns, words.LAST_NAME)
    if whole and not (first or last):  # "Name (first)" and "Name (last)"
        after = (one for one in columns if one.position == whole.position + 1)
        return [whole, *(one for one in after if one.stem == whole.stem and one.key != whole.key)]
    return [first or whole, last or whole]


def _may_head_half_a_name(plan: Plan, column: Column) -> bool:
    """Like "Your surname" or "Last initial", or empty under a "Name" merged over two columns."""
    if not column.header:
        follows = any(column.position == name.position + 1 for name in plan.columns(Role.NAME))
        is_remark = column.mostly(str.islower) or column.filled.mean() < 0.6
        return follows and holds_names(column) and not is_remark
    # Microsoft Forms numbers a question that repeats one of its own headers: "Nom2".
    *before, last = [word.rstrip("0123456789") for word in column.words] or [""]
    is_own = (last in words.NAME_HINT or last == "initial") and words.OWN.keys() >= set(before)
    return is_own or not _HALF_A_NAME.isdisjoint(column.words)


def _completes(half: Column, other: Column) -> bool:
    """The other half of each name varies about as much, and adds few students, if any."""
    count = len(half.exact_values)
    adds_few = len(combinations(half.codes, other.codes)[1]) <= 1.5 * count
    return adds_few and count < 2 * len(other.exact_values)


def _could_be_name(text: str) -> bool:
    is_wordy = any(map(str.isalpha, text)) and len(text) < 80
    return is_wordy and not (is_number(text) or is_mark(text) or is_no_answer(text))
