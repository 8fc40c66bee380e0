"""Open the dashboard."""

import argparse
import os
from pathlib import Path

from livekt_core.cli import import_options
from livekt_core.errors import LiveKTError
from livekt_core.gradebook.as_log import check_pass_mark
from livekt_core.live.watching import Watcher
from livekt_core.paths import APP_ROOT
from livekt_core.store import Store


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--port", type=port, help="the port to listen on (default: 8501 or the next free one)"
    )
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")
    parser.add_argument(
        "--watch", type=Path, metavar="PATH", help="follow a growing file or folder of results"
    )
    import_options.add_choices(parser, "reading what is watched")


def port(text: str) -> int:
    if not 0 <= int(text) <= 65535:
        raise ValueError(text)
    return int(text)


def run(arguments: argparse.Namespace) -> None:
    from livekt_core.ui.serving import OPEN_BROWSER_VARIABLE
    from livekt_core.ui.state import sources

    if arguments.watch:
        if not arguments.watch.exists():
            raise LiveKTError(f"There is no file or folder at {arguments.watch}. Check the path.")
        decisions = import_options.decisions(arguments)
        if decisions.pass_mark is not None:
            check_pass_mark(decisions.pass_mark)
        sources.watch(Watcher(arguments.watch.resolve(), decisions, Store().remembered))
    os.environ[OPEN_BROWSER_VARIABLE] = "" if arguments.no_browser else "1"
    launch(*[f"--server.port={arguments.port}"] * (arguments.port is not None))


def launch(*more: str) -> None:
    # torch's threads wait for each other by spinning, which is slow beside a browser or other tabs.
    os.environ.setdefault("GOMP_SPINCOUNT", "1000")
    from streamlit.web import cli

    # Flags outrank any Streamlit settings that the user has for other apps.
    flags = [
        "--server.address=127.0.0.1",
        "--server.headless=true",
        "--browser.gatherUsageStats=false",
        "--client.showErrorDetails=none",
    ]
    cli.main(["run", str(APP_ROOT / "app.py"), *flags, *more])
