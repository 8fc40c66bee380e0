"""Plays out one classroom from the prior, answer by answer."""

import math
from typing import NamedTuple

import numpy as np
import pandas as pd
from numba import njit
from numpy.random import Generator

from livekt_core.models.builtin.codes import MAX_SKILLS, NO_SKILL, UNTAGGED, Steps
from livekt_core.models.builtin.memory import sigmoid
from livekt_core.pretraining.classroom import Classroom, Course, Learners, Route

MAX_LENGTH = 400  # answers per student
MAX_RETRIES = 40


class SimulatedClass(NamedTuple):
    steps: Steps
    correct: np.ndarray
    chance: np.ndarray  # the true chance behind each answer


class Questions(NamedTuple):
    """Q questions in U units."""

    unit_start: np.ndarray  # (U + 1,)
    unit: np.ndarray  # (Q,)
    skills: np.ndarray  # (Q, MAX_SKILLS)
    ease: np.ndarray  # (Q,)
    discrimination: np.ndarray  # (Q,)
    guess: np.ndarray  # (Q,)
    group_ease: np.ndarray  # (groups, Q)
    scaffolded: np.ndarray  # (U,)
    retry_ease: np.ndarray  # (Q,)
    quirks: np.ndarray  # (3, 3): by each of the two previous outcomes in the unit, if any


def simulate(rng: Generator, room: Classroom, students: int) -> SimulatedClass:
    """A class's answers in time order, with ids coded as `Codebook` would code them."""
    questions = _write_questions(rng, room)
    student, step, question, correct, chance = _sit_class(rng, room, questions, students)
    order = np.argsort(_clock(rng, student, step, questions.unit[question]), kind="stable")
    student, question = student[order], question[order]

    course = room.course
    if course.named_by_unit:
        question = questions.unit_start[questions.unit[question]]
    skills = questions.skills[question]
    tags = np.where(skills == NO_SKILL, NO_SKILL, skills + UNTAGGED + 1).astype(np.int32)
    untagged = (rng.random(course.skills) < course.untagged)[skills[:, 0]]
    tags[untagged] = [UNTAGGED] + [NO_SKILL] * (MAX_SKILLS - 1)
    student, question = ((pd.factorize(ids)[0] + 1).astype(np.int32) for ids in (student, question))
    return SimulatedClass(Steps(student, question, tags), correct[order], chance[order])


def _clock(rng: Generator, student: np.ndarray, step: np.ndarray, unit: np.ndarray) -> np.ndarray:
    """When each answer is given."""
    count = student.max() + 1
    start = rng.random(count)[student]
    kind = rng.random()
    if kind < 0.65:  # in step with each other
        return step + start
    if kind < 0.85:  # each at their own pace
        return (step + start * rng.uniform(1, 20)) * rng.lognormal(0, 0.3, count)[student]
    if kind < 0.93:  # each hands in a whole unit at once
        units_done = np.cumsum(np.diff(unit, prepend=-1) != 0)
        return units_done - units_done[step == 0][student] + start
    return student  # one after the other


