"""Checks a caller's queries and spells their ids as the log does."""

import pandas as pd

from livekt_core.errors import LogError
from livekt_core.insights.next_step import question_skills
from livekt_core.log import Log


def as_queries(log: Log, table: pd.DataFrame) -> pd.DataFrame:
    """The text columns `student`, `question` and `skill`, numbered from 0.

    A query without a skill takes the one that its question has in the log.
    """
    if not isinstance(log, Log):
        raise LogError(f"Expected a Log, not a {type(log).__name__}. Make one with read_log.")
    if not isinstance(table, pd.DataFrame) or not table.columns.is_unique:
        raise LogError("Queries must be a DataFrame with one student and one question column.")
    students, questions = _required(table, "student"), _required(table, "question")
    skills = _as_text(table["skill"]) if "skill" in table else [""] * len(table)
    if not all(skills):
        known = question_skills(log)
        skills = [
            skill or known.get(question, "")
            for question, skill in zip(questions, skills, strict=True)
        ]
    return pd.DataFrame({"student": students, "question": questions, "skill": skills}, dtype="str")


def _required(table: pd.DataFrame, column: str) -> list[str]:
    if column not in table:
        raise LogError(f'The queries have no "{column}" column. Add one, spelt exactly so.')
    ids = _as_text(table[column])
    if "" in ids:
        raise LogError(f"Query {ids.index('') + 1} has no {column}. Fill it in or remove the row.")
    return ids


def _as_text(column: pd.Series) -> list[str]:
    # pandas turns whole numbers into floats as soon as one cell is empty.
    return [
        "" if pd.isna(cell) else f"{cell:.15g}" if isinstance(cell, float) else str(cell).strip()
        for cell in column.tolist()
    ]
