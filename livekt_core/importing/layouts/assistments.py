"""ASSISTments: a row for each skill of each answer, with `order_id` as the only clock."""

import numpy as np

from livekt_core.importing.assembly import Answers, from_rows
from livekt_core.importing.cells import number
from livekt_core.importing.choices import Choices
from livekt_core.importing.imported import Imported
from livekt_core.importing.labels import Labels
from livekt_core.importing.layouts.long_table import outcomes
from livekt_core.importing.people import Identity, identify
from livekt_core.importing.table import Table, combinations
from livekt_core.importing.times import no_times


def read(table: Table, choices: Choices) -> Imported | None:
    order, user, problem, correct = map(table.headed, ("orderid", "userid", "problemid", "correct"))
    if not (order and user and problem and correct):
        return None
    skill = np.full(len(table), "", dtype=object)
    # Some skills have an id but no name.
    for column in filter(None, map(table.headed, ("skillid", "skillname"))):
        skill = np.where(column.test(lambda text: text not in ("", "NA")), column.texts, skill)
    skill_codes, first = combinations(skill)
    student, students = identify(Identity(id=user, section=table.headed("studentclassid")))
    answers = Answers(
        student=student,
        question=Labels.of(problem),
        skill=Labels.skills(skill_codes, skill[first].tolist()),
        score=outcomes(correct, choices),
        time=no_times(len(table)),
    )
    sequence = order.map(number)
    # Rows without a number must not all become one answer.
    own_number = np.where(np.isnan(sequence), -1 - np.arange(len(table)), sequence)
    attempts, _ = combinations(own_number, student.numbers, answers.question.numbers)
    return from_rows("ASSISTments", table, answers, students, sequence, attempts)
