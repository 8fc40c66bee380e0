"""Time LiveKT as users call it: `python -m benchmarks.speed [NAME...]`, on a quiet computer."""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import pandas as pd
import psutil
from playwright.sync_api import expect, sync_playwright

import livekt_core as lk
from benchmarks.timing import QUERY, lesson, median_seconds, year
from livekt_core.importing import read_file
from livekt_core.store import Store
from tests.browser.harness import Dashboard, Server, launch_chromium


def forecast() -> None:
    """From a DataFrame to every student's chance, with nothing cached."""

    def timed(students: int, model: str) -> float:
        table = lesson(students, 61)
        past, queries = table[:-students], table[-students:][QUERY]
        return median_seconds(lambda: lk.predict(lk.read_log(past), queries, model))

    for students in (30, 300, 3000):
        ours, refit = timed(students, "livekt"), timed(students, "best-lr")
        print(f"{students} students: {ours * 1000:.1f} ms; Best-LR {refit * 1000:.1f} ms")


def features() -> None:
    """Seconds for each call and command, on a year of weekly quizzes."""
    sizes = (30, 300, 400, 4000)
    times = pd.DataFrame({f"{size} pupils": _features(size) for size in sizes})
    print(times.to_string(float_format="{:.2f}".format))


def _features(students: int) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        table = year(students).drop(columns="wording")  # which would pass the limit of 100 MB
        table.to_csv(file := folder / "year.csv", index=False)
        log = lk.read_log(file)
        student, question = log.answers[["student", "question"]].iloc[-1]
        calls = {
            "read_log": partial(lk.read_log, file),
            "predict": partial(lk.predict, log),
            "neighbours": partial(lk.neighbours, log, student, question),
            "expected": partial(lk.expected, log),
        }
        times = {
            name: median_seconds(call, 3 if students < 1000 else 1) for name, call in calls.items()
        }
        Store(folder / "home").add_as_class("Timed", [read_file(file)])
        for home, *arguments in (
            ("home", "predict", file, "-o", os.devnull),
            ("home", "report", file, "-o", os.devnull),
            ("home", "backup", folder / "backup"),
            ("restored", "restore", folder / "backup"),
        ):
            command = f"livekt {arguments[0]}"
            times[command], times[f"{command}, GB"] = _command(folder / home, *arguments)
        return times


def _command(home: Path, *arguments: object) -> tuple[float, float]:
    """Its seconds and peak GB."""
    command = [sys.executable, "-m", "livekt_core", *map(str, arguments)]
    start, peak = time.perf_counter(), 0
    process = psutil.Popen(
        command, env=os.environ | {"LIVEKT_HOME": str(home)}, stdout=subprocess.DEVNULL
    )
    while process.poll() is None:
        peak = max(peak, process.memory_info().rss)
        time.sleep(0.02)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return time.perf_counter() - start, peak / 1e9


def saved_class() -> None:
    """Opening 400 pupils' 40 weekly quizzes, saved once and as a log re-exported every week."""
    table = lesson(400, 400)
    table["time"] = pd.date_range("2025-09-01 09:00:01", periods=len(table), freq="min")
    with tempfile.TemporaryDirectory() as folder:
        store = Store(Path(folder))
        once, _ = store.add_as_class("Once", [read_file(table)])
        weekly = store.create_class("Weekly")
        for week in range(1, 41):
            export = read_file(table[: week * len(table) // 40])
            adding = median_seconds(partial(store.add, weekly.id, [export]), runs=1, warm=False)
        for saved in (once, weekly):
            print(f"{saved.name}: {median_seconds(partial(store.load, saved.id)):.3f} s")
        print(f"Adding the last export: {adding:.2f} s")


def start_up() -> None:
    """From `livekt` to a sample's forecast on screen, in a browser that is already open."""

    def start() -> None:
        server = Server(Path(folder) / "home", Path(folder) / "server.log")
        try:
            tab = Dashboard(browser, server.link)
            tab.goto("?class=maths_class")
            expect(tab.main.get_by_test_id("stDataFrame").first).to_be_attached()
            tab.page.context.close()
        finally:
            server.stop()

    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        browser = launch_chromium(playwright)
        print(f"{median_seconds(start, runs=3):.1f} s")


def main() -> None:
    benchmarks = {job.__name__: job for job in (forecast, features, saved_class, start_up)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help=f"any of: {', '.join(benchmarks)}")
    for name in parser.parse_args().names or benchmarks:
        print(f"\n{benchmarks[name].__doc__}")
        benchmarks[name]()


if __name__ == "__main__":
    main()
