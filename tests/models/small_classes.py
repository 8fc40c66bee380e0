"""Invented classes for testing models."""

import numpy as np
import pandas as pd

from livekt_core import Log


def log_of(*answers):
    """Each answer is (student, question, skill, correct)."""
    table = pd.DataFrame(list(answers), columns=["student", "question", "skill", "correct"])
    table = table.astype({"student": "str", "question": "str", "skill": "str", "correct": int})
    return Log(table.assign(time=pd.NaT, score=table["correct"].astype(float)))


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
