"""Refuses requests from other machines and other sites' pages, and sets our headers."""

from functools import partial
from urllib.parse import quote, urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import HTMLResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose
from streamlit.proto.AuthRedirect_pb2 import AuthRedirect
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from livekt_core.ui.drawing import markup

LOOPBACK = ("127.0.0.1", "localhost")
HEALTH = "/health"
# A tab asks these before it connects. They say nothing about anyone.
HARMLESS = ("/_stcore/health", "/_stcore/host-config")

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


def notice(
    title: str, *lines: str, status: int = 403, sign_in: str = "", back: str = ""
) -> HTMLResponse:
    """A page that needs nothing else from the server. `sign_in` is the label of that link."""
    page = markup.render("notice", title=title, lines=lines, sign_in=sign_in, back=back)
    return HTMLResponse(page, status, {"Cache-Control": "no-store"})


def refusal(scope: Scope, title: str, *lines: str, sign_in: str = "") -> ASGIApp:
    """A tab that was open before is sent to where it will be told, since it still shows pupils."""
    if scope["type"] == "http":
        back = quote(
            f"{scope['path']}?{scope['query_string'].decode('latin-1')}".rstrip("?"), safe=""
        )
        return notice(title, *lines, sign_in=sign_in, back=back)
    is_reconnecting = len(scope.get("subprotocols", ())) > 2  # the third is its session
    return partial(turn_away, "/") if is_reconnecting else WebSocketClose()


async def turn_away(path: str, _scope: Scope, receive: Receive, send: Send) -> None:
    await receive()
    await send({"type": "websocket.accept", "subprotocol": "streamlit"})
    await send_to(path, send)


async def send_to(path: str, send: Send) -> None:
    """Make a tab leave the dashboard, and close its socket."""
    leave = ForwardMsg(auth_redirect=AuthRedirect(url=path))
    await send({"type": "websocket.send", "bytes": leave.SerializeToString()})
    await send({"type": "websocket.close", "code": 1008})


class OwnPagesOnly:
    """`address` is a school's public one, which a proxy on this machine answers at.

    Streamlit also refuses a foreign Origin, but only after asking the internet for its own address.
    """

    def __init__(self, app: ASGIApp, address: str = "") -> None:
        self.app, self.address = app, address

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                self._add_headers(MutableHeaders(scope=message), scope["path"])
            await send(message)

        handler = self.app
        if scope["type"] != "lifespan" and not self._is_own(scope):
            where = f"at {self.address}" if self.address else "on the computer it runs on"
            is_socket = scope["type"] == "websocket"
            handler = WebSocketClose() if is_socket else notice(f"LiveKT answers only {where}.")
        await handler(scope, receive, send_with_headers)

    def _is_own(self, scope: Scope) -> bool:
        headers = Headers(scope=scope)
        host = headers.get("host", "").lower()
        name, _, port = host.partition(":")
        origin = (
            self.address or f"{'https' if scope['scheme'] in ('https', 'wss') else 'http'}://{host}"
        )
        is_local = name in LOOPBACK and (port.isdigit() or not port)
        if self.address:
            is_local = host == urlsplit(self.address).netloc or (
                is_local and scope["path"] == HEALTH
            )
        return (
            scope["server"][0] in ("127.0.0.1", "::1")
            and is_local
            and headers.get("origin", origin) == origin
        )

    def _add_headers(self, headers: MutableHeaders, path: str) -> None:
        headers.update(SECURITY_HEADERS)
        if path.startswith("/media/"):  # downloads hold pupil data
            headers["Cache-Control"] = "no-store"
        if self.address.startswith("https:"):
            headers["Strict-Transport-Security"] = "max-age=31536000"
            cookies = headers.getlist("set-cookie")  # Streamlit's own are never Secure
            del headers["set-cookie"]
            for cookie in cookies:
                headers.append(
                    "set-cookie", cookie + "; Secure" * ("; secure" not in cookie.lower())
                )
