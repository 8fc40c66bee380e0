"""List the models and their licences, or get one's weights."""

import argparse
from itertools import groupby
from pathlib import Path

from tabulate import tabulate

from livekt_core.errors import LiveKTError
from livekt_core.models import MODELS, Entry
from livekt_core.models.device import Processor
from livekt_core.models.weights import weights_folder


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "model",
        nargs="?",
        choices=[name for name, entry in MODELS.items() if entry.weights],
        help="download this model's weights",
    )
    parser.add_argument("--file", type=Path, help="take the weights from this file instead")


def run(arguments: argparse.Namespace) -> None:
    if arguments.model:
        _get_weights(MODELS[arguments.model], arguments.file)
    elif arguments.file:
        raise LiveKTError("Say which model the file is for: livekt models MODEL --file FILE")
    else:
        _list_models()


def _get_weights(entry: Entry, file: Path | None) -> None:
    print(f"{entry.title}: {entry.licence}. {_terms(entry)}".strip(), flush=True)
    if file:
        entry.use_file(file)
    else:
        entry.fetch()
    print(f"Ready. Choose it in the dashboard, or with --model {entry.name}")


def _list_models() -> None:
    entries = MODELS.values()
    columns = {
        "Name": list(MODELS),
        "Model": [entry.title for entry in entries],
        "Licence": [entry.licence for entry in entries],
        "Status": [_status(entry) for entry in entries],
    }
    print(tabulate(columns, "keys", "github", disable_numparse=True))
    processor = Processor.best()
    print(f"\nDevice: {processor.device}", *filter(None, [processor.notice]), sep="\n")
    print(f"Weights folder: {weights_folder()}")
    for terms, alike in groupby(filter(_terms, entries), key=_terms):
        print(f"{', '.join(entry.title for entry in alike)}: {terms}")


def _terms(entry: Entry) -> str:
    return f"{entry.attribution} {entry.restriction}".strip()


def _status(entry: Entry) -> str:
    if entry.is_ready:
        return "ready"
    if entry.weights:
        return f"no weights: livekt models {entry.name}"
    return f"needs the package {entry.package}"
