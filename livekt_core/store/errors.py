"""The failures of the disk and of SQLite, in a teacher's words."""

import errno
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from livekt_core.errors import LiveKTError
from livekt_core.store.lists import UnsoundError

REMEDY = 'Bring back a backup on the Backup page, or with "livekt restore FILE".'


class StoreError(LiveKTError):
    """Saved classes cannot be read or changed as asked."""


class DamagedStoreError(StoreError):
    """The file, or a class in it, is not as LiveKT wrote it."""


@contextmanager
def explained(path: Path, class_name: str = "") -> Iterator[None]:
    """Turn them into a `StoreError` with a remedy."""
    what = f'The class "{class_name}" in {path} is damaged' if class_name else ""
    damaged = (
        f"{what or f'{path} is damaged, or is not a LiveKT file'}. It has not been changed. "
        f"{REMEDY} Your sound classes will be kept."
    )
    full = f"The disk that holds {path} is full, so nothing was saved. Free some space and retry."
    barred = (
        f"LiveKT cannot use {path}, so nothing was changed. Check that the folder is there, that "
        "you may write to it and that its disk has space."
    )
    busy = "Another LiveKT window is still saving, so nothing was changed. Retry in a moment."
    try:
        yield
    except (UnsoundError, UnicodeDecodeError):
        raise DamagedStoreError(damaged) from None
    except TimeoutError:
        raise StoreError(busy) from None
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
