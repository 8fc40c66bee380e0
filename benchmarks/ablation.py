"""What each direction of attention is worth: `python -m benchmarks.ablation FILE...`.

Each variant is pretrained afresh, so that it can make up for what it lacks, and then scored on
classes of 30 from each file.
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd

from livekt_core import read_log
from livekt_core.evaluation.metrics import auc
from livekt_core.evaluation.protocols import Case, class_settings
from livekt_core.models.builtin import BuiltinModel
from livekt_core.models.builtin.network import Network
from livekt_core.pretraining.training import pretrain


class WithoutHistory(Network):
    def __init__(self) -> None:
        super().__init__()
        self.along_history.register_forward_hook(lambda _, __, out: (0 * out[0], out[1]))


class WithoutClassmates(Network):
    def __init__(self) -> None:
        super().__init__()
        self.across_classmates.register_forward_hook(lambda _, __, out: [0 * part for part in out])


def score(model: BuiltinModel, cases: list[Case]) -> float:
    chances = [model.read(case.seen).predict(case.queries) for case in cases]
    correct = [case.hidden["correct"] for case in cases]
    return auc(np.concatenate(correct), np.concatenate(chances))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="+", metavar="FILE")
    parser.add_argument("--steps", type=int, default=2000, help="of pretraining, for each variant")
    arguments = parser.parse_args()
    cases = {file.stem: class_settings(read_log(file))[0].cases for file in arguments.files}
    scores = {}
    for variant in (Network, WithoutHistory, WithoutClassmates):
        model = BuiltinModel(pretrain(steps=arguments.steps, build=variant))
        scores[variant.__name__] = {name: score(model, some) for name, some in cases.items()}
    table = pd.DataFrame(scores)
    table.loc["mean"] = table.mean()
    print(table.round(4).to_string())


if __name__ == "__main__":
    main()
