"""Brings the memory of a class up to date, at the same cost per answer however long the log is.

Beside plain tallies it keeps an online item response model. An answer's log-odds are the class's
habits (such as how retries go) plus a rating each for the student, the skill, the question, the
student on the skill, the student on the question and the pattern of recent outcomes. Each is a
Gaussian belief that every answer moves by one Newton step. They are inputs to the network, which
makes the prediction.
"""

import math

import numpy as np

from livekt_core.models.builtin.codes import MAX_SKILLS, NO_SKILL, Steps
from livekt_core.models.builtin.compiling import Record, Table, kernel
from livekt_core.models.builtin.pairs import Pairs, add_pair, find_pair, pair_of
from livekt_core.models.builtin.precedents import add_precedent
from livekt_core.models.builtin.tables import (
    HABIT_COUNT,
    KEPT_OUTCOMES,
    OWN_HABIT_COUNT,
    RUN_LENGTH,
    RUNS,
    Memory,
)

# Variance added with each answer, because students change.
STUDENT_DRIFT, PAIR_DRIFT = 0.003, 0.02


@kernel
def remember(memory: Memory, steps: Steps, correct: Table, start: int, stop: int) -> None:
    """Add answers `start` to `stop`, for which there must be room."""
    for index in range(start, stop):
        student, question, skills = steps.student[index], steps.question[index], steps.skills[index]
        _remember(memory, student, question, skills, correct[index])


@kernel
def _remember(memory: Memory, student: int, question: int, skills: Table, correct: int) -> None:
    whole, own, asked = memory.whole_class[0], memory.students[student], memory.questions[question]
    row, count = whole.answers + 1, skill_count(skills)
    habit, log_odds, variance = weigh_situation(memory, student, question, skills)
    pattern = pattern_of(memory, student, question, skills)
    habit, variance = habit + pattern.rating, variance + pattern.variance

    pair = _meet(memory.on_question, asked, student, question, row)
    tried = memory.on_question.rows[pair]
    log_odds += habit + own.rating + asked.rating + tried.rating
    variance += own.variance + asked.variance + tried.variance
    for code in skills[:count]:
        skill = memory.skills[code]
        practised = memory.on_skill.rows[_meet(memory.on_skill, skill, student, code, row)]
        log_odds += (skill.rating + practised.rating) / count
        variance += (skill.variance + practised.variance) / count**2
    expected = sigmoid(log_odds / math.sqrt(1 + variance * math.pi / 8))
    damping = 1 / (1 + expected * (1 - expected) * variance)
    information = expected * (1 - expected) * damping

    answer = memory.answers[row]
    answer.student, answer.question, answer.correct = student, question, correct
    for slot in range(MAX_SKILLS):
        answer.skills[slot] = skills[slot]
    answer.step, answer.attempt = own.tries, tried.tries
    answer.students_previous, answer.skills_previous = own.latest, memory.skills[skills[0]].latest
    answer.habit, answer.surplus = habit, correct - sigmoid(habit + own.rating)
    answer.residual, answer.push = correct - expected, (correct - expected) * damping

    add_precedent(memory, answer)
    own.first_skill = own.first_skill or skills[0]
    if tried.tries == 0:
        tried.first_residual = answer.residual
        tried.students_previous, own.latest_question = own.latest_question, pair
        own.questions += 1
    else:
        own.retry_surplus += answer.surplus
    whole.answers += 1
    whole.right += correct
    whole.students += own.tries == 0
    whole.retries += tried.tries > 0
    whole.log_skill_counts += math.log(count)
    _learn_habits(whole, answer.push, information)

    # A run of retries says little more about the student or the question than its first try.
    weight = 1 / math.sqrt(1 + tried.tries)
    _count(tried, answer, row, 1.0, information, PAIR_DRIFT)
    _count(pattern, answer, row, 1.0, information, 0.0)
    _count(own, answer, row, weight, information, STUDENT_DRIFT)
    _count(asked, answer, row, weight, information, 0.0)
    for code in skills[:count]:
        practised = pair_of(memory.on_skill, student, code)
        _count(practised, answer, row, weight / count, information, PAIR_DRIFT)
        _count(memory.skills[code], answer, row, weight / count, information, 0.0)


