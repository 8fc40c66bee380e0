"""Small imported files, written out by hand."""

import numpy as np
import pandas as pd

from livekt_core.importing.imported import Imported

DETAILS = ["name", "email", "id", "section", "group"]


def imported(rows, name="log.csv", quiz=None, layout="Long table", students=None):
    """`rows` are (student, question, score), then optionally a time and a skill."""
    padded = [(*row, *(None, "")[len(row) - 3 :]) for row in rows]
    answers = pd.DataFrame(padded, columns=["student", "question", "score", "time", "skill"])
    answers = answers.astype(
        {"student": "str", "question": "str", "skill": "str", "score": float, "time": "M8[us]"}
    )
    details = {student: {"name": student} for student in answers["student"]} | (students or {})
    table = pd.DataFrame(
        [[known.get(detail, "") for detail in DETAILS] for known in details.values()],
        index=pd.Index(list(details), dtype="str", name="student"),
        columns=DETAILS,
        dtype="str",
    )
    columns = ["student", "question", "skill", "time", "score"]
    return Imported(
        name,
        layout,
        answers[columns].assign(response="", quiz=quiz or ""),
        table,
        pd.DataFrame(),
        quiz,
    )


def grid(title, marks, time=None, **options):
    """A quiz from each student's row of marks, such as "10-1", where "-" is no answer."""
    rows = [
        (student, f"Q{number}", int(mark), time)
        for student, row in marks.items()
        for number, mark in enumerate(row, 1)
        if mark != "-"
    ]
    return imported(rows, f"{title}.csv", title, **{"layout": "Grid", **options})


def random_marks(seed, students=30, questions=10, ease=0.0):
    """Marks from students whose abilities are the same whatever the seed."""
    ability = np.random.default_rng(0).normal(size=(students, 1))
    random = np.random.default_rng(seed + 1)
    odds = ability + ease + random.normal(size=questions)
    right = random.logistic(size=odds.shape) < odds
    return {f"Pupil {n}": "".join(map(str, row.astype(int))) for n, row in enumerate(right)}


def rows(log, *columns):
    columns = columns or ("student", "question", "correct")
    return list(log.answers[list(columns)].itertuples(index=False, name=None))
