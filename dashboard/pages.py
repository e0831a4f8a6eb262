"""The ordinary pages, which a lesson's steps show too."""

from importlib import import_module

import streamlit as st

from dashboard import cache, text
from dashboard.shown import shown
from gcncore.errors import InputError

PAGES = {
    "graph": "Graph",
    "modes": "Modes",
    "filters": "Filters",
    "convolution": "Convolution",
    "train": "Train",
    "depth": "Depth",
    "text": "Text",
    "skeleton": "Skeleton",
}
"""{a package in dashboard/views with a function `show`: its title}."""


def show(name: str) -> None:
    shown().begin(name)
    try:
        import_module(f"dashboard.views.{name}").show()
    except InputError as error:
        report(error)


def report(error: InputError) -> None:
    if isinstance(error, cache.StoppedError):
        text.notice(str(error))
        st.button("Start again", on_click=cache.allow_again)
    else:
        text.error(str(error))
