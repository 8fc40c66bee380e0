"""Plays out one classroom from the prior, answer by answer."""

import math
from typing import NamedTuple

import numpy as np
import pandas as pd
from numba import njit
from numpy.random import Generator

from livekt_core.models.builtin.codes import MAX_SKILLS, NO_SKILL, UNTAGGED, CodedAnswers, Steps
from livekt_core.pretraining.classroom import Makeup, Route
from livekt_core.pretraining.marking import mistakes, scores
from livekt_core.pretraining.mind import Mind, chance_at, learn, new_mind, sigmoid
from livekt_core.pretraining.questions import Questions, write_questions

MAX_LENGTH = 400  # answers per student
MAX_RETRIES = 40


class SimulatedClass(NamedTuple):
    answers: CodedAnswers
    chance: np.ndarray  # the true chance behind each answer


def simulate(rng: Generator, room: Makeup, students: int) -> SimulatedClass:
    """A class's answers in time order, with ids coded as `Codebook` would code them."""
    questions = write_questions(rng, room)
    groups = rng.integers(room.learners.groups, size=students)
    student, step, question, correct, chance = _sit_class(rng, room, questions, groups)
    order = np.argsort(_clock(rng, student, step, questions.unit[question]), kind="stable")
    student, question, correct, chance = (
        column[order] for column in (student, question, correct, chance)
    )

    course = room.course
    if course.named_by_unit:
        question = questions.unit_start[questions.unit[question]]
    skills = questions.skills[question]
    tags = np.where(skills == NO_SKILL, NO_SKILL, skills + UNTAGGED + 1).astype(np.int32)
    untagged = (rng.random(course.skills) < course.untagged)[skills[:, 0]]
    tags[untagged] = [UNTAGGED] + [NO_SKILL] * (MAX_SKILLS - 1)
    tags = tags[:, (tags != NO_SKILL).any(axis=0)]
    seat, question = ((pd.factorize(ids)[0] + 1).astype(np.int32) for ids in (student, question))

    answers = CodedAnswers(
        Steps(np.zeros_like(seat), seat, question, tags, ~untagged),
        correct.astype(np.float32),
        scores(rng, room.marking, question, correct, chance),
        mistakes(rng, room.marking, question, groups[student], correct, chance),
    )
    return SimulatedClass(answers, chance.astype(np.float32))


def _clock(rng: Generator, student: np.ndarray, step: np.ndarray, unit: np.ndarray) -> np.ndarray:
    """When each answer is given."""
    count = student.max() + 1
    start = rng.random(count)[student]
    kind = rng.random()
    if kind < 0.58:  # in step with each other
        return step + start
    if kind < 0.76:  # each at their own pace
        return (step + start * rng.uniform(1, 20)) * rng.lognormal(0, 0.3, count)[student]
    if kind < 0.82:  # a parallel class goes first, by a lesson or by a year
        return step + start + (start > 0.5) * rng.lognormal(2.5, 1)
    if kind < 0.94:  # each hands in a whole unit at once
        units_done = np.cumsum(np.diff(unit, prepend=-1) != 0)
        return units_done - units_done[step == 0][student] + start
    return student  # one after the other


@njit
def _sit_class(
    rng: Generator, room: Makeup, questions: Questions, groups: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Each answer's student, step, question, outcome and true chance, student by student."""
    route, learners = room.route, room.learners
    size = int(3 * len(groups) * route.length) + MAX_LENGTH
    student, step = np.empty(size, np.int64), np.empty(size, np.int64)
    asked, correct, chance = np.empty(size, np.int64), np.empty(size, np.int8), np.empty(size)
    set_ability = rng.normal(0, learners.set_spread, route.sets) * (route.sets > 1)
    course = np.arange(room.course.units)
    syllabuses = [
        rng.permutation(course) if route.sets_differ else np.roll(course, -start)
        for start in np.arange(route.sets) * len(course) // route.sets
    ]
    end = 0
    for index, group in enumerate(groups):
        camp = 1 if rng.random() < 0.5 else -1
        ability = camp * learners.two_camps + rng.normal(0, math.sqrt(1 - learners.two_camps**2))
        teaching_set = int(rng.random() ** 2 * route.sets)
        ability += set_ability[teaching_set]
        units = syllabuses[teaching_set][_unit_order(rng, route, len(course), ability)]
        stay = route.length_spread * (rng.normal() + learners.persistence * ability)
        length = min(max(int(route.length * math.exp(stay)), 1), MAX_LENGTH)
        own = slice(end, min(end + length, size))
        mind = new_mind(rng, room, questions, ability, group, teaching_set)
        done = _sit(rng, room, questions, mind, units, asked[own], correct[own], chance[own])
        student[end : end + done], step[end : end + done] = index, np.arange(done)
        end += done
    return student[:end], step[:end], asked[:end], correct[:end], chance[:end]


@njit
def _unit_order(rng: Generator, route: Route, units: int, ability: float) -> np.ndarray:
    if route.popularity:
        keys = rng.exponential(1.0, units) * np.arange(1, units + 1) ** route.popularity
    else:
        keys = np.arange(units) + rng.normal(0, route.order_noise, units)
    level = route.placement * ability + math.sqrt(1 - route.placement**2) * rng.normal()
    return np.argsort(keys)[int(units * route.late_start * sigmoid(1.7 * level)) :]


@njit
def _sit(
    rng: Generator,
    room: Makeup,
    questions: Questions,
    mind: Mind,
    units: np.ndarray,
    asked: np.ndarray,
    correct: np.ndarray,
    chance: np.ndarray,
) -> int:
    """Take one student through the course until the arrays are full, and say how far they got."""
    route, learners = room.route, room.learners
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
                    chance[step] = chance_at(rng, room, questions, mind, asked, correct, step)
                    correct[step] = rng.random() < chance[step]
                    learn(rng, learners, mind, questions.skills[question], step)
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


@njit
def _earlier_question(rng: Generator, asked: np.ndarray, mind: Mind) -> int:
    """Mostly a recent one, and preferably one that they have not had right."""
    for _ in range(3):
        question = asked[-1 - int(rng.random() ** 3 * len(asked))]
        if not mind.rights[question]:
            break
    return question
