"""Whether a grid has its pupils along the top."""

from collections.abc import Sequence

from livekt_core.importing import words
from livekt_core.importing.choices import Choices
from livekt_core.importing.detect.headers import is_labelled, label_of
from livekt_core.importing.detect.people import is_email
from livekt_core.importing.plan import WHICH_WAY, Plan
from livekt_core.importing.roles import Role
from livekt_core.importing.table import Column, Table, find


def questions_down_the_side(plan: Plan, choices: Choices) -> Column | None:
    table = plan.body
    if choices.turned is False or choices.questions or choices.headers("student"):
        return None
    if side := plan.column(Role.QUESTION) or _questions(table):
        return side
    if choices.turned:
        return next(
            column for column in table.columns if column.sample or column is table.columns[-1]
        )
    if _may_be_turned(table):
        cause = "It is unclear whether the pupils are the rows or the columns."
        plan.doubts[WHICH_WAY] = table.ask_for_columns(cause)
    return None


def _questions(table: Table) -> Column | None:
    if _is_labelled(table):
        return None
    side = [one for one in table.columns[:3] if 2 * len(one.sample) > min(len(table), 200)]
    names_students = any(words.is_person(column.key) for column in table.columns)
    for column in side:
        # "Name" may sit in the corner and mean the names to its right.
        is_alone = not names_students or words.is_person(column.key)
        if is_alone and column.mostly(lambda text: words.is_named_label(label_of(text))):
            return column
    if names_students:
        return None
    # Ids like "S1" could be either, but ids do not come in parts, as "3a" and "3b" do.
    corner = table.columns[0]
    in_parts = any(text[:1].isdigit() and text[-1].isalpha() for text in corner.sample)
    headed = find(side, words.QUESTION) or find(side[:1], words.SKILL)
    if headed and 3 * len(headed.exact_values) <= 2 * len(table):  # so it has a row per answer
        return None
    return headed or (corner if in_parts and corner.mostly(words.is_label) else None)


def _is_labelled(table: Table) -> bool:
    return 2 * sum(is_labelled(column.header) for column in table.columns) >= len(table.columns)


def _may_be_turned(table: Table) -> bool:
    """Nothing says which is which. A class seldom has fewer pupils than questions."""
    is_told = any(words.is_person(column.key) for column in table.columns)
    if is_told or _is_labelled(table) or any(map(is_email, table.columns[:3])):
        return False
    headers = [column.header for column in table.columns[1:] if column.header]
    is_wide = len(table.columns) - 1 > len(table) > 1
    return (
        is_wide or _likeness_to_names(headers) > _likeness_to_names(table.columns[0].sample) + 0.2
    )


def _likeness_to_names(texts: Sequence[str]) -> float:
    """From 1 for "Ana Ruiz", through 0 for "Ana" or "Ratio", to -1 for "Adding fractions"."""
    phrases = [text.split() for text in texts if text[0].isupper() and not words.is_summary(text)]
    votes = [0 if len(parts) == 1 else 1 if parts[-1][0].isupper() else -1 for parts in phrases]
    return sum(votes) / max(len(votes), 1)
