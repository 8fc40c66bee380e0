"""Which answers of a new file are answers that the class already has."""

import numpy as np

from livekt_core.importing.merging.records import NO_TIME

_MINUTE = 60_000_000
_DAY = 24 * 60 * _MINUTE


def has_clock_time(answers: np.ndarray) -> np.ndarray:
    """Whether each answer has a time of day, which marks it out better than a date can."""
    return (answers["time"] != NO_TIME) & (answers["time"] % _DAY != 0)


def pair_up(old: np.ndarray, new: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The positions in `old` and in `new` of the attempts that both hold.

    Two attempts are the same if student, question and time are. Where several are alike, the
    first pairs with the first and the second with the second, so real repeats stay.
    """
    cells = [(side["student"].astype("i8") << 32) | side["question"] for side in (old, new)]
    keys = np.stack([np.concatenate(cells), _comparable_times(old["time"], new["time"])])
    # The sort is stable, so each run of equal keys has its old attempts and then its new ones.
    order = np.lexsort(keys)
    keys = keys[:, order]
    starts_run = np.ones(len(order), dtype=bool)
    starts_run[1:] = (keys[:, 1:] != keys[:, :-1]).any(axis=0)
    run = np.cumsum(starts_run) - 1
    is_new = order >= len(old)
    old_in_run = np.bincount(run, weights=~is_new).astype(int)[run]
    rank = np.arange(len(order)) - np.flatnonzero(starts_run)[run]
    paired = np.flatnonzero(is_new & (rank < 2 * old_in_run))
    return order[paired - old_in_run[paired]], order[paired] - len(old)


def _comparable_times(old: np.ndarray, new: np.ndarray) -> np.ndarray:
    """Both sides' times, as exact as the vaguer side's: resaving in Excel drops the seconds."""
    times = np.concatenate([old, new])
    known = [side[side != NO_TIME] for side in (old, new)]
    if not all(map(len, known)):
        return np.zeros_like(times)
    if any(not (side % _MINUTE).any() and len(np.unique(side)) > 2 for side in known):
        return times // _MINUTE
    return times
