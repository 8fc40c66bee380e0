"""Runs the pretrained network on a class."""

import copy
import os
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple, TypeVar

import numpy as np
import pandas as pd
import torch
from safetensors import SafetensorError
from safetensors.torch import load_file

from livekt_core.errors import ModelError
from livekt_core.log import Log
from livekt_core.models.base import Attention, Chances, Model, Progress, Reading, Rows
from livekt_core.models.builtin.codes import Answers, Codebook, Steps, joined, side_by_side
from livekt_core.models.builtin.index import MOST_NARROW_CODES, MOST_ROWS
from livekt_core.models.builtin.memory import Memory
from livekt_core.models.builtin.network import Network, Output
from livekt_core.models.device import Processor

WEIGHTS = Path(__file__).with_name("weights.safetensors")
_SIDE_BY_SIDE = 2**16  # answers in all, whose students and skills then fit their codes
T = TypeVar("T")


class Sizes(NamedTuple):
    """How many to take in one pass: few enough for a CPU's cache, or enough to fill a GPU."""

    answers: int
    queries: int


def sizes_for(device: str) -> Sizes:
    return Sizes(2**16, 2**9) if device == "cpu" else Sizes(2**20, 2**15)


def load_network(weights: Path) -> Network:
    network = Network().eval()
    try:
        network.load_state_dict(load_file(weights))
    except (OSError, RuntimeError, SafetensorError) as error:
        raise ModelError(
            f"The weights in {weights} cannot be used. Reinstall LiveKT, "
            "or rebuild them with `livekt pretrain`."
        ) from error
    return network


class Pass:
    """The network at work on one class, on one device. It takes answers and queries as codes."""

    def __init__(self, network: Network, device: str, *, keep_past: bool = False) -> None:
        self.network, self.device = network, device
        self.memory = Memory(torch.device(device), keep_past=keep_past)
        self.sizes = sizes_for(device)

    def read(self, answers: Answers) -> None:
        for _ in self._blocks(answers):
            pass

    def replay(self, answers: Answers, progress: Progress | None = None) -> Chances:
        """Read `answers`, and give each one's chance from those before it."""
        chances = [np.empty(0)]
        for block in self._blocks(answers):
            rows = np.arange(len(block.correct)) + self.memory.count - len(block.correct) + 1
            chances.append(self.chances(block.steps, rows))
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
            self.network.read(memory, Answers(queries.take(slice(1)), *np.zeros((3, 1), "f4")))
        now = np.full(count, self.memory.count + 1) if now is None else now
        for asked in memory.asked(queries, now).split(self.sizes.queries):
            yield self.network(memory, asked)

    @torch.inference_mode()
    def _blocks(self, answers: Answers) -> Iterator[Answers]:
        """Read block by block. Each is yielded while the moments within it can still be asked."""
        count, size = len(answers.correct), self.sizes.answers
        _check_size(self.memory.count + count, answers.steps)
        for start in range(0, count, size):
            block = answers.take(slice(start, start + size))
            self.network.read(self.memory, block)
            yield block
            self.memory.tidy(fully=0 < start >= count - size)


class BuiltinModel(Model):
    title = "LiveKT"
    has_attention = attends_by_likeness = True
    answers_in_a_moment = 300_000

    def __init__(self, network: Network | None = None) -> None:
        """By default the network has the weights named in `LIVEKT_WEIGHTS`, else those shipped."""
        self._weights = WEIGHTS
        if network is None:
            self._weights = Path(os.environ.get("LIVEKT_WEIGHTS") or WEIGHTS)
            network = load_network(self._weights)
        self.network, self.processor = network, Processor.best()
        self._networks = {"cpu": network}

    @property
    def notice(self) -> str:
        if self._weights == WEIGHTS:
            return super().notice
        other = f"It is using the weights in {self._weights.name}, not those it came with."
        return f"{super().notice} {other}".strip()

    def read(self, log: Log) -> Reading:
        return BuiltinReading(self, log)

    def replay(self, log: Log, progress: Progress | None = None) -> Chances:
        answers = Codebook().answers(log.answers)
        return self.processor.run(
            lambda device: self.start(device, keep_past=True).replay(answers, progress)
        )

    def start(self, device: str, *, keep_past: bool = False) -> Pass:
        if device not in self._networks:  # a copy, as another thread may be using the original
            self._networks[device] = copy.deepcopy(self.network).to(device)
        return Pass(self._networks[device], device, keep_past=keep_past)


