"""What a row of a grid says that it is."""

import re
from collections.abc import Sequence

from livekt_core.importing import marks, words
from livekt_core.importing.cells import words_in
from livekt_core.importing.roles import Row
from livekt_core.importing.table import Column

_AS_MAXIMUM = re.compile(r"(?:[/(\[]|max|out of)[^\d/]*\d[^/]*|[\d.,]+ ?(?:marks?|pts?|点)", re.I)
ANSWERS = words.RESPONSE | words.CORRECT | words.ANSWERS
_REMARKS = words.QUESTION | words.DATE | words.NOT_A_QUESTION | words.ranked("weight weighting")
COMMON_NAMES = words.ranked("max mark sum som soma rank child ora")


def kind_by_label(label: str) -> Row:
    key = words.key(label)
    first, *rest = words_in(label) or [""]
    starts_with_max = first in words.OUT_OF and words.is_summary(" ".join(rest))
    kinds = {
        Row.HEADINGS: words.is_person(key) and key not in COMMON_NAMES,
        Row.SKILLS: key in words.SKILL,
        Row.KEY: key in words.KEY or key in ANSWERS,
        Row.MAXIMA: key in words.OUT_OF or starts_with_max or label == "/",
        Row.NOTE: key in _REMARKS,
        Row.SUMMARY: words.is_summary(label) and key != "mark",
    }
    return next((kind for kind, fits in kinds.items() if fits), Row.PUPIL)


def kind_by_cells(texts: Sequence[str]) -> Row:
    if texts and all(map(_AS_MAXIMUM.fullmatch, texts)):
        return Row.MAXIMA
    is_worded = all(
        len(text) > 1 and not (marks.is_mark(text) or words.is_label(text)) for text in texts
    )
    return Row.SKILLS if is_worded else Row.NOTE


def kind_above(cells: Sequence[str], columns: Sequence[Column], is_next: bool) -> Row:
    """Over the header, a row without a label matters only if it is the next one up."""
    place, label = next((place, text) for place, text in enumerate([*cells, " "]) if text)
    texts = [text for one in columns if one.position > place and (text := cells[one.position])]
    kind = kind_by_label(label)
    if (
        kind is Row.SUMMARY
        and (parts := set(words_in(label)) - {"total"})
        and parts <= {*words.SCORE}
    ):
        kind = Row.MAXIMA
    if kind in (Row.SKILLS, Row.KEY, Row.MAXIMA):  # but "Out of: 20" is about the whole paper
        return Row.NOTE if len(texts) < min(2, len(columns)) and kind is Row.MAXIMA else kind
    if is_labelless := place >= columns[0].position:
        texts.insert(0, label)
    if is_next and len(texts) > 1 and (is_labelless or kind is Row.HEADINGS):
        return kind_by_cells([text for text in texts if not words.is_summary(text)])
    return Row.NOTE
