"""The rows that describe classmates: what each did, and how like the student they are."""

import math

from livekt_core.models.builtin.cells import COMPARED_QUESTIONS, LOOK_BACK, filled
from livekt_core.models.builtin.compiling import Table, kernel
from livekt_core.models.builtin.memory import sigmoid, skill_count
from livekt_core.models.builtin.pairs import find_pair, pair_of
from livekt_core.models.builtin.scales import outcome, rate, size, surplus
from livekt_core.models.builtin.tables import Memory


@kernel
def choose_classmates(
    memory: Memory, student: int, question: int, skills: Table, out: Table
) -> None:
    """Everyone, if they fit. Else the latest on the question, then on its skills, then to join."""
    class_size, chosen = memory.whole_class[0].students, 0
    if class_size > len(out):
        row = memory.questions[question].latest_starter
        while row and chosen < len(out):
            pair = memory.on_question.rows[row]
            if pair.subject != student:
                out[chosen] = pair.subject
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
def describe_evidence(
    memory: Memory, student: int, question: int, skills: Table, classmates: Table, evidence: Table
) -> None:
    count, present = skill_count(skills), filled(classmates)
    attempt = pair_of(memory.on_question, student, question).tries
    for slot in range(present):
        other, out = memory.students[classmates[slot]], evidence[slot]
        out.answers, out.rating, out.rate_overall = size(other.tries), other.rating, rate(other)
        out.retry_share = (other.tries - other.questions) / (other.tries + 1)
        tried = pair_of(memory.on_question, classmates[slot], question)
        if tried.tries:
            first = memory.answers[tried.first]
            out.tried, out.tries, out.rate = 1, size(tried.tries), rate(tried)
            out.first_correct, out.first_surplus = 2 * first.correct - 1, 2 * first.surplus
            out.first_hindsight = 2 * (first.correct - sigmoid(first.habit + other.rating))
            out.surplus, out.same_try = surplus(tried), outcome(tried, attempt)
            out.same_retry = out.same_try * (attempt > 0)

    for skill in skills[:count]:
        practice = pair_of(memory.on_skill, student, skill).tries
        for slot in range(present):
            pair = pair_of(memory.on_skill, classmates[slot], skill)
            if pair.tries:
                out = evidence[slot]
                out.met_skill += 1 / count
                out.skill_tries += size(pair.tries) / count
                out.skill_rate += rate(pair) / count
                out.skill_surplus += 2 * surplus(pair) / count
                out.skill_first += 2 * memory.answers[pair.first].surplus / count
                out.same_practice += outcome(pair, practice) / count
                out.skill_rating += pair.rating / count


@kernel
def describe_likeness(
    memory: Memory, student: int, question: int, classmates: Table, likeness: Table, marks: Table
) -> None:
    """Compare first tries at the student's latest questions with each classmate's."""
    own = memory.students[student]
    previous = memory.answers[own.latest]
    for slot in range(filled(classmates)):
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
        out.shared, out.agreement = size(shared), agreed / (shared + 3)
        out.correlation, out.recent_correlation = 4 * product / math.sqrt(shared + 4), 3 * recent
