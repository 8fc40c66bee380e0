"""Keeps the dashboard on this computer, however it was started."""

import logging
import os
import threading
import traceback
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Any

import pandas as pd
import streamlit as st
from starlette.datastructures import Headers, MutableHeaders
from starlette.middleware import Middleware
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from livekt_core import LiveKTError, predict, read_log

LOOPBACK = ("127.0.0.1", "localhost")
OPEN_BROWSER_VARIABLE = "LIVEKT_OPEN_BROWSER"

SECURITY_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' data: blob:; font-src 'self' data:; "
        "style-src 'self' 'unsafe-inline'; script-src 'self' 'unsafe-inline' 'wasm-unsafe-eval'; "
        "worker-src 'self' blob:; object-src 'none'; base-uri 'self'; form-action 'self'; "
        "frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def guards() -> list[Middleware]:
    """The app's middleware. Stops the process, before it listens, if it would face a network."""
    address = st.get_option("server.address")
    if address not in LOOPBACK:
        raise SystemExit(
            f"LiveKT will not listen on {address or 'every address'}: it has no login, so anyone "
            "on the network could read your classes. Remove the server.address setting, "
            "or set it to 127.0.0.1."
        )
    keep_error_messages_out_of_logs()
    return [Middleware(ThisComputerOnly)]


class ThisComputerOnly:
    """Refuses requests from other machines and other sites' pages, and sets our headers.

    Streamlit also refuses a foreign Origin, but only after asking the internet for its own address.
    """

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(SECURITY_HEADERS)
                if "/media/" in scope["path"]:  # downloads hold pupil data
                    headers["Cache-Control"] = "no-store"
            await send(message)

        handler = self.app
        if scope["type"] == "websocket" and not _is_local(scope):
            handler = WebSocketClose()
        elif scope["type"] == "http" and not _is_local(scope):
            handler = PlainTextResponse("LiveKT answers only on the computer it runs on.", 403)
        await handler(scope, receive, send_with_headers)


def _is_local(scope: Scope) -> bool:
    headers = Headers(scope=scope)
    host = headers.get("host", "")
    name, _, port = host.partition(":")
    own_origin = f"{'https' if scope['scheme'] in ('https', 'wss') else 'http'}://{host}"
    return (
        scope["server"][0] in ("127.0.0.1", "::1")
        and name.lower() in LOOPBACK
        and (port.isdigit() or not port)
        and headers.get("origin", own_origin) == own_origin
    )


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
    print(f"LiveKT is at {url}  (Ctrl+C stops it)", flush=True)
    threading.Thread(target=_warm_up, daemon=True).start()
    if os.environ.get(OPEN_BROWSER_VARIABLE):
        threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
    yield


def _warm_up() -> None:
    with suppress(LiveKTError):  # the page will meet the same error, and show it
        predict(read_log(pd.DataFrame({"student": ["a"], "question": ["b"], "correct": [1]})))
