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
from benchmarks.timing import QUERY, lesson, median_seconds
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
    benchmarks = {job.__name__: job for job in (forecast, scale, saved_class, start_up)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help=f"any of: {', '.join(benchmarks)}")
    for name in parser.parse_args().names or benchmarks:
        print(f"\n{benchmarks[name].__doc__}")
        benchmarks[name]()


if __name__ == "__main__":
    main()
