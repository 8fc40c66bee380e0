"""From coded ids to chances on one device, in blocks that bound the memory needed."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import torch

from livekt_core.errors import ModelError
from livekt_core.models.base import Chances, Rows
from livekt_core.models.builtin.codes import CodedAnswers, Steps
from livekt_core.models.builtin.index import MOST_NARROW_CODES, MOST_ROWS
from livekt_core.models.builtin.memory import Memory
from livekt_core.models.builtin.network import Network, Output
from livekt_core.progress import Progress


class Sizes(NamedTuple):
    """How many to take in one pass: few enough for a CPU's cache, or enough to fill a GPU."""

    answers: int
    queries: int


def sizes_for(device: str) -> Sizes:
    return Sizes(2**16, 2**9) if device == "cpu" else Sizes(2**20, 2**15)


def rooms_at_once(answers: CodedAnswers, device: str) -> int:
    """How many copies of a log can be read side by side in one block, with codes to spare."""
    by_rows = sizes_for(device).answers // (len(answers.correct) + 2)
    by_skills = MOST_NARROW_CODES // (int(answers.steps.skills.max(initial=0)) + 2)
    return max(min(by_rows, by_skills), 1)


class Engine:
    """The network at work on one class, on one device. It takes answers and queries as codes."""

    def __init__(self, network: Network, device: str, *, keep_past: bool = False) -> None:
        self.network, self.device = network, device
        self.memory = Memory(torch.device(device), keep_past=keep_past)
        self.sizes = sizes_for(device)

    def read(self, answers: CodedAnswers) -> None:
        for _ in self._blocks(answers):
            pass

    def replay(
        self, answers: CodedAnswers, rows: Rows, progress: Progress | None = None
    ) -> Chances:
        """Read `answers`, and give the chance of each of these `rows` from those before it."""
        chances = [np.empty(0)]
        for block in self._blocks(answers):
            start = self.memory.count - len(block.correct)
            asked = rows[(rows >= start) & (rows < self.memory.count)]
            chances.append(self.chances(block.steps.take(asked - start), asked + 1))
            if progress:
                progress(self.memory.count / len(answers.correct))
        return np.concatenate(chances)

    def chances(self, queries: Steps, now: np.ndarray | None = None) -> Chances:
        log_odds = [output.log_odds for output in self.outputs(queries, now)]
        return torch.cat(log_odds).cpu().double().sigmoid().numpy() if log_odds else np.empty(0)

    @torch.inference_mode()
    def outputs(self, queries: Steps, now: np.ndarray | None = None) -> Iterator[Output]:
        """By default, queries come after all that has been read."""
        if not (count := len(queries.student)):
            return
        memory = self.memory
        if not memory.count:  # empty tables have no shape, so read an answer that is yet to come
            memory = Memory(memory.device, keep_past=True)
            self.network.read(memory, CodedAnswers(queries.take(slice(1)), *np.zeros((3, 1), "f4")))
        now = np.full(count, self.memory.count + 1) if now is None else now
        for asked in memory.asked(queries, now).split(self.sizes.queries):
            yield self.network(memory, asked)

    @torch.inference_mode()
    def _blocks(self, answers: CodedAnswers) -> Iterator[CodedAnswers]:
        """Read block by block. Each is yielded while the moments within it can still be asked."""
        count, size = len(answers.correct), self.sizes.answers
        _check_size(self.memory.count + count, answers.steps)
        for start in range(0, count, size):
            block = answers.take(slice(start, start + size))
            self.network.read(self.memory, block)
            yield block
            self.memory.tidy(fully=0 < start >= count - size)


def _check_size(answers: int, steps: Steps) -> None:
    if answers > MOST_ROWS:
        raise ModelError(
            f"That makes {answers:,} answers, and the model reads at most {MOST_ROWS:,}. "
            "Use fewer classes as context."
        )
    if max(steps.student.max(initial=0), steps.skills.max(initial=0)) > MOST_NARROW_CODES:
        raise ModelError(
            f"The model tells at most {MOST_NARROW_CODES:,} students or skills apart. "
            "Split the results into several classes."
        )
