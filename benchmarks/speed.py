"""Time the built-in model: `python -m benchmarks.speed [NAME...]`, on a quiet computer."""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
import psutil
from playwright.sync_api import expect, sync_playwright

import livekt_core as lk
from livekt_core.models import load_model
from livekt_core.models.builtin import BuiltinModel
from tests.browser.harness import Dashboard, Server, launch_chromium

QUERY = ["student", "question", "skill"]


def lesson(students: int, answers_each: int) -> pd.DataFrame:
    """Students answer in step, each drawing from a bank of 20 questions on the current skill."""
    rng = np.random.default_rng(0)
    step, student = np.divmod(np.arange(students * answers_each), students)
    question = step // 10 * 20 + rng.integers(20, size=len(step))
    log_odds = rng.normal(0.5, 1, students)[student] + rng.normal(size=question.max() + 1)[question]
    ids = pd.DataFrame({"student": student, "question": question, "skill": question // 20})
    return ids.astype("str").assign(correct=(rng.logistic(size=len(step)) < log_odds).astype(int))


def median_seconds(job: Callable[[], object], runs: int = 9) -> float:
    job()
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        job()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def forecast() -> None:
    """From a DataFrame to every student's chance, with nothing cached."""

    def timed(students: int, model: str) -> float:
        table = lesson(students, 61)
        past, queries = table[:-students], table[-students:][QUERY]
        return median_seconds(lambda: lk.predict(lk.read_log(past), queries, model))

    for students in (30, 300, 3000):
        ours, refit = timed(students, "livekt"), timed(students, "best-lr")
        print(f"{students} students: {ours * 1000:.1f} ms; Best-LR {refit * 1000:.1f} ms")


def update() -> None:
    """One more answer on a log of 100,000, against reading that log afresh."""

    def timed(students: int, forecasts: int) -> None:
        model, table = load_model(), lesson(students, 100_000 // students + 2)
        log, queries = lk.read_log(table), table[-forecasts:][QUERY]
        reading = model.read(log.first(100_000))
        later = iter([log.first(100_001 + added) for added in range(20)])
        live = median_seconds(lambda: reading.updated(next(later)).predict(queries), 19)
        afresh = median_seconds(lambda: model.read(reading.log).predict(queries))
        from_table = median_seconds(lambda: lk.predict(lk.read_log(table), queries))
        print(
            f"{forecasts} of {students} students: {live * 1000:.1f} ms; {afresh / live:.0f}x "
            f"faster than a fresh reading, {from_table / live:.0f}x than starting from the table"
        )

    timed(30, 30)
    timed(1000, 30)
    timed(1000, 1000)


def scale() -> None:
    """`livekt predict` on a CSV of a million answers by 10,000 students."""
    with tempfile.TemporaryDirectory() as folder:
        file, table = Path(folder) / "school.csv", lesson(10_000, 100)
        table["time"] = pd.date_range("2025-09-01", periods=len(table), freq="s")
        table.to_csv(file, index=False)
        start, peak = time.perf_counter(), 0
        command = [sys.executable, "-m", "livekt_core", "predict", str(file), "-o", os.devnull]
        process = psutil.Popen(command)
        while process.poll() is None:
            peak = max(peak, process.memory_info().rss)
            time.sleep(0.02)
        if process.returncode:
            raise subprocess.CalledProcessError(process.returncode, command)
    print(f"{time.perf_counter() - start:.1f} s, {peak / 1e9:.2f} GB")


def start_up() -> None:
    """From `livekt` to a sample's forecast on screen, in a browser that is already open."""

    def start() -> None:
        server = Server(Path(folder) / "home", Path(folder) / "server.log")
        try:
            tab = Dashboard(browser, server.url)
            tab.goto("?class=maths_class")
            expect(tab.main.get_by_test_id("stDataFrame").first).to_be_attached()
            tab.page.context.close()
        finally:
            server.stop()

    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        browser = launch_chromium(playwright)
        print(f"{median_seconds(start, runs=3):.1f} s")


def devices() -> None:
    """A replay of 100,000 answers on the CPU, and on the GPU if there is one."""
    log, model = lk.read_log(lesson(1000, 100)), BuiltinModel()
    for device in dict.fromkeys([model.device, "cpu"]):
        model.device = device
        print(f"{model.device}: {median_seconds(lambda: model.replay(log), runs=3):.2f} s")


def main() -> None:
    benchmarks = {job.__name__: job for job in (forecast, update, scale, start_up, devices)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help=f"any of: {', '.join(benchmarks)}")
    for name in parser.parse_args().names or benchmarks:
        print(f"\n{benchmarks[name].__doc__}")
        benchmarks[name]()


if __name__ == "__main__":
    main()
