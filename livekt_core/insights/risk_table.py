"""The class on one sheet, as the teacher sees it and downloads it."""

from collections.abc import Mapping

import pandas as pd

from livekt_core.insights import wording
from livekt_core.insights.classroom import Classroom
from livekt_core.insights.risk import RULES, Flag

Marks = Mapping[tuple[str, str], str]  # "seen" or "wrong", by student and flag


def risk_table(
    classroom: Classroom, names: pd.Series, marks: Marks, forecast: pd.DataFrame
) -> pd.DataFrame:
    """A row per student, lowest chance on the common questions first, under teachers' headings.

    It is indexed by id, which may be a name: drop the index before it leaves the server.
    Students with too little evidence to be ranked come last.
    """
    assessed = classroom.assessed
    assessed = assessed.sort_values(
        Flag.TOO_LITTLE_EVIDENCE, key=lambda why: why != "", kind="stable"
    )
    forecast = forecast.loc[assessed.index]
    flags = [
        ", ".join(
            flag.label + (f" (marked {marks[student, flag]})" if (student, flag) in marks else "")
            for flag, applies in zip(RULES, row, strict=True)
            if applies
        )
        for student, *row in assessed[list(RULES)].itertuples()
    ]
    columns = {
        "Pupil": names,
        "Section": classroom.log.roster["section"],
        "Flags": flags,
        "Common questions": assessed["chance"].clip(0.01, 0.99),
        "Next": list(map(wording.brief_step, forecast["question"], forecast["skill"])),
        "Chance on next": forecast["chance"].clip(0.01, 0.99),
        "Trend": classroom.trends["trend"].reindex(assessed.index, fill_value=""),
        "Answers": assessed["answers"],
        "Right": assessed["right"],
    }
    return pd.DataFrame(columns, index=assessed.index)
