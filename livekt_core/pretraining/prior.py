"""What kinds of class there are: the distribution that the model is pretrained on."""

from collections.abc import Callable

import numpy as np

from livekt_core.pretraining.classroom import Course, Learners, Makeup, Marking, Route
from livekt_core.pretraining.dice import Dice


def draw_classroom(rng: np.random.Generator) -> Makeup:
    dice = Dice(rng)
    shares = np.array(list(STYLES.values()))
    style = list(STYLES)[rng.choice(len(STYLES), p=shares / shares.sum())]
    room = Makeup(_any_course(dice), _any_route(dice), _any_learners(dice), _any_marking(dice))
    return style(dice, room)


def _any_course(dice: Dice) -> Course:
    return Course(
        extra_skills=dice.sometimes(0.15, 0.2, 1.5),
        untagged=1.0 if dice.chance(0.15) else dice.sometimes(0.15, 0, 0.4),
        ease=dice.normal(0.7, 0.8),
        question_spread=dice.between(0.6, 1.6),
        unit_spread=dice.between(0, 0.7),
        skill_spread=dice.between(0.1, 1.0),
        wave=dice.sometimes(0.5, 0.1, 0.8),
        extra_skill_cost=dice.between(0, 1),
        ramp=dice.sometimes(0.3, -0.4, 1.2),
        course_ramp=dice.sometimes(0.3, -0.5, 2),
        discrimination_spread=dice.between(0.1, 0.45),
        guess=dice.sometimes(0.4, 0, 0.25),
        slip=dice.between(0, 0.06),
    )


def _any_route(dice: Dice) -> Route:
    return Route(length=dice.scale(20, 130), length_spread=dice.sometimes(0.6, 0.1, 0.9))


def _any_learners(dice: Dice) -> Learners:
    return Learners(
        ability_spread=dice.scale(0.45, 1.4),
        set_spread=dice.between(0.3, 1.2),
        set_skill_spread=dice.between(0, 0.7),
        two_camps=dice.sometimes(0.15, 0.3, 0.9),
        skill_spread=dice.between(0.1, 0.8),
        unit_spread=dice.between(0, 0.6),
        question_spread=dice.between(0.2, 1.0),
        all_or_none=dice.sometimes(0.3, 0.5, 2.5),
        insight=dice.between(0.02, 0.25),
        weakest_link=dice.chance(0.4),
        learning=dice.sometimes(0.7, 0, 0.35),
        forgetting=dice.sometimes(0.5, 0, 0.03),
        warm_up=dice.sometimes(0.4, 0, 0.5),
        spell_spread=dice.between(0.1, 0.7),
        spell_length=dice.scale(3, 60),
        trend=dice.normal(0, 0.3),
        quirks=dice.sometimes(0.5, 0.1, 0.45),
        skill_quirks=dice.sometimes(0.5, 0.1, 0.5),
        skill_variety=dice.between(0, 0.6),
        momentum=dice.sometimes(0.4, 0, 0.4),
        retry_gain=dice.normal(0.2, 0.5),
        retry_slope=dice.normal(0, 0.25),
        return_gain=dice.normal(-0.2, 0.45),
        retry_spread=dice.between(0, 0.7),
        retry_luck=dice.between(0, 0.6),
        recall=dice.between(-0.2, 1.3),
        groups=dice.count(2, 5),
        group_spread=dice.sometimes(0.4, 0.1, 0.7),
        persistence=dice.normal(0.05, 0.15),
    )


def _any_marking(dice: Dice, with_responses: float = 0.15) -> Marking:
    return Marking(
        part_marked=min(dice.sometimes(0.15, 0.1, 1.5), 1.0),
        most_marks=dice.count(2, 12),
        pass_mark=1.0 if dice.chance(0.4) else dice.between(0.4, 0.8),
        steepness=dice.scale(0.4, 1.5),
        wrong_options=dice.count(2, 8) if dice.chance(with_responses) else 0,
        option_spread=dice.between(0.4, 1.4),
        option_slope=dice.between(0.1, 0.6),
        group_habit=dice.sometimes(0.5, 0.3, 2.5),
    )


