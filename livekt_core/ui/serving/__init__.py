"""Lets only its owner, or a school's teachers, at the dashboard, however it was started."""

import asyncio
import logging
import os
import threading
import traceback
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from importlib import import_module
from typing import Any

import pandas as pd
import streamlit as st
from starlette.middleware import Middleware

from livekt_core import LiveKTError, predict, read_log
from livekt_core.school.logins import School
from livekt_core.ui.serving.guard import LOOPBACK, OwnPagesOnly
from livekt_core.ui.serving.key import Key, KeyHoldersOnly
from livekt_core.ui.state import account, all_tabs

OPEN_BROWSER_VARIABLE = "LIVEKT_OPEN_BROWSER"
_SWEEP_SECONDS = 1
_KEY = Key()


def guards() -> list[Middleware]:
    """The app's middleware. Stops the process, before it listens, if it would face a network."""
    address = st.get_option("server.address")
    if address not in LOOPBACK:
        raise SystemExit(
            f"LiveKT will not listen on {address or 'every address'}, where pupils' data would "
            "cross the network unencrypted. Remove the server.address setting, or set it to "
            "127.0.0.1. For a school's server, see `livekt serve`."
        )
    keep_error_messages_out_of_logs()
    if not (school := account.school):
        return [Middleware(OwnPagesOnly), Middleware(KeyHoldersOnly, _KEY)]
    from livekt_core.ui.serving.gate import TeachersOnly  # Authlib is slow to load

    return [Middleware(OwnPagesOnly, school.settings.address), Middleware(TeachersOnly, school)]


def keep_error_messages_out_of_logs() -> None:
    """Log where an error arose and its type, but not its message, which may name a pupil."""
    make_record = logging.getLogRecordFactory()

    def without_message(*args: Any, **kwargs: Any) -> logging.LogRecord:
        record = make_record(*args, **kwargs)
        if record.exc_info and (error := record.exc_info[1]):
            record.exc_text = (
                "".join(traceback.format_tb(error.__traceback__)) + type(error).__name__
            )
            record.exc_info = None
        return record

    logging.setLogRecordFactory(without_message)


@asynccontextmanager
async def lifespan(_app: object) -> AsyncIterator[None]:
    """Say where the dashboard is, open it if asked, and load the model while the browser starts."""
    url = f"http://{st.get_option('server.address')}:{st.get_option('server.port')}"
    threading.Thread(target=_warm_up, daemon=True).start()
    if school := account.school:
        print(f"LiveKT is at {url}, for a proxy to serve at {school.settings.address}", flush=True)
        sweeping = asyncio.create_task(_forget_those_who_left(school))
        yield
        sweeping.cancel()
        return
    print(f"LiveKT is at {_KEY.link(url)}  (Ctrl+C stops it)", flush=True)
    if os.environ.get(OPEN_BROWSER_VARIABLE):
        threading.Thread(target=_KEY.open_browser, args=[url], daemon=True).start()
    yield
    _KEY.tidy_up()


async def _forget_those_who_left(school: School) -> None:
    while True:
        await asyncio.sleep(_SWEEP_SECONDS)
        all_tabs.keep_shared_only_for({teacher.store.path for teacher in school.signed_in()})


def _warm_up() -> None:
    with suppress(LiveKTError):  # the page will meet the same error, and show it
        predict(read_log(pd.DataFrame({"student": ["a"], "question": ["b"], "correct": [1]})))
    import_module("sklearn.feature_extraction.text")  # for suggesting topics
