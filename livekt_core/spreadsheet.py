"""CSV that a spreadsheet shows as text and never runs as a formula."""

import re

import pandas as pd

# Apostrophes already in front count too, so that removing one always restores the original.
_FORMULA_START = r"'*(?:\s*[=+\-@＝＋－＠]|[\t\r\n])"
_NEEDS_GUARD = re.compile(f"^(?={_FORMULA_START})")
_GUARD = re.compile(f"^'(?={_FORMULA_START})")


def guard(text: str) -> str:
    """Put an apostrophe before text that would start a formula."""
    return _NEEDS_GUARD.sub("'", text)


def unguard(text: str) -> str:
    """Undo `guard`."""
    return _GUARD.sub("", text)


def to_safe_csv(table: pd.DataFrame) -> str:
    """Write `table` without its index, with every text cell and header guarded."""
    guarded = table.rename(columns=lambda header: guard(str(header)))
    for column in guarded.select_dtypes(exclude=["number", "bool", "datetime"]):
        guarded[column] = guarded[column].astype("str").map(guard, na_action="ignore")
    return guarded.to_csv(index=False, lineterminator="\r\n")
