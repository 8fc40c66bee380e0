"""A class of twelve over several weekly quizzes, of whom the test decides one or two."""

import numpy as np
import pandas as pd

from livekt_core import read_log
from livekt_core.insights.classroom import Classroom
from livekt_core.insights.presenting import by_wording
from livekt_core.models import load_model
from livekt_core.paths import APP_ROOT

TOPICS = ["Cells", "Forces", "Acids", "Light", "Rocks"]
USUAL = "1110110100"


def weeks(**students):
    """Each student has a text of marks for each week, or None where they were away."""
    count = len(next(iter(students.values())))
    others = {f"s{n}": ["".join(np.roll(list(USUAL), n))] * count for n in range(10)}
    rows = [
        (student, f"Week {week + 1} {TOPICS[week]}", f"Q{number}", int(mark))
        for week in range(count)
        for student, its in (others | students).items()
        for number, mark in enumerate(its[week] or "", 1)
    ]
    table = pd.DataFrame(rows, columns=["student", "quiz", "question", "correct"])
    return Classroom(read_log(table), load_model())


def sample():
    return Classroom(
        by_wording(read_log(APP_ROOT / "sample_data" / "weekly_quizzes.csv")), load_model()
    )


def sample_table():
    return pd.read_csv(
        APP_ROOT / "sample_data" / "weekly_quizzes.csv", dtype={"response": str, "key": str}
    )