@njit(cache=True)
def _write_questions(rng: Generator, room: Classroom) -> Questions:
    course, route, learners = room
    sizes = np.full(course.units, int(course.unit_size))
    if course.units > 1 and course.unit_size > 1:
        sizes = np.maximum(1, course.unit_size * rng.lognormal(0, 0.35, course.units)).astype(
            np.int64
        )
    unit_start = np.concatenate((np.zeros(1, np.int64), np.cumsum(sizes)))
    count = unit_start[-1]
    unit = np.repeat(np.arange(course.units), sizes)
    skills = np.full((count, MAX_SKILLS), NO_SKILL, np.int32)
    ease = course.ease + rng.normal(0, course.question_spread, count)
    skill_ease = rng.normal(0, course.skill_spread, course.skills)

    wave = rng.normal()
    for index in range(course.units):
        topic, unit_ease = int(rng.random() * course.skills), rng.normal(0, course.unit_spread)
        unit_ease -= course.course_ramp * ((index + 0.5) / course.units - 0.5)
        unit_ease -= course.popular_ease * math.log((index + 1) / math.sqrt(course.units))
        for place in range(sizes[index]):
            question = unit_start[index] + place
            if course.section_size:
                topic = (
                    index // course.section_size * int(course.unit_size) + place
                ) % course.skills
            tags = _tag(rng, course, topic, skills[question])
            wave = 0.8 * wave + 0.6 * rng.normal()
            ease[question] += unit_ease + course.wave * wave
            ease[question] -= course.ramp * ((place + 0.5) / sizes[index] - 0.5)
            ease[question] -= course.extra_skill_cost * math.log(tags / (1 + course.extra_skills))
            for skill in skills[question, :tags]:
                ease[question] += skill_ease[skill] / math.sqrt(tags)

    group_ease = rng.normal(0, learners.group_spread, (learners.groups, count))
    return Questions(
        unit_start,
        unit,
        skills,
        ease,
        rng.lognormal(0, course.discrimination_spread, count),
        2 * course.guess * rng.random(count),
        group_ease - group_ease.sum(axis=0) / learners.groups,
        rng.random(course.units) < route.scaffolded,
        rng.normal(0, learners.retry_spread, count),
        rng.normal(0, learners.quirks, (3, 3)),
    )


@njit(cache=True)
def _tag(rng: Generator, course: Course, topic: int, out: np.ndarray) -> int:
    """Give a question its skills, and say how many. Low-numbered skills are the commonest."""
    out[0] = (
        int(rng.random() ** 1.5 * course.skills) if rng.random() < course.mixed_units else topic
    )
    count = 1
    for _ in range(min(rng.poisson(course.extra_skills), MAX_SKILLS - 1)):
        skill = int(rng.random() ** 1.5 * course.skills)
        if skill not in out:
            out[count] = skill
            count += 1
    return count


