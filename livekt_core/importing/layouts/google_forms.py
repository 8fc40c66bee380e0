"""A Google Forms quiz: "X", "X [Score]" and "X [Feedback]", with scores like "1.00 / 2"."""

import math
import re
from collections import Counter

from livekt_core.importing import words
from livekt_core.importing.assembly import Question, from_columns
from livekt_core.importing.cells import NUMBER, number, stated_share
from livekt_core.importing.choices import Choices
from livekt_core.importing.imported import Imported
from livekt_core.importing.layouts.sittings import (
    besides,
    respondents,
    sitting_times,
    unless_skipped,
)
from livekt_core.importing.table import Column, Table

_SUFFIX = re.compile(r" ?\[([^\[\]\d]{1,40})\]$")
_SCORE = re.compile(rf"(?:{NUMBER}|[-–—]+) ?/ ?({NUMBER})")


def read(table: Table, choices: Choices) -> Imported | None:
    suffixes = {one: found[1] for one in table.columns if (found := _SUFFIX.search(one.header))}
    scored = Counter(suffix for one, suffix in suffixes.items() if one.mostly(_SCORE.fullmatch))
    if not scored:
        return None
    [(score_suffix, _)] = scored.most_common(1)

    # Two questions may have the same wording, and then their columns pair up in order.
    worded: dict[str, list[Column]] = {}
    for column in table.columns:
        worded.setdefault(column.header, []).append(column)
    scores = [column for column, suffix in suffixes.items() if suffix == score_suffix]
    if not any(_SUFFIX.sub("", column.header) in worded for column in scores):
        return None
    questions, asked, taken = [], [], list(suffixes)
    for column in scores:
        wording = _SUFFIX.sub("", column.header)
        responses = [worded[wording].pop(0)] if worded.get(wording) else []
        taken += responses
        if not (column.map(_maximum) > 0).any() or words.is_person(words.key(wording)):
            asked += responses
            continue
        shares = column.map(stated_share)
        if responses:
            shares = unless_skipped(shares, responses[0])
        questions.append(Question(wording or "Question", column, shares))

    about = besides(table, taken)
    identity = respondents(table, about, asked, choices)
    times = sitting_times(table, about, choices)
    return from_columns("Google Forms quiz", table, identity, questions, times, table.title)


def _maximum(text: str) -> float:
    return number(score[1]) if (score := _SCORE.fullmatch(text)) else math.nan
