"""Checks a caller's queries and spells their ids as the log does."""

import pandas as pd

from livekt_core.errors import LogError
from livekt_core.importing.cells import tidy_all
from livekt_core.insights.next_step import question_skills
from livekt_core.log import SKILL_SEPARATOR, Log, split_skills
from livekt_core.text import one_spelling


def require_log(log: object) -> None:
    if not isinstance(log, Log):
        raise LogError(f"Expected a Log, not a {type(log).__name__}. Make one with read_log.")


def as_queries(log: Log, table: pd.DataFrame) -> pd.DataFrame:
    """The text columns `student`, `question` and `skill`, numbered from 0.

    Letter case and stray spaces matter no more than in a file. A student may go by their name,
    and a query without a skill takes the one that its question has in the log.
    """
    if not isinstance(table, pd.DataFrame) or not table.columns.is_unique:
        raise LogError("Queries must be a DataFrame with one student and one question column.")
    students = _students(log, _required(table, "student"))
    questions = _spelt_as(_distinct(log, "question"), _required(table, "question"))
    tags = _as_text(table["skill"]) if "skill" in table else [""] * len(table)
    if known_tags := list(filter(None, _distinct(log, "skill"))):
        tags = _tags_spelt_as(known_tags, tags)
        if not all(tags):
            tag_of = question_skills(log).to_dict()
            tags = [
                tag or tag_of.get(asked, "") for asked, tag in zip(questions, tags, strict=True)
            ]
    return pd.DataFrame({"student": students, "question": questions, "skill": tags}, dtype="str")


def _students(log: Log, asked: list[str]) -> list[str]:
    if set(asked) <= set(_distinct(log, "student")):
        return asked
    roster = log.roster
    ids = _spelt_as(roster.index.tolist(), asked)
    names = _spelt_as(roster["name"].tolist(), asked)
    bearers = roster.groupby("name").groups
    for row, name in enumerate(names):
        if ids[row] not in roster.index and name in bearers:
            if len(bearers[name]) > 1:
                raise LogError(
                    f"Query {row + 1} gives a name that several students share. "
                    "Use their id from log.roster."
                )
            ids[row] = str(bearers[name][0])
    return ids


def _distinct(log: Log, column: str) -> list[str]:
    return log.answers[column].array.unique().tolist()


def _spelt_as(known: list[str], asked: list[str]) -> list[str]:
    exact = set(known)
    respelt = one_spelling([*known, *asked])[len(known) :]
    return [text if text in exact else other for text, other in zip(asked, respelt, strict=True)]


def _tags_spelt_as(known: list[str], asked: list[str]) -> list[str]:
    unknown = list(set(asked).difference(known, [""]))
    if not unknown:
        return asked
    skills = split_skills(SKILL_SEPARATOR.join(unknown))
    known_skills = split_skills(SKILL_SEPARATOR.join(known))
    spelling = dict(zip(skills, _spelt_as(known_skills, skills), strict=True))
    return [
        SKILL_SEPARATOR.join(spelling.get(skill, skill) for skill in split_skills(tag))
        for tag in asked
    ]


def _required(table: pd.DataFrame, column: str) -> list[str]:
    if column not in table:
        raise LogError(f'The queries have no "{column}" column. Add one, spelt exactly so.')
    ids = _as_text(table[column])
    if "" in ids:
        raise LogError(f"Query {ids.index('') + 1} has no {column}. Fill it in or remove the row.")
    return ids


def _as_text(column: pd.Series) -> list[str]:
    return tidy_all([cell if isinstance(cell, str) else _text(cell) for cell in column.tolist()])


def _text(cell: float) -> str:
    if pd.isna(cell):
        return ""
    # pandas turns whole numbers into floats as soon as one cell is empty.
    return f"{cell:.15g}" if isinstance(cell, float) else str(cell)
