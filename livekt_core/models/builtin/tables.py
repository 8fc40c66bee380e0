"""The tables that hold what is known about a class, laid out for compiled code.

Row 0 of every table stays blank, so an unseen id or a missing link needs no special case.
"""

from typing import NamedTuple

import numpy as np

from livekt_core.models.builtin.codes import MAX_SKILLS, NO_SKILL, Steps
from livekt_core.models.builtin.compiling import Record, Table, kernel

KEPT_OUTCOMES = 62  # a tally keeps this many first outcomes, as bits

# Prior variances of the ratings, in log-odds.
STUDENT_VARIANCE, SKILL_VARIANCE, QUESTION_VARIANCE = 0.6, 0.4, 0.7
ON_SKILL_VARIANCE, ON_QUESTION_VARIANCE, PATTERN_VARIANCE = 0.35, 0.5, 0.08

RUN_LENGTH = 3
RUNS = 2 ** (RUN_LENGTH + 1) - 1  # the runs of right and wrong up to that long
PATTERN_COUNT = 4 * RUNS  # for each kind of move that `pattern_of` tells apart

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
    [*_TALLY, ("questions", "i4"), ("latest_question", "i4"), ("retry_surplus", "f8")], align=True
)
TOPIC = np.dtype([*_TALLY, ("latest_starter", "i4")], align=True)
PAIR = np.dtype(
    [
        *_TALLY,
        ("student", "i4"),
        ("topic", "i4"),
        ("first", "i4"),  # row of `answers`
        ("first_residual", "f4"),
        ("students_previous", "i4"),  # the pair that this student started before this one
        ("topics_previous", "i4"),  # the pair that was started on this topic before this one
        ("buckets_previous", "i4"),
    ],
    align=True,
)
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


class Pairs(NamedTuple):
    """A row for each student and topic (a question or a skill) that have met, found by hashing."""

    rows: Table
    buckets: Table  # the latest row in each; a power of two long
    count: Table  # (1,)


class Memory(NamedTuple):
    answers: Table
    students: Table
    questions: Table
    skills: Table
    patterns: Table  # a row for each `pattern_of`
    on_question: Pairs
    on_skill: Pairs
    whole_class: Table  # (1,)


def empty_memory() -> Memory:
    def blank_row(dtype: np.dtype, variance: float) -> Table:
        row = np.zeros(1, dtype)
        row["variance"] = variance
        return row

    def no_pairs(variance: float) -> Pairs:
        return Pairs(blank_row(PAIR, variance), np.zeros(1, np.int32), np.zeros(1, np.int64))

    whole_class = np.zeros(1, WHOLE_CLASS)
    whole_class["habit_covariance"] = np.diag(list(HABITS.values()))
    return Memory(
        np.zeros(1, ANSWER),
        blank_row(STUDENT, STUDENT_VARIANCE),
        blank_row(TOPIC, QUESTION_VARIANCE),
        blank_row(TOPIC, SKILL_VARIANCE),
        blank_row(TOPIC, PATTERN_VARIANCE).repeat(PATTERN_COUNT),
        no_pairs(ON_QUESTION_VARIANCE),
        no_pairs(ON_SKILL_VARIANCE),
        whole_class,
    )


def with_room_for(memory: Memory, steps: Steps) -> Memory:
    """`memory` with tables long enough to remember `steps`. Compiled code checks no bounds."""
    return Memory(
        _grown(memory.answers, memory.whole_class["answers"][0] + len(steps.student)),
        _grown(memory.students, steps.student.max(initial=0)),
        _grown(memory.questions, steps.question.max(initial=0)),
        _grown(memory.skills, steps.skills.max(initial=0)),
        memory.patterns,
        _grown_pairs(memory.on_question, len(steps.student)),
        _grown_pairs(memory.on_skill, int(np.count_nonzero(steps.skills != NO_SKILL))),
        memory.whole_class,
    )


def _grown(table: Table, last_row: int) -> Table:
    """`table` with blank rows up to `last_row`, and some to spare for live updates."""
    if last_row < len(table):
        return table
    rows = table.view(np.uint8).reshape(len(table), -1)  # numpy copies records field by field
    blanks = np.broadcast_to(rows[0], (last_row + last_row // 8 + 1 - len(rows), rows.shape[1]))
    return np.concatenate([rows, blanks]).ravel().view(table.dtype)


def _grown_pairs(pairs: Pairs, more: int) -> Pairs:
    rows = _grown(pairs.rows, pairs.count[0] + more)
    if rows is pairs.rows:
        return pairs
    grown = Pairs(rows, np.zeros(1 << len(rows).bit_length(), np.int32), pairs.count)
    _file_pairs(grown, 1)
    return grown


@kernel
def find_pair(pairs: Pairs, student: int, topic: int) -> int:
    """The row for a student on a question or skill; 0 if they have not met."""
    row = pairs.buckets[_bucket(pairs, student, topic)]
    while row and (pairs.rows[row].student != student or pairs.rows[row].topic != topic):
        row = pairs.rows[row].buckets_previous
    return row


@kernel
def pair_of(pairs: Pairs, student: int, topic: int) -> Record:
    return pairs.rows[find_pair(pairs, student, topic)]


@kernel
def add_pair(pairs: Pairs, student: int, topic: int) -> int:
    pairs.count[0] += 1
    row = pairs.count[0]
    pairs.rows[row].student, pairs.rows[row].topic = student, topic
    _file_pairs(pairs, row)
    return row


@kernel
def _file_pairs(pairs: Pairs, first: int) -> None:
    for row in range(first, pairs.count[0] + 1):
        pair = pairs.rows[row]
        bucket = _bucket(pairs, pair.student, pair.topic)
        pair.buckets_previous, pairs.buckets[bucket] = pairs.buckets[bucket], row


@kernel
def _bucket(pairs: Pairs, student: int, topic: int) -> int:
    # A topic's students get neighbouring buckets, as they are looked up together.
    return (student + (topic * 2_654_435_761 >> 7)) & (len(pairs.buckets) - 1)
