"""Bring back the classes in a backup. No class that you have now is lost."""

import argparse
from pathlib import Path

from livekt_core.store import Store
from livekt_core.store.backups import restore


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("backup", type=Path, metavar="FILE", help="a file from `livekt backup`")


def run(arguments: argparse.Namespace) -> None:
    result = restore(Store(), arguments.backup)
    if result.damaged_copy:
        print(f"The damaged database was moved to {result.damaged_copy}")
    print(f"Classes restored: {result.restored}")
    if result.unchanged:
        print(f"Already as in the backup: {result.unchanged}")
    if result.renamed:
        print(f'Changed since, and kept with "(before restoring)" in the name: {result.renamed}')
    if result.restored:
        print("Any pupil who was erased after this backup was made must be erased again.")
