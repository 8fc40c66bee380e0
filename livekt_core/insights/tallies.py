"""Counts that several insights start from. No model is involved."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from livekt_core.log import Log, split_skills

RUN = 3  # right answers in a row that show a skill is coming


def by_skill(answers: pd.DataFrame) -> pd.DataFrame:
    """A row for each skill of each answer, under the answer's own row number."""
    tags = answers["skill"].unique()
    pairs = [(tag, skill) for tag in tags for skill in split_skills(tag)]
    if all(tag == skill for tag, skill in pairs):
        return answers[answers["skill"] != ""]
    skills = pd.DataFrame(pairs, columns=["tag", "skill"], dtype="str").set_index("tag")
    return (
        answers.rename(columns={"skill": "tag"})
        .join(skills, on="tag", how="inner")
        .drop(columns="tag")
    )


def recent_skills(log: Log) -> list[str]:
    """Every skill, the most recently practised first."""
    tags = log.answers["skill"].iloc[::-1].unique()
    return list(dict.fromkeys(skill for tag in tags for skill in split_skills(tag)))


def first_tries(answers: pd.DataFrame) -> pd.DataFrame:
    return answers.drop_duplicates(["student", "question"])


def right_answer(log: Log, tries: pd.DataFrame) -> str:
    """To the one question of `tries`: its key, or else the commonest response with full marks."""
    full = tries.loc[(tries["score"] == 1) & (tries["response"] != ""), "response"]
    return log.questions["key"][tries["question"].iloc[0]] or next(iter(full.mode()), "")


def answers_to(log: Log, student: str, question: str) -> NDArray[np.intp]:
    """The rows of a student's tries at a question."""
    answers = log.answers
    return np.flatnonzero((answers["student"] == student) & (answers["question"] == question))


def skill_records(log: Log) -> pd.DataFrame:
    """By `student` and `skill`: `tries`, `right`, `latest` row, and whether they `had_run`."""
    rows = by_skill(log.answers).rename_axis("row").reset_index()
    pairs = rows.groupby(["student", "skill"], sort=False)
    rows["ends_run"] = sum(pairs["correct"].shift(lag) for lag in range(RUN)) == RUN
    return rows.groupby(["student", "skill"], sort=False).agg(
        tries=("correct", "size"),
        right=("correct", "sum"),
        latest=("row", "max"),
        had_run=("ends_run", "any"),
    )


def every_pair(students: Iterable[str], asked: pd.DataFrame) -> pd.DataFrame:
    """Queries that put each `question` and `skill` of `asked` to each student in turn."""
    ids = np.repeat(np.array(list(students), dtype=object), len(asked))
    tiled = asked.iloc[np.arange(len(ids)) % max(len(asked), 1)]
    queries = {"student": ids, **{name: tiled[name].to_numpy() for name in ("question", "skill")}}
    return pd.DataFrame(queries, dtype="str")
