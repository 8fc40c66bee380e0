"""Starts the dashboard and drives it as a teacher would, for tests, timings and screenshots."""

import os
import re
import shutil
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

from playwright.sync_api import TimeoutError as PlaywrightTimeoutError
from playwright.sync_api import expect

PATIENCE_MS = 90_000  # a first page may wait for torch to load on a busy computer
expect.set_options(timeout=PATIENCE_MS)

# Notes the time of each click, and counts finished runs. A quick run leaves no trace in the page,
# so this listens for Streamlit's own message: field 6, with 0 for a page and 3 for a fragment.
_COUNT_RUNS = """
window.finishedRuns = 0;
addEventListener("pointerup", () => { window.clickedAt = performance.now(); }, true);
window.WebSocket = class extends WebSocket {
  constructor(...args) {
    super(...args);
    this.addEventListener("message", ({data}) => {
      const [tag, status] = new Uint8Array(data).slice(-2);
      if (data.byteLength < 100 && tag === 6 << 3 && [0, 3].includes(status)) {
        setTimeout(() => requestAnimationFrame(() => window.finishedRuns++), 20);
      }
    });
  }
};
"""
_DRAWN = """runs => {
  const all = selector => [...document.querySelectorAll(selector)];
  const drawn = window.finishedRuns > runs
    && all('[data-test-script-state="notRunning"]').length
    && !all('[data-testid="stSkeleton"], [data-stale="true"]').length
    && all('[data-testid="stPlotlyChart"]').every(chart => chart.querySelector(".main-svg"));
  window.drawnAt = performance.now();
  return drawn;
}"""


def launch_chromium(playwright):
    """The Chromium on the PATH, or else Playwright's own."""
    found = filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"]))
    return playwright.chromium.launch(executable_path=next(found, None))


class Server:
    """The dashboard on a free port, with its data in `home` and its output in `log`."""

    def __init__(self, home, log, *arguments, command=(sys.executable, "-m", "livekt_core")):
        port = free_port()
        self.url, self.home, self.log = f"http://127.0.0.1:{port}", Path(home), Path(log)
        with self.log.open("wb") as output:
            self._process = subprocess.Popen(
                [*command, "--port", str(port), "--no-browser", *map(str, arguments)],
                env=os.environ | {"LIVEKT_HOME": str(home)},
                stdout=output,
                stderr=subprocess.STDOUT,
            )
        deadline = time.monotonic() + PATIENCE_MS / 1000
        while not (listens(port) and (link := re.search(r"http\S+", self.log.read_text()))):
            if self._process.poll() is not None or time.monotonic() > deadline:
                self.stop()
                raise RuntimeError(f"The dashboard did not start:\n{self.log.read_text()}")
            time.sleep(0.1)
        self.link = link[0]

    def stop(self):
        self._process.kill()
        self._process.wait()


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def listens(port):
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0


class Dashboard:
    """One 1280x720 tab. `requests` holds the address of all that it asked for."""

    def __init__(self, browser, link, **options):
        """A `link` with a key lets this tab's browser in."""
        self.url, self.requests = link.partition("/?key=")[0], []
        context = browser.new_context(viewport={"width": 1280, "height": 720}, **options)
        context.set_default_timeout(PATIENCE_MS)
        context.add_init_script(_COUNT_RUNS)
        context.on("request", lambda request: self.requests.append(request.url))
        if link != self.url:
            context.request.get(link, max_redirects=0)
        self.page = context.new_page()
        self.page.on("websocket", lambda channel: self.requests.append(channel.url))
        self.main = self.page.get_by_test_id("stMain")
        self.sidebar = self.page.get_by_test_id("stSidebar")

    def outside_requests(self):
        own = (f"{self.url}/", f"{self.url.replace('http', 'ws')}/", "data:", "blob:")
        return [address for address in self.requests if not address.startswith(own)]

    def goto(self, path=""):
        self.page.goto(f"{self.url}/{path}")
        self._wait_until_drawn()

    def reload(self):
        self.page.reload()
        self._wait_until_drawn()

    def do(self, action):
        """Call `action`, and wait for the run that it sets off."""
        self._wait_until_drawn()
        runs = self.page.evaluate("window.finishedRuns")
        action()
        self._wait_until_drawn(runs)

    def _wait_until_drawn(self, runs=0):
        self.page.wait_for_function(_DRAWN, arg=runs)

    def seconds_since_click(self):
        """How long the page took to settle, by the browser's own clock."""
        return self.page.evaluate("(window.drawnAt - window.clickedAt) / 1000")

    def open(self, title):
        self.do(
            self.sidebar.get_by_test_id("stPageLink-NavLink")
            .filter(has=self.page.get_by_text(title, exact=True))
            .click
        )

    def click(self, label, role="button", exact=False):
        control = self.page.get_by_role(role, name=label, exact=exact or role == "tab").first
        control.wait_for()
        self.do(control.click)

    def choose(self, label, option):
        box = self.page.get_by_role("combobox", name=label)
        box.click()
        box.fill(option)
        self.do(self.page.get_by_role("option", name=option, exact=True).click)

    def click_in_table(self, table, outcome, **position):
        """A table is a canvas, which ignores clicks until it has caught up."""
        expect(table.locator("canvas td").first).to_be_attached()
        for _ in range(PATIENCE_MS // 3000):
            with suppress(PlaywrightTimeoutError):
                table.hover(position=position, timeout=3000)
                table.click(position=position, delay=100, timeout=3000)
            with suppress(PlaywrightTimeoutError):
                outcome.wait_for(timeout=2000)
                return
        outcome.wait_for(timeout=1)

    def type_in_table(self, table, text, **position):
        editor = self.page.locator("#portal textarea")
        self.click_in_table(table, editor, **position)  # a click on the chosen cell opens it
        editor.fill(text)
        editor.press("Enter")
        expect(table.locator("canvas td", has_text=text)).to_be_attached()
        expect(self.main.get_by_text("not saved yet")).to_be_visible()

    def hide_names(self):
        self.do(self.sidebar.get_by_text("Hide names").click)

    def download(self, label):
        with self.page.expect_download() as started:
            self.page.get_by_role("button", name=label).click()
        return started.value.path().read_text(encoding="utf-8-sig")
