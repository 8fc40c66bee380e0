"""The network: a query attends along its own history, then across its classmates.

Shapes: B queries, H history rows, C classmate rows, D the width of a query's state.
"""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import pad, relu

from livekt_core.models.builtin.cells import EVIDENCE, HISTORY, LIKENESS, QUERY, Cells, width

STATE_WIDTH = 96
HISTORY_WIDTH, HISTORY_HEADS = 32, 4
CLASSMATE_WIDTH, VALUE_WIDTH = 32, 8


class Batch(NamedTuple):
    query: Tensor  # (B, cells)
    history: Tensor  # (B, H, cells)
    evidence: Tensor  # (B, C, cells)
    likeness: Tensor  # (B, C, cells)
    has_answer: Tensor  # (B, H)
    has_classmate: Tensor  # (B, C)

    @classmethod
    def of(cls, cells: Cells, device: torch.device) -> "Batch":
        tables = [table[..., None].view(np.float32) for table in cells[:4]]
        masks = [cells.answers > 0, cells.classmates > 0]
        return cls(*(torch.from_numpy(array).to(device) for array in tables + masks))


class Output(NamedTuple):
    log_odds: Tensor  # (B,)
    history_attention: Tensor  # (B, H), the mean of the heads
    row_attention: Tensor  # (B, C)
    values: Tensor  # (B, C, VALUE_WIDTH): what each classmate says
    verdict: Tensor  # (B, VALUE_WIDTH): the values, weighted by row attention


class Network(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.embed = _mlp(width(QUERY), STATE_WIDTH, STATE_WIDTH)
        self.history = HistoryAttention()
        self.classmates = RowAttention()
        self.read_verdict = nn.Linear(VALUE_WIDTH, STATE_WIDTH)
        self.think = _mlp(STATE_WIDTH, 2 * STATE_WIDTH, STATE_WIDTH)
        self.decide = _mlp(STATE_WIDTH, STATE_WIDTH, 1)

    def forward(self, batch: Batch) -> Output:
        state = self.embed(batch.query)  # (B, D)
        recalled, history_attention = self.history(state, batch)
        state = state + recalled
        row_attention, values = self.classmates(state, batch)
        verdict = (row_attention[..., None] * values).sum(dim=1)
        state = state + self.read_verdict(verdict)
        log_odds = self.decide(state + self.think(state)).squeeze(-1)
        return Output(log_odds, history_attention, row_attention, values, verdict)


class HistoryAttention(nn.Module):
    """Along a row: which of the student's own answers bear on this query, and what they say."""

    def __init__(self) -> None:
        super().__init__()
        self.query = nn.Linear(STATE_WIDTH, HISTORY_WIDTH)
        self.key = nn.Linear(width(HISTORY), HISTORY_WIDTH, bias=False)
        self.score = nn.Linear(HISTORY_WIDTH, HISTORY_HEADS)
        self.combine = _mlp(HISTORY_HEADS * HISTORY_WIDTH, STATE_WIDTH, STATE_WIDTH)

    def forward(self, state: Tensor, batch: Batch) -> tuple[Tensor, Tensor]:
        rows = relu(self.key(batch.history) + self.query(state)[:, None])  # (B, H, width)
        weights = _attend(self.score(rows).mT, batch.has_answer[:, None])  # (B, heads, H)
        return self.combine((weights @ rows).flatten(1)), weights.mean(dim=1)


class RowAttention(nn.Module):
    """Across rows: how much to listen to each classmate, and what each of them says.

    There is one head, so the attention shown to a teacher is the only one that there is.
    Likeness sets a classmate's weight but not their value, so it cannot turn them into an opposite.
    """

    def __init__(self) -> None:
        super().__init__()
        self.query = nn.Linear(STATE_WIDTH, 2 * CLASSMATE_WIDTH)
        self.embed = nn.Linear(width(EVIDENCE), CLASSMATE_WIDTH, bias=False)
        self.value = nn.Linear(CLASSMATE_WIDTH, VALUE_WIDTH)
        self.key = nn.Linear(CLASSMATE_WIDTH + width(LIKENESS), CLASSMATE_WIDTH, bias=False)
        self.score = nn.Linear(CLASSMATE_WIDTH, 1)

    def forward(self, state: Tensor, batch: Batch) -> tuple[Tensor, Tensor]:
        for_values, for_scores = self.query(state)[:, None].chunk(2, dim=-1)
        rows = relu(self.embed(batch.evidence) + for_values)  # (B, C, width)
        keys = self.key(torch.cat([rows, batch.likeness], dim=-1))
        scores = self.score(relu(keys + for_scores)).squeeze(-1)  # (B, C)
        return _attend(scores, batch.has_classmate), self.value(rows)


def _attend(scores: Tensor, present: Tensor) -> Tensor:
    """Softmax over the rows that exist and one empty slot, which lets the network abstain."""
    scores = scores.masked_fill(~present, -torch.inf)
    return pad(scores, (0, 1)).softmax(dim=-1)[..., :-1]


def _mlp(inputs: int, hidden: int, outputs: int) -> nn.Module:
    return nn.Sequential(nn.Linear(inputs, hidden), nn.SiLU(), nn.Linear(hidden, outputs))
