"""The class on one sheet, as the teacher sees it and downloads it."""

from collections import defaultdict

import pandas as pd

from livekt_core.insights import sentences, wording
from livekt_core.insights.classroom import Classroom
from livekt_core.insights.risk import ENOUGH_ANSWERS


def class_table(classroom: Classroom, names: pd.Series, forecast: pd.DataFrame) -> pd.DataFrame:
    """A row per student, the weakest first, and last those with too few answers to be ranked.

    It is indexed by id, which may be a name: drop the index before it leaves the server.
    """
    assessed = classroom.assessed.sort_values(
        "answers", key=lambda n: n < ENOUGH_ANSWERS, kind="stable"
    )
    students, forecast = assessed.index, forecast.loc[assessed.index]
    flags = defaultdict(list)
    for finding in classroom.findings:
        flags[finding.student].append(sentences.LABELS[finding.flag])
    outcomes = classroom.log.answers.groupby("student")["correct"]
    counts = outcomes.agg(["sum", "size"]).reindex(students, fill_value=0)
    columns = {
        "Pupil": names,
        "Section": classroom.log.roster["section"],
        "Flags": [", ".join(flags[student]) for student in students],
        "Right": counts["sum"],
        "Answers": counts["size"],
        "Next": list(map(wording.brief_step, forecast["question"], forecast["skill"])),
        "Chance on next": forecast["chance"].clip(0.01, 0.99),
    }
    return pd.DataFrame(columns, index=students)
