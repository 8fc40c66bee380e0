"""Who needs the teacher right now, in an order that does not jump about."""

from collections import defaultdict
from collections.abc import Mapping

import numpy as np
import pandas as pd

from livekt_core.log import Log

RULE = (
    "A pupil joins after missing three of four answers in this lesson, "
    "and leaves after two right in a row. Whoever has waited longest is first."
)
_BREAK_BETWEEN_LESSONS = pd.Timedelta(hours=1)


def current_lesson(log: Log) -> pd.DataFrame:
    """The answers since the class last paused for an hour; all of them if they have no times."""
    pauses = np.flatnonzero(log.answers["time"].ffill().diff() >= _BREAK_BETWEEN_LESSONS)
    return log.answers.iloc[pauses[-1] if len(pauses) else 0 :]


def help_queue(log: Log, helped: Mapping[str, int] | None = None) -> pd.DataFrame:
    """The waiting students in order: `student`, their latest `question` and `recent` outcomes.

    `helped` says how many answers a student had given when the teacher came, which wipes the
    slate. Nothing else is remembered, so the queue is the same after a reload and in every tab.
    """
    outcomes: defaultdict[str, list[int]] = defaultdict(list)
    waiting: dict[str, str] = {}
    lesson = current_lesson(log)[["student", "question", "correct"]]
    lesson["number"] = log.answers.groupby("student").cumcount() + 1
    for student, question, correct, number in lesson.to_numpy():
        if helped and number <= helped.get(student, 0):
            continue
        recent = outcomes[student]
        recent.append(correct)
        if recent[-2:] == [1, 1]:
            waiting.pop(student, None)
        elif student in waiting or (not correct and recent[-4:].count(0) >= 3):
            waiting[student] = question
    rows = [(student, question, outcomes[student][-5:]) for student, question in waiting.items()]
    return pd.DataFrame(rows, columns=["student", "question", "recent"])
