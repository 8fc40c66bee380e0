"""Time the dashboard in real Chromium: `python -m benchmarks.pages`, on a quiet computer.

A page change runs from the click until the page, with its charts and tables, has been drawn.
"""

import argparse
import statistics
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import pandas as pd
from playwright.sync_api import Browser, sync_playwright

from livekt_core.importing import read_file
from livekt_core.store import Store
from livekt_core.ui.links import HOUSEKEEPING, PAGES, TEACHING
from sample_data.simulate import maths_class
from tests.browser.harness import Dashboard, Server, launch_chromium

TITLES = [title for title, _ in (*TEACHING.values(), PAGES["trust"], *HOUSEKEEPING.values())]
ROUND = sorted(TITLES, key="Class".__eq__)  # the class is opened on that page, so it comes last
INNER_TABS = {
    "Neighbours": ["Whole class"],
    "This quiz": ["Surprises", "How the forecast did"],
    "Topics": ["Pupil by topic", "Questions"],
    "Next lesson": ["Forecast a quiz"],
}
LIVE_UPDATES = 5


def seconds(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def one_round(tab: Dashboard) -> dict[str, float]:
    times = {}
    for title in ROUND:
        tab.open(title)
        times[title] = tab.seconds_since_click()
        for inner in INNER_TABS.get(title, []):
            tab.click(inner, role="tab")
            times[f"{title}: {inner}"] = tab.seconds_since_click()
    return times


def live_delays(tab: Dashboard, file: Path, table: pd.DataFrame) -> list[float]:
    """From appending an answer to the watched file until the Live page shows it."""
    tab.goto("live?class=watched")
    delays = []
    for added in range(1, LIVE_UPDATES + 1):
        time.sleep(added / 7)  # so that the changes fall at different points between two polls
        table.tail(1).to_csv(file, mode="a", header=False, index=False)
        shown = "text => document.body.innerText.includes(text)"
        delays.append(
            seconds(
                partial(tab.page.wait_for_function, shown, arg=f"{len(table) + added:,} answers")
            )
        )
    return delays


def measure(browser: Browser, folder: Path, size: int, rounds: int) -> pd.DataFrame:
    file, table = folder / "class.csv", maths_class(size)
    table.to_csv(file, index=False)
    store = Store(folder / "home")
    times = {"Import and save": [seconds(lambda: store.add_as_class("Timed", [read_file(file)]))]}
    server = Server(folder / "home", folder / "server.log", "--watch", file)
    try:
        tab = Dashboard(browser, server.url)
        # Starting up is no page change: the model and the browser's scripts load on another class.
        tab.goto("?class=quiz")
        one_round(tab)
        tab.choose("Open class", "Timed")
        times["Open the class"] = [tab.seconds_since_click()]
        for _ in range(1 + rounds):
            for step, took in one_round(tab).items():
                times.setdefault(step, []).append(took)
        times["Live update"] = live_delays(tab, file, table)
        tab.page.context.close()
    finally:
        server.stop()
    rows = {
        step: (first, statistics.median(later) if later else None)
        for step, (first, *later) in times.items()
    }
    columns = [f"{size} pupils, first", f"{size} pupils, again"]
    return pd.DataFrame.from_dict(rows, orient="index", columns=columns)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[30, 300], help="pupils in a class")
    parser.add_argument("--rounds", type=int, default=3, help="visits behind each median")
    arguments = parser.parse_args()
    results = []
    with sync_playwright() as playwright:
        browser = launch_chromium(playwright)
        for size in arguments.sizes:
            with tempfile.TemporaryDirectory() as folder:
                results.append(measure(browser, Path(folder), size, arguments.rounds))
    print("Seconds. 'First' includes all the work on that class; 'again' is a median.")
    print(pd.concat(results, axis="columns").to_string(float_format="{:.2f}".format, na_rep=""))


if __name__ == "__main__":
    main()
