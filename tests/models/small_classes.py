"""Invented classes for testing models."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import strategies as st

from livekt_core import Log

STEP = ["student", "question", "skill"]
ANSWER = [*STEP, "score", "response"]

students = st.sampled_from("abcde")
questions = st.sampled_from(["q1", "q2", "q3", "q4", "q5", "q6"])
tags = st.sampled_from(["", "x", "y", "x~~y", "z~~x", "t~~u~~v~~w~~x~~y~~z"])
scores, responses = st.sampled_from([0, 1, 0, 1, 0.3, 0.95]), st.sampled_from(["", "A", "B"])
answer_lists = st.lists(
    st.tuples(students, questions, tags, scores, responses), min_size=1, max_size=60
)
query_lists = st.lists(
    st.tuples(students | st.just("new"), questions | st.just("new"), tags | st.just("new")),
    min_size=1,
    max_size=6,
)


def same(chances):
    """Equal but for float32 rounding, which varies with the shape of a batch."""
    return pytest.approx(chances, abs=1e-5)


def log_of(*answers):
    """Each answer is (student, question, skill, score), and then optionally a response."""
    rows = [(*answer, "")[:5] for answer in answers]
    table = pd.DataFrame(rows, columns=["student", "question", "skill", "score", "response"])
    table = table.astype("str").assign(score=table["score"].astype(float), time=pd.NaT)
    return Log(table.assign(correct=(table["score"] == 1).astype(int)))


def with_answers(log, *answers):
    return log_of(*log.answers[ANSWER].itertuples(index=False), *answers)


def queries_of(*queries):
    return pd.DataFrame(list(queries), columns=["student", "question", "skill"], dtype="str")


def quiz(students=8, questions=6, seed=0):
    """Everyone takes the same questions in step. Ability and difficulty both matter."""
    rng = np.random.default_rng(seed)
    logit = rng.normal(0, 2, students) - rng.normal(0, 1, (questions, 1))
    correct = rng.random(logit.shape) < 1 / (1 + np.exp(-logit))
    return log_of(
        *(
            (f"s{student}", f"q{question}", f"k{question % 3}", right)
            for (question, student), right in np.ndenumerate(correct)
        )
    )


def last_answers(log, count):
    """The log without its last answers, and those answers."""
    return log.first(len(log.answers) - count), log.answers.tail(count)
