"""Rebuild the built-in model's weights from simulated classes."""

import argparse
import sys
from importlib.util import find_spec
from pathlib import Path

from livekt_core.errors import LiveKTError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        default=Path("weights.safetensors"),
        metavar="FILE",
        help="where to write them (default: %(default)s); LIVEKT_WEIGHTS=FILE puts them to use",
    )
    parser.add_argument(
        "--seed", type=int, default=0, help="default: 0, as for the shipped weights"
    )
    parser.add_argument("--steps", type=int, help="default: as many as for the shipped weights")


def run(arguments: argparse.Namespace) -> None:
    if not find_spec("numba"):
        raise LiveKTError(
            "Simulating classes needs numba, which forecasts do not. "
            f'Install it with: "{sys.executable}" -m pip install numba'
        )
    from safetensors.torch import save

    from livekt_core.pretraining.training import STEPS, pretrain

    seed, steps = arguments.seed, STEPS if arguments.steps is None else arguments.steps
    if seed < 0 or steps < 1:
        raise LiveKTError("The seed must be 0 or more, and the steps 1 or more.")
    if arguments.output.is_dir() or not arguments.output.parent.is_dir():
        raise LiveKTError(f"Cannot write {arguments.output}. Name a file in a folder that exists.")
    weights = pretrain(seed, steps).state_dict()
    arguments.output.write_bytes(save(weights, {"recipe": f"--seed {seed} --steps {steps}"}))
    print(f"Wrote {arguments.output}")
