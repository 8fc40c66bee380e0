"""The network: a query attends along its own history, then across its classmates.

Shapes: B queries, H history rows, C classmate rows, D the width of a query's state,
V the width of what a classmate says, and 2 for the heads of row attention.
"""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import pad, relu

from livekt_core.models.builtin.cells import EVIDENCE, HISTORY, LIKENESS, QUERY, Cells, width

STATE_WIDTH = 96
HISTORY_WIDTH, HISTORY_HEADS = 32, 4
CLASSMATE_WIDTH, LIKENESS_WIDTH, VALUE_WIDTH = 48, 16, 4


class Batch(NamedTuple):
    query: Tensor  # (B, cells)
    history: Tensor  # (B, H, cells)
    evidence: Tensor  # (B, C, cells)
    likeness: Tensor  # (B, C, cells)
    expected: Tensor  # (B,): log-odds from the student's own ratings
    has_answer: Tensor  # (B, H)
    audible: Tensor  # (B, 2, C): those who tried the question; every classmate

    @classmethod
    def of(cls, cells: Cells, device: torch.device) -> "Batch":
        tables = (cells.query, cells.history, cells.evidence, cells.likeness)
        arrays = [
            *(table[..., None].view(np.float32) for table in tables),
            cells.query["expected"].copy(),
            cells.answers > 0,
            np.stack([cells.evidence["tried"] > 0, cells.classmates > 0], axis=1),
        ]
        return cls(*(torch.from_numpy(array).to(device) for array in arrays))


class Output(NamedTuple):
    log_odds: Tensor  # (B,)
    history_attention: Tensor  # (B, heads, H)
    row_attention: Tensor  # (B, 2, C)
    values: Tensor  # (B, 2, C, V): what each classmate says
    verdict: Tensor  # (B, 2, V): the values, weighted by row attention


class Network(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.embed = _mlp(width(QUERY), STATE_WIDTH, STATE_WIDTH)
        self.history = HistoryAttention()
        self.classmates = RowAttention()
        self.read_verdict = nn.Linear(2 * VALUE_WIDTH + 2, STATE_WIDTH)
        self.think = _mlp(STATE_WIDTH, 2 * STATE_WIDTH, STATE_WIDTH)
        self.decide = _mlp(STATE_WIDTH, STATE_WIDTH, 1)

    def forward(self, batch: Batch) -> Output:
        state = self.embed(batch.query)  # (B, D)

        recalled, history_attention = self.history(state, batch)
        state = state + recalled

        # Here, and nowhere else, the query hears from its classmates' rows.
        row_attention, values = self.classmates(state, batch)
        verdict = (row_attention[..., None] * values).sum(dim=2)
        heard = row_attention.sum(dim=2)  # (B, 2): how much evidence there was
        state = state + self.read_verdict(torch.cat([verdict.flatten(1), heard], dim=1))

        # Starting from own ratings plus the classmates' vote leaves only corrections to learn.
        first_guess = 0.7 * batch.expected + 2 * verdict[..., 0].sum(dim=1)
        log_odds = first_guess + self.decide(state + self.think(state)).squeeze(-1)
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
        weights = _attend(self.score(rows).mT, batch.has_answer[:, None])
        return self.combine((weights @ rows).flatten(1)), weights


class RowAttention(nn.Module):
    """Across rows: how much to listen to each classmate, and what each of them says.

    One head hears only those who tried the question, so that thirty classmates' records on the
    skill cannot drown two answers to it. Likeness sets a classmate's weight but never their value:
    an unlike classmate can be ignored, but not read as a sign of the opposite.
    """

    def __init__(self) -> None:
        super().__init__()
        self.query = nn.Linear(STATE_WIDTH, CLASSMATE_WIDTH + LIKENESS_WIDTH)
        self.embed = nn.Linear(width(EVIDENCE), CLASSMATE_WIDTH, bias=False)
        self.read = nn.Linear(CLASSMATE_WIDTH, 2 + 2 * VALUE_WIDTH)
        self.compare = nn.Linear(width(LIKENESS), LIKENESS_WIDTH, bias=False)
        self.score = nn.Linear(LIKENESS_WIDTH, 2, bias=False)

    def forward(self, state: Tensor, batch: Batch) -> tuple[Tensor, Tensor]:
        asks, seeks = self.query(state)[:, None].split([CLASSMATE_WIDTH, LIKENESS_WIDTH], dim=-1)
        rows = self.read(relu(self.embed(batch.evidence) + asks))
        relevance, values = rows.split([2, 2 * VALUE_WIDTH], dim=-1)
        likeness = self.score(relu(self.compare(batch.likeness) + seeks))  # (B, C, 2)
        # The offset makes one classmate start out worth a seventh of the empty slot.
        weights = _attend(2 * (relevance + likeness).mT - 2, batch.audible)
        return weights, values.unflatten(-1, (2, VALUE_WIDTH)).transpose(1, 2)


def _attend(scores: Tensor, present: Tensor) -> Tensor:
    """Softmax over the rows that exist and one empty slot, which lets the network abstain."""
    scores = scores.masked_fill(~present, -torch.inf)
    return pad(scores, (0, 1)).softmax(dim=-1)[..., :-1]


def _mlp(inputs: int, hidden: int, outputs: int) -> nn.Module:
    return nn.Sequential(nn.Linear(inputs, hidden), nn.SiLU(), nn.Linear(hidden, outputs))
