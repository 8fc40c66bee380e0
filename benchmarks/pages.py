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

from benchmarks.timing import year
from livekt_core.importing import read_file, read_log
from livekt_core.insights.live_lesson import Lesson
from livekt_core.store import Store
from livekt_core.ui.frame.links import HOUSEKEEPING, PAGES, TEACHING
from tests.browser.harness import Dashboard, Server, launch_chromium
from tests.connections.stand_in import StandIn, sums

TITLES = [title for title, _ in (*TEACHING.values(), PAGES["trust"], *HOUSEKEEPING.values())]
ROUND = sorted(TITLES, key="Class".__eq__)  # the class is opened on that page, so it comes last
INNER_TABS = {
    "Neighbours": ["Whole class"],
    "This quiz": ["Surprises", "How the forecast did"],
    "Topics": ["Pupil by topic", "Questions"],
    "Next lesson": ["Forecast a quiz"],
}
LIVE_UPDATES = 5
ONE_LESSON = 1000  # pupils, at most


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
    delays, so_far = [], len(Lesson(read_log(file)).answers)
    for added in range(1, LIVE_UPDATES + 1):
        time.sleep(added / 7)  # so that the changes fall at different points between two polls
        table.tail(1).to_csv(file, mode="a", header=False, index=False)
        delays.append(until_shown(tab, so_far + added))
    return delays


def moodle_delays(tab: Dashboard, size: int) -> list[float]:
    """From an answer in the stand-in Moodle until the Live page shows it."""
    with StandIn([f"Simulated Pupil{n}" for n in range(size)]) as moodle:
        quiz = moodle.add_quiz("Today", sums(10))
        for pupil in moodle.users:
            moodle.answer(quiz, pupil, "10110", time.time() - 60)
        tab.goto("moodle")
        tab.page.get_by_label("Moodle's address").fill(moodle.url)
        tab.page.get_by_role("textbox", name="Or a token").fill(moodle.token)
        for label in ("Connect", "Import", "Follow a quiz", "Follow it"):
            tab.click(label, exact=label == "Connect")
        delays = []
        for added, pupil in enumerate(list(moodle.users)[:LIVE_UPDATES], 1):
            time.sleep(added / 3)
            moodle.answer(quiz, pupil, "1")
            delays.append(until_shown(tab, 5 * size + added))
        return delays


def until_shown(tab: Dashboard, answers: int) -> float:
    is_shown = "text => document.body.innerText.includes(text)"
    return seconds(partial(tab.page.wait_for_function, is_shown, arg=f"{answers:,} answers"))


def measure(browser: Browser, folder: Path, size: int, rounds: int) -> pd.DataFrame:
    file, table = folder / "class.csv", year(size)
    table["time"] += pd.Timestamp.now().floor("s") - table["time"].max()
    if size > ONE_LESSON:
        del table["wording"]  # which would pass the limit of 100 MB
    table.to_csv(file, index=False)
    store = Store(folder / "home")
    times = {"Import and save": [seconds(lambda: store.add_as_class("Timed", [read_file(file)]))]}
    server = Server(folder / "home", folder / "server.log", "--watch", file)
    try:
        tab = Dashboard(browser, server.link)
        # Starting up is no page change: the model and the browser's scripts load on another class.
        tab.goto("?class=weekly_quizzes")
        one_round(tab)
        tab.choose("Open class", "Timed")
        times["Open the class"] = [tab.seconds_since_click()]
        for _ in range(1 + rounds):
            for step, took in one_round(tab).items():
                times.setdefault(step, []).append(took)
        times["Live update, from a file"] = live_delays(tab, file, table)
        if size <= ONE_LESSON:
            times["Live update, from Moodle"] = moodle_delays(tab, size)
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
    parser.add_argument("--sizes", type=int, nargs="+", default=[30, 400], help="pupils in a class")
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
