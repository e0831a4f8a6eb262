"""The response that the visitor draws, kept as a setting, and the component that draws it."""

import numpy as np
import streamlit as st

from dashboard.runtime.state import held, offstage_progress
from dashboard.widgets import controls
from dashboard.widgets.assets import component
from gcncore.common.arrays import Floats

_SETTING = "filter.drawn"
_LOW, _HIGH = -1.0, 1.5
_KNOTS = np.linspace(0, 1, 41)
_MOST_DOTS = 300

SHAPES = {
    "Flat": np.ones_like(_KNOTS),
    "Zero": np.zeros_like(_KNOTS),
    "Low": np.exp(-((_KNOTS / 0.3) ** 2)),
}


def heights() -> list[float]:
    """The gains at evenly spaced λ from 0 to λmax."""
    kept: list[float] = controls.get(_SETTING, [])
    usable = len(kept) == len(_KNOTS) and all(isinstance(g, int | float) and _LOW <= g <= _HIGH for g in kept)
    return kept if usable else SHAPES["Low"].round(2).tolist()


def start_from(shape: str) -> None:
    controls.put(_SETTING, SHAPES[shape].round(2).tolist())


def show(largest: float, eigenvalues: Floats | None, share: float) -> None:
    """The curve, with a dot at each eigenvalue if they are few."""
    if offstage_progress():
        return
    last: dict[str, int] = held("curve", dict)

    def hear() -> None:
        if stroke := st.session_state["curve"].get("stroke"):
            last["serial"] = stroke["serial"]
            controls.put(_SETTING, stroke["gains"])

    dots = [] if eigenvalues is None else np.unique(eigenvalues).tolist()
    data = {
        "gains": heights(),
        "heard": last.get("serial", 0),
        "low": _LOW,
        "high": _HIGH,
        "largest": float(largest),
        "eigenvalues": dots if len(dots) <= _MOST_DOTS else [],
        "share": share,
    }
    component("page/curve.js", css="page/curve.css")(key="curve", data=data, on_stroke_change=hear)
