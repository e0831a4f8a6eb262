"""A pair of axes with its grid, ticks and titles."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from gcncore.export.axis import Axis
from gcncore.export.lettering import measure, shortened
from gcncore.export.sheet import Box, Sheet
from gcncore.export.traces import KINDS, Series

_TICK, _TITLE, _TITLE_ROOM = 14, 15, 21
_SLANT = 40


class Plot:
    def __init__(self, traces: Sequence[Any], layout: Any, number: str = "") -> None:
        x, y = (
            Axis(layout.get(f"{name}axis{number}", {}), [each.get(name) or [] for each in traces])
            for name in "xy"
        )
        self.axes = self.x, self.y = x, y
        self.series: list[Series] = []
        for trace in traces:
            self.series.append(KINDS[trace.get("type", "scatter")](trace, self.axes, self.series, layout))
        for side, axis in enumerate(self.axes):
            units = np.concatenate([[], *(each.reach(side) for each in self.series)])
            padding = max((each.padding[side] for each in self.series), default=0)
            axis.fit(units, padding, any(each.grounded == side for each in self.series))
        self.area = Box(0, 0, 1, 1)

    def margins(self, box: Box) -> tuple[float, float]:
        """The room that labels take to the left of the area and below it, if all is to fit into a box."""
        self._rows = self.y.ticks((box.height - 40) / 30)
        self._row_size = self._size_for(self.y, self._rows, box.height - 45)
        widest = max((measure(text[:80], self._row_size) for _, text in self._rows), default=0)
        self._row_room = min(widest, 0.4 * box.width)
        left = self._row_room + 6 + _TITLE_ROOM * bool(self.y.title)
        self._columns = self.x.ticks((box.width - left) / 60)
        widest = max((measure(text[:80], _TICK) for _, text in self._columns), default=0)
        room = _least_gap(self.x, self._columns) * (box.width - left)
        self._slanted = (
            self.x.named
            and widest + 3 > room
            and widest > 2.5 * _TICK
            and self.x.options.get("tickangle") != 0
        )
        self._column_size = (
            self._size_for(self.x, self._columns, 0.7 * (box.width - left)) if self._slanted else _TICK
        )
        self._column_room = min(widest * self._column_size / _TICK, 0.35 * box.height)
        depth = 18 * bool(widest) + self._slanted * np.sin(np.radians(_SLANT)) * self._column_room
        self._depth = depth + 2
        return left, self._depth + _TITLE_ROOM * bool(self.x.title)

    def settle(self, area: Box) -> None:
        if self.y.options.get("scaleanchor"):
            side = min(area.width, area.height)
            area = Box(area.right - side - (area.width - side) / 2, area.centre[1] - side / 2, side, side)
        self.area, self.x.ends, self.y.ends = area, (area.x, area.right), (area.bottom, area.y)

    def draw_axes(self, sheet: Sheet, box: Box) -> None:
        area, size = self.area, self._row_size
        for side, ticks in enumerate((self._columns, self._rows)):
            self._draw_grid(sheet, side, [at for at, _ in ticks])
        for y, text in _spaced(self.y, self._rows, [size] * len(self._rows)):
            sheet.text(area.x - 5, y, shortened(text, self._row_room, size), size, align="right")
        size = self._column_size
        widths = [1.4 * size if self._slanted else measure(text[:80], size) + 5 for _, text in self._columns]
        for x, text in _spaced(self.x, self._columns, widths):
            if self._slanted:
                text = shortened(text, min(self._column_room, 1.3 * (x - box.x)), size)
                sheet.text(x, area.bottom + 8, text, size, align="right", angle=_SLANT)
            else:
                sheet.text(x, area.bottom + 12, shortened(text, area.width, size), size, align="center")
        x, y = area.centre[0], area.bottom + self._depth + 11
        _draw_title(sheet, self.x.title, x, (box.x, box.right), y, 0)
        _draw_title(
            sheet, self.y.title, area.centre[1], (box.y, box.bottom), area.x - self._row_room - 18, 90
        )
        if self.x.options.get("mirror"):
            sheet.shapes([area.corners], None, sheet.theme.faint(0.4), 1)

    def _draw_grid(self, sheet: Sheet, side: int, units: list[float]) -> None:
        axis, other = self.axes[side], self.axes[1 - side]
        zero = axis.options.get("zeroline", True) and not (axis.logarithmic or axis.named)
        grid = units if axis.options.get("showgrid", not axis.categories) else []
        for places, opacity in (
            (grid, 0.1),
            ([0] if zero and np.prod(np.sign(axis.range)) <= 0 else [], 0.4),
        ):
            paths = [[(at, end)[:: 1 - 2 * side] for end in other.ends] for at in axis.place(places)]
            sheet.lines(paths, sheet.theme.faint(opacity), 1)

    @staticmethod
    def _size_for(axis: Axis, ticks: Sequence[tuple[float, str]], length: float) -> float:
        return min(max(0.95 * _least_gap(axis, ticks) * length, 10), _TICK)


def _least_gap(axis: Axis, ticks: Sequence[tuple[float, str]]) -> float:
    """Between ticks, as a share of the axis."""
    return float((np.diff([at for at, _ in ticks]) / np.ptp(axis.range)).min(initial=1))


def _spaced(
    axis: Axis, ticks: Sequence[tuple[float, str]], sizes: Sequence[float]
) -> list[tuple[float, str]]:
    """The places and labels of the ticks, without those that would run into the one before."""
    kept: list[tuple[float, str, float]] = []
    for (at, text), size in zip(ticks, sizes, strict=True):
        place = float(axis.place(at))
        if text and (not kept or abs(place - kept[-1][0]) >= 0.45 * (size + kept[-1][2])):
            kept.append((place, text, size))
    return [(place, text) for place, text, _ in kept]


def _draw_title(
    sheet: Sheet, title: str, middle: float, ends: tuple[float, float], at: float, angle: int
) -> None:
    """It shrinks and slides to stay between the ends."""
    room = ends[1] - ends[0]
    size = min(max(room / (measure(title, 1) or 1), 11), _TITLE)
    title = shortened(title, room, size)
    half = measure(title, size) / 2
    middle = min(max(middle, ends[0] + half), ends[1] - half)
    x, y = (at, middle) if angle else (middle, at)
    sheet.text(x, y, title, size, align="center", angle=angle)
