"""The teacher's say on what a table's rows and columns are."""

from livekt_core.errors import LogError
from livekt_core.importing import words
from livekt_core.importing.choices import Choices
from livekt_core.importing.detect.headers import split_header
from livekt_core.importing.plan import WHOLE_TABLE, Item, Part, Plan
from livekt_core.importing.roles import ANSWERING, OF_A_QUESTION, Role, Row
from livekt_core.importing.table import Column


def correct(plan: Plan, choices: Choices) -> None:
    """Change what `choices` name, and nothing else. A doubt that they answer is dropped."""
    table = plan.table
    for number in choices.rows:
        is_above = number in table.above or number == table.header_row
        if number not in table.rows and (table.is_turned or not is_above):
            raise LogError(f"The file has no row {number} with anything in it.")
    kinds = {number: Row(kind) for number, kind in choices.rows.items() if kind != Row.HEADINGS}
    plan.change_rows({n: kind for n, kind in kinds.items() if n in table.rows or kind != Row.PUPIL})

    named = [(table.named(label), Role(role)) for label, role in choices.roles.items()]
    if any(role is Role.QUESTION for _, role in named) and not plan.is_long:
        _make_long(plan)
    for column, role in sorted(
        named, key=lambda pair: (pair[1] in OF_A_QUESTION, pair[0].position)
    ):
        _give(plan, column, role)
    decided: list[Part] = [*choices.rows, *(plan.label(column) for column, _ in named)]
    for part in decided:
        plan.guesses.pop(part, None)
        plan.doubts.pop(part, None)
    if named:
        plan.doubts.pop(WHOLE_TABLE, None)


def _make_long(plan: Plan) -> None:
    question = Item()
    for position, (role, former) in list(plan.uses.items()):
        if former:
            plan.assign(plan.body.columns[position], role, question)
    plan.quiz, plan.zero_when_skipped = None, False
    plan.doubts.clear()


def _give(plan: Plan, column: Column, role: Role) -> None:
    former, own = plan.uses.get(column.position, (None, None))
    if role is not former:
        question = _question_for(plan, column, role, own) if role in OF_A_QUESTION else None
        plan.assign(column, role, question)
    if role is Role.NAME and former is not Role.NAME:
        for half in sorted(
            plan.columns(role), key=lambda one: (one.stem in words.LAST_NAME, one.position)
        ):
            plan.assign(half, role)


def _question_for(plan: Plan, column: Column, role: Role, own: Item | None) -> Item:
    """A key or a maximum is that of the nearest question. Other answers make one of their own."""
    if plan.is_long or plan.columns(Role.QUESTION):
        return next((one for _, one in plan.uses.values() if one), None) or Item()
    if own and role in ANSWERING:
        return own
    others = [
        (abs(column.position - position - 0.1), question)
        for position, (its_role, question) in plan.uses.items()
        if question and its_role in ANSWERING and position != column.position
    ]
    nearest = min(others, key=lambda other: other[0])[1] if others else None
    if nearest and role not in ANSWERING:
        return nearest
    if (
        nearest
        and column.header.startswith(f"{nearest.label} ")
        and not plan.columns(role, nearest)
    ):
        return nearest
    label, maximum = split_header(plan.label(column))
    return Item(plan.new_label(label), maximum=maximum)
