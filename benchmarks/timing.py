"""What the speed benchmarks share."""

import statistics
import time
from collections.abc import Callable

import numpy as np
import pandas as pd

QUERY = ["student", "question", "skill"]


def lesson(students: int, answers_each: int) -> pd.DataFrame:
    """Students answer in step, each drawing from a bank of 20 questions on the current skill."""
    rng = np.random.default_rng(0)
    step, student = np.divmod(np.arange(students * answers_each), students)
    question = step // 10 * 20 + rng.integers(20, size=len(step))
    log_odds = rng.normal(0.5, 1, students)[student] + rng.normal(size=question.max() + 1)[question]
    ids = pd.DataFrame({"student": student, "question": question, "skill": question // 20})
    return ids.astype("str").assign(correct=(rng.logistic(size=len(step)) < log_odds).astype(int))


def median_seconds(job: Callable[[], object], runs: int = 9, *, warm: bool = True) -> float:
    if warm:
        job()
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        job()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def year(students: int, weeks: int = 40) -> pd.DataFrame:
    """Weekly quizzes of ten multiple-choice questions, untagged, with a few pupils away."""
    rng = np.random.default_rng(students)
    week, student, place = np.indices((weeks, students, 10)).reshape(3, -1)
    words = np.array([f"word{letter}{other}" for letter in "abcdefghij" for other in "klmnopqrst"])
    wordings = np.array([" ".join(rng.choice(words, 6)) + "?" for _ in range(10 * weeks)])
    margin = rng.normal(0.6, 1, students)[student] + rng.normal(0, 1, (weeks, 10))[week, place]
    correct = rng.random(len(week)) < 1 / (1 + np.exp(-margin))
    table = pd.DataFrame(
        {
            "student": [f"Pupil {number}" for number in student],
            "quiz": [f"Week {number + 1} {words[number // 2]}" for number in week],
            "question": [f"Q{number + 1}" for number in place],
            "wording": wordings[10 * week + place],
            "response": np.where(correct, "A", rng.choice([*"BCD"], len(week), p=[0.5, 0.3, 0.2])),
            "correct": correct.astype(int),
            "time": pd.Timestamp("2025-09-01 09:00:01")
            + pd.to_timedelta(604_800 * week + student, "s"),
        }
    )
    return table[rng.random((weeks, students))[week, student] > 0.04].reset_index(drop=True)
