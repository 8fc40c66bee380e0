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
