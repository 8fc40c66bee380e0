"""What is known about a class so far, brought up to date one answer at a time.

Each answer costs the same, however many came before. Row 0 of every table stays blank, so an
unseen id or a missing link needs no special case.

Beside plain tallies the memory keeps an online item response model. An answer's log-odds are the
class's habits (such as how retries go) plus a rating each for the student, the skill, the question,
the student on the skill and the student on the question. Each is a Gaussian belief.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numba import int64, njit
from numba.typed import Dict

from livekt_core.models.builtin.codes import MAX_SKILLS, NO_SKILL, Steps

Record = Any  # one row of a structured array, whose fields are attributes in compiled code
Table = Any  # a structured array

KEPT_OUTCOMES = 62  # a tally keeps this many first outcomes, as bits

# A run of answers, and the rating that they led to.
_TALLY = [
    ("tries", "i4"),
    ("right", "i4"),
    ("streak", "i4"),  # right answers in a row; negative for misses
    ("latest", "i4"),  # row of `answers`
    ("outcomes", "i8"),
    ("surplus", "f8"),  # sum of outcomes less what ability and habits alone would expect
    ("recent", "f8"),  # a fast-fading mean of the same
    ("rating", "f8"),
    ("variance", "f8"),
]
STUDENT = np.dtype([*_TALLY, ("questions", "i4"), ("latest_question", "i4")], align=True)
TOPIC = np.dtype([*_TALLY, ("students", "i4"), ("latest_starter", "i4")], align=True)
PAIR = np.dtype(
    [
        *_TALLY,
        ("student", "i4"),
        ("topic", "i4"),
        ("first", "i4"),  # row of `answers`
        ("first_residual", "f4"),
        ("students_previous", "i4"),  # the pair that this student started before this one
        ("topics_previous", "i4"),  # the pair that was started on this topic before this one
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

# Prior variances, in log-odds.
STUDENT_SPREAD, SKILL_SPREAD, QUESTION_SPREAD = 0.6, 0.3, 0.7
STUDENT_SKILL_SPREAD, STUDENT_QUESTION_SPREAD = 0.35, 0.5
STUDENT_DRIFT, STUDENT_SKILL_DRIFT = 0.003, 0.02  # added with each answer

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
}
HABIT_COUNT = len(HABITS)


class Memory(NamedTuple):
    answers: Table
    students: Table
    questions: Table
    skills: Table
    on_question: Table  # a row per student and question
    on_skill: Table  # a row per student and skill
    question_rows: Any  # pair_key -> row of on_question
    skill_rows: Any  # pair_key -> row of on_skill
    habits: Table  # (HABIT_COUNT,)
    habit_covariance: Table  # (HABIT_COUNT, HABIT_COUNT)
    totals: Table  # one row


_TOTALS = np.dtype(
    [("answers", "i8"), ("right", "i8"), ("students", "i8"), ("retries", "i8"), ("tags", "f8")]
)
_BLANK_ROWS = {
    "answers": (ANSWER, None),
    "students": (STUDENT, STUDENT_SPREAD),
    "questions": (TOPIC, QUESTION_SPREAD),
    "skills": (TOPIC, SKILL_SPREAD),
    "on_question": (PAIR, STUDENT_QUESTION_SPREAD),
    "on_skill": (PAIR, STUDENT_SKILL_SPREAD),
}


def empty_memory() -> Memory:
    return Memory(
        **{name: _blank(name, 2) for name in _BLANK_ROWS},
        question_rows=_new_index(),
        skill_rows=_new_index(),
        habits=np.zeros(HABIT_COUNT),
        habit_covariance=np.diag(list(HABITS.values())),
        totals=np.zeros(1, _TOTALS),
    )


def with_room_for(memory: Memory, steps: Steps) -> Memory:
    """`memory` with tables long enough to remember `steps`. Compiled code checks no bounds."""
    question_pairs, skill_pairs = _pair_counts(memory)
    last_rows = {
        "answers": memory.totals["answers"][0] + len(steps.student),
        "students": steps.student.max(initial=0),
        "questions": steps.question.max(initial=0),
        "skills": steps.skills.max(initial=0),
        "on_question": question_pairs + len(steps.student),
        "on_skill": skill_pairs + np.count_nonzero(steps.skills != NO_SKILL),
    }
    grown = {}
    for name, last_row in last_rows.items():
        table = getattr(memory, name)
        if last_row >= len(table):
            grown[name] = _blank(name, last_row + last_row // 8 + 1)  # spare rows for live updates
            grown[name][: len(table)] = table
    return memory._replace(**grown)


def _blank(name: str, length: int) -> Table:
    dtype, variance = _BLANK_ROWS[name]
    table = np.zeros(length, dtype)
    if variance:
        table["variance"] = variance
    return table


@njit(cache=True)
def _new_index() -> Any:
    return Dict.empty(int64, int64)


@njit(cache=True)
def _pair_counts(memory: Memory) -> tuple[int, int]:
    return len(memory.question_rows), len(memory.skill_rows)


@njit(cache=True)
def pair_row(rows: Any, student: int, topic: int) -> int:
    """The row for a student on a question or skill; 0 if they have not met."""
    row = rows.get((np.int64(student) << 32) + topic)
    return 0 if row is None else row + 0  # the sum tells numba that this is never None


@njit(cache=True)
def sigmoid(log_odds: float) -> float:
    return 1 / (1 + math.exp(-log_odds))


@njit(cache=True)
def skill_count(skills: Table) -> int:
    count = 1
    while count < MAX_SKILLS and skills[count] != NO_SKILL:
        count += 1
    return count


@njit(cache=True)
def skill_overlap(skills: Table, others: Table) -> float:
    """Shared skills as a share of all the skills in either list."""
    count, other_count = skill_count(skills), skill_count(others)
    shared = 0
    for skill in skills[:count]:
        for other in others[:other_count]:
            shared += skill == other
    return shared / (count + other_count - shared)


@njit(cache=True)
def find_situation(memory: Memory, student: int, question: int, skills: Table, out: Table) -> None:
    """Write how far each of `HABITS` applies to this step."""
    own, totals = memory.students[student], memory.totals[0]
    previous = memory.answers[own.latest]
    tried = memory.on_question[pair_row(memory.question_rows, student, question)]
    at_once = own.tries > 0 and previous.question == question
    overlap = skill_overlap(skills, previous.skills) if own.tries else 0.0
    count = skill_count(skills)
    practice = rating = 0.0
    for skill in skills[:count]:
        pair = memory.on_skill[pair_row(memory.skill_rows, student, skill)]
        practice += pair.tries / count
        rating += pair.rating / count

    out[0] = 1
    out[1] = at_once and tried.streak < 0
    out[2] = at_once and tried.streak > 0
    out[3] = not at_once and tried.streak < 0
    out[4] = not at_once and tried.streak > 0
    out[5] = math.log(max(tried.tries, 1))
    out[6] = math.log1p(practice)
    out[7] = practice == 0
    out[8] = math.log(count) - totals.tags / max(totals.answers, 1)
    out[9] = 0 if at_once else previous.residual * overlap
    out[10] = previous.residual * (1 - overlap)
    out[11] = own.rating
    out[12] = rating


@njit(cache=True)
def habit_belief(memory: Memory, situation: Table, leverage: Table) -> tuple[float, float]:
    """The mean and variance of the habits' log-odds. Writes covariance @ situation to `leverage`."""
    mean = variance = 0.0
    for row in range(HABIT_COUNT):
        total = 0.0
        for column in range(HABIT_COUNT):
            total += memory.habit_covariance[row, column] * situation[column]
        leverage[row] = total
        mean += memory.habits[row] * situation[row]
        variance += total * situation[row]
    return mean, variance


