"""Fills in a query's cells from the memory. Each query costs the same, however large the class."""

import math

import numpy as np
from numba import njit

from livekt_core.models.builtin.cells import HISTORY_ROWS, Cells
from livekt_core.models.builtin.codes import UNTAGGED, Steps
from livekt_core.models.builtin.memory import (
    remember,
    sigmoid,
    skill_count,
    skill_overlap,
    weigh_situation,
)
from livekt_core.models.builtin.tables import (
    HABIT_COUNT,
    KEPT_OUTCOMES,
    Memory,
    Record,
    Table,
    find_pair,
    kernel,
    pair_of,
)

RECENT_ROWS = 14  # the other history rows go first to older answers on the same skill
LOOK_BACK = 200  # answers searched for those, and for classmates on the skill
COMPARED_QUESTIONS = 48


@njit(cache=True, nogil=True)
def describe(memory: Memory, queries: Steps, cells: Cells) -> None:
    """Describe each query as its student's next answer."""
    marks = _blank_marks(memory)
    for index in range(len(queries.student)):
        _describe(memory, queries, index, cells, index, marks)


@njit(cache=True, nogil=True)
def describe_in_turn(
    memory: Memory, steps: Steps, correct: Table, targets: Table, cells: Cells
) -> None:
    """Remember answers up to the last of `targets`, describing each target just before it."""
    marks = _blank_marks(memory)
    for row, target in enumerate(targets):
        remember(memory, steps, correct, memory.whole_class[0].answers, target)
        _describe(memory, steps, target, cells, row, marks)


@njit(cache=True)
def _blank_marks(memory: Memory) -> Table:
    """Scratch space: per question, the student's first outcome, its residual and its freshness."""
    return np.zeros((len(memory.questions), 3), np.float32)


@kernel
def _describe(
    memory: Memory, steps: Steps, index: int, cells: Cells, row: int, marks: Table
) -> None:
    student, question, skills = steps.student[index], steps.question[index], steps.skills[index]
    _describe_student(memory, student, question, skills, cells.query[row])
    _choose_history(memory, student, question, skills, cells.answers[row])
    _describe_history(memory, student, question, skills, cells.answers[row], cells.history[row])
    _choose_classmates(memory, student, question, skills, cells.classmates[row])
    _describe_evidence(
        memory, student, question, skills, cells.classmates[row], cells.evidence[row]
    )
    _describe_likeness(memory, student, question, cells.classmates[row], cells.likeness[row], marks)


@kernel
def _filled(slots: Table) -> int:
    count = 0
    while count < len(slots) and slots[count]:
        count += 1
    return count


@kernel
def _size(count: float) -> float:
    """A count on a scale that the network can use, keeping its sign."""
    return math.copysign(math.log1p(abs(count)), count) / 2


@kernel
def _rate(tally: Record) -> float:
    """From -1 for all wrong to 1 for all right, and nearer 0 on little evidence."""
    return (2 * tally.right - tally.tries) / (tally.tries + 1)


@kernel
def _surplus(tally: Record) -> float:
    return 2 * tally.surplus / (tally.tries + 2)


@kernel
def _outcome(tally: Record, attempt: int) -> int:
    """1 if that try was right, -1 if it was wrong, 0 if there was none."""
    if attempt >= min(tally.tries, KEPT_OUTCOMES):
        return 0
    return 2 * (tally.outcomes >> attempt & 1) - 1


