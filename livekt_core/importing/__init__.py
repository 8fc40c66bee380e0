"""From a teacher's file to a `Log`."""

from pathlib import Path

import pandas as pd

from livekt_core.log import Log


def read_log(source: str | Path | pd.DataFrame) -> Log:
    """Read a tidy table of student, question and correct, with an optional skill and time."""
    if not isinstance(source, pd.DataFrame):
        source = pd.read_csv(source, dtype=str, keep_default_na=False)
    answers = source.reindex(columns=["student", "question", "skill"]).astype("str").fillna("")
    answers["correct"] = source["correct"].astype(int)
    answers["time"] = pd.to_datetime(source.get("time", pd.NaT), errors="coerce")
    answers["score"] = answers["correct"].astype(float)
    return Log(answers.sort_values("time", kind="stable").reset_index(drop=True))
