"""Dresses simulated outcomes with part marks, and with the wrong options that were chosen."""

import numpy as np
from numpy.random import Generator
from scipy.special import expit, logit

from livekt_core.pretraining.classroom import Marking


def scores(
    rng: Generator, marking: Marking, question: np.ndarray, correct: np.ndarray, chance: np.ndarray
) -> np.ndarray:
    """Each answer's share of full marks, which says by how much it passed or failed."""
    if not marking.part_marked:
        return correct.astype(np.float32)
    count = question.max() + 1
    worth = rng.integers(max(2, marking.most_marks // 2), marking.most_marks + 1, count)
    out_of = np.where(rng.random(count) < marking.part_marked, worth, 1)[question]
    to_pass = np.ceil(marking.pass_mark * out_of)

    # An answer is right when a uniform draw falls below its chance. This is that draw.
    draw = rng.uniform(np.where(correct, 0, chance), np.where(correct, chance, 1))
    margin = _log_odds(chance) - _log_odds(draw)
    marks = np.round(out_of * expit(marking.steepness * margin + logit((to_pass - 0.5) / out_of)))
    marks = np.where(correct, np.maximum(marks, to_pass), np.minimum(marks, to_pass - 1))
    return (marks / out_of).astype(np.float32)


def mistakes(
    rng: Generator,
    marking: Marking,
    question: np.ndarray,
    group: np.ndarray,
    correct: np.ndarray,
    chance: np.ndarray,
) -> np.ndarray:
    """Which wrong option each answer chose, from 1; 0 if it was right or none is recorded."""
    if not marking.wrong_options:
        return np.zeros_like(question)
    shape = (question.max() + 1, marking.wrong_options)
    strength = _log_odds(chance)
    strength -= (np.bincount(question, strength) / np.bincount(question).clip(1))[question]
    pull = rng.normal(0, marking.option_spread, shape)[question]
    pull += rng.normal(0, marking.option_slope, shape)[question] * strength[:, None]
    pull += rng.normal(0, marking.group_habit, (group.max() + 1, *shape))[group, question]
    chosen = (pull + rng.gumbel(size=pull.shape)).argmax(axis=1) + 1
    return np.where(correct, 0, chosen).astype(np.int32)


def _log_odds(chance: np.ndarray) -> np.ndarray:
    return logit(chance.clip(1e-9, 1 - 1e-9))
