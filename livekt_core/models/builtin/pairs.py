"""Growing tables for compiled code, with rows found by position or by a pair of codes.

Row 0 of every table stays blank, so an unseen id or a missing link needs no special case.
"""

from typing import NamedTuple

import numpy as np

from livekt_core.models.builtin.compiling import Record, Table, kernel

KEY = [("subject", "i4"), ("topic", "i4"), ("buckets_previous", "i4")]


class Pairs(NamedTuple):
    """A row for each subject (such as a student) and topic (a question or skill) that have met."""

    rows: Table  # with the fields of KEY
    buckets: Table  # the latest row in each; a power of two long
    count: Table  # (1,)


def no_pairs(blank_row: Table) -> Pairs:
    return Pairs(blank_row, np.zeros(1, np.int32), np.zeros(1, np.int64))


def grown(table: Table, last_row: int) -> Table:
    """`table` with blank rows up to `last_row`, and some to spare for live updates."""
    if last_row < len(table):
        return table
    rows = table.view(np.uint8).reshape(len(table), -1)  # numpy copies records field by field
    blanks = np.broadcast_to(rows[0], (last_row + last_row // 8 + 1 - len(rows), rows.shape[1]))
    return np.concatenate([rows, blanks]).ravel().view(table.dtype)


def grown_pairs(pairs: Pairs, more: int) -> Pairs:
    rows = grown(pairs.rows, pairs.count[0] + more)
    if rows is pairs.rows:
        return pairs
    larger = Pairs(rows, np.zeros(1 << len(rows).bit_length(), np.int32), pairs.count)
    _file_pairs(larger, 1)
    return larger


@kernel
def find_pair(pairs: Pairs, subject: int, topic: int) -> int:
    """Their row; 0 if they have not met."""
    row = pairs.buckets[_bucket(pairs, subject, topic)]
    while row and (pairs.rows[row].subject != subject or pairs.rows[row].topic != topic):
        row = pairs.rows[row].buckets_previous
    return row


@kernel
def pair_of(pairs: Pairs, subject: int, topic: int) -> Record:
    return pairs.rows[find_pair(pairs, subject, topic)]


@kernel
def add_pair(pairs: Pairs, subject: int, topic: int) -> int:
    pairs.count[0] += 1
    row = pairs.count[0]
    pairs.rows[row].subject, pairs.rows[row].topic = subject, topic
    _file_pairs(pairs, row)
    return row


@kernel
def _file_pairs(pairs: Pairs, first: int) -> None:
    for row in range(first, pairs.count[0] + 1):
        pair = pairs.rows[row]
        bucket = _bucket(pairs, pair.subject, pair.topic)
        pair.buckets_previous, pairs.buckets[bucket] = pairs.buckets[bucket], row


@kernel
def _bucket(pairs: Pairs, subject: int, topic: int) -> int:
    # A topic's subjects get neighbouring buckets, as they are looked up together.
    return (subject + (topic * 2_654_435_761 >> 7)) & (len(pairs.buckets) - 1)
