"""Write each student's next step and chance of a right answer as CSV."""

import argparse
import sys
from pathlib import Path

from livekt_core import predict, read_log
from livekt_core.models import DEFAULT_MODEL, MODELS
from livekt_core.spreadsheet import to_safe_csv


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE")
    parser.add_argument("--model", default=DEFAULT_MODEL, choices=MODELS)


def run(arguments: argparse.Namespace) -> None:
    forecast = predict(read_log(arguments.file), model=arguments.model)
    sys.stdout.buffer.write(to_safe_csv(forecast.round(4)).encode())
