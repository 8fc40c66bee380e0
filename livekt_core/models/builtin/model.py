"""Runs the pretrained network on a class."""

import copy
import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

import numpy as np
import pandas as pd
from safetensors import SafetensorError
from safetensors.torch import load_file

from livekt_core.errors import ModelError
from livekt_core.log import Log
from livekt_core.models.base import Attention, Chances, Model, Reading, Rows
from livekt_core.models.builtin.codes import Codebook, joined, side_by_side
from livekt_core.models.builtin.engine import Engine, rooms_at_once
from livekt_core.models.builtin.network import Network
from livekt_core.models.device import Processor
from livekt_core.progress import Progress

WEIGHTS = Path(__file__).with_name("weights.safetensors")
T = TypeVar("T")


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
        return self.replay_rows(log, np.arange(len(log.answers)), progress)

    def replay_rows(self, log: Log, rows: Rows, progress: Progress | None = None) -> Chances:
        answers = Codebook().answers(log.answers)
        return self.processor.run(
            lambda device: self.start(device, keep_past=True).replay(answers, rows, progress)
        )

    def start(self, device: str, *, keep_past: bool = False) -> Engine:
        if device not in self._networks:  # a copy, as another thread may be using the original
            self._networks[device] = copy.deepcopy(self.network).to(device)
        return Engine(self._networks[device], device, keep_past=keep_past)


class BuiltinReading(Reading):
    model: BuiltinModel

    def __init__(self, model: BuiltinModel, log: Log) -> None:
        super().__init__(model, log)
        self._codebook = Codebook()
        self._answers = [self._codebook.answers(log.answers)]
        self._engine: Engine | None = None
        self._run(lambda _: None)

    def updated(self, log: Log) -> Reading:
        """Where `log` only adds answers, this costs no more than those answers do."""
        if not _begins_with(log.answers, self.log.answers):
            return self.model.read(log)
        new = self._codebook.answers(log.answers.iloc[len(self.log.answers) :])
        self._run(lambda engine: engine.read(new))
        self._answers.append(new)
        self.log = log
        return self

    def predict(self, queries: pd.DataFrame) -> Chances:
        steps = self._codebook.queries(queries)
        return self._run(lambda engine: engine.chances(steps))

    def predict_without(
        self, hidden: Sequence[Rows], queries: pd.DataFrame, asked: Sequence[Rows]
    ) -> Chances:
        """The logs are read side by side, as many as fit in one pass."""
        answers, steps = joined(self._answers), self._codebook.queries(queries)
        everything = np.arange(len(answers.correct))

        def work(device: str) -> Chances:
            chances = [np.empty(0)]
            at_once = rooms_at_once(answers, device)
            for start in range(0, len(hidden), at_once):
                cases = zip(hidden[start : start + at_once], asked[start:], strict=False)
                rooms = [
                    (answers.take(np.delete(everything, rows)), steps.take(some))
                    for rows, some in cases
                ]
                given, to_predict = side_by_side(rooms)
                engine = self.model.start(device)
                engine.read(given)
                chances.append(engine.chances(to_predict))
            return np.concatenate(chances)

        return self.model.processor.run(work)

    def attention(self, queries: pd.DataFrame) -> list[Attention]:
        steps = self._codebook.queries(queries)
        students = pd.Index(["", *self._codebook.students], dtype="str", name="student")

        def work(engine: Engine) -> list[Attention]:
            found = []
            for output in engine.outputs(steps):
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

    def _run(self, work: Callable[[Engine], T]) -> T:
        """Do `work`, first reading the class if it is not on the model's device."""

        def run_on(device: str) -> T:
            # Put away until it succeeds, since a failure may leave it half updated.
            engine, self._engine = self._engine, None
            if engine is None or engine.device != device:
                engine = self.model.start(device)
                engine.read(joined(self._answers))
            result = work(engine)
            self._engine = engine
            return result

        return self.model.processor.run(run_on)


def _begins_with(answers: pd.DataFrame, start: pd.DataFrame) -> bool:
    return all(
        answers[column].array[: len(start)].equals(start[column].array)
        for column in ("student", "question", "skill", "correct", "score", "response")
    )
