"""Install LiveKT outside the checkout and use it there: the command, the dashboard and a sample.

python .ci/check_install.py        a wheel built from the working tree
python .ci/check_install.py git    the last commit, from a git URL
"""

import os
import subprocess
import sys
import tempfile
import venv
from pathlib import Path
from zipfile import ZipFile

from playwright.sync_api import expect, sync_playwright

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT))

from tests.browser.harness import Dashboard, Server, launch_chromium  # noqa: E402


def build_wheel(folder: Path) -> str:
    build = [sys.executable, "-m", "build", "--wheel", "--outdir", str(folder), str(ROOT)]
    subprocess.run(build, check=True, stdout=subprocess.DEVNULL)
    (wheel,) = folder.glob("*.whl")
    names = ZipFile(wheel).namelist()
    assert {name.split("/")[0] for name in names if ".dist-info/" not in name} == {"livekt_core"}
    assert "livekt_core/py.typed" in names
    return str(wheel)


def check(folder: Path, package: str) -> None:
    os.chdir(folder)
    venv.create("venv", with_pip=True)
    scripts = folder / "venv" / ("Scripts" if os.name == "nt" else "bin")
    pins = ["--constraint", str(ROOT / "constraints.txt")]
    subprocess.run([scripts / "pip", "install", "--quiet", *pins, package], check=True)

    (sample,) = Path("venv").glob("[Ll]ib/**/livekt_core/_app/sample_data/quiz.csv")
    forecast = subprocess.check_output([scripts / "livekt", "predict", sample], text=True)
    assert forecast.startswith("student,question,skill,p_correct")

    server = Server(folder / "home", folder / "server.log", command=[scripts / "livekt"])
    try:
        with sync_playwright() as playwright:
            tab = Dashboard(launch_chromium(playwright), server.link)
            tab.goto("neighbours?class=maths_class")
            tab.open("Class")
            expect(tab.main.get_by_role("heading", name="See first")).to_be_visible()
    finally:
        server.stop()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        from_git = sys.argv[1:] == ["git"]
        check(Path(scratch), f"git+{ROOT.as_uri()}" if from_git else build_wheel(Path(scratch)))
        os.chdir(ROOT)
    print("The installed package works.")
