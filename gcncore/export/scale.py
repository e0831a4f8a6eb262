"""From values to colours, by the rules of assets/stage/colours.js."""

from typing import Any

import numpy as np

from gcncore.arrays import Floats, Integers
from gcncore.export.theme import Theme, rgba

SHADES = 65
_MANY_NODES = 600
_PLAIN = "#6f9bc4"


def around(time: float, frame_count: int) -> tuple[int, int, float]:
    """The frames on either side of a moment, and how far it lies between them."""
    before = min(int(time), frame_count - 1)
    after = min(before + 1, frame_count - 1)
    return before, after, 0 if before == after else time - before


def nearest(time: float, frame_count: int) -> int:
    return min(int(time + 0.5), frame_count - 1)


def frame_of(array: Any, size: int, time: float) -> Any:
    """The nearest frame of an array that holds `size` entries a frame."""
    return array.reshape(-1, size)[nearest(time, len(array) // size)] if size else array


def blended(shares: Floats, stops: Floats, colours: Floats) -> Floats:
    return np.stack([np.interp(shares, stops, channel) for channel in colours.T], axis=-1)


class Scale:
    """Colours for `count` nodes or edges of an encoded scene. Entry 0 of `colours` stands for no value."""

    def __init__(self, colouring: Any, count: int, palette: Any, theme: Theme) -> None:
        self.colouring, self.count = colouring, count
        self.kind = colouring["kind"] if colouring else ""
        self.continuous = self.kind in palette[theme.name]
        self.rooted = self.kind == "signed" and count > _MANY_NODES
        colours = np.array([rgba(each) for each in palette[theme.name].get(self.kind, palette["classes"])])
        strengths = np.full(len(colours), 0.5)
        if self.continuous:
            shares = np.linspace(0, 1, SHADES)
            colours = blended(shares, np.linspace(0, 1, len(colours)), colours)
            strengths = np.abs(2 * shares - 1) if self.kind == "signed" else shares
        self.colours: Floats = np.vstack([rgba(theme.blank if colouring else _PLAIN), colours])
        self.strengths: Floats = np.r_[0.3, strengths]
        """How much each colour stands out."""

    def indices(self, time: float) -> Integers:
        if not self.colouring or not self.count:
            return np.zeros(self.count, int)
        if not self.continuous:
            codes = frame_of(self.colouring["values"], self.count, time).astype(int)
            return np.where(codes < 0, 0, 1 + codes % (len(self.colours) - 1))
        before, after, mix = around(time, len(self.colouring["limits"]))
        shares = self._shares(before) * (1 - mix) + self._shares(after) * mix if mix else self._shares(before)
        return np.asarray(np.nan_to_num(np.floor(1.5 + shares * (SHADES - 1))), int)

    def limits(self, time: float) -> tuple[float, float]:
        low, high = self.colouring["limits"][nearest(time, len(self.colouring["limits"]))]
        return low, high

    def _shares(self, frame: int) -> Floats:
        low, high = np.divide(self.colouring["limits"][frame], self.colouring["units"][frame])
        values = frame_of(self.colouring["values"], self.count, frame).astype(float)
        if high == low:
            return np.where(np.isnan(values), np.nan, 0.5)
        shares = np.clip((values - low) / (high - low), 0, 1)
        return np.asarray(0.5 + np.cbrt(2 * shares - 1) / 2 if self.rooted else shares)
