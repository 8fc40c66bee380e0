"""Writes the questions of a simulated course."""

import math
from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.random import Generator

from livekt_core.models.builtin.codes import MAX_SKILLS, NO_SKILL
from livekt_core.pretraining.classroom import Course, Makeup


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
    quirks: np.ndarray  # (skills, 3, 3): by each of the two previous outcomes in the unit, if any
    skill_scale: np.ndarray  # (skills,)
    set_talent: np.ndarray  # (sets, skills)


@njit
def write_questions(rng: Generator, room: Makeup) -> Questions:
    course, route, learners = room.course, room.route, room.learners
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

    discrimination = rng.lognormal(0, course.discrimination_spread, count)
    is_miskeyed = rng.random(count) < course.miskeyed
    ease[is_miskeyed], discrimination[is_miskeyed] = -1.8, -0.4

    group_ease = rng.normal(0, learners.group_spread, (learners.groups, count))
    return Questions(
        unit_start,
        unit,
        skills,
        ease,
        discrimination,
        2 * course.guess * rng.random(count),
        group_ease - group_ease.sum(axis=0) / learners.groups,
        rng.random(course.units) < route.scaffolded,
        rng.normal(0, learners.retry_spread, count),
        rng.normal(0, learners.quirks, (3, 3))
        + rng.normal(0, 0.8 * learners.skill_quirks, (course.skills, 3, 1))
        + rng.normal(0, 0.5 * learners.skill_quirks, (course.skills, 3, 3)),
        rng.lognormal(-(learners.skill_variety**2) / 2, learners.skill_variety, course.skills),
        rng.normal(0, learners.set_skill_spread * (route.sets > 1), (route.sets, course.skills)),
    )


@njit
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
