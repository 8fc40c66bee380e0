"""Write each student's next step and chance of a right answer as CSV."""

import argparse
import sys
from pathlib import Path

from livekt_core import predict
from livekt_core.cli import import_options
from livekt_core.models import DEFAULT_MODEL, MODELS, load_model
from livekt_core.spreadsheet import to_safe_csv


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-o", "--output", type=Path, metavar="OUT.csv", help="default: standard output"
    )
    parser.add_argument("--model", default=DEFAULT_MODEL, choices=MODELS)
    import_options.add_arguments(parser)


def run(arguments: argparse.Namespace) -> None:
    log, output = import_options.read(arguments), arguments.output
    if output:
        import_options.check_is_no_input(output, arguments)

    model = load_model(arguments.model)
    forecast = predict(log, model=model).round({"p_correct": 4})
    forecast["name"] = forecast["student"].map(log.roster["name"])
    for note in filter(None, [MODELS[arguments.model].attribution, model.notice]):
        print(note, file=sys.stderr)

    write = output.write_bytes if output else sys.stdout.buffer.write
    write(to_safe_csv(forecast).encode())
