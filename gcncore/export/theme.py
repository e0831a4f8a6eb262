"""Colours as red, green, blue and opacity, each from 0 to 1."""

import re
from dataclasses import dataclass

import numpy as np

from gcncore.arrays import Floats


def rgba(css: str, opacity: float = 1) -> Floats:
    """
    >>> rgba("#f00", 0.5).tolist(), rgba("rgba(0,51,255,0.25)").tolist()
    ([1.0, 0.0, 0.0, 0.5], [0.0, 0.2, 1.0, 0.25])
    """
    if css.startswith("#"):
        numbers = [*map(float, bytes.fromhex(css[1:] if len(css) > 4 else re.sub("(.)", r"\1\1", css[1:])))]
    else:
        numbers = [*map(float, re.findall(r"[\d.]+(?:e-?\d+)?", css))]
    return np.asarray([*numbers, 1][:4] * np.array([1 / 255, 1 / 255, 1 / 255, opacity]))


def lettering_on(colour: Floats) -> Floats:
    """Black or white, whichever can be read on a colour."""
    return rgba("#111" if colour[:3] @ [0.299, 0.587, 0.114] > 135 / 255 else "#fff")


@dataclass(frozen=True)
class Theme:
    name: str
    paper: str
    ink: str
    accent: str
    blank: str
    """Of a node that has no value."""

    def faint(self, opacity: float = 1) -> Floats:
        return rgba(self.ink, opacity)


THEMES = {
    False: Theme("light", "#ffffff", "#1b2230", "#d1495b", "#c3c7cd"),
    True: Theme("dark", "#12151b", "#eceff4", "#ffd166", "#6b707a"),
}
"""By whether it is dark."""
