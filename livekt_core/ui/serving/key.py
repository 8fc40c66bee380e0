"""On one's own computer: a secret from each start, which a browser exchanges for a cookie."""

import secrets
import webbrowser
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote

from starlette.requests import HTTPConnection
from starlette.responses import RedirectResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from livekt_core.store.folder import data_folder
from livekt_core.ui.serving.guard import HARMLESS, refusal


class Key:
    def __init__(self) -> None:
        self.secret, self.cookie = secrets.token_urlsafe(24), secrets.token_urlsafe(32)
        self._page: Path | None = None

    def link(self, url: str) -> str:
        return f"{url}/?key={self.secret}"

    def open_browser(self, url: str) -> None:
        """By way of a private file, since every account can read the browser's command line."""
        with suppress(OSError):  # the link has been printed too
            data_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
            self._page = page = data_folder() / f"open-{url.rpartition(':')[2]}.html"
            page.unlink(missing_ok=True)
            page.touch(mode=0o600, exist_ok=False)
            page.write_text(f'<meta http-equiv="refresh" content="0; url={self.link(url)}">')
            webbrowser.open(page.as_uri())

    def tidy_up(self) -> None:
        if self._page:
            self._page.unlink(missing_ok=True)


class KeyHoldersOnly:
    def __init__(self, app: ASGIApp, key: Key) -> None:
        self.app, self.key = app, key

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        is_open = scope["type"] == "lifespan" or scope["path"] in HARMLESS
        await (self.app if is_open else self._handler(HTTPConnection(scope)))(scope, receive, send)

    def _handler(self, request: HTTPConnection) -> ASGIApp:
        name = f"livekt-{request.scope['server'][1]}"  # all ports share their cookies
        is_in = _is_same(request.cookies.get(name, ""), self.key.cookie)
        if request.scope["type"] == "http" and (given := request.query_params.get("key")):
            if is_in or _is_same(given, self.key.secret):
                query = request.url.remove_query_params("key").query
                place = "/" + quote(request.url.path.lstrip("/")) + "?" * bool(query) + query
                response = RedirectResponse(place, 303, {"Cache-Control": "no-store"})
                response.set_cookie(name, self.key.cookie, httponly=True)
                self.key.tidy_up()
                return response
        elif is_in:
            return self.app
        return refusal(
            request.scope,
            "This browser has no key to LiveKT.",
            "Open the link that LiveKT printed in the window where you started it. "
            "Each start has a new one, which keeps other people on this computer out.",
            "If you cannot find it, stop LiveKT and start it again.",
        )


def _is_same(given: str, secret: str) -> bool:
    return secrets.compare_digest(given.encode(errors="replace"), secret.encode())
