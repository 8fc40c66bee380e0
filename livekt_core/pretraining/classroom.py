"""The settings of one simulated class.

Effects are in log-odds. A spread is a standard deviation.
"""

from typing import NamedTuple


class Course(NamedTuple):
    """The questions, in units that share a topic."""

    units: int = 10
    unit_size: float = 8.0
    skills: int = 8
    mixed_units: float = 0.0  # chance that a question's skill is not its unit's
    extra_skills: float = 0.0  # mean number of further skills on a question
    untagged: float = 0.0  # share of skills that the log does not name
    named_by_unit: bool = False  # the log names only the unit, as if it were one question
    ease: float = 0.5
    question_spread: float = 1.0
    unit_spread: float = 0.3
    skill_spread: float = 0.4
    wave: float = 0.3  # spread of an ease that neighbouring questions share
    extra_skill_cost: float = 0.0
    ramp: float = 0.0  # ease lost from a unit's first question to its last
    course_ramp: float = 0.0  # ease lost from the first unit to the last
    section_size: int = 0  # this many units in a row take the same skills in the same order
    popular_ease: float = 0.0  # ease lost per log place in the order of units
    discrimination_spread: float = 0.25
    guess: float = 0.0
    slip: float = 0.02
    miskeyed: float = 0.0  # share of questions on which the able do worse


class Route(NamedTuple):
    """How students move through the course."""

    length: float = 60.0  # answers per student
    length_spread: float = 0.0
    order_noise: float = 0.0  # how far, in units, a student's order strays from the course's
    popularity: float = 0.0  # above 0, units are picked freely, with this Zipf exponent
    late_start: float = 0.0  # share of the course that a student may start beyond
    placement: float = 0.0  # how far ability, not luck, decides where they start
    sets: int = 1  # teaching sets, each of which starts at another place in the course
    sets_differ: bool = False  # and takes the units in an order of its own
    skip: float = 0.0  # chance of leaving out a unit
    shuffled: bool = False  # a unit's questions come in random order
    mastery: int = 0  # a unit ends after this many right in a row
    patience: float = 0.0  # chance of leaving a unit after any answer
    scaffolded: float = 0.0  # share of units that end if their first answer is right
    retry: float = 0.0  # chance of trying again after a miss
    repeat: float = 0.0  # chance of answering again after a right answer
    revisit: float = 0.0  # chance that a step goes back to an earlier question
    retake: float = 0.0  # chance of going through a unit again


class Learners(NamedTuple):
    """How students differ, learn and forget."""

    ability_spread: float
    set_spread: float  # of the mean ability of teaching sets, against 1 within a set
    set_skill_spread: float  # of a teaching set's talent for a skill
    two_camps: float  # how far ability splits into two levels, from 0 to 1
    skill_spread: float
    unit_spread: float
    question_spread: float
    all_or_none: float  # gap between knowing a skill and not
    insight: float  # chance per answer of crossing that gap
    weakest_link: bool  # a question is as hard as its worst skill
    learning: float  # gain per log answer on a skill
    forgetting: float
    warm_up: float  # cost of the first answer in a unit
    spell_spread: float
    spell_length: float
    trend: float  # gain over 100 answers
    quirks: float  # spread of an effect for each place in a unit and run of outcomes
    skill_quirks: float  # the same, for each skill
    skill_variety: float  # log spread, between skills, of how far students differ on them
    momentum: float  # effect of the previous outcome within a unit
    retry_gain: float
    retry_slope: float  # gain per log miss on one question
    return_gain: float  # further gain on coming back to a question after others
    retry_spread: float  # of the retry gain, between students and again between questions
    retry_luck: float  # share of a retry that is down to neither student nor question
    recall: float  # gain on a question that they have had right
    groups: int
    group_spread: float
    persistence: float  # how much longer able students stay


class Marking(NamedTuple):
    """What the log records about an answer, beyond right or wrong."""

    part_marked: float = 0.0  # share of questions that are worth several marks
    most_marks: int = 1
    pass_mark: float = 1.0
    steepness: float = 1.0  # log-odds of the score gained per log-odds of passing
    wrong_options: int = 0  # 0 where responses are not recorded
    option_spread: float = 0.0  # of how tempting each wrong option is
    option_slope: float = 0.0  # spread of how far that depends on the student's strength
    group_habit: float = 0.0  # spread of how far it depends on their hidden group


class Makeup(NamedTuple):
    course: Course
    route: Route
    learners: Learners
    marking: Marking
