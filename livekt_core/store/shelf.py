"""The list of classes, and which of them can be trusted."""

import sqlite3
from contextlib import suppress
from typing import NamedTuple

from livekt_core.store.contents import Contents
from livekt_core.store.lists import UnsoundError, checksum

_DAMAGE = (UnsoundError, UnicodeDecodeError, sqlite3.DatabaseError)
_PASSING = (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_FULL)  # troubles that are no damage


class Survey(NamedTuple):
    """`damaged` has the names of the other classes, as far as those can be read."""

    sound: list[Contents]
    damaged: list[str]


def class_ids(database: sqlite3.Connection) -> list[int]:
    return [class_id for (class_id,) in database.execute("SELECT id FROM classes ORDER BY id")]


def is_whole(database: sqlite3.Connection) -> bool:
    found = database.execute("SELECT checksum FROM shelf").fetchall()
    return found == [(checksum(class_ids(database)),)]


def seal(database: sqlite3.Connection) -> None:
    """After a class has been created or deleted."""
    database.execute("UPDATE shelf SET checksum = ?", (checksum(class_ids(database)),))


def survey(database: sqlite3.Connection, *parts: str) -> Survey:
    """Every class whose name and these `parts` are sound, and what is not."""
    sound, damaged = [], []
    for class_id in class_ids(database):
        try:
            contents = Contents(database, class_id)
            for part in parts:
                getattr(contents, part)
        except _DAMAGE as error:
            if getattr(error, "sqlite_errorcode", 0) & 0xFF in _PASSING:
                raise
            damaged.append(name_of(database, class_id))
        else:
            sound.append(contents)
    is_listed = False
    with suppress(*_DAMAGE):
        is_listed = is_whole(database)
    return Survey(sound, damaged + ["(the list of classes)"] * (not is_listed))


def others(own: Contents, *parts: str) -> list[Contents]:
    """The damage of another class does not stop work on this one."""
    return [one for one in survey(own.database, *parts).sound if one.id != own.id]


def name_of(database: sqlite3.Connection, class_id: int) -> str:
    with suppress(*_DAMAGE):
        for (name,) in database.execute("SELECT name FROM classes WHERE id = ?", (class_id,)):
            if isinstance(name, str):
                return name
    return "(name unreadable)"