@kernel
def _describe_student(
    memory: Memory, student: int, question: int, skills: Table, out: Record
) -> None:
    own, whole = memory.students[student], memory.whole_class[0]
    out.tries, out.rate, out.streak = _size(own.tries), _rate(own), _size(own.streak)
    out.rating, out.variance = own.rating, 2 * own.variance
    out.surplus, out.recent = _surplus(own), 2 * own.recent
    out.retry_share = (own.tries - own.questions) / (own.tries + 1)

    count = skill_count(skills)
    out.skill_count, out.untagged = math.log(count), skills[0] == UNTAGGED
    out.weakest_skill = np.inf
    for skill in skills[:count]:
        pair = pair_of(memory.on_skill, student, skill)
        out.skill_tries += _size(pair.tries) / count
        out.skill_rate += _rate(pair) / count
        out.skill_variance += 2 * pair.variance / count
        out.skill_surplus += _surplus(pair) / count
        out.skill_recent += 2 * pair.recent / count
        out.skill_streak += _size(pair.streak) / count
        out.weakest_skill = min(out.weakest_skill, pair.rating)
        if pair.tries:
            out.skill_gap += _size(own.tries - memory.answers[pair.latest].step) / count
        else:
            out.new_skills += 1 / count

    tried = pair_of(memory.on_question, student, question)
    if tried.tries:
        out.question_tries, out.question_rate = _size(tried.tries), _rate(tried)
        out.question_rating, out.question_streak = tried.rating, _size(tried.streak)
        out.question_gap = _size(own.tries - memory.answers[tried.latest].step)
        out.question_first = _outcome(tried, 0)

    # Larger classes than these are rare in pretraining, and have nothing more to tell.
    out.class_answers = _size(min(whole.answers, 10_000)) - 3
    out.class_size = _size(min(whole.students, 300)) - 1.5
    out.class_rate = (2 * whole.right - whole.answers) / (whole.answers + 2)
    out.class_retry_share = whole.retries / (whole.answers + 1)
    out.pace = _size(own.tries) - _size(whole.answers / max(whole.students, 1))
    out.habit, variance = weigh_situation(memory, student, question, skills)
    out.habit_variance = math.sqrt(variance)
    for habit in range(HABIT_COUNT):
        out.situation[habit], out.habits[habit] = whole.situation[habit], whole.habits[habit]


@kernel
def _choose_history(memory: Memory, student: int, question: int, skills: Table, out: Table) -> None:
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
def _ease(memory: Memory, answer: Record) -> float:
    """How easy an answer's question now looks, with that answer's own part taken out."""
    asked = memory.questions[answer.question]
    ease = asked.rating - asked.variance * answer.push / math.sqrt(1 + answer.attempt)
    count = skill_count(answer.skills)
    for slot in range(count):
        ease += memory.skills[answer.skills[slot]].rating / count
    return ease


@kernel
def _describe_history(
    memory: Memory, student: int, question: int, skills: Table, rows: Table, history: Table
) -> None:
    own, count, same_run = memory.students[student], skill_count(skills), True
    for slot in range(_filled(rows)):
        answer, out = memory.answers[rows[slot]], history[slot]
        lag, overlap = own.tries - 1 - answer.step, skill_overlap(skills, answer.skills)
        same_run = same_run and overlap > 0 and lag == slot
        other_count = skill_count(answer.skills)
        shared = overlap * (count + other_count) / (1 + overlap)
        out.correct, out.surplus = 2 * answer.correct - 1, 2 * answer.surplus
        out.lag, out.is_latest, out.attempt = _size(lag), lag == 0, _size(answer.attempt)
        out.same_question, out.skill_overlap = answer.question == question, overlap
        out.covers_skills, out.within_skills = shared / count, shared / other_count
        out.same_run = same_run
        if not out.same_question:
            out.residual, out.ease = 2 * answer.residual, _ease(memory, answer)
            out.ease_variance = memory.questions[answer.question].variance
        out.hindsight = 2 * (answer.correct - sigmoid(answer.habit + own.rating + out.ease))


@kernel
def _choose_classmates(
    memory: Memory, student: int, question: int, skills: Table, out: Table
) -> None:
    """Everyone, if they fit. Else the latest on the question, then on its skills, then to join."""
    class_size, chosen = memory.whole_class[0].students, 0
    if class_size > len(out):
        row = memory.questions[question].latest_starter
        while row and chosen < len(out):
            pair = memory.on_question.rows[row]
            if pair.student != student:
                out[chosen] = pair.student
                chosen += 1
            row = pair.topics_previous
        for skill in skills[: skill_count(skills)]:
            row = memory.skills[skill].latest
            for _ in range(LOOK_BACK):
                if row == 0 or chosen == len(out):
                    break
                chosen = _add_new(out, chosen, memory.answers[row].student, student)
                row = memory.answers[row].skills_previous
    for classmate in range(class_size, 0, -1):
        if chosen == len(out):
            break
        chosen = _add_new(out, chosen, classmate, student)


