"""A class's lists as rows. Each has a checksum, and only rows that have changed are written."""

import json
import sqlite3
import zlib
from collections.abc import Iterable, Sequence
from itertools import chain, zip_longest

import numpy as np

from livekt_core.gradebook.entries import ATTEMPT

_INTEGERS = [name for name in ATTEMPT.names or () if name != "score"]
_BATCH = 50_000


class UnsoundError(Exception):
    """What was read from the database is not what was written."""


class Lists:
    """Those of a class that `is_new` are empty, and are not looked for."""

    def __init__(self, database: sqlite3.Connection, class_id: int, is_new: bool = False) -> None:
        self._database, self._class_id, self._is_new = database, class_id, is_new
        self._rows: dict[str, list[tuple]] = {}
        self._attempts: np.ndarray | None = None

    def read(self, table: str) -> list[tuple]:
        if table not in self._rows:
            rows = [] if self._is_new else self._checked(table)
            self._rows[table] = [row[2:] for row in rows]
        return self._rows[table]

    def write(self, table: str, rows: Iterable[Sequence]) -> None:
        old, new = self.read(table), list(map(tuple, rows))
        if new != old or self._is_new:
            both = enumerate(zip_longest(new, old[: len(new)]))
            changed = [(self._class_id, n, *row) for n, (row, was) in both if row != was]
            self._replace(table, changed, len(new))
            # It is taken from what comes back, since SQLite turns a REAL column's 1 into 1.0.
            self._seal(table, checksum(self._select(table, "*").fetchall()))
            self._rows[table] = new

    def read_attempts(self) -> np.ndarray:
        if self._attempts is None:
            try:
                positions, self._attempts = self._select_attempts()
            except (TypeError, ValueError):
                raise UnsoundError from None
            if not self._is_new:
                is_in_order = np.array_equal(positions, np.arange(len(positions)))
                self._check("attempts", zlib.crc32(self._attempts.data) if is_in_order else None)
        return self._attempts

    def write_attempts(self, attempts: np.ndarray) -> None:
        old = self.read_attempts()[: len(attempts)]
        if attempts is self._attempts and not self._is_new:
            return
        attempts = attempts.copy()
        attempts["score"] += 0.0  # SQLite has no -0.0
        changed = np.append(
            np.flatnonzero(attempts[: len(old)] != old), range(len(old), len(attempts))
        )
        for some in np.array_split(changed.astype(int), len(changed) // _BATCH + 1):
            rows = zip(some.tolist(), attempts[some].tolist(), strict=True)
            self._replace("attempts", [(self._class_id, n, *row) for n, row in rows], len(attempts))
        self._seal("attempts", zlib.crc32(attempts.data))
        self._attempts = attempts

    def _checked(self, table: str) -> list[tuple]:
        if self._stored(table) == [(checksum([]),)]:  # so damage to others' rows cannot hurt it
            return []
        rows = self._select(table, "*").fetchall()
        self._check(table, checksum(rows))
        return rows

    def _select_attempts(self) -> tuple[np.ndarray, np.ndarray]:
        """A column of integers comes as one text, in half the time of a tuple for each row."""
        joined = ", ".join(f'group_concat("{name}")' for name in ("position", *_INTEGERS))
        texts = self._select("attempts", joined).fetchone()
        positions, *columns = (np.fromstring(text or "", "i8", sep=",") for text in texts)
        attempts, order = np.empty(len(positions), ATTEMPT), np.argsort(positions, kind="stable")
        for name, column in zip(_INTEGERS, columns, strict=True):
            attempts[name] = column.reshape(positions.shape)[order]
        attempts["score"] = np.fromiter(
            chain.from_iterable(self._select("attempts", "score")), "f8"
        )
        return positions[order], attempts

    def _select(self, table: str, columns: str) -> sqlite3.Cursor:
        query = f"SELECT {columns} FROM {table} WHERE class_id = ? ORDER BY position"
        return self._database.execute(query, (self._class_id,))

    def _replace(self, table: str, rows: Sequence[tuple], length: int) -> None:
        if rows:
            places = ", ".join("?" * len(rows[0]))
            self._database.executemany(f"REPLACE INTO {table} VALUES ({places})", rows)
        surplus = f"DELETE FROM {table} WHERE class_id = ? AND position >= ?"
        self._database.execute(surplus, (self._class_id, length))

    def _check(self, table: str, found: int | None) -> None:
        if self._stored(table) != [(found,)]:
            raise UnsoundError

    def _stored(self, table: str) -> list[tuple]:
        query = "SELECT checksum FROM checksums WHERE class_id = ? AND list = ?"
        return self._database.execute(query, (self._class_id, table)).fetchall()

    def _seal(self, table: str, value: int) -> None:
        row = (self._class_id, table, value)
        self._database.execute("REPLACE INTO checksums VALUES (?, ?, ?)", row)


def checksum(rows: Sequence) -> int:
    return zlib.crc32(json.dumps(rows, default=lambda blob: [zlib.crc32(blob)]).encode())
