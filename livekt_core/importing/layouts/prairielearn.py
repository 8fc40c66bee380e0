"""PrairieLearn's submissions: a row for each, graded or only saved."""

from dataclasses import replace

import numpy as np

from livekt_core.importing import words
from livekt_core.importing.assembly import Answers, from_rows
from livekt_core.importing.cells import number
from livekt_core.importing.choices import Choices
from livekt_core.importing.imported import Imported
from livekt_core.importing.labels import Labels
from livekt_core.importing.layouts.sittings import awarded
from livekt_core.importing.people import Identity, identify, is_email, without_staff
from livekt_core.importing.table import Table, find
from livekt_core.importing.times import read_times

_HEADERS = ("uid", "question", "score", "correct", "submissiondate")


def read(table: Table, choices: Choices) -> Imported | None:
    if not all(map(table.headed, _HEADERS)):
        return None
    table = without_staff(table)
    uid, question, score, correct, date = filter(None, map(table.headed, _HEADERS))
    identity = Identity(names=list(filter(None, [find(table.columns, words.NAME)])), id=uid)
    if is_email(uid):
        identity = replace(identity, email=uid, id=table.headed("uin"))
    student, students = identify(identity)
    answers = Answers(
        student=student,
        question=Labels.of(question),
        skill=Labels.blank(len(table)),
        score=np.where(score.filled, awarded(score, 1), awarded(correct, 1)),
        time=read_times(date, choices.day_first),
    )
    submission = table.headed("submissionid")
    sequence = submission.map(number) if submission else None
    return from_rows("PrairieLearn", table, answers, students, sequence)
