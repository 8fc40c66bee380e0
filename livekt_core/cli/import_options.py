"""The arguments of every command that reads files: the files, and a flag for each choice."""

import argparse
import sys
from dataclasses import fields
from pathlib import Path

from livekt_core.errors import LogError
from livekt_core.importing import ChoiceNeededError, Choices, read_log
from livekt_core.importing.choices import BLANKS, ROLES
from livekt_core.insights import wording
from livekt_core.log import Log

_FLAGS = {
    "columns": "--column ROLE=HEADER, and --question HEADER for a grid",
    "right": "--right VALUE",
    "blanks": "--blanks wrong or --blanks skipped",
    "key": "--key A,C,B",
    "day_first": "--day-first or --month-first",
    "full_marks": "--full-marks N, or --full-marks N,N,N for each question",
    "sheet": "--sheet NAME",
    "regraded": "--regraded or --keep-both",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", type=Path, nargs="+", metavar="FILE", help="results to read")
    add = parser.add_argument_group("reading the files").add_argument
    add(
        "--pass-mark",
        type=float,
        metavar="SHARE",
        help="the share of full marks that counts as right (default: 0.7, or an export's own)",
    )
    add(
        "--column",
        dest="columns",
        type=_role_and_header,
        action="append",
        default=[],
        metavar="ROLE=HEADER",
        help=f"what a column holds, one of: {', '.join(ROLES)} (repeatable)",
    )
    add(
        "--question",
        dest="questions",
        action="append",
        default=[],
        metavar="HEADER",
        help="a question column of a grid (repeatable)",
    )
    add(
        "--right",
        action="append",
        default=[],
        metavar="VALUE",
        help="a value that means right (repeatable)",
    )
    add("--blanks", choices=BLANKS, help="what an empty cell of a grid means")
    add("--key", type=_listed, default=(), metavar="A,C,B", help="right answers, in column order")
    add("--full-marks", type=_maxima, metavar="N[,N...]", help="for all questions, or for each")
    add("--day-first", action="store_true", default=None, help="03/04 is 3 April")
    add("--month-first", dest="day_first", action="store_false", help="03/04 is March 4")
    add("--sheet", metavar="NAME", help="the sheet of a workbook")
    add("--quiz", metavar="TITLE", help="the title of the quiz, in place of each file's name")
    add("--regraded", action="store_true", default=None, help="a look-alike file is a newer export")
    add("--keep-both", dest="regraded", action="store_false", help="it holds new results")


def read(arguments: argparse.Namespace) -> Log:
    """The log that the parsed arguments name. A refusal says which flag resolves it."""
    choices = {choice.name: getattr(arguments, choice.name) for choice in fields(Choices)}
    choices["columns"] = dict(arguments.columns)
    try:
        log = read_log(arguments.files, arguments.pass_mark, regraded=arguments.regraded, **choices)
    except ChoiceNeededError as refusal:
        raise LogError(f"{refusal} Use {_FLAGS[refusal.choice]}.") from refusal
    if rule := wording.pass_rule(log):
        print(f"{rule}. Use --pass-mark to change that.", file=sys.stderr)
    return log


def _role_and_header(text: str) -> tuple[str, str]:
    role, separator, header = text.partition("=")
    if not separator:
        raise argparse.ArgumentTypeError("write it as ROLE=HEADER, such as student=Name")
    return role, header


def _listed(text: str) -> list[str]:
    return text.split(",")


def _maxima(text: str) -> float | list[float]:
    maxima = [float(number) for number in _listed(text)]
    return maxima if len(maxima) > 1 else maxima[0]