@kernel
def weigh_situation(
    memory: Memory, student: int, question: int, skills: Table
) -> tuple[float, float, float]:
    """The log-odds that the class's habits give this step, in two parts, and their variance.

    The first part rests on the student's own record, the second on classmates' answers here.
    Leaves the step's `situation`, in the order of `HABITS`, and its `leverage` in the memory.
    """
    whole, own = memory.whole_class[0], memory.students[student]
    previous, tried = memory.answers[own.latest], pair_of(memory.on_question, student, question)
    at_once = own.tries > 0 and previous.question == question
    overlap = skill_overlap(skills, previous.skills) if own.tries else 0.0
    count = skill_count(skills)
    practice = rating = skill_rating = 0.0
    for skill in skills[:count]:
        practised = pair_of(memory.on_skill, student, skill)
        practice += practised.tries / count
        rating += practised.rating / count
        skill_rating += memory.skills[skill].rating / count

    situation = whole.situation
    situation[0] = 1
    situation[1] = at_once and tried.streak < 0
    situation[2] = at_once and tried.streak > 0
    situation[3] = not at_once and tried.streak < 0
    situation[4] = not at_once and tried.streak > 0
    situation[5] = math.log(max(tried.tries, 1))
    situation[6] = math.log1p(practice)
    situation[7] = practice == 0
    situation[8] = math.log(count) - whole.log_skill_counts / max(whole.answers, 1)
    situation[9] = 0 if at_once else previous.residual * overlap
    situation[10] = previous.residual * (1 - overlap)
    situation[11] = own.rating
    situation[12] = rating
    situation[13] = 0 if at_once else memory.questions[previous.question].rating
    situation[14] = skill_rating
    situation[15] = memory.questions[question].rating

    own_part = classmates_part = variance = 0.0
    for one in range(HABIT_COUNT):
        leverage = 0.0
        for other in range(HABIT_COUNT):
            leverage += whole.habit_covariance[one, other] * situation[other]
        whole.leverage[one] = leverage
        variance += leverage * situation[one]
        if one < OWN_HABIT_COUNT:
            own_part += whole.habits[one] * situation[one]
        else:
            classmates_part += whole.habits[one] * situation[one]
    return own_part, classmates_part, variance


@kernel
def pattern_of(memory: Memory, student: int, question: int, skills: Table) -> Record:
    """The class's tally for steps like this one: the same kind of move, after the same outcomes.

    Those are the last three on the question, or at a first try, on its first skill.
    """
    own = memory.students[student]
    previous = memory.answers[own.latest]
    tally = pair_of(memory.on_question, student, question)
    move = int(previous.question == question)
    if tally.tries == 0:
        tally = pair_of(memory.on_skill, student, skills[0])
        move = 2 + (own.tries > 0 and previous.skills[0] == skills[0])
    shorter_runs = (1 << min(tally.tries, RUN_LENGTH)) - 1
    return memory.patterns[move * RUNS + shorter_runs + tally.run]


@kernel
def _learn_habits(whole: Record, push: float, information: float) -> None:
    leverage = whole.leverage
    for one in range(HABIT_COUNT):
        whole.habits[one] += leverage[one] * push
        for other in range(HABIT_COUNT):
            whole.habit_covariance[one, other] -= leverage[one] * leverage[other] * information


@kernel
def _meet(pairs: Pairs, topic: Record, student: int, code: int, answer: int) -> int:
    """The row for a student on a question or skill, started if this is their first answer on it."""
    row = find_pair(pairs, student, code)
    if row == 0:
        row = add_pair(pairs, student, code)
        pairs.rows[row].first = answer
        pairs.rows[row].topics_previous, topic.latest_starter = topic.latest_starter, row
    return row


@kernel
def _count(
    tally: Record, answer: Record, row: int, weight: float, information: float, drift: float
) -> None:
    if tally.tries < KEPT_OUTCOMES:
        tally.outcomes |= np.int64(answer.correct) << tally.tries
    tally.run = (2 * tally.run + answer.correct) % 2**RUN_LENGTH
    tally.tries += 1
    tally.right += answer.correct
    tally.streak = max(tally.streak, 0) + 1 if answer.correct else min(tally.streak, 0) - 1
    tally.latest = row
    tally.surplus += answer.surplus
    tally.recent += 0.3 * (answer.surplus - tally.recent)
    tally.rating += weight * tally.variance * answer.push
    tally.variance += drift - (weight * tally.variance) ** 2 * information


@kernel
def sigmoid(log_odds: float) -> float:
    return 1 / (1 + math.exp(-log_odds))


@kernel
def skill_count(skills: Table) -> int:
    count = 1
    while count < MAX_SKILLS and skills[count] != NO_SKILL:
        count += 1
    return count


@kernel
def skill_overlap(skills: Table, others: Table) -> float:
    """Shared skills as a share of all the skills in either list."""
    count, other_count = skill_count(skills), skill_count(others)
    shared = 0
    for skill in skills[:count]:
        for other in others[:other_count]:
            shared += skill == other
    return shared / (count + other_count - shared)