def _weekly_quizzes(dice: Dice, room: Makeup) -> Makeup:
    size = dice.scale(4, 20)
    course = room.course._replace(
        units=int(room.route.length / size) + 2,
        unit_size=size,
        skills=dice.count(2, 30),
        mixed_units=dice.between(0, 1),
        untagged=1.0 if dice.chance(0.2) else room.course.untagged,
        miskeyed=dice.sometimes(0.2, 0, 0.06),
    )
    route = room.route._replace(
        length_spread=room.route.length_spread / 2,
        order_noise=dice.sometimes(0.3, 0.2, 2),
        skip=dice.sometimes(0.6, 0, 0.3),
        shuffled=dice.chance(0.3),
        retry=dice.sometimes(0.12, 0.2, 0.9),
        revisit=dice.sometimes(0.2, 0, 0.05),
        retake=dice.sometimes(0.4, 0, 0.3),
    )
    return Makeup(course, route, room.learners, _any_marking(dice, with_responses=0.5))


def _exam(dice: Dice, room: Makeup) -> Makeup:
    size = dice.count(8, 50)
    course = room.course._replace(
        units=1,
        unit_size=size,
        skills=dice.count(2, 12),
        mixed_units=1.0,
        extra_skills=dice.sometimes(0.6, 0.5, 2.5),
        ease=dice.normal(0.4, 0.6),
        question_spread=dice.between(0.4, 1.2),
        extra_skill_cost=dice.between(0.4, 2.0),
        wave=dice.sometimes(0.2, 0.1, 0.6),
        untagged=1.0 if dice.chance(0.3) else 0.0,
        miskeyed=dice.sometimes(0.2, 0, 0.06),
    )
    learners = room.learners._replace(
        ability_spread=dice.scale(0.7, 2.8),
        two_camps=dice.sometimes(0.4, 0.3, 0.9),
        learning=0.0,
        insight=0.0,
        warm_up=0.0,
        spell_spread=dice.sometimes(0.4, 0, 0.4),
        quirks=0.0,
        skill_quirks=0.0,
        momentum=0.0,
    )
    route = Route(length=2.0 * size, shuffled=dice.chance(0.1))
    return Makeup(course, route, learners, _any_marking(dice, with_responses=0.6))


def _hidden_groups(dice: Dice, room: Makeup) -> Makeup:
    """Strengths that no tag reveals, such as those of pupils from different schools."""
    course, route, learners, marking = (_exam if dice.chance(0.6) else _weekly_quizzes)(dice, room)
    course = course._replace(
        skills=dice.count(1, 4),
        extra_skills=0.0,
        question_spread=dice.between(0.3, 1.1),
    )
    learners = learners._replace(
        ability_spread=dice.between(0.1, 1.0),
        all_or_none=0.0,
        groups=dice.count(2, 4),
        group_spread=dice.between(0.8, 2.2),
    )
    return Makeup(course, route, learners, marking)


def _misconceptions(dice: Dice, room: Makeup) -> Makeup:
    """Students who are about as able as each other, but go wrong in their own group's ways."""
    course, route, learners, marking = _hidden_groups(dice, room)
    learners = learners._replace(group_spread=dice.between(0, 0.8))
    marking = marking._replace(wrong_options=dice.count(2, 6), group_habit=dice.between(1.2, 3.5))
    return Makeup(course, route, learners, marking)


def _marked_tests(dice: Dice, room: Makeup) -> Makeup:
    """A markbook: each entry is a whole test, so it varies little by luck, and few may pass."""
    course, route, learners, marking = _weekly_quizzes(dice, room)
    course = course._replace(ease=dice.normal(-0.5, 2.5), guess=0.0, slip=0.0, miskeyed=0.0)
    route = route._replace(length=dice.scale(5, 40), retry=0.0, retake=0.0)
    learners = learners._replace(ability_spread=dice.scale(1.2, 4))
    marking = marking._replace(
        part_marked=1.0,
        most_marks=dice.count(10, 200),
        steepness=dice.scale(0.2, 0.6),
        wrong_options=0,
    )
    return Makeup(course, route, learners, marking)


