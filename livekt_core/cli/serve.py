"""Serve the dashboard to a school's teachers, behind its sign-in and a reverse proxy."""

import argparse
import json
import logging
import os
import sys
from pathlib import Path
from urllib.parse import urlsplit

from livekt_core.cli.dashboard import launch

# A page gives up Python's lock thousands of times, and waits this long for it beside a heavy job.
_SWITCH_SECONDS = 0.0002


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("settings", type=Path, metavar="SETTINGS.toml")


def run(arguments: argparse.Namespace) -> None:
    from livekt_core.school import limits
    from livekt_core.school.logins import LOG, School
    from livekt_core.ui.serving.gate import LOGIN_HEADER
    from livekt_core.ui.state import account

    account.school = school = School(arguments.settings.absolute())
    school.settings.data.mkdir(mode=0o700, parents=True, exist_ok=True)
    os.environ["LIVEKT_HOME"] = str(school.settings.data)  # for the models that all teachers share
    os.umask(0o077)
    sys.setswitchinterval(_SWITCH_SECONDS)
    LOG.addHandler(logging.StreamHandler())
    LOG.setLevel(logging.INFO)
    launch(
        f"--server.port={school.settings.port}",
        f"--server.allowedHosts={urlsplit(school.settings.address).hostname}",
        f"--server.trustedUserHeaders={json.dumps({LOGIN_HEADER: 'login'})}",
        f"--server.maxUploadSize={limits.FILE_MEGABYTES}",
    )
