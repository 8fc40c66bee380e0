"""Compares a student with every classmate, and picks those whom the network will hear.

Shapes: Q queries, K skills on one of them, H of the student's own answers, S students, and
C classmates on the shortlist.
"""

from functools import partial
from typing import NamedTuple

import torch
from torch import Tensor

from livekt_core.models.builtin import grid
from livekt_core.models.builtin.groups import Queries
from livekt_core.models.builtin.index import key, keys_of
from livekt_core.models.builtin.memory import Memory

SHORTLIST = 32
_CPU_CELLS, _GPU_CELLS = 2**21, 2**27  # of the grid at once; the first fits a processor's cache


class Classmates(NamedTuple):
    student: Tensor  # (Q, C)
    first_try: Tensor  # (Q, C): their cell of the grid for the question asked
    agreement: Tensor  # (Q, 4, C): from `grid.compare`, on the student's other questions
    by_id: Tensor  # (Q, C, 2): their entries in the first two of `Groups.by_id`
    by_skill: Tensor  # (Q, K, C): and in the first of `Groups.by_skill`


def shortlist(memory: Memory, asked: Queries, history: Tensor) -> Classmates:
    """First those who tried the question, then those who met its skills; of each, the likest."""
    own = memory.cell[history] * (memory.question[history] != asked.question[:, None])
    questions = memory.question[history] * (own > 0)  # nobody has tried question 0
    pages = grid.pages_around(asked.student, memory.seats + 1)  # a newcomer has the next seat

    most_cells = _CPU_CELLS if memory.device.type == "cpu" else _GPU_CELLS
    size = most_cells // (questions.shape[1] * pages.shape[1] * grid.PAGE)
    parts = asked.split(size), *(part.split(size) for part in (questions, own, pages))
    chosen = zip(*map(partial(_choose, memory), *parts), strict=True)
    students, first_try, agreement = map(torch.cat, chosen)

    id_keys = keys_of((asked.room[:, None], students), (asked.question[:, None], students))
    skill_keys = key(asked.skills[..., None], students[:, None])
    by_id = memory.by_id.latest(id_keys, asked.now)
    by_skill = memory.by_skill.latest(skill_keys, asked.now)
    return Classmates(students, first_try, agreement, by_id, by_skill)


def _choose(
    memory: Memory, asked: Queries, questions: Tensor, own: Tensor, pages: Tensor
) -> tuple[Tensor, Tensor, Tensor]:
    """The first three of `Classmates`."""
    theirs = memory.grid.read(grid.question_lines(questions), pages, asked.now)  # (Q, H, S)
    agreement = grid.compare(own[..., None], theirs, with_mistakes=memory.has_mistakes)

    lines = [grid.question_lines(asked.question[:, None]), grid.skill_lines(asked.skills)]
    cells = memory.grid.read(torch.cat(lines, dim=1), pages, asked.now)
    first_try, met = cells[:, 0], cells[:, 1:]

    first_seat, count = grid.PAGE * pages[:, :1], memory.seats
    seats = torch.arange(cells.shape[2], dtype=torch.int32, device=memory.device)
    if count <= SHORTLIST:
        return first_seat + seats[:count], first_try[:, :count], agreement[..., :count]

    standing = met.amax(dim=1).add_(first_try.clamp(max=1), alpha=2)
    standing.scatter_(1, asked.student[:, None] - first_seat, 0)
    # Seats break ties, so that the choice is the same on any device and in any batch.
    rank = grid.rough_likeness(agreement).add_(standing, alpha=256).mul_(len(seats)).sub_(seats)
    best = rank.topk(SHORTLIST, sorted=False).indices
    agreement = agreement.gather(2, best[:, None].expand(-1, agreement.shape[1], -1))
    return first_seat + best, first_try.gather(1, best), agreement
