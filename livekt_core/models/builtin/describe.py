"""Fills in a query's cells from the memory, at the same cost however large the class is."""

import numpy as np
from numba import njit

from livekt_core.models.builtin.cells import Cells
from livekt_core.models.builtin.classmate_cells import (
    choose_classmates,
    describe_evidence,
    describe_likeness,
)
from livekt_core.models.builtin.codes import Steps
from livekt_core.models.builtin.compiling import Table, kernel
from livekt_core.models.builtin.memory import remember
from livekt_core.models.builtin.own_cells import (
    choose_history,
    clear_marks,
    describe_history,
    describe_student,
    look_back,
)
from livekt_core.models.builtin.precedents import describe_precedents
from livekt_core.models.builtin.tables import Memory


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
    describe_student(memory, student, question, skills, cells.query[row])
    describe_precedents(memory, student, question, skills, cells.query[row])
    choose_history(memory, student, question, skills, cells.answers[row])
    describe_history(memory, student, question, skills, cells.answers[row], cells.history[row])
    choose_classmates(memory, student, question, skills, cells.classmates[row])
    describe_evidence(memory, student, question, skills, cells.classmates[row], cells.evidence[row])
    look_back(memory, student, question, marks, cells.query[row])
    describe_likeness(memory, student, question, cells.classmates[row], cells.likeness[row], marks)
    clear_marks(memory, student, marks)
