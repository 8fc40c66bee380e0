"""Ways to cut a log into what a model may see and the answers that it must predict."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from livekt_core.errors import LogError
from livekt_core.log import Log

PAPER_LENGTHS = (5, 10, 15, 20)
PAPER_FEWEST_ANSWERS = 6
CLASS_SIZE = 30
CLASS_MOST_ANSWERS = 100  # of each student


@dataclass(frozen=True, eq=False)
class Case:
    """One forecast to make. `hidden` holds some students' next answers, and `seen` does not."""

    seen: Log
    hidden: pd.DataFrame
    test_students: frozenset[str] = frozenset()  # the paper keeps their rows out of the context

    @property
    def queries(self) -> pd.DataFrame:
        return self.hidden[["student", "question", "skill"]]


@dataclass(frozen=True, eq=False)
class Setting:
    """Cases that are scored together. `length` is the paper's T."""

    label: str
    cases: list[Case]
    length: int | None = None


def paper_settings(
    log: Log, lengths: Sequence[int] = PAPER_LENGTHS, folds: int = 1, seed: int = 0
) -> list[Setting]:
    """For each length T: predict the test students' answer T, given everyone's earlier answers
    and the other students' answer T. One fold means a single 80/20 split of the students.
    """
    counts = log.answers["student"].value_counts()
    students = np.sort(counts.index[counts >= PAPER_FEWEST_ANSWERS].to_numpy(dtype=str))
    splits = folds if folds > 1 else 5
    if len(students) < splits:
        raise LogError(
            f"The paper's protocol needs {splits} students with {PAPER_FEWEST_ANSWERS} or more "
            f"answers, and this log has {len(students)}. Try --protocol class."
        )
    order = np.random.default_rng(seed).permutation(students).tolist()
    lesson, step = _as_lesson(log.answers, order, max(lengths))
    # Another shuffle, so that a student's fold says nothing about their place in the lesson.
    dealt = np.random.default_rng([seed, 1]).permutation(students).tolist()
    test_sets = [frozenset(dealt[fold::splits]) for fold in range(folds)]

    settings = []
    for length in sorted(set(lengths)):
        cases = []
        for tested in test_sets:
            hide = lesson["student"].isin(tested) & (step == length - 1)
            if hide.any():
                cases.append(_case(lesson[(step < length) & ~hide], lesson[hide], tested))
        if cases:
            settings.append(Setting(f"T={length}", cases, length))
    if not settings:
        raise LogError(f"No test student has {min(lengths)} answers. Choose smaller --lengths.")
    return settings


def class_settings(log: Log, classes: int = 100, seed: int = 0) -> list[Setting]:
    """Stop a class of 30 at a random moment, and predict each student's next answer.

    A class is students who follow each other in the log, as real classmates tend to.
    """
    rng = np.random.default_rng(seed)
    answers = log.answers.groupby("student", sort=False).head(CLASS_MOST_ANSWERS)
    students = answers["student"].unique().tolist()
    size = min(CLASS_SIZE, len(students))
    cases = []
    for first in rng.integers(len(students) - size + 1, size=classes):
        order = rng.permutation(students[first : first + size]).tolist()
        lesson, _ = _as_lesson(answers, order, CLASS_MOST_ANSWERS)
        earliest, latest = 2 * size, int(0.9 * len(lesson))
        if earliest < latest:
            cut = rng.integers(earliest, latest)
            cases.append(_case(lesson.iloc[:cut], lesson.iloc[cut:].drop_duplicates("student")))
    if not cases:
        raise LogError("This log is too short to benchmark: it needs three answers per student.")
    return [Setting(f"Classes of {size}", cases)]


def _as_lesson(
    answers: pd.DataFrame, students: list[str], length: int
) -> tuple[pd.DataFrame, pd.Series]:
    """These students' first answers as if they worked side by side, and each answer's step.

    Real times would contradict that order, so they are dropped.
    """
    answers = answers[answers["student"].isin(students)]
    step = answers.groupby("student").cumcount()
    answers, step = answers[step < length], step[step < length]
    order = np.lexsort((pd.Index(students).get_indexer(pd.Index(answers["student"])), step))
    lesson = answers.iloc[order]
    no_times = pd.Series(pd.NaT, lesson.index, dtype=lesson["time"].dtype)
    return lesson.assign(time=no_times), step.iloc[order]


def _case(seen: pd.DataFrame, hidden: pd.DataFrame, tested: frozenset[str] = frozenset()) -> Case:
    return Case(Log(seen.reset_index(drop=True)), hidden.reset_index(drop=True), tested)
