"""Backing every sound class up to one file, and bringing classes back without losing any."""

import shutil
import sqlite3
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from livekt_core.store import shelf
from livekt_core.store.contents import PARTS, Contents
from livekt_core.store.database import (
    blank,
    check_sound,
    locked,
    mended,
    put_in_place,
    reading,
    writing,
)
from livekt_core.store.errors import DamagedStoreError, StoreError, explained
from livekt_core.store.shelf import Survey
from livekt_core.store.store import Store
from livekt_core.text import fold, unused


@dataclass(frozen=True)
class Backup:
    """`damaged` names what could not be copied."""

    path: Path
    classes: int
    damaged: list[str]


@dataclass(frozen=True)
class Restored:
    """The names of the classes `restored`, `unchanged` since the backup, or `renamed` to make way.

    - `unreadable`: what is damaged in the backup
    - `set_aside`: what was damaged here. The whole damaged file is now at `damaged_copy`.
    """

    restored: list[str]
    unchanged: list[str]
    renamed: list[str]
    unreadable: list[str]
    set_aside: list[str]
    damaged_copy: Path | None

    def in_words(self) -> list[str]:
        lists = {
            "Restored": self.restored,
            "Already as in the backup": self.unchanged,
            "Changed since the backup, and kept as": self.renamed,
            "Damaged in the backup, and not restored": self.unreadable,
            "Damaged here, and set aside": self.set_aside,
        }
        lines = [f"{what}: {', '.join(names)}" for what, names in lists.items() if names]
        if self.damaged_copy:
            lines.append(f"The damaged file is now {self.damaged_copy}. It holds pupils' data.")
        if self.restored:
            lines.append(
                "Any pupil who was erased after this backup was made must be erased again."
            )
        return lines


def file_name() -> str:
    return f"livekt-backup-{_now()}.sqlite3"


def examine(store: Store) -> tuple[list[str], list[str]]:
    """The names of what is sound and of what is damaged, after reading everything."""
    sound, damaged = _salvage(store.path)
    return [one.name for one in sound], damaged


def back_up(store: Store, target: Path) -> Backup:
    """Write a backup to the new file `target`, or to a dated file if `target` is a folder."""
    target = target.resolve()
    if target.is_dir():
        target /= file_name()
    _check_outside(store, target)
    if target.exists():
        raise StoreError(f"{target} already exists. Give a new name, or a folder.")
    if not target.parent.is_dir():
        raise StoreError(f"There is no folder {target.parent}. Create it, or choose another.")
    sound, damaged = _salvage(store.path)
    if not sound:
        store.classes()  # names the damage, if that is why
        trouble = f" Damaged: {', '.join(damaged)}." * bool(damaged)
        raise StoreError(f"There are no saved classes in {store.path.parent} to back up.{trouble}")
    with explained(target):
        _write(sound, target)
    return Backup(target, len(sound), damaged)


def restore(store: Store, backup: Path, aside: Path | None = None) -> Restored:
    """Add the classes of `backup`. One that has changed since is kept too, under another name.

    A damaged database is copied to the folder `aside`, by default the backup's, and rebuilt from
    its sound classes. In the data folder it would keep the names of pupils who are erased later.
    """
    backup = backup.resolve()
    _check_outside(store, backup)
    if not backup.is_file():
        raise StoreError(f"There is no file {backup}. Give the one that `livekt backup` wrote.")
    saved, unreadable = _salvage(backup)
    if not saved:
        raise StoreError(
            "That file is damaged, or is not a LiveKT backup. Nothing was changed. Try another."
        )

    damaged_copy = None
    with explained(store.path), locked(store.path):
        sound, set_aside = _salvage(store.path)
        if set_aside:
            damaged_copy = (aside or backup.parent) / f"livekt-damaged-{_now()}.sqlite3"
            with explained(damaged_copy):
                damaged_copy.touch(mode=0o600, exist_ok=False)
                shutil.copyfile(store.path, damaged_copy)
            _write(sound, store.path)
    with writing(store.path) as database:
        return Restored(*_bring_back(saved, database), unreadable, set_aside, damaged_copy)


def _check_outside(store: Store, backup: Path) -> None:
    if backup.is_relative_to(store.path.parent.resolve()):
        raise StoreError(
            f"Keep backups outside {store.path.parent}: there they would share its fate, and "
            "hold on to pupils whom you erase."
        )


def _salvage(path: Path) -> Survey:
    """Every sound class, wholly in memory."""
    found = Survey([], [])
    with suppress(DamagedStoreError), reading(path, may_migrate=False) as database:
        found = shelf.survey(database, *PARTS)
        check_sound(database)
        if not found.damaged:
            return found
    with suppress(DamagedStoreError), mended(path) as database:
        found = max(found, shelf.survey(database, *PARTS), key=lambda one: len(one.sound))
    return Survey(found.sound, found.damaged or ["(the file itself)"])


def _write(classes: Sequence[Contents], path: Path) -> None:
    ids = {one.id for one in classes}
    with blank() as database:
        database.execute("BEGIN")
        for one in classes:
            copy = Contents.create(database, one.name, one, one.id)
            copy.context = [other for other in one.context if other in ids]
            copy.save(one.revision)
        shelf.seal(database)
        database.execute("COMMIT")
        put_in_place(database, path)


def hand_over(backup: Path, store: Store) -> list[str]:
    """Add another teacher's classes as new ones, under names that are free, and give those."""
    saved, unreadable = _salvage(backup)
    if unreadable or not saved:
        raise StoreError("That file is damaged, or is not a LiveKT backup. Nothing was changed.")
    with writing(store.path) as database:
        names = [one.name for one in shelf.survey(database).sound]
        for one in saved:
            names.append(unused(one.name, names))
            copy = Contents.create(database, names[-1], one)
            copy.context = []  # their ids are another store's
            copy.save()
        shelf.seal(database)
    return names[-len(saved) :]


def _bring_back(
    saved: Sequence[Contents], database: sqlite3.Connection
) -> tuple[list[str], list[str], list[str]]:
    present = shelf.survey(database).sound
    by_revision = {one.revision: one.id for one in present}
    by_name = {fold(one.name): one for one in present}
    taken = {one.name for one in (*present, *saved)}
    new_ids = {one.id: by_revision[one.revision] for one in saved if one.revision in by_revision}
    unchanged, renamed, copies = [one.name for one in saved if one.id in new_ids], [], {}
    for one in (one for one in saved if one.revision not in by_revision):
        if namesake := by_name.get(fold(one.name)):
            namesake.name = unused(f"{namesake.name} (before restoring)", taken)
            namesake.save()
            renamed.append(namesake.name)
        copy = copies[one.revision] = Contents.create(database, one.name, one)
        new_ids[one.id] = copy.id
    for revision, copy in copies.items():
        copy.context = [new_ids[other] for other in copy.context if other in new_ids]
        copy.save(revision)
    back = {copy.id for copy in copies.values()}
    heirs = {by_name[fold(it.name)].id: it.id for it in copies.values() if fold(it.name) in by_name}
    then = {one.revision: {new_ids.get(other) for other in one.context} for one in saved}
    for one in present:  # a class that is back is again the context of those that had it
        context = {heirs.get(it, it) for it in one.context} | back & then.get(one.revision, set())
        if context != set(one.context):
            one.context = sorted(context)
            one.save(one.revision)
    shelf.seal(database)
    return [copy.name for copy in copies.values()], unchanged, renamed


def _now() -> str:
    return datetime.now().strftime("%Y-%m-%d-%H%M%S")
