"""Transactions on the SQLite file, and its failures in a teacher's words."""

import errno
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from importlib.resources import files
from pathlib import Path

from livekt_core.errors import LiveKTError

FORMAT_VERSION = 2
# What takes each older format to the next.
_MIGRATIONS = {
    1: [
        f"ALTER TABLE files ADD COLUMN {column} TEXT NOT NULL DEFAULT ''"
        for column in ("responses", "headings", "choices")
    ]
}
_APPLICATION_ID = int.from_bytes(b"LvKT")
_SECONDS_TO_WAIT = 60


class StoreError(LiveKTError):
    """Saved classes cannot be read or changed as asked."""


class DamagedStoreError(StoreError):
    """The file is not a sound LiveKT database."""


class NonsenseError(Exception):
    """What was read from the database makes no sense. `explained` says which file it was."""


@contextmanager
def reading(path: Path) -> Iterator[sqlite3.Connection]:
    """One consistent view of the database. Nothing is created or changed just to be read."""
    with explained(path):
        if path.exists():
            with closing(connect(path)) as database:
                database.execute("BEGIN")
                version = _version(database, path)
                if version == FORMAT_VERSION:
                    yield database
                    return
                if version:
                    with closing(connect(":memory:")) as copy:
                        database.backup(copy)
                        _migrate(copy, version)
                        yield copy
                    return
        with blank() as database:
            yield database


@contextmanager
def blank() -> Iterator[sqlite3.Connection]:
    """A database with no classes, in memory."""
    with closing(connect(":memory:")) as database:
        _set_up(database)
        yield database


@contextmanager
def writing(path: Path) -> Iterator[sqlite3.Connection]:
    """A transaction that waits its turn, and is on the disk whole or not at all."""
    with explained(path):
        create_private(path)
        with closing(connect(path)) as database:
            database.execute("BEGIN IMMEDIATE")
            if version := _version(database, path):
                check_sound(database)
                _migrate(database, version)
            else:
                _set_up(database)
            yield database
            database.execute("COMMIT")


def compact(path: Path) -> None:
    """Rewrite the file: copies of a row that SQLite once moved can outlast its deletion."""
    try:
        with closing(connect(path)) as database:
            database.execute("VACUUM")
    except sqlite3.DatabaseError:
        raise StoreError(
            f"That is deleted, but traces may remain in {path}. Check that its disk has space. "
            "The next erase, undo or deletion will clear them."
        ) from None


def create_private(path: Path) -> None:
    """Make an empty database for this user alone. SQLite's journal takes the same mode."""
    if not path.exists():
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        path.touch(mode=0o600)


def connect(path: Path | str) -> sqlite3.Connection:
    database = sqlite3.connect(path, timeout=_SECONDS_TO_WAIT, isolation_level=None)
    database.execute("PRAGMA foreign_keys = ON")
    # Deleted rows are zeroed, and the default journal, unlike a WAL, goes with each commit.
    # So nothing that was erased, undone or deleted lingers in the folder.
    database.execute("PRAGMA secure_delete = ON")
    database.execute("PRAGMA temp_store = MEMORY")
    return database


def _version(database: sqlite3.Connection, path: Path) -> int:
    """The format of our tables, or 0 where there are no tables. Any others are refused."""
    (application,) = database.execute("PRAGMA application_id").fetchone()
    (version,) = database.execute("PRAGMA user_version").fetchone()
    if application == _APPLICATION_ID and 0 < version <= FORMAT_VERSION:
        return version
    if application == _APPLICATION_ID and version > FORMAT_VERSION:
        raise StoreError(
            f"{path} was saved by a newer LiveKT (format {version}; this one reads "
            f"{FORMAT_VERSION}). It has not been changed. Update LiveKT to open it."
        )
    if application or version or database.execute("SELECT 1 FROM sqlite_master").fetchone():
        raise NonsenseError
    return 0


def _migrate(database: sqlite3.Connection, version: int) -> None:
    for older in range(version, FORMAT_VERSION):
        for statement in _MIGRATIONS[older]:
            database.execute(statement)
        database.execute(f"PRAGMA user_version = {older + 1}")


def check_sound(database: sqlite3.Connection) -> None:
    """Writing to a damaged database could destroy what can still be rescued."""
    if database.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
        raise NonsenseError


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Turn the failures of the disk and of SQLite into a `StoreError` with a remedy."""
    damaged = (
        f"{path} is damaged, or is not a LiveKT file. It has not been changed. Bring back a "
        'backup with "livekt restore FILE", or move it elsewhere to start afresh.'
    )
    full = f"The disk that holds {path} is full, so nothing was saved. Free some space and retry."
    barred = (
        f"LiveKT cannot use {path}, so nothing was changed. Check that the folder is there, that "
        "you may write to it and that its disk has space."
    )
    busy = "Another LiveKT window is still saving, so nothing was changed. Retry in a moment."
    try:
        yield
    except (NonsenseError, UnicodeDecodeError):
        raise DamagedStoreError(damaged) from None
    except OSError as error:
        raise StoreError(full if error.errno in (errno.ENOSPC, errno.EDQUOT) else barred) from error
    except sqlite3.DatabaseError as error:
        by_code = {
            sqlite3.SQLITE_FULL: full,
            sqlite3.SQLITE_BUSY: busy,
            sqlite3.SQLITE_IOERR: barred,
            sqlite3.SQLITE_CANTOPEN: barred,
            sqlite3.SQLITE_READONLY: barred,
            sqlite3.SQLITE_PERM: barred,
        }
        # SQLite's own message may quote a pupil's name, so it is not passed on.
        primary_code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if primary_code in by_code:
            raise StoreError(by_code[primary_code]) from None
        raise DamagedStoreError(damaged) from None


def _set_up(database: sqlite3.Connection) -> None:
    # `executescript` would commit first, and let another writer in halfway.
    for statement in files(__package__).joinpath("schema.sql").read_text("utf-8").split(";\n"):
        database.execute(statement)
    database.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
    database.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
