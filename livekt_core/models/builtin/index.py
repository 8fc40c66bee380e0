"""Finds what was filed under a key before any row of the log, by binary search.

Rows of the log and entries of an index are numbered from 1, so that 0 can stand for "none".
"""

from typing import NamedTuple

import torch
from torch import Tensor

# One int64 holds a kind of group, a wide and a narrow code that name the group, and a row.
_WIDE_BITS, _NARROW_BITS, ROW_BITS = 21, 18, 21
MOST_ROWS, MOST_NARROW_CODES = 2**ROW_BITS - 2, 2**_NARROW_BITS - 2
_SMALL_RUN = 2048


def key(wide: Tensor, narrow: Tensor | int = 0, kind: Tensor | int = 0) -> Tensor:
    """`kind` is below 8, `wide` at most `MOST_ROWS`, and `narrow` at most `MOST_NARROW_CODES`."""
    low = (kind << (_WIDE_BITS + _NARROW_BITS)) + narrow
    return (wide << (_NARROW_BITS + ROW_BITS)) + (low << ROW_BITS)


def keys_of(*groups: tuple[Tensor, Tensor]) -> Tensor:
    """The key of each kind of group in turn, along a new last axis."""
    wide, narrow = (
        torch.stack(torch.broadcast_tensors(*codes), dim=-1) for codes in zip(*groups, strict=True)
    )
    return key(wide, narrow, torch.arange(len(groups), device=wide.device))


def take(table: Tensor, index: Tensor) -> Tensor:
    """`table[index]`, by the quickest route."""
    flat = index.reshape(-1)
    if table.ndim == 2 and not table.is_cpu:  # there, `index_select` starts a block for each row
        found = table.gather(0, flat[:, None].expand(-1, table.shape[1]))
    else:
        found = table.index_select(0, flat)
    return found.view(index.shape + table.shape[1:])


class _SortedRun(NamedTuple):
    """Entries in the order of their stamps, after a blank one that sorts before them all."""

    stamps: Tensor  # key + row
    entries: Tensor


class Index:
    """A few sorted runs, oldest first, so that one new answer never means sorting them all."""

    def __init__(self) -> None:
        self._runs: list[_SortedRun] = []

    def __bool__(self) -> bool:
        return bool(self._runs)

    def push(self, stamps: Tensor, entries: Tensor) -> None:
        """Add entries from later rows than any so far. Their `stamps` must be sorted."""
        blank_first = (1, 0)
        stamps = torch.constant_pad_nd(stamps, blank_first, -(2**62))
        self._runs.append(_SortedRun(stamps, torch.constant_pad_nd(entries, blank_first)))

    def pop(self) -> None:
        self._runs.pop()

    def tidy(self, *, fully: bool) -> None:
        """Merge the newest runs while they are of like size, which keeps look-ups quick."""
        merging, size = 1, len(self._runs[-1].stamps)
        for run in reversed(self._runs[:-1]):
            if not fully and len(run.stamps) > max(size, _SMALL_RUN):
                break
            merging, size = merging + 1, size + len(run.stamps)
        if merging > 1:
            stamps, entries = map(torch.cat, zip(*self._runs[-merging:], strict=True))
            stamps, order = (part[merging - 1 :] for part in stamps.sort())
            self._runs[-merging:] = [_SortedRun(stamps, take(entries, order))]

    def latest(self, keys: Tensor, now: Tensor | int) -> Tensor:
        """The last entry under each key before the row `now`."""
        found, stamps = None, keys + now
        for run in self._runs:
            at = torch.searchsorted(run.stamps, stamps).sub_(1)
            entries = take(run.entries, at).mul_(take(run.stamps, at) >= keys)
            found = entries if found is None else found.maximum(entries)
        assert found is not None
        return found

    def recent(self, keys: Tensor, now: Tensor, count: int) -> Tensor:
        """(Q, 1) -> (Q, count): the last entries under each key before `now`, newest first."""
        back, stamps, found = torch.arange(1, count + 1, device=keys.device), keys + now, []
        for run in self._runs:
            at = (torch.searchsorted(run.stamps, stamps) - back).clamp_(min=0)
            found.append(take(run.entries, at).mul_(take(run.stamps, at) >= keys))
        return torch.cat(found, dim=1).topk(count).values if len(found) > 1 else found[0]
