"""How a large class has fared on a skill's other questions, in circumstances like a step's own.

Row attention hears 64 classmates at most, and these tallies make up for the rest of a school.
They leave out the question being asked, whose evidence belongs to row attention.
"""

from livekt_core.models.builtin.cells import MAX_CLASSMATES
from livekt_core.models.builtin.compiling import Record, Table, kernel
from livekt_core.models.builtin.pairs import add_pair, find_pair, pair_of
from livekt_core.models.builtin.tables import CIRCUMSTANCES, Memory

_MOST_TRIES = 7  # longer records on a skill are too rare to tell apart, so their last run is used


@kernel
def add_precedent(memory: Memory, answer: Record) -> None:
    """Call this before the answer is counted anywhere else."""
    on_skill, on_question = memory.skill_precedents, memory.question_precedents
    skill, question = answer.skills[0], answer.question
    for kind in range(CIRCUMSTANCES):
        circumstance = _circumstance(memory, answer.student, skill, kind)
        row = find_pair(on_skill, circumstance, skill) or add_pair(on_skill, circumstance, skill)
        part = find_pair(on_question, row, question) or add_pair(on_question, row, question)
        for tally in (on_skill.rows[row], on_question.rows[part]):
            tally.tries += 1
            tally.surplus += answer.surplus


@kernel
def describe_precedents(
    memory: Memory, student: int, question: int, skills: Table, out: Record
) -> None:
    unheard = 1 - MAX_CLASSMATES / max(memory.whole_class[0].students, MAX_CLASSMATES)
    for kind in range(CIRCUMSTANCES):
        circumstance = _circumstance(memory, student, skills[0], kind)
        row = find_pair(memory.skill_precedents, circumstance, skills[0])
        whole, part = (
            memory.skill_precedents.rows[row],
            pair_of(memory.question_precedents, row, question),
        )
        tries = whole.tries - part.tries
        out.precedent_surplus[kind] = unheard * 5 * (whole.surplus - part.surplus) / (tries + 10)
        out.precedent_weight[kind] = unheard * tries / (tries + 30)


@kernel
def _circumstance(memory: Memory, student: int, skill: int, kind: int) -> int:
    """A code that students share if they are alike in this way. In kind 0, all are alike."""
    own, practised, detail = memory.students[student], pair_of(memory.on_skill, student, skill), 0
    if kind == 1 and practised.tries > _MOST_TRIES:
        detail = -1 - practised.run
    elif kind == 1:
        detail = practised.tries * (_MOST_TRIES + 1) + practised.right
    elif kind == 2:  # those who began with one skill are often taught together
        detail = own.first_skill
    elif kind == 3:
        detail = memory.answers[own.latest].skills[0]
    return detail * CIRCUMSTANCES + kind
