"""Copy all saved classes to one file."""

import argparse
from pathlib import Path

from livekt_core.store import Store
from livekt_core.store.backups import back_up
from livekt_core.store.errors import REMEDY, StoreError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "target",
        type=Path,
        nargs="?",
        default=Path(),
        metavar="FILE_OR_FOLDER",
        help="a new file, or a folder for a dated one (default: the current folder)",
    )


def run(arguments: argparse.Namespace) -> None:
    backup = back_up(Store(), arguments.target)
    print(f"Backed up to {backup.path}")
    print("It holds pupils' names and results and is not encrypted, so keep it somewhere safe.")
    if backup.damaged:
        raise StoreError(f"Damaged, and not in this backup: {', '.join(backup.damaged)}. {REMEDY}")
