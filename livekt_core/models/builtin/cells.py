"""The table that the network reads for each query: its own row, its history and its classmates.

No cell of the query or its history holds what classmates did on the question being asked.
That is in the classmates' rows alone, so it reaches a prediction only through row attention.
"""

from typing import NamedTuple

import numpy as np

from livekt_core.models.builtin.compiling import Table, kernel
from livekt_core.models.builtin.tables import CIRCUMSTANCES, HABIT_COUNT, OWN_HABIT_COUNT

HISTORY_ROWS = 24
MAX_CLASSMATES = 64
LOOK_BACK = 200  # answers searched for history rows, or for classmates, on the same skill
COMPARED_QUESTIONS = 48  # the latest of each student, on which likeness is judged


def _cells(names: str, *blocks: tuple[str, str, int]) -> np.dtype:
    return np.dtype([*((name, "f4") for name in names.split()), *blocks])


QUERY = _cells(
    """
    expected tries rate rating variance surplus recent streak retry_share hindsight ease_faced
    first_surplus retry_surplus pattern_rating pattern_variance pattern_rate pattern_surplus
    skill_tries skill_rate skill_variance skill_surplus skill_recent skill_streak skill_gap
    weakest_skill new_skills untagged skill_count
    question_tries question_rate question_rating question_streak question_gap question_first
    class_answers class_size class_rate class_retry_share habit habit_variance pace
    """,
    ("situation", "f4", OWN_HABIT_COUNT),
    ("habits", "f4", HABIT_COUNT),
    ("precedent_surplus", "f4", CIRCUMSTANCES),
    ("precedent_weight", "f4", CIRCUMSTANCES),
)
HISTORY = _cells(
    """
    correct surplus residual hindsight ease ease_variance
    lag is_latest attempt same_question skill_overlap same_run covers_skills within_skills
    """
)
EVIDENCE = _cells(
    """
    tried first_correct first_surplus first_hindsight tries rate surplus same_try same_retry
    met_skill skill_tries skill_rate skill_surplus skill_first same_practice skill_rating
    answers rating rate_overall retry_share
    """
)
LIKENESS = _cells("shared agreement correlation recent_correlation rating_gap same_lead_in")


class Cells(NamedTuple):
    """For B queries, with H history rows and C classmate rows each. Unused rows are zero."""

    query: Table  # (B,) QUERY
    history: Table  # (B, H) HISTORY
    evidence: Table  # (B, C) EVIDENCE: what each classmate did
    likeness: Table  # (B, C) LIKENESS: how like the student they are
    answers: Table  # (B, H): each history row's place in the log, from 1
    classmates: Table  # (B, C): each classmate's code


def blank_cells(queries: int, students: int) -> Cells:
    classmates = min(max(students, 1), MAX_CLASSMATES)
    return Cells(
        np.zeros(queries, QUERY),
        np.zeros((queries, HISTORY_ROWS), HISTORY),
        np.zeros((queries, classmates), EVIDENCE),
        np.zeros((queries, classmates), LIKENESS),
        np.zeros((queries, HISTORY_ROWS), np.int32),
        np.zeros((queries, classmates), np.int32),
    )


def width(row: np.dtype) -> int:
    return row.itemsize // np.dtype("f4").itemsize


@kernel
def filled(slots: Table) -> int:
    """How many of a query's history or classmate rows are in use."""
    count = 0
    while count < len(slots) and slots[count]:
        count += 1
    return count
