"""What a class too large for row attention says through its tallies."""

import numpy as np
import pytest

from livekt_core.models import load_model
from livekt_core.models.builtin.cells import MAX_CLASSMATES, blank_cells
from livekt_core.models.builtin.codes import Codebook
from livekt_core.models.builtin.describe import describe_in_turn
from livekt_core.models.builtin.tables import empty_memory, with_room_for
from tests.models.small_classes import log_of, queries_of, quiz

SCHOOL = 2 * MAX_CLASSMATES


def precedents(students, question):
    """The cells for a newcomer at `question`, after the rest have all missed "q"."""
    missed = [(f"s{n}", "q", "skill", 0) for n in range(students)]
    answers = log_of(*missed, ("new", question, "skill", 0)).answers
    steps, cells = Codebook().encode(answers, learn=True), blank_cells(1, students)
    correct = answers["correct"].to_numpy(np.int8, copy=True)
    memory = with_room_for(empty_memory(), steps)
    describe_in_turn(memory, steps, correct, np.array([students]), cells)
    return cells.query["precedent_surplus"][0], cells.query["precedent_weight"][0]


def test_they_speak_for_the_skills_other_questions():
    surplus, weight = precedents(SCHOOL, "another")
    assert (surplus < 0).all()
    assert weight == pytest.approx(0.5 * SCHOOL / (SCHOOL + 30))


def test_they_leave_the_question_itself_to_row_attention():
    assert not np.any(precedents(SCHOOL, "q"))


def test_they_are_silent_while_row_attention_hears_everyone():
    assert not np.any(precedents(MAX_CLASSMATES, "another"))


def test_a_school_read_in_instalments_gets_the_same_chances():
    model, log = load_model("livekt"), quiz(SCHOOL)
    reading = model.read(log.first(1))
    for count in (2, 40, 41, 300, len(log.answers)):
        reading = reading.updated(log.first(count))
    queries = queries_of(*((f"s{n}", "q1", "k1") for n in range(SCHOOL)))
    assert reading.predict(queries).tolist() == model.read(log).predict(queries).tolist()
