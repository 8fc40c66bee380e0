"""Twelve teachers at one server: `python -m benchmarks.school`, on a quiet computer.

They sign in and go through the proxy, but with a bare client, since twelve browsers would be the
main load. So a page's time is the server's, without drawing. The heavy job is in Chromium.
"""

import ssl
import statistics
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random

import numpy as np
import pandas as pd
import psutil
from playwright.sync_api import sync_playwright
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import connect

from livekt_core.importing import read_file
from livekt_core.school import limits
from livekt_core.school.teachers import teachers_in
from sample_data.simulate_term import Planted, term
from tests.browser.harness import Dashboard, launch_chromium
from tests.browser.school import School

TEACHERS = [f"teacher{number:02}" for number in range(12)]
PAGES = ["quiz", "", "pupil", "neighbours", "topics", "lesson", "trust"]
READING_SECONDS = 5.0  # on average, between a teacher's clicks


class Client:
    """A tab without a browser. `shown` has each page's figures, and `times` how long each took."""

    def __init__(self, url: str, cookie: str) -> None:
        self._address, self._cookie = f"{url.replace('http', 'ws')}/_stcore/stream", cookie
        self.times: list[float] = []
        self.shown: dict[str, list[bytes]] = {}

    def tour(self, pause: float = 0.0) -> "Client":
        """Every page in a new tab, so that each is worked out afresh."""
        tls, dice = ssl.create_default_context(), Random(self._cookie)
        tls.check_hostname, tls.verify_mode = False, ssl.CERT_NONE  # Caddy's own, on loopback
        tls.maximum_version = ssl.TLSVersion.TLSv1_2  # under 1.3, this client's threads can race
        headers = {"Cookie": self._cookie}
        with connect(
            self._address, ssl=tls, additional_headers=headers, proxy=None, max_size=None
        ) as tab:
            for page in PAGES:
                time.sleep(dice.uniform(0, 2 * pause))
                start, self.shown[page] = time.perf_counter(), []
                asked = {"page_name": page, "query_string": "class=1"}
                tab.send(BackMsg(rerun_script=asked).SerializeToString())
                while not (message := ForwardMsg.FromString(tab.recv())).HasField(
                    "script_finished"
                ):
                    element = message.delta.new_element
                    assert not element.HasField("exception")
                    if element.WhichOneof("type") in ("html", "markdown", "dataframe"):
                        figures = element.html.body + element.markdown.body
                        self.shown[page].append(
                            figures.encode() + element.dataframe.arrow_data.data
                        )
                self.times.append(time.perf_counter() - start)
        return self


def heavy_job(tab: Dashboard) -> None:
    """Upload, save and replay the largest class that a server takes."""
    rng, count = np.random.default_rng(0), limits.ANSWERS_IN_A_CLASS
    columns = {"student": 3000, "question": 900, "correct": 2}
    table = pd.DataFrame({name: rng.integers(0, most, count) for name, most in columns.items()})
    upload = {
        "name": "year.csv",
        "mimeType": "text/csv",
        "buffer": table.to_csv(index=False).encode(),
    }
    tab.goto("add_results")
    tab.do(lambda: tab.page.locator("input[type=file]").set_input_files(upload))
    tab.click("Save and open the class")
    tab.open("Can I trust it?")


def summary(
    clients: list[Client], alone: list[Client], server: psutil.Process
) -> dict[str, object]:
    times = [took for client in clients for took in client.times]
    same = sum(one.shown == its.shown for one, its in zip(clients, alone, strict=False))
    return {
        "median s": statistics.median(times),
        "95% s": np.quantile(times, 0.95),
        "slowest s": max(times),
        "memory MB": server.memory_info().rss // 2**20,
        "same figures as alone": f"{same} of {len(clients)}",
    }


def measure(school: School, browser: object) -> pd.DataFrame:
    cookies = []
    for name in TEACHERS:
        tab = school.sign_in(browser, name)
        cookies.append(
            "; ".join("{name}={value}".format(**it) for it in tab.page.context.cookies(school.url))
        )
        tab.page.context.close()
    for seed, teacher in enumerate(teachers_in(school.folder / "data")):
        table = term([f"Pupil {seed}-{n}" for n in range(30)], seed, Planted())
        teacher.store.add_as_class("Timed", [read_file(table.drop(columns="is_miskeyed"))])
    server = psutil.Process(school.processes["livekt"].pid)

    def clients() -> list[Client]:
        return [Client(school.url, cookie) for cookie in cookies]

    clients()[0].tour()  # loading the libraries is no page's work
    alone = [client.tour() for client in clients()]
    rows = {"One at a time": summary(alone, alone, server)}
    with ThreadPoolExecutor(len(TEACHERS)) as pool:
        for case, pause in (("Twelve, reading", READING_SECONDS), ("Twelve, never pausing", 0)):
            rows[case] = summary(
                list(pool.map(Client.tour, clients(), [pause] * 12)), alone, server
            )
        tab, is_done = school.sign_in(browser, TEACHERS[-1]), threading.Event()

        def keep_reading(client: Client) -> Client:
            while not is_done.is_set():
                client.tour(READING_SECONDS)
            return client

        others, start = pool.map(keep_reading, clients()[:-1]), time.perf_counter()
        try:
            heavy_job(tab)
            print(f"The heavy job took {time.perf_counter() - start:.0f} s.")
        finally:
            is_done.set()
        rows["Eleven, beside the heavy job"] = summary(list(others), alone, server)
    return pd.DataFrame.from_dict(rows, orient="index")


def main() -> None:
    with (
        tempfile.TemporaryDirectory() as folder,
        School(Path(folder), TEACHERS) as school,
        sync_playwright() as playwright,
    ):
        print(measure(school, launch_chromium(playwright)).to_string(float_format="{:.2f}".format))


if __name__ == "__main__":
    main()
