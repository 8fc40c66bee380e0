"""What a simulated student knows, and how that decides their answers."""

import math
from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.random import Generator

from livekt_core.models.builtin.codes import NO_SKILL
from livekt_core.pretraining.classroom import Learners, Makeup
from livekt_core.pretraining.questions import Questions


class Mind(NamedTuple):
    """One student's hidden state, for S skills, U units and Q questions."""

    ability: float
    group: int
    retry_talent: float
    spell: np.ndarray  # (1,)
    taught: np.ndarray  # (S,): shared with their teaching set
    talent: np.ndarray  # (S,)
    knows: np.ndarray  # (S,)
    practice: np.ndarray  # (S,)
    last_practised: np.ndarray  # (S,)
    unit_talent: np.ndarray  # (U,)
    knack: np.ndarray  # (Q,), drawn at the first try
    misses: np.ndarray  # (Q,)
    rights: np.ndarray  # (Q,)


@njit
def sigmoid(log_odds: float) -> float:
    return 1 / (1 + math.exp(-log_odds))


@njit
def new_mind(
    rng: Generator,
    room: Makeup,
    questions: Questions,
    ability: float,
    group: int,
    teaching_set: int,
) -> Mind:
    course, learners = room.course, room.learners
    count = len(questions.unit)
    return Mind(
        ability * learners.ability_spread,
        group,
        rng.normal(0, learners.retry_spread),
        rng.normal(0, 1, 1),
        questions.set_talent[teaching_set],
        rng.normal(0, learners.skill_spread, course.skills),
        rng.normal(0, 1, course.skills) + 0.7 * ability > -0.2,
        np.zeros(course.skills),
        np.zeros(course.skills),
        rng.normal(0, learners.unit_spread, course.units),
        np.empty(count, np.float32),
        np.zeros(count, np.int16),
        np.zeros(count, np.int16),
    )


@njit
def chance_at(
    rng: Generator,
    room: Makeup,
    questions: Questions,
    mind: Mind,
    asked: np.ndarray,
    correct: np.ndarray,
    step: int,
) -> float:
    """The true chance on `asked[step]`, given the student's answers before it."""
    learners, question = room.learners, asked[step]
    unit, misses, rights = questions.unit[question], mind.misses[question], mind.rights[question]
    if misses + rights == 0:
        mind.knack[question] = rng.normal(0, learners.question_spread)

    total, weakest, count = 0.0, np.inf, 0
    for skill in questions.skills[question]:
        if skill != NO_SKILL:
            kept = math.exp(-learners.forgetting * (step - mind.last_practised[skill]))
            level = mind.talent[skill] + learners.all_or_none * (mind.knows[skill] - 0.6)
            level += learners.learning * (math.log1p(mind.practice[skill] * kept) - 1)
            level = level * questions.skill_scale[skill] + mind.taught[skill]
            total, weakest, count = total + level, min(weakest, level), count + 1
    strength = mind.ability + mind.unit_talent[unit] + learners.spell_spread * mind.spell[0]
    strength += weakest if learners.weakest_link else total / math.sqrt(count)

    log_odds = questions.ease[question] + questions.discrimination[question] * strength
    log_odds += questions.group_ease[mind.group, question] + mind.knack[question]
    log_odds += learners.trend * math.tanh(step / 100)
    if step == 0 or questions.unit[asked[step - 1]] != unit:
        log_odds -= learners.warm_up
    elif asked[step - 1] != question:
        log_odds += learners.momentum * (2 * correct[step - 1] - 1)
    last = 1 + correct[step - 1] if step and questions.unit[asked[step - 1]] == unit else 0
    before = (
        1 + correct[step - 2]
        if last and step > 1 and questions.unit[asked[step - 2]] == unit
        else 0
    )
    log_odds += questions.quirks[questions.skills[question, 0], last, before]
    if rights:
        log_odds += learners.recall * (1 + 0.3 * math.log(rights))
    elif misses:
        log_odds *= 1 - learners.retry_luck
        log_odds += learners.retry_gain + learners.retry_slope * math.log(misses)
        log_odds += mind.retry_talent + questions.retry_ease[question] - learners.retry_luck
    if misses + rights and asked[step - 1] != question:
        log_odds += learners.return_gain
    guess = questions.guess[question]
    return guess + (1 - guess - room.course.slip) * sigmoid(log_odds)


@njit
def learn(rng: Generator, learners: Learners, mind: Mind, skills: np.ndarray, step: int) -> None:
    kept = math.exp(-1 / learners.spell_length)
    mind.spell[0] = kept * mind.spell[0] + math.sqrt(1 - kept**2) * rng.normal()
    for skill in skills:
        if skill != NO_SKILL:
            mind.practice[skill] += 1
            mind.last_practised[skill] = step
            mind.knows[skill] |= rng.random() < learners.insight * math.exp(0.5 * mind.ability)
