"""Compare the models' accuracy and speed on a log, as the paper does or on classes of 30."""

import argparse
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path

from livekt_core.cli import import_options
from livekt_core.errors import LiveKTError
from livekt_core.evaluation.judge_format import judge_folder, read_judge
from livekt_core.evaluation.protocols import PAPER_LENGTHS, class_settings, paper_settings
from livekt_core.evaluation.report import report
from livekt_core.evaluation.results import Experiment
from livekt_core.evaluation.summary import summarise
from livekt_core.models import MODELS

FIGURE_TYPES = (".png", ".svg", ".pdf")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "FILE may also be a folder with problems.json and user_submissions.json."
    import_options.add_arguments(parser)
    add = parser.add_argument
    add(
        "--models",
        type=_model_names,
        default=[name for name, entry in MODELS.items() if not entry.restriction],
        metavar="NAME,NAME",
        help=f"any of {', '.join(MODELS)} (default: all but the non-commercial ones)",
    )
    add("--protocol", choices=["paper", "class"], default="paper", help="(default: paper)")
    add(
        "--lengths",
        type=lambda text: [_at_least(2)(length) for length in text.split(",")],
        default=PAPER_LENGTHS,
        metavar="T,T",
        help="paper: how many answers of each student to use (default: 5,10,15,20)",
    )
    add(
        "--folds",
        type=_at_least(1),
        default=1,
        metavar="N",
        help="paper: cross-validate in N folds (default: one 80/20 split)",
    )
    add(
        "--classes",
        type=_at_least(1),
        default=100,
        metavar="N",
        help="class: how many classes to draw (default: 100)",
    )
    add("--seed", type=_at_least(0), default=0, help="for the splits and draws (default: 0)")
    add("--json", type=Path, metavar="OUT", help="save the scores and predictions")
    add("--figure", type=Path, metavar="OUT", help=f"save a chart: {', '.join(FIGURE_TYPES)}")
    add(
        "--combine",
        action="store_true",
        help="run nothing: each FILE was saved with --json, and later ones replace earlier ones",
    )


def run(arguments: argparse.Namespace) -> None:
    _check_outputs(arguments)
    results = _combined(arguments.files) if arguments.combine else _measured(arguments)
    summaries = summarise(results)
    if arguments.json:
        results.save(arguments.json, [asdict(summary) for summary in summaries])
    print(report(results, summaries))
    if not summaries:
        raise LiveKTError("No model could run.")
    if arguments.figure:
        from livekt_core.evaluation.figure import save_figure  # matplotlib is slow to load

        save_figure(results, summaries, arguments.figure)


def _measured(arguments: argparse.Namespace) -> Experiment:
    from livekt_core.evaluation.benchmark import benchmark  # its models load SciPy, slowly

    folder = judge_folder(arguments.files)
    log = read_judge(folder) if folder else import_options.read(arguments)
    if arguments.protocol == "paper":
        settings = paper_settings(log, arguments.lengths, arguments.folds, arguments.seed)
    else:
        settings = class_settings(log, arguments.classes, arguments.seed)
    results = Experiment(
        folder.name if folder else ", ".join(file.stem for file in arguments.files)
    )
    for model in arguments.models:
        results.add(benchmark(results.data, settings, {model: model}))
        if arguments.json:  # so that stopping a slow model loses only that one
            results.save(arguments.json)
    return results


def _combined(files: list[Path]) -> Experiment:
    saved = [Experiment.load(file) for file in files]
    results = Experiment(saved[0].data)
    for later in saved:
        results.add(later)
    return results


def _check_outputs(arguments: argparse.Namespace) -> None:
    """A run can take an hour, which is too late to learn that it cannot be saved."""
    if arguments.figure and arguments.figure.suffix.lower() not in FIGURE_TYPES:
        raise LiveKTError(f"The figure's name must end in one of: {', '.join(FIGURE_TYPES)}.")
    for output in filter(None, (arguments.json, arguments.figure)):
        if output.is_dir() or not output.parent.is_dir():
            raise LiveKTError(f"Cannot save {output}. Name a file in a folder that exists.")
    if arguments.json and arguments.json.exists():
        try:
            Experiment.load(arguments.json)
        except LiveKTError as error:
            raise LiveKTError(f"{error} It is left as it is: choose another name.") from error


def _model_names(text: str) -> list[str]:
    names = [name.strip().lower() for name in text.split(",")]
    for name in names:
        if name not in MODELS:
            raise argparse.ArgumentTypeError(f"{name!r} is not one of: {', '.join(MODELS)}")
    return list(dict.fromkeys(names))


def _at_least(least: int) -> Callable[[str], int]:
    def whole_number(text: str) -> int:
        if not text.strip().isdecimal() or int(text) < least:
            raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from {least} up")
        return int(text)

    return whole_number
