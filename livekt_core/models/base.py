"""What every model offers: it reads a class, then answers queries about it."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from livekt_core.errors import ModelError
from livekt_core.log import Log
from livekt_core.models.device import Processor
from livekt_core.progress import Progress

Chances = NDArray[np.float64]
Rows = NDArray[np.intp]  # of `Log.answers`

REPLAY_READINGS = 20


@dataclass(frozen=True)
class Attention:
    """Where a model looked for one query, as its own forward pass weighed it.

    `classmates` is indexed by student and sums to 1 or less: the rest went to no classmate.
    `own_answers` is indexed by row of `Log.answers` and also sums to 1 or less.
    """

    classmates: pd.Series
    own_answers: pd.Series


class Reading(ABC):
    """One class as one model has read it. It holds pupil data, so never share it between users.

    Queries are tables with the text columns `student`, `question` and `skill`.
    """

    def __init__(self, model: "Model", log: Log) -> None:
        self.model = model
        self.log = log

    @abstractmethod
    def predict(self, queries: pd.DataFrame) -> Chances:
        """Each query's chance of a right answer, were it that student's next answer."""

    def predict_without(
        self, hidden: Sequence[Rows], queries: pd.DataFrame, asked: Sequence[Rows]
    ) -> Chances:
        """What the model would say had it never seen some answers.

        For each n in turn: the chances of the rows `asked[n]` of `queries`, from the log without
        its rows `hidden[n]`.
        """
        chances = [
            self.model.read(self.log.hiding(rows)).predict(queries.iloc[some])
            for rows, some in zip(hidden, asked, strict=True)
        ]
        return np.concatenate([[], *chances])

    def attention(self, queries: pd.DataFrame) -> list[Attention]:
        """Where the model looked for each query."""
        raise ModelError(
            f"{self.model.title} has no attention, so it has no neighbours. Use the model 'livekt'."
        )

    def updated(self, log: Log) -> "Reading":
        """A reading of `log`, a later state of the same class. Do not use this one afterwards."""
        return self.model.read(log)


class Model(ABC):
    """A way to predict answers. It holds no pupil data, so one instance serves every class."""

    title: str
    has_attention = False
    attends_by_likeness = (
        False  # whether a classmate's attention says how like the student they are
    )
    answers_in_a_moment = 0  # roughly how many it can read again without keeping anyone waiting
    processor = Processor()

    @property
    def device(self) -> str:
        return self.processor.device

    @property
    def notice(self) -> str:
        """What the user should know about how it ran, such as a move off the GPU."""
        return self.processor.notice

    @abstractmethod
    def read(self, log: Log) -> Reading:
        """Take in a class."""

    def replay(self, log: Log, progress: Progress | None = None) -> Chances:
        """The chance given to each answer of `log` from earlier answers alone.

        Reading is slow for most models, so by default they catch up only now and then.
        """
        count = len(log.answers)
        chances = np.full(count, 0.5)
        cuts = np.unique(np.linspace(1, max(count, 1), REPLAY_READINGS + 1).astype(int))
        for start, stop in pairwise(cuts):
            queries = log.answers.iloc[start:stop][["student", "question", "skill"]]
            chances[start:stop] = self.read(log.first(start)).predict(queries)
            if progress:
                progress(stop / count)
        return chances

    def replay_rows(self, log: Log, rows: Rows, progress: Progress | None = None) -> Chances:
        """`replay`, for some `rows` in rising order. A model may save the work of the others."""
        return self.replay(log, progress)[rows]
