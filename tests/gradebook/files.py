"""Small imported files, written out by hand."""

import io
from datetime import date, timedelta
from hashlib import sha256

import numpy as np
import pandas as pd

from livekt_core.importing import read_file
from livekt_core.records import Imported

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
        digest=sha256(repr((rows, students)).encode()).hexdigest(),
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


def read(text, name="quiz.csv"):
    return read_file(io.StringIO(text), name=name)


def forms(title, wordings, marks, day=14, zone=" GMT+1"):
    """A Google Forms quiz, which each student has submitted at a time of their own."""
    parts = [f"{one},{one} [Score],{one} [Feedback]" for one in ["Your name", *wordings]]
    lines = [",".join(["Timestamp,Total score", *parts])]
    for name, row in marks.items():
        cells = [f"{'yes' if mark == '1' else 'no'},{mark}.00 / 1," for mark in row]
        sat = date(2026, 3, 31) + timedelta(day)
        time = f"{sat:%Y/%m/%d} 11:{ord(name[0]) % 60:02}:{len(name):02} AM{zone}"
        lines.append(",".join([time, "1.00 / 2", f"{name},-- / 0,", *cells]))
    return read("\n".join(lines), f"{title}.csv")
