"""How hard each question was, and whether it told stronger students from weaker ones."""

import numpy as np
import pandas as pd

from livekt_core.insights.next_step import question_skills
from livekt_core.insights.tallies import first_tries
from livekt_core.log import Log

ENOUGH_STUDENTS = 10
CHECK_KEY = "Check the answer key"
VERY_HARD = "Almost nobody gets it"

_BEYOND_LUCK = 1.64  # standard errors; one-sided, 95%


def question_report(log: Log) -> pd.DataFrame:
    """A row per question, from first tries, with those that need a look first, then the hardest.

    - `skill`, `students` who tried it, and the share who were `right`
    - `discrimination`: the correlation of being right with doing well on the other questions
    - `strong`, `weak`: the share right among its strongest and its weakest third
    - `warning`: `CHECK_KEY`, `VERY_HARD` or empty

    The last three need `ENOUGH_STUDENTS`, and are empty or NaN otherwise.
    """
    tries = first_tries(log.answers)[["student", "question", "correct"]].astype({"correct": float})
    outcomes = tries.groupby("question", sort=False)["correct"]
    report = pd.DataFrame({"students": outcomes.size(), "right": outcomes.mean()})
    report.insert(0, "skill", question_skills(log))

    # Strength is measured against each question's own difficulty, and without this question.
    surplus = tries["correct"] - outcomes.transform("mean")
    by_student = surplus.groupby(tries["student"])
    tries["strength"] = (by_student.transform("sum") - surplus) / (by_student.transform("size") + 1)
    tries = tries[outcomes.transform("size") >= ENOUGH_STUDENTS]
    place = tries.groupby("question")["strength"].rank(pct=True)
    report["discrimination"] = _correlations(tries)
    report["strong"] = tries[place > 2 / 3].groupby("question")["correct"].mean()
    report["weak"] = tries[place <= 1 / 3].groupby("question")["correct"].mean()

    backwards = report["weak"] - report["strong"]
    beyond_luck = report["discrimination"] * np.sqrt(report["students"]) < -_BEYOND_LUCK
    # In one class a correlation is rough, so a stark reversal is a sign by itself.
    stark = (report["strong"] <= 0.2) & (backwards >= 0.3) & (report["discrimination"] < 0)
    suspect = stark | (beyond_luck & (backwards > 0) & (report["strong"] < 0.5))
    very_hard = (report["students"] >= ENOUGH_STUDENTS) & (report["right"] <= 0.1)
    report["warning"] = np.select([suspect, very_hard], [CHECK_KEY, VERY_HARD], "")
    urgency = pd.DataFrame(
        {"sound": ~suspect, "few": report["students"] < ENOUGH_STUDENTS, "right": report["right"]}
    )
    return report.reindex(urgency.sort_values(["sound", "few", "right"]).index)


def _correlations(tries: pd.DataFrame) -> pd.Series:
    pair = tries[["correct", "strength"]]
    centred = pair - pair.groupby(tries["question"]).transform("mean")
    products = (centred["correct"] * centred["strength"]).groupby(tries["question"]).sum()
    spread = (centred**2).groupby(tries["question"]).sum().prod(axis="columns") ** 0.5
    return products / spread.where(spread > 1e-9)
