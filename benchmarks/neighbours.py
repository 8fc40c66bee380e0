"""Whether attention picks out the classmates who matter: `python -m benchmarks.neighbours FILE...`.

For one student in each of 25 classes from a file, every classmate is left out in turn.
"""

import argparse
from pathlib import Path

import pandas as pd

import livekt_core as lk
from livekt_core.evaluation.protocols import CLASS_SIZE, Case, class_settings

CLASSES, NEAREST = 25, 3


def measure(case: Case) -> dict[str, float]:
    student, question, skill = case.queries.iloc[0]
    moves = lk.neighbours(case.seen, student, question, skill, k=CLASS_SIZE)["effect"].abs()
    return {
        "found": moves.argmax() < NEAREST,
        "nearest": moves.head(NEAREST).mean(),
        "anyone": moves.mean(),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="+", metavar="FILE")
    settings = [class_settings(lk.read_log(file), CLASSES)[0] for file in parser.parse_args().files]
    means = pd.DataFrame(measure(case) for setting in settings for case in setting.cases).mean()
    print(f"The most influential classmate is among the nearest {NEAREST}: {means['found']:.0%}")
    print(f"Mean size of effect: {means['nearest']:.4f} for those, {means['anyone']:.4f} for all")


if __name__ == "__main__":
    main()
