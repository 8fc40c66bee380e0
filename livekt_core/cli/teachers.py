"""List, back up, restore or remove the teachers' stores of a school's server."""

import argparse
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import quote

from livekt_core.errors import LiveKTError
from livekt_core.insights.wording import counted, listed
from livekt_core.store import StoreError, backups

if TYPE_CHECKING:
    from livekt_core.school.settings import Settings
    from livekt_core.school.teachers import Teacher


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("settings", type=Path, metavar="SETTINGS.toml")
    actions = parser.add_mutually_exclusive_group().add_argument
    actions("--backup", type=Path, metavar="FOLDER", help="write a backup for each teacher there")
    actions("--restore", nargs=2, metavar=("TEACHER", "FILE"), help="bring back their own backup")
    actions("--hand-over", nargs=2, metavar=("TEACHER", "FILE"), help="give them another's classes")
    actions("--remove", metavar="TEACHER", help="delete all that is held for them, for good")


def run(arguments: argparse.Namespace) -> None:
    from livekt_core.school.settings import read_settings
    from livekt_core.school.teachers import teachers_in

    settings = read_settings(arguments.settings)
    teachers = teachers_in(settings.data)
    if arguments.backup:
        _back_up(teachers, arguments.backup.resolve(), settings)
    elif arguments.restore:
        teacher, file = _one(teachers, arguments.restore[0]), Path(arguments.restore[1])
        print(*backups.restore(teacher.store, file, teacher.folder).in_words(), sep="\n")
    elif arguments.hand_over:
        teacher, file = _one(teachers, arguments.hand_over[0]), Path(arguments.hand_over[1])
        print(f"Added {listed(backups.hand_over(file, teacher.store))}.")
    elif arguments.remove:
        teacher = _one(teachers, arguments.remove)
        if teacher.listed_as in settings.teachers:
            raise LiveKTError(
                f"Take {teacher.listed_as} off the list in {arguments.settings} first."
            )
        teacher.remove()
        print(f"Removed {teacher.listed_as}. Any backups still hold their classes.")
    else:
        _list(teachers, settings)


def _list(teachers: "list[Teacher]", settings: "Settings") -> None:
    for one in teachers:
        classes = counted(len(one.store.sound_classes()[0]), "class", "classes")
        print(
            f"{one.listed_as}: {classes}"
            + ", no longer listed" * (one.listed_as not in settings.teachers)
        )
    for entry in sorted(settings.teachers - {one.listed_as for one in teachers}):
        print(f"{entry}: has not signed in")


def _back_up(teachers: "list[Teacher]", target: Path, settings: "Settings") -> None:
    """One teacher's damage does not stop the rest."""
    if target.is_relative_to(settings.data.resolve()):
        raise LiveKTError("Choose a folder outside the data folder, where an erase would miss it.")
    folder, failed = target / f"livekt-{datetime.now():%Y-%m-%d-%H%M%S}", []
    folder.mkdir(mode=0o700, parents=True)
    for teacher in teachers:
        try:
            if teacher.store.sound_classes() != ([], ""):
                file = folder / f"{quote(teacher.listed_as, safe='@')}.sqlite3"
                failed += [teacher.listed_as] * bool(backups.back_up(teacher.store, file).damaged)
        except StoreError:
            failed.append(teacher.listed_as)
    print(f"Backed up to {folder}. It holds pupils' data and is not encrypted.")
    if failed:
        raise LiveKTError(f"Damaged, and not wholly backed up: the classes of {listed(failed)}.")


def _one(teachers: "list[Teacher]", entry: str) -> "Teacher":
    for teacher in teachers:
        if teacher.listed_as in (entry, entry.lower()):
            return teacher
    raise LiveKTError(f"Nobody has signed in as {entry}.")
