import numpy as np
import pandas as pd
import pytest

from livekt_core.evaluation import replay
from tests.insights.helpers import log_of, run_of


def answers(students=20):
    """Each student has four flags, of which three miss, and two misses that were not flagged."""
    own = [(0.2, 0)] * 3 + [(0.2, 1)] + [(0.8, 0)] * 2 + [(0.8, 1)] * 4
    rows = [(f"s{number}", *row) for number in range(students) for row in own]
    return pd.DataFrame(rows, columns=["student", "chance", "correct"])


def test_the_scorecard_counts_flags_and_misses():
    card = replay.scorecard(answers())
    assert card.flags == 80
    assert card.flags_that_missed.value == pytest.approx(3 / 4)
    assert card.misses_flagged.value == pytest.approx(3 / 5)
    assert (card.predicted, card.observed) == (pytest.approx(0.56), 0.5)


def test_a_students_first_answer_is_not_scored():
    log = log_of([*run_of("a", "10"), *run_of("b", "0")])
    assert replay.rows_to_check(log).tolist() == [1]


def test_few_flags_give_no_figure_and_a_perfect_few_no_certainty():
    assert np.isnan(replay.scorecard(answers(2)).flags_that_missed.value)
    perfect = answers(4).assign(chance=lambda table: 0.1 + 0.8 * table["correct"])
    assert replay.scorecard(perfect).flags_that_missed.low < 0.9


def test_thin_data_is_called_thin():
    assert replay.is_thin(answers(5))
    assert replay.is_thin(answers().assign(correct=1))
    assert not replay.is_thin(answers(6))


def test_a_lead_is_measured_on_the_same_answers():
    ours = answers()
    assert replay.lead(ours, ours) == (0, 0, 0)
    assert replay.lead(ours, ours.assign(chance=0.5)).value == pytest.approx(0.2)


def test_groups_under_ten_are_hidden():
    groups = pd.Series(["big"] * 10 + ["small"] * 9 + [""], [f"s{number}" for number in range(20)])
    shown, hidden = replay.by_group(answers(), groups)
    assert (list(shown), shown["big"][0], hidden) == (["big"], 10, 1)
