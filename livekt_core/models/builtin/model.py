"""Runs the pretrained network on a class."""

import copy
import os
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
import torch
from safetensors import SafetensorError
from safetensors.torch import load_file

from livekt_core.errors import ModelError
from livekt_core.log import Log
from livekt_core.models.base import Attention, Chances, Model, Progress, Reading
from livekt_core.models.builtin.cells import Cells, blank_cells
from livekt_core.models.builtin.codes import Codebook
from livekt_core.models.builtin.describe import describe, describe_in_turn
from livekt_core.models.builtin.memory import remember
from livekt_core.models.builtin.network import Batch, Network, Output
from livekt_core.models.builtin.tables import empty_memory, with_room_for
from livekt_core.models.device import choose_device, is_out_of_memory

WEIGHTS = Path(__file__).with_name("weights.safetensors")
CPU_BATCH, GPU_BATCH = 512, 16_384  # queries; the first fits a processor's cache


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
    has_attention = True

    def __init__(self, network: Network | None = None) -> None:
        """By default the network has the weights named in `LIVEKT_WEIGHTS`, else those shipped."""
        if network is None:
            weights = Path(os.environ.get("LIVEKT_WEIGHTS") or WEIGHTS)
            network = load_network(weights)
            if weights != WEIGHTS:
                self.notice = f"It is using the weights in {weights.name}, not those it came with."
        self.network = network
        self.device = str(choose_device())
        self._networks = {"cpu": self.network}

    def read(self, log: Log) -> Reading:
        return BuiltinReading(self, log)

    def replay(self, log: Log, progress: Progress | None = None) -> Chances:
        codebook = Codebook()
        steps = codebook.encode(log.answers, learn=True)
        correct = log.answers["correct"].to_numpy(np.int8, copy=True)
        memory = with_room_for(empty_memory(), steps)
        chances = np.empty(len(correct))
        for targets in self.batches(len(correct)):
            cells = blank_cells(len(targets), len(codebook.students))
            describe_in_turn(memory, steps, correct, targets, cells)
            chances[targets] = _chances(self.run(cells))
            if progress:
                progress((targets[-1] + 1) / len(correct))
        return chances

    def batches(self, count: int) -> Iterator[np.ndarray]:
        size = CPU_BATCH if self.device == "cpu" else GPU_BATCH
        return (np.arange(start, min(start + size, count)) for start in range(0, count, size))

    def run(self, cells: Cells) -> Output:
        """One forward pass, on the CPU from now on if the GPU has no room for it."""
        device = self.device
        try:
            return self._run_on(device, cells)
        except RuntimeError as error:
            if device == "cpu":
                raise
            if not is_out_of_memory(error):
                raise ModelError(
                    f"The model failed on {device}. Start LiveKT with LIVEKT_DEVICE=cpu."
                ) from error
        self.device = "cpu"
        self.notice = "The GPU ran out of memory, so the model is running on the CPU."
        return self._run_on("cpu", cells)

    def _run_on(self, device: str, cells: Cells) -> Output:
        if device not in self._networks:  # a copy, as another thread may be using the original
            self._networks[device] = copy.deepcopy(self.network).to(device)
        with torch.inference_mode():
            return self._networks[device](Batch.of(cells, torch.device(device)))


class BuiltinReading(Reading):
    model: BuiltinModel

    def __init__(self, model: BuiltinModel, log: Log) -> None:
        super().__init__(model, log)
        self._codebook = Codebook()
        self._memory = empty_memory()
        self._remember(log.answers)

    def updated(self, log: Log) -> Reading:
        """Where `log` only adds answers, this costs no more than those answers do."""
        known = len(self.log.answers)
        if not _begins_with(log.answers, self.log.answers):
            return self.model.read(log)
        self._remember(log.answers.iloc[known:])
        self.log = log
        return self

    def predict(self, queries: pd.DataFrame) -> Chances:
        return np.concatenate([[], *(_chances(output) for _, output in self._passes(queries))])

    def attention(self, queries: pd.DataFrame) -> list[Attention]:
        students = pd.Index(["", *self._codebook.students], dtype="str", name="student")
        found = []
        for cells, output in self._passes(queries):
            across = output.row_attention.mean(dim=1).cpu().double().numpy()
            along = output.history_attention.mean(dim=1).cpu().double().numpy()
            for row, (codes, answers) in enumerate(
                zip(cells.classmates, cells.answers, strict=True)
            ):
                classmates = pd.Series(across[row, codes > 0], students[codes[codes > 0]])
                own_answers = pd.Series(along[row, answers > 0], answers[answers > 0] - 1)
                found.append(Attention(classmates, own_answers))
        return found

    def _remember(self, answers: pd.DataFrame) -> None:
        steps = self._codebook.encode(answers, learn=True)
        self._memory = with_room_for(self._memory, steps)
        correct = answers["correct"].to_numpy(np.int8, copy=True)
        remember(self._memory, steps, correct, 0, len(correct))

    def _passes(self, queries: pd.DataFrame) -> Iterator[tuple[Cells, Output]]:
        steps = self._codebook.encode(queries, learn=False)
        for rows in self.model.batches(len(queries)):
            cells = blank_cells(len(rows), len(self._codebook.students))
            describe(self._memory, steps.take(rows), cells)
            yield cells, self.model.run(cells)


def _chances(output: Output) -> Chances:
    return output.log_odds.cpu().double().sigmoid().numpy()


def _begins_with(answers: pd.DataFrame, start: pd.DataFrame) -> bool:
    return all(
        answers[column].array[: len(start)].equals(start[column].array)
        for column in ("student", "question", "skill", "correct")
    )
