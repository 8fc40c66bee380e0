"""Backing every class up to one file, and bringing them back without losing any."""

import shutil
import sqlite3
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from livekt_core.importing.merging.names import fold, unused
from livekt_core.store.contents import Contents
from livekt_core.store.database import (
    DamagedStoreError,
    StoreError,
    check_sound,
    connect,
    create_private,
    explained,
    reading,
    writing,
)
from livekt_core.store.store import Store

_NOTE_TABLES = ("student_edits", "merges", "skill_tags", "flag_marks")


@dataclass(frozen=True)
class Restored:
    """How many classes were `restored`, `unchanged` since the backup, or `renamed` to make way.

    `damaged_copy` is where a damaged database was moved to.
    """

    restored: int
    unchanged: int
    renamed: int
    damaged_copy: Path | None


def back_up(store: Store, target: Path) -> Path:
    """Write a backup to the new file `target`, or to a dated file if `target` is a folder."""
    target = target.resolve()
    if target.is_dir():
        target /= f"livekt-backup-{_now()}.sqlite3"
    _check_outside(store, target)
    if target.exists():
        raise StoreError(f"{target} already exists. Give a new name, or a folder.")
    if not target.parent.is_dir():
        raise StoreError(f"There is no folder {target.parent}. Create it, or choose another.")
    if not _check_whole(store.path):
        raise StoreError(f"There are no saved classes in {store.path.parent} to back up.")
    with (
        reading(store.path) as database,
        explained(target),
        TemporaryDirectory(dir=target.parent) as folder,
    ):
        partial = Path(folder, target.name)  # it takes its place only once it is whole
        create_private(partial)
        with closing(connect(partial)) as copy:
            database.backup(copy)
        partial.replace(target)
    return target


def restore(store: Store, backup: Path) -> Restored:
    """Add the classes of `backup`. One that has changed since is kept too, under another name."""
    backup = backup.resolve()
    _check_outside(store, backup)
    if not backup.is_file():
        raise StoreError(f"There is no file {backup}. Give the one that `livekt backup` wrote.")
    unusable = f"{backup} is damaged, or is not a LiveKT backup. Nothing was changed. Try another."
    try:
        if not _check_whole(backup):
            raise StoreError(unusable)
    except DamagedStoreError:
        raise StoreError(unusable) from None

    damaged_copy = None
    try:
        _check_whole(store.path)
    except DamagedStoreError:
        # In the data folder it would keep the names of pupils who are erased later.
        damaged_copy = backup.with_name(f"livekt-damaged-{_now()}.sqlite3")
        _move(store.path, damaged_copy)
    with reading(backup) as source, writing(store.path) as database:
        return Restored(*_copy_classes(source, database), damaged_copy)


def _check_outside(store: Store, backup: Path) -> None:
    if backup.is_relative_to(store.path.parent.resolve()):
        raise StoreError(
            f"Keep backups outside {store.path.parent}: there they would share its fate, and "
            "hold on to pupils whom you erase."
        )


def _check_whole(path: Path) -> int:
    """Read every class, and count them."""
    with reading(path) as database:
        check_sound(database)
        ids = [class_id for (class_id,) in database.execute("SELECT id FROM classes")]
        for class_id in ids:
            Contents(database, class_id).log()
    return len(ids)


def _move(path: Path, target: Path) -> None:
    with explained(target):
        target.touch(mode=0o600, exist_ok=False)
        shutil.copyfile(path, target)
        path.unlink()


def _copy_classes(source: sqlite3.Connection, database: sqlite3.Connection) -> tuple[int, int, int]:
    present = database.execute("SELECT id, name, revision FROM classes").fetchall()
    by_revision = {revision: class_id for class_id, _, revision in present}
    by_name = {fold(name): (class_id, name) for class_id, name, _ in present}
    saved = source.execute("SELECT id, name, pass_mark, revision FROM classes").fetchall()
    taken = {name for _, name, *_ in [*present, *saved]}
    new_ids, restored, renamed = {}, set(), 0
    for old_id, name, pass_mark, revision in saved:
        if revision in by_revision:
            new_ids[old_id] = by_revision[revision]
            continue
        if fold(name) in by_name:
            namesake, its_name = by_name[fold(name)]
            database.execute(
                "UPDATE classes SET name = ?, revision = random() WHERE id = ?",
                (unused(f"{its_name} (before restoring)", taken), namesake),
            )
            renamed += 1
        new_ids[old_id] = _insert(database, "classes", [None, name, pass_mark, revision, False])
        _copy_contents(Contents(source, old_id), database, new_ids[old_id])
        restored.add(old_id)
    for old_id, other in source.execute("SELECT class_id, other_id FROM context_classes"):
        if old_id in restored:
            _insert(database, "context_classes", [new_ids[old_id], new_ids[other]])
    return len(restored), len(saved) - len(restored), renamed


def _copy_contents(old: Contents, database: sqlite3.Connection, class_id: int) -> None:
    for table in _NOTE_TABLES:
        for _, *note in old.rows(f"SELECT * FROM {table} WHERE class_id = ?"):
            _insert(database, table, [class_id, *note])
    for old_id, _, added_at in old.rows("SELECT * FROM imports WHERE class_id = ? ORDER BY id"):
        import_id = _insert(database, "imports", [None, class_id, added_at])
        files = "SELECT * FROM files WHERE import_id = ? ORDER BY id"
        for _, _, *file in old.database.execute(files, (old_id,)):
            _insert(database, "files", [None, import_id, *file])


def _insert(database: sqlite3.Connection, table: str, row: Sequence[object]) -> int:
    places = ", ".join("?" * len(row))
    return database.execute(f"INSERT INTO {table} VALUES ({places})", row).lastrowid or 0


def _now() -> str:
    return datetime.now().strftime("%Y-%m-%d-%H%M%S")
