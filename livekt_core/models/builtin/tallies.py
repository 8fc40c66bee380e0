"""Running sums by group. Entry 0 holds zeros, so finding nothing is no special case."""

from collections import defaultdict
from typing import Any, NamedTuple

import torch
from torch import Tensor

from livekt_core.models.builtin.index import MOST_ROWS, ROW_BITS, Index, take

_FIXED_POINT = 2.0**24


class Rows:
    """A table that grows at the end, at the cost of the new rows alone. Row 0 is all zeros."""

    def __init__(self) -> None:
        self._stored = torch.empty(0)
        self.stop = 1  # the number of the next row

    def __getitem__(self, rows: Tensor) -> Tensor:
        return take(self._stored, rows)

    def write(self, start: int, new: Tensor) -> None:
        """Put `new` in place of all the rows from `start` on."""
        stop = self.stop = start + len(new)
        if start == 1:
            self._stored = torch.cat([new.new_zeros(1, *new.shape[1:]), new])
            return
        if stop > len(self._stored):
            roomier = new.new_empty(2 * stop, *new.shape[1:])
            roomier[:start] = self._stored[:start]
            self._stored = roomier
        self._stored[start:stop] = new


class Arrivals(NamedTuple):
    """The M filings that a tally last took, sorted into U groups, and the T entries they made."""

    first: int  # the number of the first entry
    stamps: Tensor  # (M,)
    source: Tensor  # (M,): which of the new answers each is
    group: Tensor  # (M,)
    ends: Tensor  # (U,): the place of each group's last
    kept: Tensor | None  # (T,): the places that have an entry, unless all do
    start: Tensor  # (T,): where each entry's group begins
    carried: Tensor | None  # (T,): its group's latest entry from before they came, if any could be


class Tally:
    """Files answers under keys, and keeps each key's totals after every one of its answers.

    `file` some answers, and `add` their values under any number of names. From then on,
    `totals[name][latest(keys, now)]` sums each key's answers before the row `now`.
    """

    def __init__(self) -> None:
        self.index = Index()
        self.totals: defaultdict[str, Rows] = defaultdict(Rows)
        self._count = 0

    def file(self, keys: Tensor, rows: Tensor) -> Tensor:
        """File N later answers under G keys each. Returns the entry before each of those (N, G)."""
        ordered, order = (keys >> ROW_BITS).flatten().sort(stable=True)
        distinct, group, sizes = ordered.unique_consecutive(return_inverse=True, return_counts=True)
        ends = sizes.cumsum(0).sub_(1)
        starts = (ends - sizes).add_(1)
        source = order if keys.shape[1] == 1 else order // keys.shape[1]
        stamps = take(rows, source).add_(ordered, alpha=1 << ROW_BITS)
        carried = self.index.latest(distinct << ROW_BITS, MOST_ROWS + 1) if self.index else None
        self.arrivals = Arrivals(
            self._count + 1,
            stamps,
            source,
            group,
            ends,
            None,
            take(starts, group),
            None if carried is None else take(carried, group),
        )
        previous = self._enter(stamps) - 1
        previous[starts] = 0 if carried is None else carried
        return torch.empty_like(order).scatter_(0, order, previous).view_as(keys)

    def add(self, name: str, values: Tensor) -> None:
        """Add a row of `values` for each of the answers that were last filed.

        They are floats, or int64. Smaller counts may be packed into those by `view`: so long as
        no total outgrows its own lane, none spills into the next.
        """
        self._store(name, _RunningSums.apply(values, self.arrivals))

    def latest(self, keys: Tensor, now: Tensor) -> Tensor:
        """The last entry under each of `keys` (Q, ...) before its row `now` (Q,)."""
        return self.index.latest(keys, now.view(-1, *[1] * (keys.ndim - 1)))

    def forget_the_past(self) -> None:
        """Of the answers last filed, keep only each key's last entry: all that a forecast needs."""
        first, stamps, _, _, ends, kept, start, carried = self.arrivals
        if kept is not None:
            return
        for totals in self.totals.values():
            if totals.stop > first:
                totals.write(first, totals[first + ends])
        self.index.pop()
        self._count = first - 1
        self._enter(take(stamps, ends))
        carried = None if carried is None else take(carried, ends)
        self.arrivals = self.arrivals._replace(kept=ends, start=take(start, ends), carried=carried)

    def _enter(self, stamps: Tensor) -> Tensor:
        first, self._count = self._count + 1, self._count + len(stamps)
        entries = torch.arange(first, self._count + 1, device=stamps.device)
        self.index.push(stamps, entries)
        return entries

    def _store(self, name: str, new_sums: Tensor) -> None:
        if self.arrivals.carried is not None:
            new_sums = new_sums + self.totals[name][self.arrivals.carried]
        self.totals[name].write(self.arrivals.first, new_sums)


class _RunningSums(torch.autograd.Function):
    """For each new entry, the sum of the new values of its group up to it.

    One cumulative sum runs through all the groups, and each takes off what came before it. In
    float32 that would leave only noise, and Apple's GPUs have no float64, so it is in integers.
    """

    @staticmethod
    def forward(context: Any, values: Tensor, arrivals: Arrivals) -> Tensor:
        context.answers, context.arrivals = len(values), arrivals
        if values.is_floating_point():
            return _sums((values * _FIXED_POINT).long(), arrivals) / _FIXED_POINT
        return _sums(values, arrivals)

    @staticmethod
    def backward(context: Any, slopes: Tensor) -> tuple[Tensor, None]:
        """A value counts in its own total and in the later ones of its group."""
        arrivals, slopes = context.arrivals, slopes.T.contiguous()
        so_far = slopes.cumsum(dim=1)
        ends = take(arrivals.ends, arrivals.group).expand_as(slopes)
        later = so_far.gather(1, ends) - so_far + slopes
        by_answer = slopes.new_zeros(len(slopes), context.answers)
        return by_answer.scatter_add_(1, arrivals.source.expand_as(later), later).T, None


def _sums(values: Tensor, arrivals: Arrivals) -> Tensor:
    # A GPU sums along one long vector thousands of times faster than down a few columns.
    def pick(columns: Tensor, places: Tensor) -> Tensor:
        return columns.gather(1, places.expand(len(columns), -1))

    columns, count = values.T.contiguous(), len(arrivals.source)
    running = values.new_zeros(columns.shape[0] * count + 1)
    before, after = (part.view(-1, count) for part in (running[:-1], running[1:]))
    torch.gather(columns, 1, arrivals.source.expand_as(after), out=after)
    running.cumsum_(0)
    totals = after if arrivals.kept is None else pick(after, arrivals.kept)
    return (totals - pick(before, arrivals.start)).T
