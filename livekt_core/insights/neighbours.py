"""The classmates whose answers a model attended to, and the difference that each made."""

from collections.abc import Collection, Sequence

import numpy as np
import pandas as pd

from livekt_core.errors import LogError
from livekt_core.insights.next_step import NEW_QUESTION, next_steps
from livekt_core.insights.queries import as_queries, require_log
from livekt_core.insights.tallies import answers_to
from livekt_core.log import Log, split_skills
from livekt_core.models import DEFAULT_MODEL, Model, Reading, load_model
from livekt_core.models.base import Chances


def neighbours(
    log: Log,
    student: str,
    question: str | None = None,
    skill: str | None = None,
    k: int = 5,
    model: str | Model = DEFAULT_MODEL,
    *,
    hide_answer: bool = False,
) -> pd.DataFrame:
    """The `k` classmates that the model attended to most, by falling `attention`.

    Without a question this explains a new question on `skill`, or else the student's next step.
    A question that they have answered is taken for another try, unless `hide_answer` asks for it
    as `expected` sees it. The columns are:

    - `student`: the classmate
    - `attention`: their share of the model's row attention
    - `effect`: `p_correct` minus `p_correct` from the log without them
    - `question_tries`, `question_right`, `skill_tries`, `skill_right`: what they did
    """
    require_log(log)
    if k < 0:
        raise LogError(f"k is the number of classmates to list, so it cannot be {k}.")
    asked = {"student": student, "question": NEW_QUESTION if question is None else question}
    query = as_queries(log, pd.DataFrame([asked | {"skill": skill}]))
    if question is None and not skill:
        query = next_steps(log).merge(query[["student"]])
        if query.empty:
            raise LogError(
                f"{student!r} has no answers in this log, so no next step. "
                "Check the id, or name a question."
            )
    if hide_answer:
        if query["student"].iloc[0] not in log.roster.index:
            raise LogError(f"{student!r} is not in this log, so has no answer to hide.")
        log = log.hiding(answers_to(log, *query[["student", "question"]].iloc[0]))
    reading = load_model(model).read(log)
    listed = most_attended(reading, query, k)
    without = chances_without(reading, query, [[classmate] for classmate in listed["student"]])
    listed.insert(2, "effect", reading.predict(query)[0] - without)
    return listed


def most_attended(reading: Reading, query: pd.DataFrame, k: int) -> pd.DataFrame:
    """`neighbours` for a one-row query, without the `effect`, which reads the log again."""
    shares = reading.attention(query)[0].classmates
    shares = shares[shares > 0].sort_values(ascending=False, kind="stable").head(k)
    answers = reading.log.answers
    answers = answers[answers["student"].isin(shares.index)]
    question, skill = query[["question", "skill"]].iloc[0]
    wanted = set(split_skills(skill))
    tags = [tag for tag in answers["skill"].unique() if wanted.intersection(split_skills(tag))]

    listed = pd.DataFrame({"attention": shares}).rename_axis("student")
    for scope, rows in {
        "question": answers["question"] == question,
        "skill": answers["skill"].isin(tags),
    }.items():
        outcomes = answers[rows].groupby("student")["correct"]
        listed[f"{scope}_tries"] = outcomes.size().reindex(listed.index, fill_value=0)
        listed[f"{scope}_right"] = outcomes.sum().reindex(listed.index, fill_value=0).astype(int)
    return listed.reset_index()


def chances_without(
    reading: Reading, query: pd.DataFrame, absent: Sequence[Collection[str]]
) -> Chances:
    """The chance of a one-row query, from the log without each set of students in turn."""
    students = reading.log.answers["student"]
    hidden = [np.flatnonzero(students.isin(some)) for some in absent]
    return reading.predict_without(hidden, query, [np.arange(1)] * len(hidden))
