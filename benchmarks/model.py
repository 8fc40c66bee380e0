"""Time the built-in model on each device: `python -m benchmarks.model`, on a quiet computer."""

import argparse
import json
import os
import resource
import subprocess
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

import pandas as pd

import livekt_core as lk
from benchmarks.timing import QUERY, lesson, median_seconds
from livekt_core.models import load_model

ROOT = Path(__file__).resolve().parents[1]
Job = Callable[[], object]


def forecast(students: int, answers_each: int, *, from_table: bool = False) -> Job:
    table = lesson(students, answers_each + 1)
    past, queries = table[:-students], table[-students:][QUERY]
    if from_table:
        return lambda: lk.predict(lk.read_log(past), queries)
    log = lk.read_log(past)
    return lambda: load_model().read(log).predict(queries)


def forecast_from_codes(students: int, answers_each: int) -> Job:
    from livekt_core.models.builtin.codes import Codebook

    table, codebook, model = lesson(students, answers_each + 1), Codebook(), load_model()
    answers = codebook.answers(lk.read_log(table[:-students]).answers)
    queries = codebook.queries(table[-students:])

    def job() -> object:
        engine = model.start(model.device)
        engine.read(answers)
        return engine.chances(queries)

    return job


def replay(students: int, answers_each: int) -> Job:
    log = lk.read_log(lesson(students, answers_each))
    return lambda: load_model().replay(log)


def update(students: int, forecasts: int) -> Job:
    table = lesson(students, 100_000 // students + 3)
    log, queries = lk.read_log(table), table[-forecasts:][QUERY]
    reading = load_model().read(log.first(100_000))
    later = iter([log.first(100_001 + added) for added in range(50)])
    return lambda: reading.updated(next(later)).predict(queries)


def neighbours(students: int, answers_each: int) -> Job:
    log = lk.read_log(lesson(students, answers_each))
    return lambda: lk.neighbours(log, "0", log.answers["question"].iloc[-1])


def expected(students: int, answers_each: int) -> Job:
    log = lk.read_log(lesson(students, answers_each))
    return lambda: lk.expected(log)


def jobs() -> Iterator[tuple[str, Job, int]]:
    """A title, a job and how often to run it. "30 x 60" is 30 students with 60 answers each."""
    yield "Forecast 30 x 60, from a table", forecast(30, 60, from_table=True), 41
    yield "Forecast 30 x 60", forecast(30, 60), 41
    yield "Forecast 400 x 100", forecast(400, 100), 15
    yield "Forecast 3,000 x 20", forecast(3000, 20), 9
    yield "Forecast 10,000 x 100", forecast(10_000, 100), 3
    yield "Replay 30 x 60", replay(30, 60), 15
    yield "Replay 1,000 x 100", replay(1000, 100), 1 if load_model().device == "cpu" else 5
    yield "One more answer after 100,000; forecast 30 of 30", update(30, 30), 41
    yield "The same; forecast 1,000 of 1,000", update(1000, 1000), 9
    yield "Five neighbours and their effects, 30 x 60", neighbours(30, 60), 15
    yield "The same, 400 x 100", neighbours(400, 100), 3
    if hasattr(lk, "expected"):  # the other checkout may be older
        yield "Expected, 30 x 16", expected(30, 16), 3
        yield "Forecast 10,000 x 100, from coded ids", forecast_from_codes(10_000, 100), 3


def measure() -> dict[str, float]:
    figures = {f"{title} (ms)": 1000 * median_seconds(job, runs) for title, job, runs in jobs()}
    forecast(20_000, 100)()
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    figures["Peak memory, with a forecast of 20,000 x 100 (MB)"] = peak / (
        1e6 if sys.platform == "darwin" else 1e3
    )
    if load_model().notice:
        raise SystemExit(load_model().notice)
    return figures


def measured_in(checkout: Path, device: str) -> dict[str, float]:
    """Run `measure` in a process of its own, on the LiveKT in `checkout`."""
    paths = [str(checkout), str(ROOT), os.environ.get("PYTHONPATH", "")]
    output = subprocess.check_output(
        [sys.executable, "-m", "benchmarks.model", "--json"],
        cwd=checkout,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(paths), "LIVEKT_DEVICE": device},
    )
    return json.loads(output)


def race_akt(file: Path) -> None:
    """The paper's protocol at T = 20, from a `Log` to chances. AKT's time includes its training."""
    from livekt_core.evaluation.benchmark import WARM_UP_ANSWERS
    from livekt_core.evaluation.protocols import paper_settings

    (case,) = paper_settings(lk.read_log(file), lengths=[20])[0].cases
    akt = load_model("akt")
    akt.read(case.seen.first(WARM_UP_ANSWERS))  # loads its libraries
    ours = median_seconds(lambda: load_model().read(case.seen).predict(case.queries))
    theirs = median_seconds(lambda: akt.read(case.seen).predict(case.queries), runs=1, warm=False)
    print(
        f"\nOn {akt.device}: LiveKT {ours * 1000:.1f} ms, AKT {theirs:.1f} s: {theirs / ours:,.0f}x"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--beside", type=Path, metavar="FOLDER", help="another checkout to time")
    parser.add_argument("--akt", type=Path, metavar="FILE", help="a log on which to race AKT")
    parser.add_argument("--json", action="store_true", help="print one device's figures as JSON")
    arguments = parser.parse_args()
    if arguments.json:
        print(json.dumps(measure()))
        return
    devices = list(dict.fromkeys(["cpu", load_model().device]))
    columns = {device: measured_in(ROOT, device) for device in devices}
    if arguments.beside:  # on the best device, as its users would run it
        columns["other checkout"] = measured_in(arguments.beside.resolve(), devices[-1])
    table = pd.DataFrame(columns)
    for device in devices if arguments.beside else []:
        table[f"{device} / other"] = table[device] / table["other checkout"]
    print(table.to_string(float_format="{:,.3f}".format, na_rep="-"))
    if arguments.akt:
        race_akt(arguments.akt)


if __name__ == "__main__":
    main()
