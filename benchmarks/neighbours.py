"""Whether neighbours are alike, and matter: `python -m benchmarks.neighbours FILE...`.

For one student in each of 25 classes from a file, every classmate is left out in turn.
"""

import argparse
from pathlib import Path

import pandas as pd

import livekt_core as lk
from livekt_core.evaluation.protocols import Case, class_settings
from livekt_core.insights.likeness import line_up
from livekt_core.insights.neighbours import chances_without, most_attended
from livekt_core.models import load_model

CLASSES, NEAREST = 25, 3


def measure(case: Case) -> dict[str, float]:
    query, reading = case.queries.head(1), load_model().read(case.seen)
    nearest = most_attended(reading, query, NEAREST)["student"]
    if nearest.empty:
        return {"listed": False}
    everyone = sorted(set(case.seen.answers["student"]) - set(query["student"]))
    without = chances_without(reading, query, [[classmate] for classmate in everyone])
    moves = pd.Series(abs(without - reading.predict(query)), everyone)
    agreement = pd.DataFrame(line_up(case.seen, query, everyone).agreement.values(), everyone)
    alike = agreement["same_result"] / agreement["questions"]
    return {
        "listed": True,
        "most influential is among them": float(moves.idxmax() in set(nearest)),
        "size of effect: nearest": moves[nearest].mean(),
        "size of effect: anyone": moves.mean(),
        "same result: nearest": alike[nearest].mean(),
        "same result: anyone": alike.mean(),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="+", metavar="FILE")
    settings = [class_settings(lk.read_log(file), CLASSES)[0] for file in parser.parse_args().files]
    means = pd.DataFrame(measure(case) for setting in settings for case in setting.cases).mean()
    print(means.round(3).to_string())


if __name__ == "__main__":
    main()