def _mastery_practice(dice: Dice, room: Makeup) -> Makeup:
    units = dice.count(8, 100)
    course = room.course._replace(
        units=units,
        unit_size=dice.scale(10, 150),
        skills=max(2, int(units * dice.between(0.5, 1.5))),
        named_by_unit=dice.chance(0.35),
        question_spread=dice.between(0.3, 1.2),
        skill_spread=dice.between(0.4, 1.3),
        ease=dice.normal(0.9, 0.7),
        popular_ease=dice.sometimes(0.5, 0, 0.3),
        wave=0.0,
        ramp=0.0,
    )
    route = room.route._replace(
        order_noise=dice.scale(0.3, 60),
        popularity=dice.sometimes(0.35, 0.5, 1.5),
        sets=dice.count(2, 60) if dice.chance(0.7) else 1,
        sets_differ=dice.chance(0.5),
        skip=dice.between(0, 0.4),
        shuffled=True,
        mastery=int(dice.rng.choice([3, 3, 3, 4, 5, 0])),
        patience=dice.scale(0.02, 0.25),
        retry=dice.sometimes(0.08, 0.2, 0.9),
        retake=dice.sometimes(0.5, 0, 0.15),
    )
    learners = room.learners._replace(
        unit_spread=dice.between(0.2, 1.0),
        all_or_none=dice.sometimes(0.6, 0.5, 3.0),
        learning=dice.between(0, 0.4),
        momentum=dice.sometimes(0.6, 0, 0.5),
        warm_up=dice.between(0, 0.7),
    )
    return Makeup(course, route, learners, room.marking)


def _free_choice(dice: Dice, room: Makeup) -> Makeup:
    """An online judge: pick a problem, and try until it passes or you give up."""
    course = room.course._replace(
        units=dice.count(10, 1500),
        unit_size=1.0 if dice.chance(0.5) else dice.between(2, 6),
        skills=dice.count(3, 35),
        mixed_units=1.0,
        extra_skills=dice.sometimes(0.6, 0.3, 2),
        untagged=1.0 if dice.chance(0.4) else dice.between(0, 0.3),
        ease=dice.normal(0, 0.6),
        question_spread=dice.between(0.8, 1.8),
        skill_spread=dice.between(0.1, 0.5),
        extra_skill_cost=dice.between(0, 0.5),
        popular_ease=dice.between(0.05, 0.5),
        course_ramp=0.0,
        wave=0.0,
        guess=0.0,
    )
    route = room.route._replace(
        length=dice.scale(10, 130),
        length_spread=dice.sometimes(0.7, 0.3, 1.3),
        popularity=dice.between(0.3, 1.3),
        patience=dice.between(0, 0.15),
        retry=dice.between(0.55, 0.95),
        repeat=dice.between(0, 0.1),
        revisit=dice.between(0, 0.15),
    )
    learners = room.learners._replace(
        ability_spread=dice.between(0.3, 1.1),
        skill_spread=dice.between(0.1, 0.5),
        question_spread=dice.between(0.4, 1.2),
        all_or_none=0.0,
        learning=dice.between(0, 0.15),
        trend=dice.normal(0.3, 0.4),
        persistence=dice.between(0, 0.5),
        retry_gain=dice.normal(0.1, 0.4),
        retry_slope=dice.normal(0.05, 0.2),
        recall=dice.between(0.3, 2.5),
    )
    return Makeup(course, route, learners, room.marking)


