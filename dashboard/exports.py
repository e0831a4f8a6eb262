"""Buttons that download a view or a lesson as a picture, a film or a page."""

import threading
import time
from collections.abc import Callable, Sequence
from functools import partial

import streamlit as st

from gcncore.errors import InputError
from gcncore.export.formats import FORMATS, export, obstacle, zipped
from gcncore.export.slide import Slide

MOST_SECONDS = 100
"""Of one export, with its wait for a turn. A browser gives up after three minutes."""
_WAIT = 15
_TURNS = threading.BoundedSemaphore(2)
"""For all visitors together."""


def offer(slides: Callable[[], Sequence[Slide]], stem: str, key: str, *, handout: bool = False) -> None:
    """`slides` is called when a button is pressed, on a thread that has no session.

    Pass `handout=True` if it may give several slides: PNG and SVG then come as a zip.
    """
    dark = st.context.theme.type == "dark"
    with st.container(horizontal=True, gap="xsmall"):
        for format, about in FORMATS.items():
            if not obstacle(format):
                packed = handout and not about.holds_several
                st.download_button(
                    format.upper(),
                    partial(make, slides, format, stem, dark=dark, packed=packed),
                    f"{stem}-{format}.zip" if packed else f"{stem}.{format}",
                    key=f"export:{key}:{format}",
                    help=about.use,
                    on_click="ignore",
                )


def make(
    slides: Callable[[], Sequence[Slide]], format: str, title: str, *, dark: bool, packed: bool
) -> bytes:
    """The file's content. The server's share of this work is bounded, however many ask."""
    deadline = time.monotonic() + MOST_SECONDS

    def in_time(share: float, message: str) -> None:
        if time.monotonic() > deadline:
            raise InputError(f"This export takes over {MOST_SECONDS} s. Make it with `gcncore export`.")

    if not _TURNS.acquire(timeout=_WAIT):
        raise InputError("The server is busy with other exports. Try again in a minute.")
    try:
        return (zipped if packed else export)(slides(), format, title=title, dark=dark, progress=in_time)
    finally:
        _TURNS.release()