@njit(cache=True)
def _sit_class(
    rng: Generator, room: Classroom, questions: Questions, students: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Each answer's student, step, question, outcome and true chance, student by student."""
    route, learners = room.route, room.learners
    size = int(3 * students * route.length) + MAX_LENGTH
    student, step = np.empty(size, np.int64), np.empty(size, np.int64)
    asked, correct, chance = np.empty(size, np.int64), np.empty(size, np.int8), np.empty(size)
    set_ability = rng.normal(0, learners.set_spread, route.sets) * (route.sets > 1)
    end = 0
    for index in range(students):
        camp = 1 if rng.random() < 0.5 else -1
        ability = camp * learners.two_camps + rng.normal(0, math.sqrt(1 - learners.two_camps**2))
        teaching_set = int(rng.random() ** 2 * route.sets)
        ability += set_ability[teaching_set]
        units = _unit_order(rng, route, room.course.units, ability)
        units = (units + teaching_set * room.course.units // route.sets) % room.course.units
        stay = route.length_spread * (rng.normal() + learners.persistence * ability)
        length = min(max(int(route.length * math.exp(stay)), 1), MAX_LENGTH)
        own = slice(end, min(end + length, size))
        done = _sit(rng, room, questions, ability, units, asked[own], correct[own], chance[own])
        student[end : end + done], step[end : end + done] = index, np.arange(done)
        end += done
    return student[:end], step[:end], asked[:end], correct[:end], chance[:end]


@njit(cache=True)
def _unit_order(rng: Generator, route: Route, units: int, ability: float) -> np.ndarray:
    if route.popularity:
        keys = rng.exponential(1.0, units) * np.arange(1, units + 1) ** route.popularity
    else:
        keys = np.arange(units) + rng.normal(0, route.order_noise, units)
    level = route.placement * ability + math.sqrt(1 - route.placement**2) * rng.normal()
    return np.argsort(keys)[int(units * route.late_start * sigmoid(1.7 * level)) :]


class Mind(NamedTuple):
    """One student's hidden state, for S skills, U units and Q questions."""

    ability: float
    group: int
    retry_talent: float
    spell: np.ndarray  # (1,)
    talent: np.ndarray  # (S,)
    knows: np.ndarray  # (S,)
    practice: np.ndarray  # (S,)
    last_practised: np.ndarray  # (S,)
    unit_talent: np.ndarray  # (U,)
    knack: np.ndarray  # (Q,), drawn at the first try
    misses: np.ndarray  # (Q,)
    rights: np.ndarray  # (Q,)


@njit(cache=True)
def _sit(
    rng: Generator,
    room: Classroom,
    questions: Questions,
    ability: float,
    units: np.ndarray,
    asked: np.ndarray,
    correct: np.ndarray,
    chance: np.ndarray,
) -> int:
    """Take one student through the course until the arrays are full, and say how far they got."""
    course, route, learners = room
    count = len(questions.unit)
    mind = Mind(
        ability * learners.ability_spread,
        int(rng.random() * learners.groups),
        rng.normal(0, learners.retry_spread),
        rng.normal(0, 1, 1),
        rng.normal(0, learners.skill_spread, course.skills),
        rng.normal(0, 1, course.skills) + 0.7 * ability > -0.2,
        np.zeros(course.skills),
        np.zeros(course.skills),
        rng.normal(0, learners.unit_spread, course.units),
        np.empty(count, np.float32),
        np.zeros(count, np.int16),
        np.zeros(count, np.int16),
    )
    step = 0
    for unit in units:
        take = step == 0 or rng.random() >= route.skip
        while take:
            plan = np.arange(questions.unit_start[unit], questions.unit_start[unit + 1])
            place = streak = 0
            while place < len(plan):
                if step and rng.random() < route.revisit:
                    question = _earlier_question(rng, asked[:step], mind)
                else:
                    pick = place + int(rng.random() * (len(plan) - place)) * route.shuffled
                    question, plan[pick] = plan[pick], plan[place]
                    place += 1
                first_try = step
                for _ in range(MAX_RETRIES):
                    if step == len(asked):
                        return step
                    asked[step] = question
                    chance[step] = _chance(rng, room, questions, mind, asked, correct, step)
                    correct[step] = rng.random() < chance[step]
                    _learn(rng, learners, mind, questions.skills[question], step)
                    (mind.rights if correct[step] else mind.misses)[question] += 1
                    step += 1
                    if rng.random() >= (route.repeat if correct[step - 1] else route.retry):
                        break
                streak = streak + 1 if correct[first_try] else 0
                passed = questions.scaffolded[unit] and place == 1 and streak == 1
                if passed or 0 < route.mastery <= streak or rng.random() < route.patience:
                    break
            take = rng.random() < route.retake
    return step


@njit(cache=True)
def _earlier_question(rng: Generator, asked: np.ndarray, mind: Mind) -> int:
    """Mostly a recent one, and preferably one that they have not had right."""
    for _ in range(3):
        question = asked[-1 - int(rng.random() ** 3 * len(asked))]
        if not mind.rights[question]:
            break
    return question


@njit(cache=True)
def _chance(
    rng: Generator,
    room: Classroom,
    questions: Questions,
    mind: Mind,
    asked: np.ndarray,
    correct: np.ndarray,
    step: int,
) -> float:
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
    log_odds += questions.quirks[last, before]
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


@njit(cache=True)
def _learn(rng: Generator, learners: Learners, mind: Mind, skills: np.ndarray, step: int) -> None:
    kept = math.exp(-1 / learners.spell_length)
    mind.spell[0] = kept * mind.spell[0] + math.sqrt(1 - kept**2) * rng.normal()
    for skill in skills:
        if skill != NO_SKILL:
            mind.practice[skill] += 1
            mind.last_practised[skill] = step
            mind.knows[skill] |= rng.random() < learners.insight * math.exp(0.5 * mind.ability)