def _hard_contest(dice: Dice, room: Makeup) -> Makeup:
    """A few problems from easy to hopeless. Most submissions fail, and fail again."""
    course, route, learners, marking = _free_choice(dice, room)
    course = course._replace(
        units=dice.count(5, 40),
        unit_size=1.0,
        ease=dice.normal(-1.3, 0.7),
        course_ramp=dice.between(1, 5),
        question_spread=dice.between(0.3, 1.2),
        popular_ease=0.0,
    )
    route = route._replace(
        length=dice.scale(6, 60),
        length_spread=dice.between(0.4, 1.0),
        popularity=0.0,
        order_noise=course.units * dice.between(0.05, 0.4),
        skip=dice.between(0, 0.4),
        retry=dice.between(0.6, 0.96),
        repeat=dice.sometimes(0.4, 0, 0.1),
        revisit=dice.between(0, 0.25),
    )
    learners = learners._replace(
        ability_spread=dice.between(0.6, 1.8),
        trend=0.0,
        retry_gain=dice.normal(-0.1, 0.5),
        retry_slope=dice.normal(-0.1, 0.25),
    )
    return Makeup(course, route, learners, marking)


def _tutored_problems(dice: Dice, room: Makeup) -> Makeup:
    """Problems of several steps, with hints or retries."""
    units = dice.count(15, 400)
    course = room.course._replace(
        units=units,
        unit_size=dice.between(2, 9),
        skills=dice.count(8, 90),
        mixed_units=dice.between(0.1, 0.8),
        ease=dice.normal(1.0, 1.1),
        section_size=dice.count(3, 20) if dice.chance(0.35) else 0,
        extra_skills=dice.sometimes(0.3, 0.1, 0.8),
    )
    route = room.route._replace(
        order_noise=units * dice.scale(0.003, 1),
        skip=dice.between(0, 0.3),
        sets=dice.count(2, 20) if dice.chance(0.3) else 1,
        scaffolded=dice.sometimes(0.5, 0.5, 1),
        retry=dice.sometimes(0.55, 0.7, 0.99),
        repeat=dice.sometimes(0.3, 0, 0.04),
        revisit=dice.sometimes(0.5, 0, 0.06),
    )
    learners = room.learners._replace(
        ability_spread=dice.scale(0.35, 1.1),
        retry_gain=dice.normal(-0.1, 0.6),
        retry_slope=dice.normal(0.1, 0.25),
    )
    return Makeup(course, route, learners, room.marking)


def _flashcards(dice: Dice, room: Makeup) -> Makeup:
    course = room.course._replace(
        units=dice.count(3, 30), unit_size=dice.scale(4, 20), skills=dice.count(1, 20)
    )
    route = room.route._replace(
        length=dice.scale(50, 300),
        order_noise=dice.scale(0.1, 10),
        shuffled=dice.chance(0.6),
        retry=dice.sometimes(0.3, 0.1, 0.8),
        revisit=dice.between(0.1, 0.85),
        retake=dice.sometimes(0.6, 0.3, 0.8),
    )
    learners = room.learners._replace(
        retry_gain=dice.between(0.3, 1.5),
        retry_slope=dice.between(0, 0.5),
        recall=dice.between(0.6, 2.2),
    )
    return Makeup(course, route, learners, room.marking)


def _levelled_bank(dice: Dice, room: Makeup) -> Makeup:
    """Questions run from easy to hard, and each student works on their own stretch of them."""
    course, route, learners, marking = _weekly_quizzes(dice, room)
    stretches = dice.between(1.5, 4)
    course = course._replace(
        units=int(course.units * stretches),
        course_ramp=dice.between(1, 5),
        question_spread=dice.between(0.2, 1),
    )
    route = route._replace(late_start=1 - 1 / stretches, placement=dice.sometimes(0.5, 0, 0.9))
    return Makeup(course, route, learners, marking)


STYLES: dict[Callable[[Dice, Makeup], Makeup], int] = {
    _weekly_quizzes: 20,
    _exam: 14,
    _hidden_groups: 6,
    _misconceptions: 4,
    _marked_tests: 4,
    _mastery_practice: 23,
    _free_choice: 14,
    _hard_contest: 6,
    _tutored_problems: 16,
    _flashcards: 4,
    _levelled_bank: 3,
}
