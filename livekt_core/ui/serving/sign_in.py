"""The routes that need no login: signing in through the school's provider, and the health check."""

import os
import re
import secrets

import httpx2
from authlib.common.errors import AuthlibBaseError
from authlib.integrations.starlette_client import OAuth
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.middleware.sessions import SessionMiddleware
from starlette.requests import HTTPConnection, Request
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.routing import Route

from livekt_core.school import limits
from livekt_core.school.logins import LOG, Login, School, id_of
from livekt_core.school.teachers import NotAdmittedError
from livekt_core.ui.serving.guard import HEALTH, notice

SIGN_IN, CALLBACK, SIGNED_OUT = "/sign-in", "/sign-in/callback", "/signed-out"
TOO_MANY_TABS = "/too-many-tabs"
PATHS = (SIGN_IN, CALLBACK, SIGNED_OUT, TOO_MANY_TABS, HEALTH)
_OWN_PAGE = re.compile(r"/\w*(\?[\w=&%-]*)?")


def cookie_name(school: School, purpose: str = "login") -> str:
    """The prefix stops another of the school's hosts from setting it."""
    return "__Host-" * school.settings.is_encrypted + f"livekt-{purpose}"


def login_of(request: HTTPConnection, school: School) -> Login | None:
    return school.login(id_of(request.cookies.get(cookie_name(school), "")))


def routes(school: School) -> Starlette:
    settings, issuer = school.settings, school.settings.provider.issuer
    provider = OAuth().register(
        "school",
        client_id=settings.provider.client_id,
        client_secret=settings.provider.client_secret.get_secret_value(),
        server_metadata_url=f"{issuer.rstrip('/')}/.well-known/openid-configuration",
        client_kwargs={"scope": "openid email profile", "code_challenge_method": "S256"},
    )

    async def begin(request: Request) -> Response:
        wanted = request.query_params.get("to", "")
        request.session["to"] = wanted if _OWN_PAGE.fullmatch(wanted) else "/"
        callback = settings.address + CALLBACK
        return await provider.authorize_redirect(request, callback, prompt="select_account")

    async def finish(request: Request) -> Response:
        issuers = {"iss": {"essential": True, "values": [issuer, issuer.rstrip("/")]}}
        claims = (await provider.authorize_access_token(request, claims_options=issuers))[
            "userinfo"
        ]
        if earlier := login_of(request, school):  # or nobody could ever sign it out
            school.sign_out(earlier)
        try:
            cookie = school.sign_in(claims)
        except NotAdmittedError as refusal:
            LOG.info("A sign-in was refused. %s", refusal)  # it may be a pupil's, so no name
            advice = f"If you teach here, give your IT lead this: sub:{claims['sub']}"
            return notice(str(refusal), advice, sign_in="Use another account")
        response = RedirectResponse(request.session.pop("to", "/"), 303)
        response.set_cookie(
            cookie_name(school), cookie, httponly=True, secure=settings.is_encrypted
        )
        return response

    def failed(_request: Request, error: Exception) -> Response:
        LOG.warning("A sign-in failed: %s %s", type(error).__name__, getattr(error, "error", ""))
        advice = "If it happens again, your IT lead will find the cause in LiveKT's log."
        return notice("Signing in did not work.", advice, sign_in="Try again")

    def too_many_tabs(_request: Request) -> Response:
        return notice(f"You have {limits.OPEN_TABS} other tabs of LiveKT open. Close some.")

    def signed_out(request: Request) -> Response:
        if login_of(request, school):
            return RedirectResponse("/", 303)
        response = notice("You are signed out of LiveKT.", status=200, sign_in="Sign in")
        response.headers["Clear-Site-Data"] = '"cache"'
        return response

    def health(_request: Request) -> Response:
        _ = school.listed  # which looks at the file again
        is_writable = os.access(settings.data, os.W_OK)
        problem = school.problem or "The data folder cannot be written to." * (not is_writable)
        return PlainTextResponse(problem or "ok", 503 if problem else 200)

    pending = Middleware(
        SessionMiddleware,
        secret_key=secrets.token_urlsafe(32),
        session_cookie=cookie_name(school, "signing-in"),
        max_age=900,
        https_only=settings.is_encrypted,
    )
    return Starlette(
        routes=list(map(Route, PATHS, (begin, finish, signed_out, too_many_tabs, health))),
        middleware=[pending],
        exception_handlers=dict.fromkeys(
            (AuthlibBaseError, httpx2.HTTPError, KeyError, ValueError), failed
        ),
    )
