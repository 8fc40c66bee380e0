"""A class as tensors: its answers, and their tallies by group. Nothing here has weights.

Shapes: N answers, Q queries, K skills on one of them, and H of a student's own answers.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import pad

from livekt_core.models.builtin import grid, groups
from livekt_core.models.builtin.codes import MAX_SKILLS, NO_SKILL, CodedAnswers, Steps
from livekt_core.models.builtin.groups import (
    OWN,
    OWN_TRIES,
    QUESTION,
    Groups,
    LeadIn,
    Queries,
    Sums,
)
from livekt_core.models.builtin.index import Index, key, take
from livekt_core.models.builtin.tallies import Rows, Tally

COMPARED = 48  # a student's latest answers, on which likeness is judged
CIRCUMSTANCES = 7
_LEAD_IN = 3
_MARK = 64  # marks are whole numbers of these parts, so that they add up without rounding


class Place(NamedTuple):
    """Where answers or queries stand in the class."""

    entries: Groups  # the latest before them
    skill_shares: Tensor  # (Q, K): what each skill counts for in a mean
    circumstances: Tensor  # (Q, CIRCUMSTANCES)
    history: Tensor  # (Q, H): the rows of the student's latest answers, newest first


class Memory:
    """With `keep_past`, a query may come before any of the answers that were last filed."""

    def __init__(self, device: torch.device, *, keep_past: bool) -> None:
        self.device, self.keep_past = device, keep_past
        self.tallies = self.by_id, self.by_skill, self.by_situation = Tally(), Tally(), Tally()
        self.grid, self._histories = grid.Grid(), Index()
        self.question, self.skills, self.mark, self.cell = Rows(), Rows(), Rows(), Rows()
        self.states = Rows()  # what the network made of each answer
        # These stay off the device, since they decide the shapes of tensors.
        self.count, self.has_mistakes, self._most_skills = 0, False, 1
        self._answers_by_seat = np.zeros(1, int)

    @property
    def seats(self) -> int:
        """One more than the highest code of a student."""
        return len(self._answers_by_seat)

    def asked(self, steps: Steps, now: np.ndarray | Tensor) -> Queries:
        return Queries(*(self._on_device(column).long() for column in (*steps, now)))

    # Reading: `file` some answers, `add` what the network makes of them, and `tidy`.

    def file(self, answers: CodedAnswers) -> tuple[Place, Tensor]:
        """Returns their places, and their outcomes and scores (N, 2), from -1 to 1."""
        self._note_shapes(answers)
        first, width = self._first, answers.steps.skills.shape[1]
        asked = self.asked(answers.steps, torch.arange(first, self.count + 1, device=self.device))
        # An answer is filed under each of its skills: whose each tag is, and which of theirs.
        self._tags = (asked.skills != NO_SKILL).nonzero().unbind(1) if width > 1 else None

        correct, score, mistake = map(self._on_device, answers[1:])
        points = ((correct + score) * _MARK).round_()
        self._marks = points / _MARK - 1
        self.mark.write(first, self._marks)
        self.question.write(first, asked.question)
        self.skills.write(first, pad(asked.skills.int(), (0, MAX_SKILLS - width), value=NO_SKILL))
        stamps, order = (key(asked.room, asked.student) + asked.now).sort()
        self._histories.push(stamps, order + first)

        plain = pad(points.int()[:, None], (1, 0), value=1).view(torch.int64)

        def file_under(tally: Tally, keys: Tensor) -> Tensor:
            if tally is self.by_skill and self._tags:
                filed = tally.file(keys[self._tags], self._per_tag(asked.now))
                previous = torch.zeros_like(keys).index_put_(self._tags, filed)
            else:
                previous = tally.file(keys.flatten(1), asked.now).view_as(keys)
            self._add(tally, "plain", plain)
            return previous

        place = self._place(asked, file_under, _LEAD_IN)
        self._fill_grid(asked, place.entries, grid.as_cells(score, mistake))
        return place, 2 * torch.stack([correct, score], dim=1) - 1

    def add(self, values: Tensor, states: Tensor) -> None:
        """For each answer last filed, keep its `states`, and tally 1, its mark and `values`."""
        self.states.write(self._first, states)
        values = torch.cat([pad(self._marks[:, None], (1, 0), value=1), values], dim=1)
        for tally in self.tallies:
            if not self.keep_past:
                tally.forget_the_past()
            self._add(tally, "learnt", values)

    def tidy(self, *, fully: bool) -> None:
        """After this, queries must come after all the answers so far."""
        for tally in (*self.tallies, self.grid):
            tally.forget_the_past()
            tally.index.tidy(fully=fully)
        self._histories.tidy(fully=fully)

    # Looking up

    def locate(self, asked: Queries) -> Place:
        longest = min(max(int(self._answers_by_seat.max()), _LEAD_IN), COMPARED)
        return self._place(asked, lambda tally, keys: tally.latest(keys, asked.now), longest)

    def plain_sums(self, entries: Groups) -> tuple[Groups, Groups]:
        """Each group's number of answers, and the sum of their marks."""
        answers, marks = zip(*map(_plain, self.tallies, entries), strict=True)
        return Groups(*answers), Groups(*marks)

    def learnt_sums(self, entries: Groups) -> Groups:
        """The sums of what `add` tallied, along a new last axis."""
        return Groups(*map(learnt, self.tallies, entries))

    def results_by_now(self, asked: Queries, questions: Tensor) -> Sums:
        """How the class has done on other questions (Q, H)."""
        return _plain(self.by_id, self.by_id.latest(key(questions, kind=QUESTION), asked.now))

    def overlap(self, asked: Queries, rows: Tensor) -> tuple[Tensor, Tensor]:
        """How far the skills of `rows` (Q, H) cover those asked, and lie within them."""
        theirs, own = self.skills[rows][..., : self._most_skills], asked.skills[:, None]
        if theirs.shape[2] == own.shape[2] == 1:
            same = ((theirs[..., 0] == own[..., 0]) & (rows > 0)).float()
            return same, same
        common = ((theirs[..., None] == own[:, :, None]) & (own[:, :, None] > 0)).sum(dim=(2, 3))
        return common / (own != NO_SKILL).sum(dim=2), common / (theirs != NO_SKILL).sum(dim=2)

    def _place(
        self, asked: Queries, find: Callable[[Tally, Tensor], Tensor], history: int
    ) -> Place:
        """`find` gives a tally's latest entry under each key, whether by filing or by looking."""
        id_keys = groups.id_keys(asked)
        by_id, by_skill = find(self.by_id, id_keys), find(self.by_skill, groups.skill_keys(asked))

        rows = self._histories.recent(id_keys[:, OWN, None], asked.now[:, None], history)
        lead_in = LeadIn(
            marks=self.mark[rows[:, :_LEAD_IN]],
            is_retry=(self.question[rows[:, 0]] == asked.question) & (rows[:, 0] > 0),
            same_skill=self.overlap(asked, rows[:, :2])[0] > 0,
            last_skill=self.skills[rows[:, 0]][:, 0].long(),
        )
        own = _plain(self.by_id, by_id[:, OWN_TRIES]), _plain(self.by_skill, by_skill[:, 0, OWN])
        by_situation = find(self.by_situation, groups.situation_keys(asked, lead_in, *own))

        has_skill = asked.skills != NO_SKILL
        skills = has_skill.sum(dim=1)
        flags = [lead_in.is_retry, lead_in.same_skill[:, 0], asked.tagged, skills.log()]
        circumstances = torch.cat([lead_in.marks, torch.stack(flags, dim=1)], dim=1)
        entries = Groups(by_id, by_skill, by_situation)
        return Place(entries, has_skill / skills[:, None], circumstances, rows)

    def _fill_grid(self, asked: Queries, previous: Groups, cells: Tensor) -> None:
        """Write each first try at a question, and each first meeting with a skill."""
        cells = cells * (previous.by_id[:, OWN_TRIES] == 0)
        self.cell.write(self._first, cells)
        skills, met_before = (
            table[self._tags] if self._tags else table[:, 0]
            for table in (asked.skills, previous.by_skill[..., OWN])
        )
        self.grid.write(
            torch.cat([grid.question_lines(asked.question), grid.skill_lines(skills)]),
            torch.cat([asked.student, self._per_tag(asked.student)]),
            torch.cat([cells, met_before == 0]),
            torch.cat([asked.now, self._per_tag(asked.now)]),
            keep_past=self.keep_past,
        )

    def _note_shapes(self, answers: CodedAnswers) -> None:
        self._first, self.count = self.count + 1, self.count + len(answers.correct)
        self._most_skills = max(self._most_skills, answers.steps.skills.shape[1])
        self.has_mistakes |= bool(answers.mistake.any())
        earlier = self._answers_by_seat
        self._answers_by_seat = np.bincount(answers.steps.student, minlength=len(earlier))
        self._answers_by_seat[: len(earlier)] += earlier

    def _add(self, tally: Tally, name: str, values: Tensor) -> None:
        tally.add(name, self._per_tag(values) if tally is self.by_skill else values)

    def _per_tag(self, per_answer: Tensor) -> Tensor:
        return take(per_answer, self._tags[0]) if self._tags else per_answer

    def _on_device(self, array: np.ndarray | Tensor) -> Tensor:
        return torch.as_tensor(array, device=self.device)


def learnt(tally: Tally, entries: Tensor) -> Tensor:
    return tally.totals["learnt"][entries]


def _plain(tally: Tally, entries: Tensor) -> Sums:
    packed = tally.totals["plain"][entries].view(torch.int32)
    answers, points = (part.float() for part in packed.unbind(-1))
    return Sums(answers, points.div_(_MARK).sub_(answers))
