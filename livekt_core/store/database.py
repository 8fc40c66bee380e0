"""Transactions on the SQLite file."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from importlib.resources import files
from pathlib import Path

from filelock import FileLock

from livekt_core.store import format_1, shelf
from livekt_core.store.errors import REMEDY, DamagedStoreError, StoreError, explained
from livekt_core.store.lists import UnsoundError

FORMAT_VERSION = 2
_APPLICATION_ID = int.from_bytes(b"LvKT")
_SECONDS_TO_WAIT = 60
_FIXED_HEADER_BYTES = 24


@contextmanager
def reading(path: Path, may_migrate: bool = True) -> Iterator[sqlite3.Connection]:
    """One consistent view. An older format that cannot be migrated is read through a copy."""
    with explained(path):
        if not path.exists():
            with blank() as database:
                yield database
            return
        with closing(connect(path)) as database:
            if may_migrate and _version(database, path) == 1:
                with suppress(StoreError), writing(path):
                    pass
            database.execute("BEGIN")
            if (version := _version(database, path)) == FORMAT_VERSION:
                yield database
                return
            if not version:
                raise DamagedStoreError(
                    f"{path} is empty. If you had saved classes, they are not in it. {REMEDY}"
                )
            with blank() as copy:
                format_1.write(format_1.read(database), copy)
                yield copy


@contextmanager
def mended(path: Path) -> Iterator[sqlite3.Connection]:
    """A copy in memory of a file that SQLite refuses, with a sound header and description."""
    with explained(path), blank() as sound, closing(connect(":memory:")) as copy:
        content, model = bytearray(path.read_bytes()), sound.serialize()
        content[:_FIXED_HEADER_BYTES] = model[:_FIXED_HEADER_BYTES]
        copy.deserialize(content)
        copy.execute("PRAGMA writable_schema = ON")  # which also puts up with a file cut short
        copy.executemany(
            "UPDATE sqlite_master SET (type, name, tbl_name, sql) = ('table', ?1, ?1, ?2) "
            "WHERE name = ?1 OR (tbl_name = ?1 AND sql IS NOT NULL)",
            sound.execute("SELECT name, sql FROM sqlite_master WHERE type = 'table'"),
        )
        copy.execute("PRAGMA writable_schema = RESET")
        copy.execute("PRAGMA writable_schema = ON")
        yield copy


@contextmanager
def blank() -> Iterator[sqlite3.Connection]:
    """A database with no classes, in memory."""
    with closing(connect(":memory:")) as database:
        _set_up(database)
        yield database


@contextmanager
def writing(path: Path) -> Iterator[sqlite3.Connection]:
    """A transaction that waits its turn, and is on the disk whole or not at all."""
    with explained(path), locked(path):
        if not path.exists():
            with blank() as database:
                put_in_place(database, path)
        with closing(connect(path)) as database:
            database.execute("BEGIN IMMEDIATE")
            version = _version(database, path)
            check_sound(database)
            if version == 1:
                _migrate(database)
            elif not version:
                _set_up(database)
            elif not shelf.is_whole(database):
                raise UnsoundError
            yield database
            database.execute("COMMIT")


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Keeps writers out even while the file itself is being made or replaced."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with FileLock(path.with_suffix(".lock"), _SECONDS_TO_WAIT, mode=0o600):
        _draft_of(path).unlink(missing_ok=True)  # a kill may have left one, with names in it
        yield


def put_in_place(database: sqlite3.Connection, path: Path) -> None:
    """Copy it to `path`, for this user alone. It takes that name only once it is whole."""
    draft = _draft_of(path)
    try:
        draft.touch(mode=0o600)
        with closing(connect(draft)) as copy:
            copy.execute("PRAGMA journal_mode = OFF")
            database.backup(copy)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def compact(path: Path) -> None:
    """Rewrite the file: copies of a row that SQLite once moved can outlast its deletion."""
    try:
        with locked(path), closing(connect(path)) as database:
            database.execute("VACUUM")
    except (sqlite3.DatabaseError, OSError):
        raise StoreError(
            f"That is deleted, but traces may remain in {path}. Check that its disk has space. "
            "The next erase, undo or deletion will clear them."
        ) from None


def connect(path: Path | str) -> sqlite3.Connection:
    database = sqlite3.connect(path, timeout=_SECONDS_TO_WAIT, isolation_level=None)
    database.execute("PRAGMA foreign_keys = ON")
    # Deleted rows are zeroed, and the default journal, unlike a WAL, goes with each commit.
    # So nothing that was erased, undone or deleted lingers in the folder.
    database.execute("PRAGMA secure_delete = ON")
    database.execute("PRAGMA temp_store = MEMORY")
    return database


def check_sound(database: sqlite3.Connection) -> None:
    """Writing to a damaged database could destroy what can still be rescued."""
    if database.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
        raise UnsoundError


def _draft_of(path: Path) -> Path:
    return path.with_name(f"{path.name}.draft")


def _version(database: sqlite3.Connection, path: Path) -> int:
    """The format of our tables, or 0 where there are no tables. Any others are refused."""
    query = "SELECT * FROM pragma_application_id, pragma_user_version"
    application, version = database.execute(query).fetchone()
    if application == _APPLICATION_ID and 0 < version <= FORMAT_VERSION:
        return version
    if application == _APPLICATION_ID and version > FORMAT_VERSION:
        raise StoreError(
            f"{path} was saved by a newer LiveKT (format {version}; this one reads "
            f"{FORMAT_VERSION}). It has not been changed. Update LiveKT to open it."
        )
    if application or version or database.execute("SELECT 1 FROM sqlite_master").fetchone():
        raise UnsoundError
    return 0


def _migrate(database: sqlite3.Connection) -> None:
    """In place, so that no copy is left for an erase to miss."""
    old = format_1.read(database)
    if any(one.book is None for one in old):
        raise UnsoundError
    for table in format_1.TABLES:
        database.execute(f"DROP TABLE {table}")
    _set_up(database)
    format_1.write(old, database)


def _set_up(database: sqlite3.Connection) -> None:
    # `executescript` would commit first, and let another writer in halfway.
    for statement in files(__package__).joinpath("schema.sql").read_text("utf-8").split(";\n"):
        database.execute(statement)
    database.execute("INSERT INTO shelf VALUES (NULL, 0)")
    shelf.seal(database)
    database.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
    database.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
