"""Other classes that the model may read beside this one."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from livekt_core.log import Log

_OUTSIDER = "\x1fother class"  # starts with a control character, so that no real id can match


def with_context(log: Log, others: Sequence[Log] = ()) -> Log:
    """All that a model gets to see: the answers of `log` and `others`, and no roster.

    The others' students lose their ids. Classes are merged by time, so that a replay never sees a
    parallel set's future; answers that have no time count as older than this class's.
    """
    if not others:
        return Log(log.answers)
    parts, order = [], []
    for number, other in enumerate(others):
        codes = other.answers["student"].factorize()[0]
        outsiders = pd.array([f"{_OUTSIDER} {number} {code}" for code in codes], dtype="str")
        parts.append(other.answers.assign(student=outsiders))
        order.append(_rising_times(other, pd.Timestamp.min))
    parts.append(log.answers)
    order.append(_rising_times(log, pd.Timestamp.max))
    merged = pd.concat(parts).iloc[np.argsort(np.concatenate(order), kind="stable")]
    return Log(merged.reset_index(drop=True))


def own_rows(merged: Log) -> NDArray[np.intp]:
    """Where the class's own answers are in the result of `with_context`, in their own order."""
    return np.flatnonzero(~merged.answers["student"].str.startswith(_OUTSIDER))


def _rising_times(log: Log, unknown: pd.Timestamp) -> NDArray[np.datetime64]:
    times = log.answers["time"].astype("datetime64[s]").cummax().ffill().bfill()
    return times.fillna(unknown.as_unit("s")).to_numpy()
