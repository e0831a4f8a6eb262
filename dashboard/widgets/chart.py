"""Plotly figures on the page, updated in place and tied to a stage's timeline."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import plotly
import streamlit as st

from dashboard.charts.base import Figure
from dashboard.runtime.shown import shown
from dashboard.runtime.state import offstage_progress
from dashboard.widgets.assets import address, as_json, component
from gcncore.visual.export.figures import packed, plain, title_of

LIBRARY = Path(plotly.__file__).parent / "package_data" / "plotly.min.js"


def show(
    figure: Figure,
    key: str,
    *,
    share: float = 1,
    follows: tuple[str, Iterable[float]] | None = None,
    frames: Sequence[Mapping[str, Any] | Sequence[Mapping[str, Any]]] = (),
    on_click: Callable[[Any, Any], None] | None = None,
) -> None:
    """Draw a figure in a `share` of the page's height.

    `follows` is a stage's key and the x of each of its frames: a line then marks the frame on show, and a
    click picks one, both without a round trip. `on_click` hears the x and y of a clicked point.
    With `frames`, there is no line: the last trace takes on the entry of the frame on show, such as its "y".
    An entry that is a list changes that many of the last traces.
    """

    def clicked() -> None:
        if on_click and (point := st.session_state[f"chart:{key}"].get("click")):
            on_click(point["x"], point["y"])

    axes = (title_of(figure["layout"][axis]) for axis in ("yaxis", "xaxis"))
    data = {
        "figure": figure,
        "share": share,
        "description": "Chart of " + " against ".join(axes),
        "follows": follows and {"stage": follows[0], "positions": [float(x) for x in follows[1]]},
        "frames": frames or None,
    }
    shown().charts[key] = data
    if offstage_progress():
        return
    arrays = {"figure": figure | {"data": packed(figure["data"])}, "frames": [*map(packed, frames)] or None}
    sent = plain(data | arrays | {"library": address(LIBRARY), "clicks": bool(on_click)})
    component("page/chart.js")(key=f"chart:{key}", data=as_json(sent), on_click_change=clicked)
