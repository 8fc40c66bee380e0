"""The arguments of every command that reads files: the files, and a flag for each choice."""

import argparse
import shlex
import sys
from dataclasses import fields
from itertools import islice
from pathlib import Path

from livekt_core.errors import LogError
from livekt_core.importing import ChoiceNeededError, Choices, Imported, read_files
from livekt_core.importing.choices import BLANKS, NAMESAKES, ROLES
from livekt_core.importing.combining import Decisions
from livekt_core.importing.roles import Row
from livekt_core.insights import wording
from livekt_core.log import Log

_MOST_REASONS = 20
_FLAGS = {
    "columns": "--column ROLE=HEADER, and --question HEADER or --turned for a grid",
    "roles": "--role HEADER=mark or --role HEADER=unused",
    "rows": "--row NUMBER=pupil, or another kind of row",
    "namesakes": "--namesakes retakes or --namesakes pupils",
    "right": "--right VALUE, or --no-answer VALUE",
    "blanks": "--blanks wrong or --blanks skipped",
    "key": "--key A,C,B",
    "day_first": "--day-first or --month-first",
    "full_marks": "--full-marks N, or --full-marks N,N,N for each question",
    "sheet": "--sheet NAME",
    "regraded": "--regraded or --keep-both, or --newer FILE for each newer export",
    "pupils": "--pupil {}={}, or --pupil {}= for someone new",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", type=Path, nargs="+", metavar="FILE", help="results to read")
    add_choices(parser, "reading the files")


def add_choices(parser: argparse.ArgumentParser, title: str) -> None:
    add = parser.add_argument_group(title).add_argument
    add(
        "--pass-mark",
        type=float,
        metavar="SHARE",
        help="the share of full marks that counts as right (default: 0.7, or an export's own)",
    )
    add(
        "--column",
        dest="columns",
        type=_pair,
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
        "--role",
        dest="roles",
        type=_pair,
        action="append",
        default=[],
        metavar="HEADER=ROLE",
        help="correct one column, and change nothing else (repeatable)",
    )
    add(
        "--row",
        dest="rows",
        type=_numbered,
        action="append",
        default=[],
        metavar="NUMBER=KIND",
        help=f"what a row is, one of: {', '.join(Row)} (repeatable)",
    )
    add("--turned", action=argparse.BooleanOptionalAction, help="the pupils are along the top")
    add("--namesakes", choices=NAMESAKES, help="what rows with one name are")
    add("--encoding", metavar="NAME", help="of a text file, such as cp1252")
    add(
        "--right",
        action="append",
        default=[],
        metavar="VALUE",
        help="a value that means right (repeatable)",
    )
    add(
        "--no-answer",
        action="append",
        default=[],
        metavar="VALUE",
        help="a value that means absent or not marked (repeatable)",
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
    add("--newer", action="append", metavar="FILE", help="one that is a newer export (repeatable)")
    add(
        "--pupil",
        action="append",
        default=[],
        type=lambda text: text.partition("=")[::2],
        metavar="THEIR_ID=ID",
        help="who someone in a later file is; with no ID, someone new (repeatable)",
    )


def check_is_no_input(output: Path, arguments: argparse.Namespace) -> None:
    if output.exists() and any(map(output.samefile, arguments.files)):
        raise LogError(f"{output} is one of the files being read. Write to another.")


def decisions(arguments: argparse.Namespace) -> Decisions:
    choices = {choice.name: getattr(arguments, choice.name) for choice in fields(Choices)}
    choices |= {"roles": dict(arguments.roles), "rows": dict(arguments.rows), "columns": {}}
    for role, header in arguments.columns:
        choices["columns"].setdefault(role, []).extend(filter(None, [header]))
    newer = [Path(one).name for one in arguments.newer or ()]
    pupils = {key: student or None for key, student in arguments.pupil}
    return Decisions(Choices(**choices), arguments.pass_mark, newer or arguments.regraded, pupils)


def read(arguments: argparse.Namespace) -> Log:
    """The log that the parsed arguments name. A refusal says which flag resolves it."""
    try:
        decided = decisions(arguments)
        files = read_files(arguments.files, decided.choices)
        log = decided.merged(files)
    except ChoiceNeededError as refusal:
        flags = _FLAGS[refusal.choice]
        if refusal.choice == "pupils":
            key, student, *_ = map(shlex.quote, refusal.options)
            flags = flags.format(key, student, key)
        raise LogError(f"{refusal} Use {flags}.") from refusal
    notes = [note for file in files for note in _notes(file)]
    if rule := wording.pass_rule(log):
        notes.append(f"{rule}. Use --pass-mark to change that.")
    print(*notes, sep="\n", end="\n" * bool(notes), file=sys.stderr)
    return log


def _notes(file: Imported) -> list[str]:
    """What was guessed or left out, with a line for each of the commonest reasons."""
    brief = [*file.guesses, wording.left_out_in_brief(file.left_out)]
    lines = [f"{file.file_name}: {note}" for note in brief if note]
    reasons = file.left_out.groupby("reason", sort=False)["row"].agg(list)
    if len(reasons) and not lines:
        lines.append(f"{file.file_name}:")
    for reason, rows in islice(reasons.items(), _MOST_REASONS):
        shown = ", ".join(map(str, rows[:5])) + ", …" * (len(rows) > 5)
        lines.append(f"  {reason}" + f" (row {shown})" * bool(rows[0]))
    return lines + [f"  and {len(reasons) - _MOST_REASONS} more"] * (len(reasons) > _MOST_REASONS)


def _pair(text: str) -> tuple[str, str]:
    if "=" not in text:
        raise argparse.ArgumentTypeError("it needs an equals sign, as in student=Name")
    # A header may hold an equals sign of its own, and a role never does.
    before, _, after = (
        text.partition("=") if text.partition("=")[0] in ROLES else text.rpartition("=")
    )
    return before, after


def _numbered(text: str) -> tuple[int, str]:
    number, kind = _pair(text)
    return int(number), kind


def _listed(text: str) -> list[str]:
    return text.split(",")


def _maxima(text: str) -> float | list[float]:
    maxima = [float(number) for number in _listed(text)]
    return maxima if len(maxima) > 1 else maxima[0]