@njit(cache=True, nogil=True)
def remember(memory: Memory, steps: Steps, correct: Table, start: int, stop: int) -> None:
    """Add answers `start` to `stop`, for which there must be room."""
    situation, leverage = np.empty(HABIT_COUNT), np.empty(HABIT_COUNT)
    skill_pairs = np.empty(MAX_SKILLS, np.int64)
    totals = memory.totals[0]
    for index in range(start, stop):
        student, question, skills = steps.student[index], steps.question[index], steps.skills[index]
        count = skill_count(skills)
        find_situation(memory, student, question, skills, situation)
        row = totals.answers + 1
        answer, own, asked = (
            memory.answers[row],
            memory.students[student],
            memory.questions[question],
        )
        pair = _meet(memory.question_rows, memory.on_question, asked, student, question, row)
        tried = memory.on_question[pair]

        habit, variance = habit_belief(memory, situation, leverage)
        log_odds = habit + own.rating + asked.rating + tried.rating
        variance += own.variance + asked.variance + tried.variance
        for slot in range(count):
            skill = memory.skills[skills[slot]]
            skill_pairs[slot] = _meet(
                memory.skill_rows, memory.on_skill, skill, student, skills[slot], row
            )
            practised = memory.on_skill[skill_pairs[slot]]
            log_odds += (skill.rating + practised.rating) / count
            variance += (skill.variance + practised.variance) / count**2
        expected = sigmoid(log_odds / math.sqrt(1 + variance * math.pi / 8))
        damping = 1 / (1 + expected * (1 - expected) * variance)
        information = expected * (1 - expected) * damping

        answer.student, answer.question, answer.correct = student, question, correct[index]
        for slot in range(MAX_SKILLS):
            answer.skills[slot] = skills[slot]
        answer.step, answer.attempt = own.tries, tried.tries
        answer.students_previous = own.latest
        answer.skills_previous = memory.skills[skills[0]].latest
        answer.habit = habit
        answer.surplus = answer.correct - sigmoid(habit + own.rating)
        answer.residual = answer.correct - expected
        answer.push = answer.residual * damping

        if tried.tries == 0:
            tried.first_residual = answer.residual
            tried.students_previous, own.latest_question = own.latest_question, pair
            own.questions += 1
        totals.answers += 1
        totals.right += answer.correct
        totals.students += own.tries == 0
        totals.retries += tried.tries > 0
        totals.tags += math.log(count)

        # A run of retries says little more about the student or the question than its first try.
        weight = 1 / math.sqrt(1 + tried.tries)
        _count(tried, answer, row, 1.0, information, STUDENT_SKILL_DRIFT)
        _count(own, answer, row, weight, information, STUDENT_DRIFT)
        _count(asked, answer, row, weight, information, 0.0)
        for slot in range(count):
            practised = memory.on_skill[skill_pairs[slot]]
            _count(practised, answer, row, weight / count, information, STUDENT_SKILL_DRIFT)
            _count(memory.skills[skills[slot]], answer, row, weight / count, information, 0.0)
        for one in range(HABIT_COUNT):
            memory.habits[one] += leverage[one] * answer.push
            for other in range(HABIT_COUNT):
                memory.habit_covariance[one, other] -= leverage[one] * leverage[other] * information


@njit(cache=True)
def _meet(rows: Any, pairs: Table, topic: Record, student: int, code: int, answer: int) -> int:
    """The row for a student on a question or skill, started if this is their first answer on it."""
    row = pair_row(rows, student, code)
    if row == 0:
        row = len(rows) + 1
        rows[(np.int64(student) << 32) + code] = row
        pair = pairs[row]
        pair.student, pair.topic, pair.first = student, code, answer
        pair.topics_previous, topic.latest_starter = topic.latest_starter, row
        topic.students += 1
    return row


@njit(cache=True)
def _count(
    tally: Record, answer: Record, row: int, weight: float, information: float, drift: float
) -> None:
    if tally.tries < KEPT_OUTCOMES:
        tally.outcomes |= np.int64(answer.correct) << tally.tries
    tally.tries += 1
    tally.right += answer.correct
    tally.streak = max(tally.streak, 0) + 1 if answer.correct else min(tally.streak, 0) - 1
    tally.latest = row
    tally.surplus += answer.surplus
    tally.recent += 0.3 * (answer.surplus - tally.recent)
    tally.rating += weight * tally.variance * answer.push
    tally.variance += drift - (weight * tally.variance) ** 2 * information
