"""The CSV that LiveKT writes: a class that imports back unchanged, and a template."""

import pandas as pd

from livekt_core.clock import written
from livekt_core.log import Log
from livekt_core.spreadsheet import to_safe_csv

EXPORT_COLUMNS = [
    "student",
    "name",
    "email",
    "section",
    "group",
    "question",
    "skill",
    "correct",
    "score",
    "time",
    "response",
    "quiz",
    "wording",
    "full_marks",
    "key",
    "question_id",
    "pass_mark",
]


def export_csv(log: Log) -> str:
    """A row per answer, oldest first, then a row for each student who has none."""
    roster = log.roster.reset_index()
    answers = log.answers.assign(time=written(log.answers["time"]))
    answered = answers.merge(roster, on="student", how="left")
    answered = answered.join(log.questions.drop(columns="quiz"), on="question")
    answered["question_id"] = answered["question"].map(dict(log.identities))
    answered["pass_mark"] = log.pass_mark
    waiting = roster[~roster["student"].isin(log.answers["student"])]
    rows = pd.concat([answered, waiting]).reindex(columns=EXPORT_COLUMNS)
    return to_safe_csv(rows.astype({"correct": "Int8"}))


def template_csv() -> str:
    """A grid for a teacher to type over."""
    rows = [
        ["Skill", "Fractions", "Fractions", "Decimals"],
        ["Max marks", "1", "1", "4"],
        ["First pupil", "1", "0", "4"],
        ["Second pupil", "0", "", "2"],
    ]
    return to_safe_csv(pd.DataFrame(rows, columns=["Pupil", "Q1", "Q2", "Q3"]))
