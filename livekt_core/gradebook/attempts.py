"""Which answers of a file are attempts that the class already has. Marks play no part."""

import numpy as np

from livekt_core.clock import TIME, on_local_clock
from livekt_core.gradebook.entries import NO_TIME

MINUTE = 60_000_000
_DAY = 24 * 60 * MINUTE
_WIDEST_ZONE_GAP = 14 * 60 * MINUTE

Pairs = tuple[np.ndarray, np.ndarray]  # positions in the old attempts, and in the new


def has_clock_time(attempts: np.ndarray) -> np.ndarray:
    """Whether each has a time of day, which marks it out better than a date can."""
    return (attempts["time"] != NO_TIME) & (attempts["time"] % _DAY != 0)


def local_times(attempts: np.ndarray) -> np.ndarray:
    times, is_utc = attempts["time"].copy(), attempts["is_utc"] != 0
    if is_utc.any():
        times[is_utc] = on_local_clock(times[is_utc].view(TIME)).view("i8")
    return times


def pair_up(old: np.ndarray, new: np.ndarray) -> Pairs:
    """Two attempts are one if student and question are, and the tool's id or else the time.

    Where several are alike, the first pairs with the first and the second with the second, so
    real repeats stay.
    """
    if not (old["source_id"].any() and new["source_id"].any()):
        return _pair_by(old, new, _comparable_times(old, new))
    in_old, in_new = _pair_by_id(old, new)
    # Two ids that differ are two attempts, whatever their times.
    old_left = np.setdiff1d(np.arange(len(old)), in_old)
    new_left = np.setdiff1d(np.arange(len(new)), in_new)
    if new["source_id"][new_left].all():
        old_left = old_left[old["source_id"][old_left] == 0]
    times = _comparable_times(old[old_left], new[new_left])
    more_old, more_new = _pair_by(old[old_left], new[new_left], times)
    return np.append(in_old, old_left[more_old]), np.append(in_new, new_left[more_new])


def _pair_by_id(old: np.ndarray, new: np.ndarray) -> Pairs:
    with_id = [np.flatnonzero(side["source_id"]) for side in (old, new)]
    old, new = old[with_id[0]], new[with_id[1]]
    in_old, in_new = _pair_by(old, new, np.append(old["source_id"], new["source_id"]))
    # Two quizzes may share a question from a bank, and each has its attempt 1.
    before, after = old["time"][in_old], new["time"][in_new]
    is_one = (before == NO_TIME) | (after == NO_TIME) | (np.abs(before - after) < _DAY)
    return with_id[0][in_old[is_one]], with_id[1][in_new[is_one]]


def as_shown(attempts: np.ndarray) -> np.ndarray:
    """With the question that was drawn, and the time of the answer itself."""
    if attempts["drawn"].any() or attempts["offset"].any():
        attempts = attempts.copy()
        attempts["question"] = np.where(attempts["drawn"], attempts["drawn"], attempts["question"])
        attempts["time"] += attempts["offset"]
    return attempts


def pair_in_order(old: np.ndarray, new: np.ndarray) -> Pairs:
    """As `pair_up` would if neither side had times or ids."""
    return _pair_by(old, new, np.zeros(len(old) + len(new), "i8"))


def zone_shift(old: np.ndarray, new: np.ndarray) -> int:
    """What to add to the times of `new` if none is in `old`, and most are out by a time zone."""
    old, new = (side[has_clock_time(side)] for side in (old, new))
    in_old, in_new = pair_in_order(old, new)
    if not len(in_old) or len(pair_up(old, new)[0]):
        return 0
    before, after = old["time"][in_old], new["time"][in_new]
    if not ((before % MINUTE).any() and (after % MINUTE).any()):
        before, after = before - before % MINUTE, after - after % MINUTE
    shifts, counts = np.unique(before - after, return_counts=True)
    shift = int(shifts[counts.argmax()])
    is_zone = abs(shift) <= _WIDEST_ZONE_GAP and shift % (15 * MINUTE) == 0
    return shift if is_zone and 2 * counts.max() > len(in_old) else 0


def shifted(attempts: np.ndarray, shift: int = 0) -> np.ndarray:
    """A copy on this computer's clock, where times with and without a zone can be compared."""
    attempts, times = attempts.copy(), local_times(attempts)
    attempts["time"], attempts["is_utc"] = np.where(times == NO_TIME, times, times + shift), 0
    return attempts


def is_regraded(before: np.ndarray, after: np.ndarray) -> np.ndarray:
    return np.abs(before["score"] - after["score"]) > 1e-9


def _pair_by(old: np.ndarray, new: np.ndarray, occasions: np.ndarray) -> Pairs:
    cells = [(side["student"].astype("i8") << 32) | side["question"] for side in (old, new)]
    keys = np.stack([np.concatenate(cells), occasions])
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
    times = np.concatenate([old["time"], new["time"]])
    known = [side["time"][side["time"] != NO_TIME] for side in (old, new)]
    if not all(map(len, known)):
        return np.zeros_like(times)
    # A time or two can fall on the minute by chance, though hardly beside a tool's own records.
    fewest = 1 if old["source_id"].any() != new["source_id"].any() else 3
    if any(not (side % MINUTE).any() and len(np.unique(side)) >= fewest for side in known):
        return times // MINUTE
    return times
