"""The class's first tries as a grid of questions by students, and who in it answers alike.

A cell is 0 for "not tried". Otherwise its low bits hold the score and its high bits the mistake.
Shapes: Q queries, H questions, and S students.
"""

import torch
from torch import Tensor

from livekt_core.models.builtin.index import key
from livekt_core.models.builtin.tallies import Tally

PAGE, MOST_PAGES = 64, 16  # students on a page of the grid; pages searched for one query
_SCORE_BITS = 4
_SCORE_MASK = 2**_SCORE_BITS - 1
FULL_MARKS = _SCORE_MASK - 1  # scores run from 0 to this


def as_cells(score: Tensor, mistake: Tensor) -> Tensor:
    return ((score * FULL_MARKS).round() + 1).short() + (mistake.short() << _SCORE_BITS)


def score_in(cells: Tensor) -> Tensor:
    """From 0 to 1, and 0 where there is none."""
    return ((cells & _SCORE_MASK) - 1).clamp(min=0) / FULL_MARKS


def mistake_in(cells: Tensor) -> Tensor:
    return cells >> _SCORE_BITS


class Grid(Tally):
    """Each cell is written once, so a page as of any moment is a running sum like any other.

    A line of the grid is a question, or else a skill, whose cells are 1 for those who have met it.
    """

    def write(
        self, lines: Tensor, student: Tensor, cells: Tensor, rows: Tensor, *, keep_past: bool
    ) -> None:
        self.file((lines + key(torch.zeros_like(student), student // PAGE))[:, None], rows)
        seat = student % PAGE
        if keep_past:
            pages = cells.new_zeros(len(cells), PAGE)
            self.add("cells", pages.scatter_(1, seat[:, None], cells[:, None]).view(torch.int64))
            return
        # With no moments to tell apart, each cell can go straight to its place.
        self.forget_the_past()
        source, page = self.arrivals.source, self.arrivals.group
        pages = cells.new_zeros(len(self.arrivals.ends), PAGE)
        pages.view(-1).scatter_add_(0, page * PAGE + seat[source], cells[source])
        self._store("cells", pages.view(torch.int64))

    def read(self, lines: Tensor, pages: Tensor, now: Tensor) -> Tensor:
        """Cells (Q, H, S) as they stood before the row `now`."""
        keys = lines[..., None] + key(torch.zeros_like(pages), pages)[:, None]
        return self.totals["cells"][self.latest(keys, now)].flatten(2).view(torch.int16)


def question_lines(questions: Tensor) -> Tensor:
    return key(questions)


def skill_lines(skills: Tensor) -> Tensor:
    return key(skills, kind=1)


def pages_around(student: Tensor, seats: int) -> Tensor:
    """(Q, pages): all there are, or in a vast log those who joined it just before `student`."""
    first = (student[:, None] // PAGE - (MOST_PAGES - 1)).clamp_(min=0)
    return first + torch.arange(min(-(-seats // PAGE), MOST_PAGES), device=first.device)


def compare(own: Tensor, theirs: Tensor, *, with_mistakes: bool) -> Tensor:
    """Cells (Q, H, 1) beside cells (Q, H, S), which are used up, and are 0 wherever `own` is.

    Returns counts (Q, 4, S): questions in common, the marks between their scores on those, mistakes
    in common, and mistakes that differ. Arithmetic stands in for `==`, which is slow on a CPU.
    """

    def count(cells: Tensor) -> Tensor:
        return cells.sum(dim=1, dtype=torch.int16)

    shared = theirs.clamp(max=1)
    in_common = count(shared)
    if with_mistakes:
        their_mistake, own_mistake = mistake_in(theirs), mistake_in(own)
        both_mistaken = their_mistake.minimum(own_mistake.clamp(max=1))
        other = count(their_mistake.bitwise_xor_(own_mistake).clamp_(max=1).mul_(both_mistaken))
        same = count(both_mistaken) - other
        theirs &= _SCORE_MASK
    else:
        same = other = torch.zeros_like(in_common)
    apart = count(theirs.sub_(own & _SCORE_MASK).abs_().mul_(shared))
    return torch.stack([in_common, apart, same, other], dim=1)


def rough_likeness(counts: Tensor) -> Tensor:
    """(Q, S), from 0 to 255: enough to shortlist by. It is in whole numbers, so ties are exact."""
    in_common, apart, same_mistakes, _ = counts.unbind(1)
    points = (in_common + same_mistakes).add_(1).mul_(FULL_MARKS).sub_(apart)
    return (points / (in_common + 2)).mul_(127 / FULL_MARKS).int()
