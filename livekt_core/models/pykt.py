"""DKT and AKT from pyKT: deep models that are trained afresh on every log they read.

Sizes, optimiser and early stopping follow pyKT's example scripts. The training loop is ours,
because pyKT's reads its data from files and writes checkpoints beside them.
"""

import copy
from abc import abstractmethod
from importlib import import_module
from types import ModuleType

import numpy as np
import pandas as pd
import torch
from sklearn.metrics import roc_auc_score
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy
from torch.nn.utils.rnn import pad_sequence
from tqdm import trange

from livekt_core.errors import ModelError
from livekt_core.log import Log
from livekt_core.models.base import Chances, Model, Reading
from livekt_core.models.device import Processor

MOST_EPOCHS = 200
PATIENCE = 10  # epochs without a gain of LEAST_GAIN in validation AUC
LEAST_GAIN = 0.001
LONGEST_SEQUENCE = 200
VALIDATION_SHARE = 0.2

# A sequence has a row per answer, with these columns. Id 0 is padding or never seen.
CONCEPT, QUESTION, CORRECT, PRESENT = range(4)


class _Trained(Model):
    module: str
    batch_size: int
    learning_rate: float

    def __init__(self) -> None:
        try:
            self.pykt: ModuleType = import_module(self.module)
        except ImportError as error:
            remedy = (
                "Install it with: pip install --no-deps pykt-toolkit"
                if (error.name or "").startswith("pykt")
                else f"It is installed, but Python lacks its module {error.name}."
            )
            raise ModelError(f"{self.title} needs pyKT. {remedy}") from error
        self.processor = Processor.best()

    def read(self, log: Log) -> Reading:
        return _TrainedReading(self, log)

    @abstractmethod
    def build(self, concepts: int, questions: int) -> nn.Module:
        """An untrained network. `questions` is 0 where they are the concepts."""

    @abstractmethod
    def forward(self, network: nn.Module, batch: Tensor) -> tuple[Tensor, Tensor | float]:
        """Each answer's chance given the earlier ones, and a penalty to add to the loss."""


class DKT(_Trained):
    title = "DKT"
    module = "pykt.models.dkt"
    batch_size = 256
    learning_rate = 1e-3

    def build(self, concepts: int, questions: int) -> nn.Module:
        return self.pykt.DKT(concepts, emb_size=200, dropout=0.2)

    def forward(self, network: nn.Module, batch: Tensor) -> tuple[Tensor, float]:
        before = nn.functional.pad(batch, (0, 0, 1, 0))[:, :-1]
        by_concept = network(before[..., CONCEPT], before[..., CORRECT])
        return by_concept.gather(-1, batch[..., [CONCEPT]]).squeeze(-1), 0.0


class AKT(_Trained):
    title = "AKT"
    module = "pykt.models.akt"
    batch_size = 64
    learning_rate = 1e-4
    width = 256
    blocks = 4

    def build(self, concepts: int, questions: int) -> nn.Module:
        vars(self.pykt)["device"] = torch.device(self.device)  # it would pick CUDA regardless
        # AKT zeroes every parameter with `questions + 1` rows, so no other may have that many.
        questions = questions and max(questions, 2 * concepts + 1, 512)
        return self.pykt.AKT(
            concepts, questions, self.width, self.blocks, dropout=0.2, d_ff=2 * self.width
        )

    def forward(self, network: nn.Module, batch: Tensor) -> tuple[Tensor, Tensor | float]:
        return network(batch[..., CONCEPT], batch[..., CORRECT], batch[..., QUESTION])


class _TrainedReading(Reading):
    model: _Trained

    def __init__(self, model: _Trained, log: Log) -> None:
        super().__init__(model, log)
        answers = log.answers
        self._concept = "skill" if (answers["skill"] != "").any() else "question"
        self._concepts = pd.Index(answers[self._concept].unique())
        self._questions = pd.Index(answers["question"].unique())
        steps = self._steps(answers)
        self._histories = {
            student: steps[torch.tensor(rows)]
            for student, rows in answers.groupby("student").indices.items()
        }
        if len(self._histories) < 2:
            raise ModelError(f"{model.title} needs answers from two students or more.")
        with torch.random.fork_rng():
            torch.manual_seed(0)
            questions = len(self._questions) + 1 if self._concept == "skill" else 0
            self._network = model.build(len(self._concepts) + 1, questions).to(model.device)
            self.epochs = self._train()

    def predict(self, queries: pd.DataFrame) -> Chances:
        asked = self._steps(queries.assign(correct=0))
        sequences = [
            torch.cat([self._histories.get(student, asked[:0]), step[None]])[-LONGEST_SEQUENCE:]
            for student, step in zip(queries["student"], asked, strict=True)
        ]
        return np.array([float(chances[-1]) for chances in self._chances(sequences)])

    def _steps(self, answers: pd.DataFrame) -> Tensor:
        columns = [
            self._concepts.get_indexer(pd.Index(answers[self._concept])) + 1,
            self._questions.get_indexer(pd.Index(answers["question"])) + 1,
            answers["correct"].to_numpy(),
            np.ones(len(answers)),
        ]
        return torch.tensor(np.column_stack(columns), dtype=torch.long)

    def _train(self) -> int:
        """Keep the weights of the best epoch, and return how many epochs ran."""
        histories = _shuffled(list(self._histories.values()))
        held = max(1, round(VALIDATION_SHARE * len(histories)))
        validation, training = (
            [piece for history in part for piece in history.split(LONGEST_SEQUENCE)]
            for part in (histories[:held], histories[held:])
        )
        optimiser = torch.optim.Adam(self._network.parameters(), self.model.learning_rate)
        best_score, best_epoch, best_weights = -np.inf, 0, self._network.state_dict()
        for epoch in trange(1, MOST_EPOCHS + 1, unit="epoch", leave=False, disable=None):
            self._network.train()
            for batch in self._batches(_shuffled(training)):
                chances, penalty = self.model.forward(self._network, batch)
                present = batch[..., PRESENT].bool()
                loss = binary_cross_entropy(chances[present], batch[present][:, CORRECT].float())
                optimiser.zero_grad()
                (loss + penalty).backward()
                optimiser.step()
            score = self._score(validation)
            if score > best_score + LEAST_GAIN:
                best_score, best_epoch = score, epoch
                best_weights = copy.deepcopy(self._network.state_dict())
            elif epoch - best_epoch >= PATIENCE:
                break
        self._network.load_state_dict(best_weights)
        return epoch

    def _score(self, sequences: list[Tensor]) -> float:
        correct, chances = torch.cat(sequences)[:, CORRECT], torch.cat(self._chances(sequences))
        if correct.min() == correct.max():  # AUC needs both outcomes
            return -float(binary_cross_entropy(chances, correct.float()))
        return roc_auc_score(correct.numpy(), chances.numpy())

    @torch.no_grad()
    def _chances(self, sequences: list[Tensor]) -> list[Tensor]:
        self._network.eval()
        batches = (self.model.forward(self._network, batch) for batch in self._batches(sequences))
        padded = [row for chances, _ in batches for row in chances.cpu()]
        return [row[: len(sequence)] for row, sequence in zip(padded, sequences, strict=True)]

    def _batches(self, sequences: list[Tensor]) -> list[Tensor]:
        size = self.model.batch_size
        return [
            pad_sequence(sequences[start : start + size], batch_first=True).to(self.model.device)
            for start in range(0, len(sequences), size)
        ]


def _shuffled(sequences: list[Tensor]) -> list[Tensor]:
    return [sequences[place] for place in torch.randperm(len(sequences)).tolist()]
