"""The cells that describe a query's own student: their record, and their history rows."""

import math

import numpy as np

from livekt_core.models.builtin.cells import COMPARED_QUESTIONS, HISTORY_ROWS, LOOK_BACK, filled
from livekt_core.models.builtin.codes import UNTAGGED
from livekt_core.models.builtin.compiling import Record, Table, kernel
from livekt_core.models.builtin.memory import (
    pattern_of,
    sigmoid,
    skill_count,
    skill_overlap,
    weigh_situation,
)
from livekt_core.models.builtin.pairs import pair_of
from livekt_core.models.builtin.scales import outcome, rate, size, surplus
from livekt_core.models.builtin.tables import HABIT_COUNT, OWN_HABIT_COUNT, Memory

RECENT_ROWS = 14  # the other history rows go first to older answers on the same skill


@kernel
def describe_student(
    memory: Memory, student: int, question: int, skills: Table, out: Record
) -> None:
    own, whole = memory.students[student], memory.whole_class[0]
    out.tries, out.rate, out.streak = size(own.tries), rate(own), size(own.streak)
    out.rating, out.variance = own.rating, 2 * own.variance
    out.surplus, out.recent = surplus(own), 2 * own.recent
    out.retry_share = (own.tries - own.questions) / (own.tries + 1)

    out.retry_surplus = 3 * own.retry_surplus / (own.tries - own.questions + 4)
    out.first_surplus = 3 * (own.surplus - own.retry_surplus) / (own.questions + 4)

    count = skill_count(skills)
    out.skill_count, out.untagged = math.log(count), skills[0] == UNTAGGED
    out.weakest_skill, skill_rating = np.inf, 0.0
    for skill in skills[:count]:
        pair = pair_of(memory.on_skill, student, skill)
        out.skill_tries += size(pair.tries) / count
        out.skill_rate += rate(pair) / count
        out.skill_variance += 2 * pair.variance / count
        out.skill_surplus += surplus(pair) / count
        out.skill_recent += 2 * pair.recent / count
        out.skill_streak += size(pair.streak) / count
        skill_rating += pair.rating / count
        out.weakest_skill = min(out.weakest_skill, pair.rating)
        if pair.tries:
            out.skill_gap += size(own.tries - memory.answers[pair.latest].step) / count
        else:
            out.new_skills += 1 / count

    tried = pair_of(memory.on_question, student, question)
    if tried.tries:
        out.question_tries, out.question_rate = size(tried.tries), rate(tried)
        out.question_rating, out.question_streak = tried.rating, size(tried.streak)
        out.question_gap = size(own.tries - memory.answers[tried.latest].step)
        out.question_first = outcome(tried, 0)

    # Larger classes than these are rare in pretraining, and have nothing more to tell.
    out.class_answers = size(min(whole.answers, 8_000)) - 3
    out.class_size = size(min(whole.students, 300)) - 1.5
    out.class_rate = (2 * whole.right - whole.answers) / (whole.answers + 2)
    out.class_retry_share = whole.retries / (whole.answers + 1)
    out.pace = size(own.tries) - size(whole.answers / max(whole.students, 1))

    pattern = pattern_of(memory, student, question, skills)
    out.pattern_rating, out.pattern_variance = 3 * pattern.rating, 10 * pattern.variance
    out.pattern_rate, out.pattern_surplus = rate(pattern), 2 * surplus(pattern)
    out.habit = weigh_situation(memory, student, question, skills)[0] + pattern.rating
    out.expected = out.habit + own.rating + skill_rating + tried.rating
    for habit in range(HABIT_COUNT):
        out.habits[habit] = whole.habits[habit]
    for habit in range(OWN_HABIT_COUNT):
        out.situation[habit] = whole.situation[habit]
        out.habit_variance += whole.habit_covariance[habit, habit] * whole.situation[habit] ** 2


@kernel
def choose_history(memory: Memory, student: int, question: int, skills: Table, out: Table) -> None:
    """The latest answers, and before those, the ones on this question or its skills."""
    own = memory.students[student]
    row, chosen = own.latest, 0
    searched = min(own.tries, LOOK_BACK)
    for lag in range(searched):
        answer = memory.answers[row]
        if (
            lag < RECENT_ROWS
            or searched - lag <= HISTORY_ROWS - chosen
            or answer.question == question
            or skill_overlap(skills, answer.skills) > 0
        ):
            out[chosen] = row
            chosen += 1
            if chosen == HISTORY_ROWS:
                return
        row = answer.students_previous


@kernel
def describe_history(
    memory: Memory, student: int, question: int, skills: Table, rows: Table, history: Table
) -> None:
    own, count, same_run = memory.students[student], skill_count(skills), True
    for slot in range(filled(rows)):
        answer, out = memory.answers[rows[slot]], history[slot]
        lag, overlap = own.tries - 1 - answer.step, skill_overlap(skills, answer.skills)
        same_run = same_run and overlap > 0 and lag == slot
        other_count = skill_count(answer.skills)
        shared = overlap * (count + other_count) / (1 + overlap)
        out.correct, out.surplus = 2 * answer.correct - 1, 2 * answer.surplus
        out.lag, out.is_latest, out.attempt = size(lag), lag == 0, size(answer.attempt)
        out.same_question, out.skill_overlap = answer.question == question, overlap
        out.covers_skills, out.within_skills = shared / count, shared / other_count
        out.same_run = same_run
        if not out.same_question:
            out.residual, out.ease = 2 * answer.residual, _ease(memory, answer)
            out.ease_variance = memory.questions[answer.question].variance
        out.hindsight = 2 * (answer.correct - sigmoid(answer.habit + own.rating + out.ease))


@kernel
def look_back(memory: Memory, student: int, question: int, marks: Table, out: Record) -> None:
    """Judge the student's latest first tries by what is now known of them, and mark each."""
    own = memory.students[student]
    row, information, count = own.latest_question, 0.0, 0
    for lag in range(COMPARED_QUESTIONS):
        if row == 0:
            break
        pair = memory.on_question.rows[row]
        row = pair.students_previous
        if pair.topic != question:
            first = memory.answers[pair.first]
            ease = _ease(memory, first)
            expected = sigmoid(first.habit + own.rating + ease)
            residual = first.correct - expected
            marks[pair.topic, 0] = 2 * first.correct - 1
            marks[pair.topic, 1], marks[pair.topic, 2] = residual, residual * 0.7**lag
            out.hindsight += residual
            out.ease_faced += ease
            information += expected * (1 - expected)
            count += 1
    out.hindsight /= information + 1.5
    out.ease_faced /= count + 1


@kernel
def clear_marks(memory: Memory, student: int, marks: Table) -> None:
    """Rub out what `look_back` marked, without touching every question."""
    row = memory.students[student].latest_question
    for _ in range(COMPARED_QUESTIONS):
        pair = memory.on_question.rows[row]
        marks[pair.topic, 0] = marks[pair.topic, 1] = marks[pair.topic, 2] = 0
        row = pair.students_previous


@kernel
def _ease(memory: Memory, answer: Record) -> float:
    """How easy an answer's question now looks, with that answer's own part taken out."""
    asked = memory.questions[answer.question]
    ease = asked.rating - asked.variance * answer.push / math.sqrt(1 + answer.attempt)
    count = skill_count(answer.skills)
    for slot in range(count):
        ease += memory.skills[answer.skills[slot]].rating / count
    return ease
