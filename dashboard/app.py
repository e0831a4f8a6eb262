"""The script that Streamlit runs: the pages, and what surrounds each of them."""

import sys
from functools import partial
from importlib import import_module
from pathlib import Path

import streamlit as st

if (root := str(Path(__file__).resolve().parents[1])) not in sys.path:
    sys.path.insert(0, root)

from dashboard import cache, keeper, text
from dashboard.assets import ASSETS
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
    try:
        import_module(f"dashboard.views.{name}").show()
    except cache.StoppedError as stopped:
        text.notice(str(stopped))
        st.button("Start again", on_click=cache.allow_again)
    except InputError as error:
        text.error(str(error))


st.set_page_config(page_icon=ASSETS / "icon.svg", layout="wide", initial_sidebar_state=280)
st.logo(ASSETS / "logo.svg", icon_image=ASSETS / "icon.svg", size="large")
pages = [st.Page(partial(show, name), title=title, url_path=name) for name, title in PAGES.items()]
page = st.navigation(pages, position="top")
st.set_page_config(page_title=f"{page.title} · gcncore")
st.html(ASSETS / "page" / "page.css")
backstage = st.container(key="backstage")
cache.reserve_status()
page.run()
with backstage:
    keeper.keep()
