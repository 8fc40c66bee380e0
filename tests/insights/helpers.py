"""Tiny handwritten logs, and a model whose every chance the test decides."""

import pandas as pd
from hypothesis import strategies as st

from livekt_core.log import Log
from livekt_core.models import Model, Reading

COLUMNS = ["student", "question", "skill", "correct", "time"]


def log_of(rows, roster=None):
    """`rows` hold a student, a question, a skill, an outcome and perhaps a time."""
    answers = pd.DataFrame([(*row, None)[:5] for row in rows], columns=COLUMNS)
    answers = answers.astype({"student": "str", "question": "str", "skill": "str", "correct": int})
    answers["time"] = pd.to_datetime(answers["time"], format="ISO8601")
    enrolled = None if roster is None else pd.DataFrame.from_dict(roster, orient="index")
    return Log(answers.assign(score=answers["correct"].astype(float)), enrolled)


def run_of(student, outcomes, skill="", first=1):
    """One answer to each of q1, q2 and so on, from a text such as "1101"."""
    return [(student, f"q{n}", skill, int(right)) for n, right in enumerate(outcomes, first)]


class Scripted(Model):
    """It predicts `chance(student, question, skill)`."""

    title = "Scripted"

    def __init__(self, chance):
        self.chance = chance

    def read(self, log):
        return _ScriptedReading(self, log)


class _ScriptedReading(Reading):
    def predict(self, queries):
        asked = queries[["student", "question", "skill"]].to_numpy()
        return pd.array([self.model.chance(*query) for query in asked], dtype=float).to_numpy()


def by_student(**chances):
    return Scripted(lambda student, *_: chances.get(student, 0.7))


small_logs = st.lists(
    st.tuples(
        st.sampled_from(["ann", "bob", "cy", "1"]),
        st.sampled_from(["q1", "q2", "q3"]),
        st.sampled_from(["", "add", "add~~share"]),
        st.integers(0, 1),
        st.sampled_from([None, "2025-03-03 09:00", "2025-03-04 09:00", "2025-03-05 09:00"]),
    ),
    min_size=1,
    max_size=30,
).map(log_of)
