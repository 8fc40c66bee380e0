"""Other classes that the model may read beside this one."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from livekt_core.gradebook.catalogue import is_worded
from livekt_core.log import Log, skills_spelt_alike
from livekt_core.text import fold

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
        questions = other.answers["question"].map(as_called_here(log, other))
        parts.append(other.answers.assign(student=outsiders, question=questions.astype("str")))
        order.append(_rising_times(other, pd.Timestamp.min))
    parts.append(log.answers)
    order.append(_rising_times(log, pd.Timestamp.max))
    merged = pd.concat(parts).iloc[np.argsort(np.concatenate(order), kind="stable")]
    own, theirs = log.answers["skill"].unique().tolist(), merged["skill"].unique().tolist()
    spelt = dict(zip(theirs, skills_spelt_alike(own + theirs)[len(own) :], strict=True))
    merged["skill"] = merged["skill"].map(spelt | dict(zip(own, own, strict=True))).astype("str")
    return Log(merged.reset_index(drop=True))


def own_rows(merged: Log) -> NDArray[np.intp]:
    """Where the class's own answers are in the result of `with_context`, in their own order."""
    return np.flatnonzero(~merged.answers["student"].str.startswith(_OUTSIDER))


def as_called_here(log: Log, other: Log) -> dict[str, str]:
    """A quiz's "Q1" is only this class's "Q1" if they share the quiz."""
    here = {identity: question for question, identity in log.identities.items()}
    taken = set(log.answers["question"].unique())
    called = {}
    for question in other.answers["question"].unique():
        identity = other.identities.get(question, "")
        is_clash = question in taken and (identity or question in log.identities)
        if is_clash and not here:  # a live lesson, which has only the title and wording to go by
            titles = {fold(one.questions["quiz"][question]) for one in (log, other)}
            is_clash = len(titles) > 1 and not is_worded([question])
        called[question] = here.get(identity) or question + " (other class)" * bool(is_clash)
    return called


def _rising_times(log: Log, unknown: pd.Timestamp) -> NDArray[np.datetime64]:
    times = log.answers["time"].astype("datetime64[s]").cummax().ffill().bfill()
    return times.fillna(unknown.as_unit("s")).to_numpy()
