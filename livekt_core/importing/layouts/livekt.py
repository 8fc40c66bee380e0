"""LiveKT's own export. Its text is taken exactly as it stands, so that a class returns whole."""

from dataclasses import replace

import numpy as np

from livekt_core.importing.assembly import Answers, from_rows
from livekt_core.importing.choices import Choices
from livekt_core.importing.export import EXPORT_COLUMNS
from livekt_core.importing.imported import Imported
from livekt_core.importing.labels import Labels
from livekt_core.importing.layouts.long_table import outcomes
from livekt_core.importing.layouts.sittings import awarded
from livekt_core.importing.people import roster
from livekt_core.importing.table import Table, combinations
from livekt_core.importing.times import read_times
from livekt_core.log import DEFAULT_PASS_MARK, passes
from livekt_core.spreadsheet import unguard

_PERSON = ("student", "name", "email", "section", "group")


def read(table: Table, choices: Choices) -> Imported | None:
    columns = {column.key: column for column in table.columns}
    if {*columns, "response"} != set(EXPORT_COLUMNS):  # release 0.1 exported no responses
        return None
    labels = {
        key: Labels(columns[key].codes, list(map(unguard, columns[key].exact_values)))
        for key in (*_PERSON, "question", "skill", "response")
        if key in columns
    }
    _, first = combinations(*(labels[key].codes for key in _PERSON))
    people = list(zip(*(labels[key].take(first).tolist() for key in _PERSON), strict=True))
    details = [
        (name, email, "" if student in (name, email) else student, section, group)
        for student, name, email, section, group in people
    ]
    students = roster([person[0] for person in people], details)

    score, pass_mark = _scores(outcomes(columns["correct"], choices), awarded(columns["score"], 1))
    time = read_times(columns["time"], choices.day_first)
    answers = Answers(
        labels["student"], labels["question"], labels["skill"], score, time, labels.get("response")
    )
    return replace(from_rows("LiveKT export", table, answers, students), pass_mark=pass_mark)


def _scores(correct: np.ndarray, score: np.ndarray) -> tuple[np.ndarray, float | None]:
    """The scores and the pass mark behind `correct`, which wins where someone has edited it."""
    partial = (score > 0) & (score < 1)
    best_wrong = score[partial & (correct == 0)].max(initial=0)
    passing = partial & (correct == 1) & (score > best_wrong)
    agrees = passing | (partial & (correct == 0))
    lowest_right = float(score[passing].min(initial=1))
    fits_default = (passes(score, DEFAULT_PASS_MARK) == correct)[agrees].all()
    return np.where(agrees, score, correct), None if fits_default else lowest_right
