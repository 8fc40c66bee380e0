"""The groups that an answer belongs to. The model keeps a tally for each.

Shapes: Q answers or queries, K skills on one of them, and H of a student's own answers.
"""

from typing import NamedTuple

import torch
from torch import Tensor

from livekt_core.models.builtin.index import keys_of

GROUPS = 12
OWN, OWN_TRIES, QUESTION, ROOM = range(4)  # the kinds of `Groups.by_id`
SKILL_HERE = 2  # of `Groups.by_skill`, whose first is `OWN` too


class Queries(NamedTuple):
    """`Steps` on the device, each with the row of the log that it comes before."""

    room: Tensor
    student: Tensor
    question: Tensor
    skills: Tensor  # (Q, K)
    tagged: Tensor
    now: Tensor

    def split(self, size: int) -> list["Queries"]:
        if len(self.now) <= size:
            return [self]
        return list(map(Queries, *(column.split(size) for column in self)))


class Groups(NamedTuple):
    """Something for each of an answer's groups, such as its latest entry or its sums."""

    by_id: Tensor  # (Q, 4): the student, their tries at the question, the question, the class
    by_skill: Tensor  # (Q, K, 3): the student on it, everyone on it, and everyone on it here
    by_situation: Tensor  # (Q, 5): the class's answers in like situations


class LeadIn(NamedTuple):
    """How a student came to a question."""

    marks: Tensor  # (Q, 3): their latest, newest first, from -1 to 1; 0 for none
    is_retry: Tensor  # (Q,)
    same_skill: Tensor  # (Q, 2): whether each of the latest two shared a skill with it
    last_skill: Tensor  # (Q,)


class Sums(NamedTuple):
    """A group's number of answers, and the sum of their marks."""

    answers: Tensor
    marks: Tensor


def id_keys(asked: Queries) -> Tensor:
    room, student, question, *_ = asked
    anyone = torch.zeros_like(student)
    return keys_of((room, student), (question, student), (question, anyone), (room, anyone))


def skill_keys(asked: Queries) -> Tensor:
    student, question, skills = asked.student[:, None], asked.question[:, None], asked.skills
    return keys_of((skills, student), (skills, torch.zeros_like(student)), (question, skills))


def situation_keys(asked: Queries, lead_in: LeadIn, on_question: Sums, on_skill: Sums) -> Tensor:
    """`on_question` and `on_skill` are the student's own. A situation is a few digits in a row."""
    last, before_last = (lead_in.marks[:, :2].sign().long() + 1).unbind(1)
    same_skill, same_before = lead_in.same_skill.unbind(1)
    run = 12 * last + 4 * before_last * same_before + 2 * lead_in.is_retry + same_skill

    is_solved = on_question.answers + on_question.marks > 1
    practice = 6 * on_question.answers.clamp(max=3) + 2 * on_skill.answers.clamp(max=2) + is_solved
    half_misses = (on_skill.answers - on_skill.marks).clamp(max=6).long()
    progress = 3 * half_misses + last * same_skill

    room, skill = asked.room, asked.skills[:, 0]
    return keys_of(
        (room, run),
        (room, practice.long()),
        (skill, progress),
        (skill, lead_in.last_skill),  # those who came from the same skill tend to share a teacher
        (skill, run),
    )
