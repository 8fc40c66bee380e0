from math import isnan, log

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import roc_auc_score

from livekt_core.evaluation.metrics import (
    Resamples,
    auc,
    calibration_bins,
    calibration_error,
    log_loss,
    with_interval,
)

scored = st.lists(st.tuples(st.booleans(), st.sampled_from([0, 0.2, 0.5, 0.9, 1])), max_size=30)


@settings(max_examples=50)
@given(scored)
def test_auc_is_the_share_of_pairs_in_the_right_order(answers):
    right, wrong = ([chance for was, chance in answers if was == side] for side in (True, False))
    pairs = [(a > b) + (a == b) / 2 for a in right for b in wrong]
    value = auc([was for was, _ in answers], [chance for _, chance in answers])
    assert value == pytest.approx(np.mean(pairs)) if pairs else isnan(value)


@settings(max_examples=50)
@given(scored)
def test_calibration_bins_hold_every_answer_whatever_the_order(answers):
    correct, chances = np.array(answers, dtype=float).reshape(-1, 2).T
    bins = calibration_bins(correct, chances, bins=3)
    assert len(bins) <= 3
    assert sum(group.answers for group in bins) == len(answers)
    assert np.allclose(bins, calibration_bins(correct[::-1], chances[::-1], bins=3))


def interval(correct, chances, students):
    return with_interval(auc(correct, chances), Resamples(students).auc(correct, chances))


def test_log_loss_and_calibration_error():
    assert log_loss([1, 0], [0.8, 0.4]) == pytest.approx(-(log(0.8) + log(0.6)) / 2)
    assert log_loss([1], [0.0]) < 14
    assert calibration_error([0, 0, 1, 1], [0.5] * 4) == 0
    assert calibration_error([0, 1, 1, 1], [0.1, 0.9, 0.9, 0.5]) == pytest.approx(0.2)


@pytest.mark.parametrize("metric", [auc, log_loss, calibration_error])
def test_no_answers_have_no_score(metric):
    assert isnan(metric([], []))
    assert np.isnan(interval([], [], [])).all()


def test_one_outcome_has_no_interval():
    assert np.isnan(interval([1, 1], [0.2, 0.4], ["a", "b"])).all()


def test_repeating_a_students_answers_does_not_narrow_the_interval():
    rng = np.random.default_rng(0)
    chances = rng.random(60)
    columns = rng.random(60) < chances, chances, np.arange(60)
    once = interval(*columns)
    assert once.low < auc(*columns[:2]) < once.high
    assert interval(*(np.tile(column, 10) for column in columns)) == pytest.approx(once)


def test_each_resample_has_the_auc_of_the_students_that_it_drew():
    rng = np.random.default_rng(1)
    chances, students = rng.random(20_000), rng.integers(10, size=20_000)
    correct, resamples = rng.random(20_000) < chances, Resamples(students, 3)
    slowly = [
        roc_auc_score(correct, chances, sample_weight=its[students])
        for its in resamples._times_drawn
    ]
    assert resamples.auc(correct, chances) == pytest.approx(slowly, abs=1e-4)