class BuiltinReading(Reading):
    model: BuiltinModel

    def __init__(self, model: BuiltinModel, log: Log) -> None:
        super().__init__(model, log)
        self._codebook = Codebook()
        self._answers = [self._codebook.answers(log.answers)]
        self._pass: Pass | None = None
        self._run(lambda _: None)

    def updated(self, log: Log) -> Reading:
        """Where `log` only adds answers, this costs no more than those answers do."""
        if not _begins_with(log.answers, self.log.answers):
            return self.model.read(log)
        new = self._codebook.answers(log.answers.iloc[len(self.log.answers) :])
        self._run(lambda at_work: at_work.read(new))
        self._answers.append(new)
        self.log = log
        return self

    def predict(self, queries: pd.DataFrame) -> Chances:
        steps = self._codebook.queries(queries)
        return self._run(lambda at_work: at_work.chances(steps))

    def predict_without(
        self, hidden: Sequence[Rows], queries: pd.DataFrame, asked: Sequence[Rows]
    ) -> Chances:
        """The logs are read side by side, as many as fit in one pass."""
        answers, steps = joined(self._answers), self._codebook.queries(queries)
        everything = np.arange(len(answers.correct))

        def work(device: str) -> Chances:
            chances = [np.empty(0)]
            at_once = max(_SIDE_BY_SIDE // (len(everything) + 8), 1)
            for start in range(0, len(hidden), at_once):
                cases = zip(hidden[start : start + at_once], asked[start:], strict=False)
                rooms = [
                    (answers.take(np.delete(everything, rows)), steps.take(some))
                    for rows, some in cases
                ]
                given, to_predict = side_by_side(rooms)
                at_work = self.model.start(device)
                at_work.read(given)
                chances.append(at_work.chances(to_predict))
            return np.concatenate(chances)

        return self.model.processor.run(work)

    def attention(self, queries: pd.DataFrame) -> list[Attention]:
        steps = self._codebook.queries(queries)
        students = pd.Index(["", *self._codebook.students], dtype="str", name="student")

        def work(at_work: Pass) -> list[Attention]:
            found = []
            for output in at_work.outputs(steps):
                across = (output.classmates.student, output.row_attention)
                along = (output.history, output.history_attention.mean(dim=1))
                tables = (part.cpu().numpy() for part in (*across, *along))
                for codes, shares, rows, own_shares in zip(*tables, strict=True):
                    heard = np.flatnonzero(shares)[np.argsort(codes[shares > 0])]
                    classmates = pd.Series(shares[heard], students[codes[heard]], float)
                    own_answers = pd.Series(own_shares[rows > 0], rows[rows > 0] - 1, float)
                    found.append(Attention(classmates, own_answers))
            return found

        return self._run(work)

    def _run(self, work: Callable[[Pass], T]) -> T:
        """Do `work`, first reading the class if it is not on the model's device."""

        def run_on(device: str) -> T:
            # Put away until it succeeds, since a failure may leave it half updated.
            at_work, self._pass = self._pass, None
            if at_work is None or at_work.device != device:
                at_work = self.model.start(device)
                at_work.read(joined(self._answers))
            result = work(at_work)
            self._pass = at_work
            return result

        return self.model.processor.run(run_on)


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


def _begins_with(answers: pd.DataFrame, start: pd.DataFrame) -> bool:
    return all(
        answers[column].array[: len(start)].equals(start[column].array)
        for column in ("student", "question", "skill", "correct", "score", "response")
    )
