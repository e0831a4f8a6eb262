"""Who may come in: the room's key, and the door that every request passes before Streamlit sees it."""

import hashlib
import html
import os
import re
import secrets
from contextlib import suppress
from ipaddress import ip_address
from pathlib import Path, PurePosixPath
from string import Template
from urllib.parse import quote, urlsplit

import streamlit as st
from platformdirs import user_state_path
from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import HTMLResponse, RedirectResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from gcncore.common.bundle import ASSETS
from gcncore.common.messages import InputError

KEY, OPEN = "GCNCORE_KEY", "GCNCORE_OPEN"
"""Environment variables: a key of the host's choice, and 1 for none."""
_YEAR = 365 * 24 * 3600


def is_open() -> bool:
    return os.environ.get(OPEN) == "1"


def key(needed: bool) -> str | None:
    """The host's own if there is one. Otherwise, where one is needed, the one that is kept for this user."""
    if is_open():
        return None
    if chosen := os.environ.get(KEY):
        return _checked(chosen, f"Change {KEY}")
    if not needed:
        return None
    path = user_state_path("gcncore") / "room-key"
    try:
        if not path.exists():
            _make_key(path)
        return _checked(path.read_text(encoding="utf-8", errors="replace"), f"Delete {path}")
    except OSError as error:
        raise InputError(f"Cannot keep the room's key in {path}: {error.strerror}. Set {KEY}.") from error


def _checked(key: str, remedy: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9_-]{12,200}", key.strip()):
        raise InputError(f"A room's key has 12 to 200 letters, digits, - or _, and nothing else. {remedy}.")
    return key.strip()


def _make_key(path: Path) -> None:
    """Of processes that start together, the first to link its whole file gives the key to all."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_suffix(f".{secrets.token_hex(8)}")
    draft.touch(0o600, exist_ok=False)
    try:
        draft.write_text(secrets.token_hex(16), encoding="utf-8")
        with suppress(FileExistsError):
            path.hardlink_to(draft)
    finally:
        draft.unlink()


def is_loopback(name: str) -> bool:
    """Whether the name or address can only mean this computer.

    >>> [is_loopback(name) for name in ("localhost", "::1", "0.0.0.0", "127.0.0.1.example.org")]
    [True, True, False, False]
    """
    try:
        return ip_address(name).is_loopback
    except ValueError:
        return name == "localhost"


def root() -> str:
    """The path of the first page, as it reaches this server."""
    return f"/{st.get_option('server.baseUrlPath').strip('/')}".rstrip("/") + "/"


class Door:
    """ASGI middleware. A visitor shows the key once, in a link or a form, and a cookie shows it later."""

    def __init__(self, app: ASGIApp, key: str | None) -> None:
        self.app, self.key = app, key or ""
        # Cookies know no ports, and two rooms on one computer must not take each other's.
        self.cookie = f"gcncore_{hashlib.sha256(self.key.encode()).hexdigest()[:8]}"

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "websocket":
            await self._websocket(scope, receive, send)
        elif scope["type"] == "http" and scope["path"] != f"{root()}_stcore/health":
            await self._http(scope, receive, send)
        else:
            await self.app(scope, receive, send)

    async def _http(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = HTTPConnection(scope)
        app = _without_slash(request) if scope["path"] != root() and scope["path"].endswith("/") else self.app

        async def send_with_cookie(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).append("set-cookie", self._cookie_for(request))
            await send(message)

        if self._fits(request.query_params.get("key", "").rpartition("key=")[2].strip()):
            await app(scope, receive, send_with_cookie)
        elif not self.key or self._fits(request.cookies.get(self.cookie, "")):
            await app(scope, receive, send)
        else:
            await _form(request)(scope, receive, send)

    async def _websocket(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = HTTPConnection(scope)
        if self.key:
            is_welcome = self._fits(request.cookies.get(self.cookie, ""))
        else:
            is_welcome = is_open() or not _is_rebound(request)
        if is_welcome and _is_from_our_page(request):
            del MutableHeaders(scope=scope)["origin"]  # Streamlit's own check may ask an outside service
            await self.app(scope, receive, send)
        else:
            await WebSocketClose()(scope, receive, send)

    def _fits(self, shown: str) -> bool:
        return bool(self.key) and secrets.compare_digest(shown.encode(errors="replace"), self.key.encode())

    def _cookie_for(self, request: HTTPConnection) -> str:
        """Only over HTTPS does a browser keep one inside another site's frame, such as a course page's."""
        secure = request.headers.get("x-forwarded-proto", request.scope["scheme"]).startswith("https")
        sites = "SameSite=None; Secure; Partitioned" if secure else "SameSite=Lax"
        return f"{self.cookie}={self.key}; Path=/; Max-Age={_YEAR}; HttpOnly; {sites}"


def _without_slash(request: HTTPConnection) -> RedirectResponse:
    """From /modes/ to /modes. Streamlit's own redirection starts at the root, and loses a proxy's prefix."""
    page, query = (
        quote(PurePosixPath(request.scope["path"]).name),
        request.scope["query_string"].decode("latin-1"),
    )
    return RedirectResponse(f"../{page}?{query}".removesuffix("?"))


def _form(request: HTTPConnection) -> HTMLResponse:
    """It asks for the key, and then goes on to the view that the link holds."""
    fields = "".join(
        f'<input type="hidden" name="{html.escape(name)}" value="{html.escape(value)}">'
        for name, value in request.query_params.multi_items()
        if name != "key"
    )
    problem = "That is not this room's key." if "key" in request.query_params else ""
    page = Template((ASSETS / "page" / "door.html").read_text(encoding="utf-8"))
    return HTMLResponse(page.substitute(fields=fields, problem=problem), 403, {"cache-control": "no-store"})


def _is_from_our_page(request: HTTPConnection) -> bool:
    """Any site's script may try a websocket. Ports do not count, since proxies drop them from Host."""
    if "origin" not in request.headers or not st.get_option("server.enableCORS"):
        return True
    origin, _ = _name_and_port(request.headers["origin"])
    ours = [
        request.headers.get("host", ""),
        *request.headers.get("x-forwarded-host", "").split(","),
        st.get_option("browser.serverAddress"),
        *st.get_option("server.corsAllowedOrigins"),
    ]
    return is_loopback(origin) or origin in {_name_and_port(each)[0] for each in ours} - {""}


def _is_rebound(request: HTTPConnection) -> bool:
    """A site that points its own name at loopback must call our very port. A proxy's Host has another."""
    name, port = _name_and_port(request.headers.get("host", ""))
    return not is_loopback(name) and (port or 80) == st.get_option("server.port")


def _name_and_port(place: str) -> tuple[str, int | None]:
    try:
        parts = urlsplit("//" + place.strip().rpartition("://")[2])
        return parts.hostname or "", parts.port
    except ValueError:
        return "", None
