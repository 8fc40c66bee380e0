"""Bring back the classes in a backup. No class that you have now is lost."""

import argparse
from pathlib import Path

from livekt_core.store import Store
from livekt_core.store.backups import restore


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("backup", type=Path, metavar="FILE", help="a file from `livekt backup`")


def run(arguments: argparse.Namespace) -> None:
    print(*restore(Store(), arguments.backup).in_words(), sep="\n")
