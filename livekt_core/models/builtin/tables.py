"""The tables that hold what is known about a class, laid out for compiled code."""

from typing import NamedTuple

import numpy as np

from livekt_core.models.builtin.codes import MAX_SKILLS, NO_SKILL, Steps
from livekt_core.models.builtin.compiling import Table
from livekt_core.models.builtin.pairs import KEY, Pairs, grown, grown_pairs, no_pairs

KEPT_OUTCOMES = 62  # a tally keeps this many first outcomes, as bits

# Prior variances of the ratings, in log-odds.
STUDENT_VARIANCE, SKILL_VARIANCE, QUESTION_VARIANCE = 0.6, 0.4, 0.7
ON_SKILL_VARIANCE, ON_QUESTION_VARIANCE, PATTERN_VARIANCE = 0.35, 0.5, 0.08

RUN_LENGTH = 3
RUNS = 2 ** (RUN_LENGTH + 1) - 1  # the runs of right and wrong up to that long
PATTERN_COUNT = 4 * RUNS  # for each kind of move that `pattern_of` tells apart
CIRCUMSTANCES = 4  # the ways in which a precedent can be like a step

# The situations that a class can have a habit in, with the prior variance of each.
HABITS = {
    "always": 1.0,
    "retry_after_miss": 0.4,
    "repeat_after_right": 0.6,
    "return_after_miss": 0.3,
    "return_after_right": 0.6,
    "earlier_tries": 0.1,
    "skill_practice": 0.03,
    "new_skill": 0.08,
    "skill_count": 0.4,
    "previous_residual_on_skill": 0.2,
    "previous_residual_elsewhere": 0.1,
    "student_rating": 0.15,
    "student_skill_rating": 0.3,
    "previous_question_rating": 0.08,
    "skill_rating": 0.25,
    "question_rating": 0.15,
}
HABIT_COUNT = len(HABITS)
# The last two situations are what classmates did on this step, which only row attention may see.
OWN_HABIT_COUNT = HABIT_COUNT - 2

# A run of answers, and the rating that they led to.
_TALLY = [
    ("tries", "i4"),
    ("right", "i4"),
    ("streak", "i4"),  # right answers in a row; negative for misses
    ("latest", "i4"),  # row of `answers`
    ("outcomes", "i8"),
    ("run", "i8"),  # the last RUN_LENGTH outcomes, as bits
    ("surplus", "f8"),  # sum of outcomes less what ability and habits alone would expect
    ("recent", "f8"),  # a fast-fading mean of the same
    ("rating", "f8"),
    ("variance", "f8"),
]
STUDENT = np.dtype(
    [
        *_TALLY,
        ("first_skill", "i4"),
        ("questions", "i4"),
        ("latest_question", "i4"),
        ("retry_surplus", "f8"),
    ],
    align=True,
)
TOPIC = np.dtype([*_TALLY, ("latest_starter", "i4")], align=True)
PAIR = np.dtype(
    [
        *_TALLY,
        *KEY,
        ("first", "i4"),  # row of `answers`
        ("first_residual", "f4"),
        ("students_previous", "i4"),  # the pair that this student started before this one
        ("topics_previous", "i4"),  # the pair that was started on this topic before this one
    ],
    align=True,
)
PRECEDENT = np.dtype([*KEY, ("tries", "i4"), ("surplus", "f8")], align=True)
ANSWER = np.dtype(
    [
        ("student", "i4"),
        ("question", "i4"),
        ("skills", "i4", MAX_SKILLS),
        ("correct", "i4"),
        ("step", "i4"),  # earlier answers by this student
        ("attempt", "i4"),  # earlier answers by this student to this question
        ("students_previous", "i4"),
        ("skills_previous", "i4"),  # anyone's previous answer with the same first skill
        ("habit", "f8"),  # log-odds from the class's habits
        ("surplus", "f8"),
        ("residual", "f8"),  # the outcome less the ratings' whole prediction
        ("push", "f8"),  # how far it moved a rating, per unit of variance
    ],
    align=True,
)
WHOLE_CLASS = np.dtype(
    [
        ("answers", "i8"),
        ("right", "i8"),
        ("retries", "i8"),
        ("students", "i8"),
        ("log_skill_counts", "f8"),
        ("habits", "f8", HABIT_COUNT),
        ("habit_covariance", "f8", (HABIT_COUNT, HABIT_COUNT)),
        # Scratch space for the step in hand, since kernels cannot allocate.
        ("situation", "f8", HABIT_COUNT),
        ("leverage", "f8", HABIT_COUNT),
    ]
)


class Memory(NamedTuple):
    answers: Table
    students: Table
    questions: Table
    skills: Table
    patterns: Table  # a row for each `pattern_of`
    on_question: Pairs
    on_skill: Pairs
    skill_precedents: Pairs  # by circumstance and skill
    question_precedents: Pairs  # each question's part in a row of those
    whole_class: Table  # (1,)


def empty_memory() -> Memory:
    def blank_row(dtype: np.dtype, variance: float) -> Table:
        row = np.zeros(1, dtype)
        row["variance"] = variance
        return row

    whole_class = np.zeros(1, WHOLE_CLASS)
    whole_class["habit_covariance"] = np.diag(list(HABITS.values()))
    return Memory(
        np.zeros(1, ANSWER),
        blank_row(STUDENT, STUDENT_VARIANCE),
        blank_row(TOPIC, QUESTION_VARIANCE),
        blank_row(TOPIC, SKILL_VARIANCE),
        blank_row(TOPIC, PATTERN_VARIANCE).repeat(PATTERN_COUNT),
        no_pairs(blank_row(PAIR, ON_QUESTION_VARIANCE)),
        no_pairs(blank_row(PAIR, ON_SKILL_VARIANCE)),
        no_pairs(np.zeros(1, PRECEDENT)),
        no_pairs(np.zeros(1, PRECEDENT)),
        whole_class,
    )


def with_room_for(memory: Memory, steps: Steps) -> Memory:
    """`memory` with tables long enough to remember `steps`. Compiled code checks no bounds."""
    return Memory(
        grown(memory.answers, memory.whole_class["answers"][0] + len(steps.student)),
        grown(memory.students, steps.student.max(initial=0)),
        grown(memory.questions, steps.question.max(initial=0)),
        grown(memory.skills, steps.skills.max(initial=0)),
        memory.patterns,
        grown_pairs(memory.on_question, len(steps.student)),
        grown_pairs(memory.on_skill, int(np.count_nonzero(steps.skills != NO_SKILL))),
        grown_pairs(memory.skill_precedents, CIRCUMSTANCES * len(steps.student)),
        grown_pairs(memory.question_precedents, CIRCUMSTANCES * len(steps.student)),
        memory.whole_class,
    )
