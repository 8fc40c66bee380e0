"""Turns a classifier of table rows into a `Model`."""

import copy
from abc import abstractmethod
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from itertools import pairwise
from typing import Any, Self, TypeVar

import numpy as np
import pandas as pd

from livekt_core.errors import ModelError
from livekt_core.log import Log
from livekt_core.models.base import REPLAY_READINGS, Attention, Chances, Model, Reading
from livekt_core.models.tabular.encodings import AnswerRows, Encoding, StudentRows
from livekt_core.models.tabular.timeline import Numbers, Rows, Timeline
from livekt_core.progress import Progress

Classifier = Any  # fitted, in scikit-learn's style
T = TypeVar("T")


class TableModel(Model):
    encoding: Encoding = AnswerRows()
    queries_at_once = 100_000
    is_in_paper = True  # if not, its own columns are what defines it

    @abstractmethod
    def fit(self, features: Numbers, correct: Numbers) -> Classifier:
        """Take in a context that holds both outcomes."""

    def look(self, classifier: Classifier, features: Numbers) -> Numbers:
        """Each query's attention to each context row. For models with `has_attention`."""
        raise NotImplementedError

    def running(self) -> AbstractContextManager[object]:
        """Surrounds every use of the classifier."""
        return nullcontext()

    def as_in_paper(self, length: int, test_students: frozenset[str] = frozenset()) -> Self:
        """This model with the paper's row per student."""
        if not self.is_in_paper:
            return self
        model = copy.copy(self)
        model.encoding = StudentRows(length, test_students)
        return model

    def read(self, log: Log) -> "TableReading":
        return TableReading(self, log)

    def replay(self, log: Log, progress: Progress | None = None) -> Chances:
        """The context catches up only now and then, but each row knows all that came before it."""
        count = len(log.answers)
        timeline, chances = Timeline(log.answers), np.full(count, 0.5)
        cuts = np.unique(np.linspace(1, max(count, 1), REPLAY_READINGS + 1).astype(int))
        for start, stop in pairwise(cuts):
            features = self.encoding.features(timeline, np.arange(start, stop))
            chances[start:stop] = self.read(log.first(start)).chances(features)
            if progress:
                progress(stop / count)
        return chances


class TableReading(Reading):
    """`rows` says which answer of the log each context row stands for."""

    model: TableModel

    def __init__(self, model: TableModel, log: Log) -> None:
        super().__init__(model, log)
        timeline = Timeline(log.answers)
        self.rows: Rows = model.encoding.context(log.answers)
        features = model.encoding.features(timeline, self.rows)
        self._context = _learnable(features, timeline.correct[self.rows], model.encoding)
        self._fitted_on = ""
        self._run(lambda: None)

    def predict(self, queries: pd.DataFrame) -> Chances:
        return self.chances(self._features(queries))

    def chances(self, features: Numbers) -> Chances:
        return self._in_parts(lambda part: self.classifier.predict_proba(part)[:, 1], features)

    def attention(self, queries: pd.DataFrame) -> list[Attention]:
        if not self.model.has_attention:
            return super().attention(queries)
        weights = self._in_parts(
            lambda part: self.model.look(self.classifier, part)[:, : len(self.rows)],
            self._features(queries),
        )
        owners = self.log.answers["student"].iloc[self.rows]
        found = []
        for student, row in zip(queries["student"], weights, strict=True):
            shares, own = pd.Series(row, owners.index), owners == student
            found.append(Attention(shares[~own].groupby(owners[~own]).sum(), shares[own]))
        return found

    def _features(self, queries: pd.DataFrame) -> Numbers:
        timeline = Timeline(self.log.answers, queries)
        return self.model.encoding.features(timeline, np.flatnonzero(~timeline.answered))

    def _in_parts(self, work: Callable[[Numbers], Numbers], features: Numbers) -> Numbers:
        size = self.model.queries_at_once
        parts = [
            self._run(partial(work, features[start : start + size]))
            for start in range(0, len(features), size)
        ]
        numbers = np.concatenate(parts, dtype=float) if parts else np.empty(0)
        if not np.isfinite(numbers).all():
            raise ModelError(f"{self.model.title} failed on this class. Choose another model.")
        return numbers

    def _run(self, work: Callable[[], T]) -> T:
        """Do `work`, first fitting the classifier if it is not on the model's device."""

        def run_on(device: str) -> T:
            with self.model.running():
                if device != self._fitted_on:
                    self.classifier, self._fitted_on = self.model.fit(*self._context), device
                return work()

        return self.model.processor.run(run_on)


def _learnable(features: Numbers, correct: Numbers, encoding: Encoding) -> tuple[Numbers, Numbers]:
    """Given one outcome only, or rows all alike, classifiers refuse or answer with certainty.

    Such a context gains two imagined rows at its end, one wrong and one right.
    """
    filled = np.nan_to_num(features, nan=-1)
    if len(np.unique(correct)) == 2 and (filled != filled[0]).any():
        return features, correct
    imagined = np.repeat([[0.0], [1.0]], features.shape[1], axis=1)
    imagined[:, list(encoding.categorical)] -= 2  # labels that nothing real has
    return np.vstack([features, imagined]), np.append(correct, [0, 1])
