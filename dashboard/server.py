"""Starting the server: the same steps under `gcncore app` and under `streamlit run`."""

import os
import sys
import threading
import tomllib
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

import streamlit as st
from starlette.middleware import Middleware
from threadpoolctl import threadpool_limits

from dashboard import room
from dashboard.runtime import internals, state
from gcncore import InputError, example, layout
from gcncore.workspace import Workspace

USUAL_PORT = 8501
_FOLDER = Path(__file__).parent


def serve(
    opening: Workspace | None, host: str | None, port: int | None, browser: bool, is_open: bool
) -> None:
    """Serve until interrupted. Every visitor starts from `opening`, or else from the karate club."""
    state.opening = opening
    if is_open:
        os.environ[room.OPEN] = "1"
    if key := room.key(needed=host is not None):
        os.environ[room.KEY] = key
    internals.run([str(_FOLDER / "app.py"), *flags(host or "127.0.0.1", port, browser)])


def flags(host: str, port: int | None, browser: bool) -> list[str]:
    """Streamlit's command line. It repeats our options, so that no variable meant for another app wins."""
    sections = tomllib.loads((_FOLDER / ".streamlit" / "config.toml").read_text(encoding="utf-8"))
    del sections["theme"]
    sections["server"] |= {"address": host, "headless": not browser} | ({"port": port} if port else {})
    return [
        f"--{section}.{name}={value}"
        for section, options in sections.items()
        for name, value in options.items()
    ]


def middleware() -> list[Middleware]:
    try:
        return [Middleware(room.Door, _key())]
    except InputError as error:  # under `streamlit run`, nothing else would catch it
        sys.exit(str(error))


@asynccontextmanager
async def lifespan(_: object) -> AsyncIterator[None]:
    """Begins once the port is ours."""
    _share_the_cores()
    _note_the_port()
    threading.Thread(target=_warm_up, daemon=True).start()
    print(f"URL: {_link()}", flush=True)
    if _key():
        print("Only those who have this link's key can come in.", file=sys.stderr)
    elif room.is_open():
        print("This app has no key: anyone who can reach it may use it.", file=sys.stderr)
    if not st.get_option("server.headless"):
        threading.Thread(target=webbrowser.open, args=(_link(own=True),), daemon=True).start()
    yield


def _key() -> str | None:
    return room.key(needed=not room.is_loopback(st.get_option("server.address")))


def _link(own: bool = False) -> str:
    """The `own` one is for this computer's browser, whose shelf must not change with the network."""
    host = st.get_option("server.address")
    if host in ("0.0.0.0", "::", ""):
        host = "localhost" if own else internals.network_address()
    scheme = "https" if st.get_option("server.sslCertFile") else "http"
    place = f"{f'[{host}]' if ':' in host else host}:{st.get_option('server.port')}"
    return f"{scheme}://{place}{room.root()}" + (f"?key={key}" if (key := _key()) else "")


def _share_the_cores() -> None:
    """Training shares the machine with the pages and often the browser.

    On every core, torch's threads would spin while they wait for one another; and each of its calls must win
    the interpreter back.
    """
    if "OMP_NUM_THREADS" not in os.environ:
        os.environ["OMP_NUM_THREADS"] = str(threads := max(1, (os.cpu_count() or 1) // 2))
        threadpool_limits(threads)  # NumPy's threads spin too, and have started already
    sys.setswitchinterval(0.001)


def _note_the_port() -> None:
    if not internals.is_chosen("server.port") and (taken := st.get_option("server.port")) != USUAL_PORT:
        state.other_address = (
            f"This app is on port {taken}, not the usual {USUAL_PORT}. A browser keeps a shelf for each "
            f"port, so what you made on {USUAL_PORT} is not listed here. It is back when the app runs there."
        )
        print(state.other_address, file=sys.stderr)


def _warm_up() -> None:
    """While a browser loads Streamlit's page, load the libraries that the first picture needs."""
    layout(example(state.FIRST))
