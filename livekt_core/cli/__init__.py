"""The `livekt` command. Each subcommand is a module with `add_arguments` and `run`."""

import argparse
import atexit
import gc
import sys
from collections.abc import Sequence

from livekt_core.cli import (
    backup,
    benchmark,
    dashboard,
    models,
    predict,
    pretrain,
    report,
    restore,
    serve,
    sync,
    teachers,
)
from livekt_core.errors import LiveKTError

COMMANDS = {
    "predict": predict,
    "report": report,
    "sync": sync,
    "models": models,
    "benchmark": benchmark,
    "pretrain": pretrain,
    "backup": backup,
    "restore": restore,
    "serve": serve,
    "teachers": teachers,
}


def program() -> int:
    """`main`, for a process of its own."""
    # torch and pandas leave half a million objects, which each full collection walks in vain.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    return main()


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        prog="livekt", description="With no command, opens the dashboard."
    )
    dashboard.add_arguments(parser)
    parser.set_defaults(run=dashboard.run)
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND")
    for name, command in COMMANDS.items():
        subparser = subparsers.add_parser(name, help=command.__doc__, description=command.__doc__)
        command.add_arguments(subparser)
        subparser.set_defaults(run=command.run)
    arguments = parser.parse_args(argv)
    try:
        arguments.run(arguments)
    except (LiveKTError, OSError) as error:
        print(f"livekt: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0