@kernel
def _add_new(classmates: Table, chosen: int, candidate: int, student: int) -> int:
    is_new = candidate != student
    for slot in range(chosen):
        is_new &= classmates[slot] != candidate
    if is_new:
        classmates[chosen] = candidate
    return chosen + is_new


@kernel
def _describe_evidence(
    memory: Memory, student: int, question: int, skills: Table, classmates: Table, evidence: Table
) -> None:
    count, present = skill_count(skills), _filled(classmates)
    attempt = pair_of(memory.on_question, student, question).tries
    for slot in range(present):
        other, out = memory.students[classmates[slot]], evidence[slot]
        out.answers, out.rating, out.rate_overall = _size(other.tries), other.rating, _rate(other)
        out.retry_share = (other.tries - other.questions) / (other.tries + 1)
        tried = pair_of(memory.on_question, classmates[slot], question)
        if tried.tries:
            first = memory.answers[tried.first]
            out.tried, out.tries, out.rate = 1, _size(tried.tries), _rate(tried)
            out.first_correct, out.first_surplus = 2 * first.correct - 1, 2 * first.surplus
            out.first_hindsight = 2 * (first.correct - sigmoid(first.habit + other.rating))
            out.surplus, out.same_try = _surplus(tried), _outcome(tried, attempt)
            out.same_retry = out.same_try * (attempt > 0)

    for skill in skills[:count]:
        practice = pair_of(memory.on_skill, student, skill).tries
        for slot in range(present):
            pair = pair_of(memory.on_skill, classmates[slot], skill)
            if pair.tries:
                out = evidence[slot]
                out.met_skill += 1 / count
                out.skill_tries += _size(pair.tries) / count
                out.skill_rate += _rate(pair) / count
                out.skill_surplus += 2 * _surplus(pair) / count
                out.skill_first += 2 * memory.answers[pair.first].surplus / count
                out.same_practice += _outcome(pair, practice) / count
                out.skill_rating += pair.rating / count


@kernel
def _describe_likeness(
    memory: Memory, student: int, question: int, classmates: Table, likeness: Table, marks: Table
) -> None:
    """Compare first tries at the student's latest questions with each classmate's."""
    own = memory.students[student]
    previous = memory.answers[own.latest]
    _mark_questions(memory, own, question, marks, 1.0)
    for slot in range(_filled(classmates)):
        other, out = memory.students[classmates[slot]], likeness[slot]
        out.rating_gap = abs(own.rating - other.rating)
        # A classmate who is far ahead is compared on what they did up to this question.
        row = find_pair(memory.on_question, classmates[slot], question)
        if row:
            lead_in = memory.answers[
                memory.answers[memory.on_question.rows[row].first].students_previous
            ]
            if own.tries and lead_in.question == previous.question:
                out.same_lead_in = 1 if lead_in.correct == previous.correct else -1
        row = row or other.latest_question
        shared = agreed = product = recent = 0.0
        for _ in range(COMPARED_QUESTIONS):
            if row == 0:
                break
            pair = memory.on_question.rows[row]
            shared += abs(marks[pair.topic, 0])
            agreed += marks[pair.topic, 0] * (2 * (pair.outcomes & 1) - 1)
            product += marks[pair.topic, 1] * pair.first_residual
            recent += marks[pair.topic, 2] * pair.first_residual
            row = pair.students_previous
        out.shared, out.agreement = _size(shared), agreed / (shared + 3)
        out.correlation, out.recent_correlation = 4 * product / math.sqrt(shared + 4), 3 * recent
    _mark_questions(memory, own, question, marks, 0.0)


@kernel
def _mark_questions(memory: Memory, own: Record, question: int, marks: Table, ink: float) -> None:
    """Mark the student's latest questions, other than this one, or with no `ink` rub them out."""
    row = own.latest_question
    for lag in range(COMPARED_QUESTIONS):
        if row == 0:
            break
        pair = memory.on_question.rows[row]
        if ink == 0:
            marks[pair.topic, 0] = marks[pair.topic, 1] = marks[pair.topic, 2] = 0
        elif pair.topic != question:
            first = memory.answers[pair.first]
            residual = first.correct - sigmoid(first.habit + own.rating + _ease(memory, first))
            marks[pair.topic, 0] = 2 * first.correct - 1
            marks[pair.topic, 1], marks[pair.topic, 2] = residual, residual * 0.7**lag
        row = pair.students_previous
