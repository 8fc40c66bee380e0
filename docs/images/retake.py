"""Retake the screenshots here from the running app: `python -m docs.images.retake`."""

import tempfile
from pathlib import Path

from playwright.sync_api import FilePayload, sync_playwright

from tests.browser.harness import Dashboard, Server, launch_chromium

HERE = Path(__file__).parent
GRID = """Year 8 fractions
Pupil,Q1 /1,Q2 /2,Q3 /4,Effort,Total
First pupil,1,2,3,1,6
Second pupil,0,1,4,2,5
Third pupil,1,,2,1,3
"""


def photograph(tab: Dashboard, name: str, height: int = 720) -> None:
    tab.page.set_viewport_size({"width": 1280, "height": height})
    tab.page.evaluate("document.activeElement.blur()")
    tab.page.mouse.move(1279, 0)
    tab.page.wait_for_timeout(1500)  # charts and tables redraw after a change of size
    tab.page.screenshot(path=HERE / f"{name}.png")


def tour(tab: Dashboard) -> None:
    tab.goto("quiz?class=weekly_quizzes")
    photograph(tab, "quiz", height=900)
    tab.open("Class")
    photograph(tab, "class", height=860)
    tab.open("Pupil")
    photograph(tab, "pupil", height=1000)
    tab.goto("live?class=maths_class")
    photograph(tab, "live", height=860)
    tab.goto("neighbours?class=quiz")
    photograph(tab, "neighbours", height=1030)
    tab.open("Add results")
    upload = FilePayload(name="Fractions.csv", mimeType="text/csv", buffer=GRID.encode())
    tab.do(lambda: tab.page.locator("input[type=file]").set_input_files(upload))
    photograph(tab, "editor", height=1000)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        server = Server(Path(scratch, "home"), Path(scratch, "server.log"))
        try:
            tour(Dashboard(launch_chromium(playwright), server.link))
        finally:
            server.stop()
