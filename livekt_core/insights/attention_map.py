"""Whose answers the model attends to for whom, across a whole class."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from livekt_core.insights.tallies import every_pair
from livekt_core.models import Reading
from livekt_core.models.base import Progress

_STUDENTS_AT_ONCE = 40


def attention_map(
    reading: Reading, students: Sequence[str], asked: pd.DataFrame, progress: Progress | None = None
) -> pd.DataFrame:
    """The mean share of attention that each row's student gives each column's, over `asked`.

    Rows and columns have one order, in which students who attend to each other sit together.
    """
    ids = pd.Index(students)
    shares = np.zeros((len(ids), len(ids)))
    for start in range(0, len(ids), _STUDENTS_AT_ONCE):
        batch = ids[start : start + _STUDENTS_AT_ONCE]
        for number, attention in enumerate(reading.attention(every_pair(batch, asked))):
            columns = ids.get_indexer(attention.classmates.index)
            weights = attention.classmates.to_numpy() / len(asked)
            shares[start + number // len(asked), columns[columns >= 0]] += weights[columns >= 0]
        if progress:
            progress((start + len(batch)) / len(ids))
    order = _clustered(shares)
    return pd.DataFrame(shares, index=ids, columns=ids).iloc[order, order]


def _clustered(shares: np.ndarray) -> np.ndarray:
    from scipy.cluster.hierarchy import leaves_list, linkage
    from scipy.spatial.distance import squareform

    if len(shares) < 3:
        return np.arange(len(shares))
    # A classmate whom everyone attends to says nothing about who belongs together.
    preference = shares / (shares.mean(axis=0) + shares.mean() + 1e-12)
    mutual = preference + preference.T
    distances = squareform(mutual.max() - mutual, checks=False)
    return leaves_list(linkage(distances, method="average", optimal_ordering=True))
