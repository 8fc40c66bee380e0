"""The raw data sheet of a Kahoot report: a row for each player and question."""

import html
import math
import re
from dataclasses import replace

import numpy as np

from livekt_core.importing import marks, words
from livekt_core.importing.assembly import Answers, from_rows
from livekt_core.importing.cells import number, shortened, tidy
from livekt_core.importing.choices import Choices
from livekt_core.importing.dates import looks_like_date
from livekt_core.importing.imported import Imported
from livekt_core.importing.labels import Labels
from livekt_core.importing.people import Identity, identify
from livekt_core.importing.table import Column, Table, find, joined
from livekt_core.importing.times import no_times, read_times

_OPTION = re.compile(r"(\D+)[1-6]")
_NUMBERED = re.compile(r"(\d+)\b\D*")
_AFTER_OPTIONS = ("key", "time limit", "player", "answer", "status", "right", "wrong")
_TAG = re.compile(r"</?[a-z]{1,10} ?/?>")


def read(table: Table, choices: Choices) -> Imported | None:
    options = [column for column in table.columns if _is_option(column)]
    if len(options) not in (4, 6) or len(table.columns) < len(options) + 9:
        return None
    # Where headers are unknown, these follow the options in the order that Kahoot writes them.
    in_order = table.columns[options[-1].position + 1 :]
    usual = dict(zip(_AFTER_OPTIONS, in_order, strict=False))
    flags = [column for column in table.columns if set(column.sample) <= {"0", "1"}]
    right = next((one for one in flags if one.key in marks.RIGHT), usual.get("right"))
    wrong = next((one for one in flags if one.key in marks.WRONG), usual.get("wrong"))
    player = find(table.columns, words.STUDENT | words.NAME) or usual.get("player")
    answer = table.headed(options[0].key[:-1]) or usual.get("answer")
    asked = [column for column in table.columns if column.key in words.QUESTION]
    asked = sorted(asked, key=lambda column: not column.mostly(_NUMBERED.fullmatch))
    place, wording = asked if len(asked) == 2 else table.columns[:2]
    if not (player and answer and right and wrong and right in flags and wrong in flags):
        return None
    is_right = right.map(number) == 1
    is_exclusive = not (is_right & (wrong.map(number) == 1)).any()
    if not (is_exclusive and place.mostly(_NUMBERED.fullmatch)) or player.mostly(marks.is_mark):
        return None

    responded = answer.test(lambda text: text not in ("", "-"))
    is_wrong = (wrong.map(number) == 1) & responded
    student, students = identify(Identity(names=[player]))
    questions = joined([place, wording], "\N{RIGHTWARDS ARROW}")
    answers = Answers(
        student=student,
        question=Labels(questions.codes, list(map(_label, questions.values))),
        skill=Labels.blank(len(table)),
        score=np.select([is_right, is_wrong], [1, 0], math.nan),
        time=_played_on(table, choices).repeat(len(table)),
    )
    imported = from_rows("Kahoot", table, answers, students, sequence=place.map(_place))
    title, *beside = table.cover[0] if table.cover else [""]
    return replace(imported, quiz=title if title and not any(beside) else table.title)


def _is_option(column: Column) -> bool:
    return bool(_OPTION.fullmatch(column.key)) and not words.is_label(column.header)


def _place(text: str) -> float:
    return number(numbered[1]) if (numbered := _NUMBERED.fullmatch(text)) else math.nan


def _label(text: str) -> str:
    place, _, wording = text.partition("\N{RIGHTWARDS ARROW}")
    if not (numbered := _NUMBERED.fullmatch(place)):
        return text
    wording = tidy(html.unescape(_TAG.sub(" ", wording)))
    return shortened(f"Q{numbered[1]}: {wording}".removesuffix(": "), 100)


def _played_on(table: Table, choices: Choices) -> np.ndarray:
    """The report's only date, which is beside its label on the first sheet."""
    for row, cells in enumerate(table.cover[1:6], 2):
        filled = list(filter(None, cells))
        if len(filled) > 1 and looks_like_date(filled[1]):
            date = Column(1, filled[0], np.array(filled[1:2], dtype=object), np.array([row]))
            return read_times(date, choices.day_first)
    return no_times(1)
