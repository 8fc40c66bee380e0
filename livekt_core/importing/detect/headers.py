"""The label and the maximum in a header such as "Q1 (5)", "Q1 /5" or "Q1 [5 marks]"."""

import math
import re

from livekt_core.importing import words
from livekt_core.importing.cells import number

_POINTS = r"(\d{1,3}(?:[.,]\d{1,2})?)"
_UNIT = r"(?:(?:marks?|mks?|m|points?|pts?|p|punkte?|pkt|be|puntos?|pontos?|punti|punten|点)\.?)"
_OUT_OF = r"(?:/|max\.?:?|maximum|out of|von|sur|sobre|su|van|配点)"
_MAXIMUM = re.compile(
    rf"(?: ?[(\[] ?{_OUT_OF}? ?{_POINTS} ?{_UNIT}?(?: max)? ?[)\]]"
    rf"|(?: ?/ ?| out of | max\.? ?){_POINTS} ?{_UNIT}?"
    rf"|[ ,:-]{{1,3}}{_POINTS} ?(?:marks?|points?|pts?|punkte?|puntos?))$",
    re.IGNORECASE,
)
# "12/03" is a date, and "Work out 12 / 4" is the question itself.
_DIVISION = re.compile(r"(?:^\d+/|^\S+ (?:.* )?\d+ ?/ ?)\d+$")


def split_header(header: str) -> tuple[str, float]:
    """The maximum is NaN where the header gives none."""
    found = _MAXIMUM.search(header, max(0, len(header) - 40))
    label = header[: found.start()] if found else ""
    if (
        not found
        or not label
        or (_DIVISION.search(header[:200]) and not words.is_named_label(label))
    ):
        return header, math.nan
    return label, number(next(filter(None, found.groups())))


def label_of(header: str) -> str:
    return split_header(header)[0]


def is_labelled(header: str) -> bool:
    """Whether `header` numbers a question."""
    return words.is_label(label_of(header))
