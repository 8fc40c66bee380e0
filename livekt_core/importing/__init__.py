"""From a teacher's file to a `Log`."""

import io
from collections.abc import Sequence
from pathlib import Path
from typing import IO, Any

import pandas as pd

from livekt_core.importing.choices import ChoiceNeededError, Choices
from livekt_core.importing.export import export_csv, template_csv
from livekt_core.importing.imported import Imported
from livekt_core.log import Log

__all__ = ["ChoiceNeededError", "Choices", "Imported", "Source", "export_csv", "read_file", "read_log", "template_csv"]

Source = str | Path | IO[Any] | pd.DataFrame


def read_file(source: Source, choices: Choices = Choices(), name: str | None = None) -> Imported:
    """Understand one file or table."""
    name = name or Path(str(getattr(source, "name", source if isinstance(source, str) else "table"))).name
    if not isinstance(source, pd.DataFrame):
        source = pd.read_csv(source, dtype=str, keep_default_na=False)
    answers = source.reindex(columns=["student", "question", "skill"]).astype("str").fillna("")
    answers["score"] = source["correct"].astype(float)
    answers["time"] = pd.to_datetime(source.get("time", pd.NaT), errors="coerce")
    ids = pd.Index(answers["student"].unique(), name="student")
    students = pd.DataFrame("", index=ids, columns=["name", "email", "id", "section", "group"])
    answers = answers.sort_values("time", kind="stable").reset_index(drop=True)
    return Imported(name, "Long table", answers, students, pd.DataFrame(columns=["row", "reason"]), choices.quiz)


def read_log(source: Source | Sequence[Source], pass_mark: float = 1.0, **choices: Any) -> Log:
    """Read one file or table."""
    source = source[0] if isinstance(source, list) else source
    answers = read_file(source, Choices(**choices)).answers
    answers["correct"] = (answers["score"] >= pass_mark).astype(int)
    return Log(answers[["student", "question", "skill", "correct", "time", "score"]])
