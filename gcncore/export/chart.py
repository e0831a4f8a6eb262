"""A chart on a sheet: the part of Plotly's schema that the dashboard uses."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from gcncore.export import legend
from gcncore.export.axis import Axis
from gcncore.export.figures import plain, title_of, traces_at, unmarked
from gcncore.export.lettering import measure, shortened
from gcncore.export.plot import Plot
from gcncore.export.sheet import Box, Sheet
from gcncore.export.theme import rgba
from gcncore.export.traces import HeatMap

_BAR_ROOM = 78


class Chart:
    def __init__(self, sheet: Sheet, chart: Mapping[str, Any], box: Box) -> None:
        self.sheet, self.box, self._chart = sheet, box, plain(chart)
        self.layout = self._chart["figure"].get("layout", {})
        follows = self._chart.get("follows") or {}
        self.stage: str | None = follows.get("stage")
        self.changes = bool(self._chart.get("frames"))
        """Whether its traces follow the stage. If not, a line marks the frame on show."""
        self._positions = [] if self.changes else follows.get("positions", [])

    def draw(self, frame: int) -> None:
        groups: dict[str, list[Any]] = {"": []}
        for trace in traces_at(self._chart, frame):
            groups.setdefault(trace.get("xaxis", "x")[1:], []).append(trace)
        plots = [Plot(traces, self.layout, number) for number, traces in groups.items()]
        self.plot, entries = plots[0], self._legend(plots)
        box = self.box.inset(top=legend.height(entries, self.box.width) + 6, right=12)
        maps = [
            each
            for each in self.plot.series
            if isinstance(each, HeatMap) and each.trace.get("showscale", True)
        ]
        box = box.inset(right=_BAR_ROOM - 12 if maps else 0)
        paper = self._settle(plots, box)
        legend.draw(self.sheet, entries, self.box)
        self._draw_shapes(below=True)
        for plot in plots:
            plot.draw_axes(self.sheet, self.box.inset(top=box.y - self.box.y - 6))
            with self.sheet.within(plot.area.inset(-3, -5, -5, -3)):
                for series in sorted(plot.series, key=lambda each: not isinstance(each, HeatMap)):
                    series.draw(self.sheet)
        self._draw_shapes(below=False)
        for note in self.layout.get("annotations", ()):
            self._draw_note(note, paper)
        if maps:
            self._draw_colour_bar(maps[0])

    def draw_cursor(self, time: float) -> None:
        if self._positions:
            axis, area = self.plot.x, self.plot.area
            x = float(axis.place(np.interp(time, range(len(self._positions)), axis.units(self._positions))))
            if area.x - 1 <= x <= area.right + 1:
                self.sheet.lines([[(x, area.y), (x, area.bottom)]], self.sheet.theme.faint(0.6), 2)

    def _settle(self, plots: list[Plot], box: Box) -> Box:
        """Give each plot its area. Returns the area that they share."""
        if "domain" not in self.plot.x.options:
            left, bottom = self.plot.margins(box)
            self.plot.settle(box.inset(left=left, bottom=bottom))
            return self.plot.area
        paper = box.inset(bottom=42)
        for plot in plots:
            (left, right), (low, high) = (axis.options.get("domain", (0, 1)) for axis in plot.axes)
            width, height = paper.width, paper.height
            area = paper.inset(left * width, (1 - high) * height, (1 - right) * width, low * height)
            plot.margins(area.inset(left=-0.75 * area.width, bottom=-45))
            plot.settle(area)
        return paper

    def _legend(self, plots: list[Plot]) -> list[legend.Entry]:
        listed = [each for plot in plots for each in plot.series if each.trace.get("showlegend", True)]
        symbols = [(each.symbol(), each.trace.get("name")) for each in listed]
        for shape in self.layout.get("shapes", ()):
            if shape.get("showlegend"):
                symbols.append(
                    (legend.block(rgba(shape["fillcolor"], shape.get("opacity", 1))), shape["name"])
                )
        room = self.box.width - 30
        entries = [
            [symbol, legend.words(unmarked(name), room=room)] for symbol, name in symbols if symbol and name
        ]
        return [*entries] if self.layout.get("showlegend", len(entries) > 1) else []

    def _draw_shapes(self, below: bool) -> None:
        for shape in self.layout.get("shapes", ()):
            if (shape.get("layer") == "below") != below:
                continue
            (left, right), (top, bottom) = (
                [_spot(axis, shape, name, shape[f"{name}{end}"]) for end in (0, 1)]
                for axis, name in zip(self.plot.axes, "xy", strict=True)
            )
            line, opacity = shape.get("line", {}), shape.get("opacity", 1)
            fill, rim = (
                rgba(css, opacity) if css else None for css in (shape.get("fillcolor"), line.get("color"))
            )
            with self.sheet.within(self.plot.area.inset(-1, -1, -1, -1)):
                self.sheet.shapes(
                    [Box(left, top, right - left, bottom - top).corners], fill, rim, line.get("width", 2)
                )

    def _draw_note(self, note: Any, paper: Box) -> None:
        if note.get("xref") == "paper":
            x, y = paper.x + note["x"] * paper.width, paper.bottom - note["y"] * paper.height
        else:
            x, y = float(self.plot.x.place(note["x"])), float(self.plot.y.place(note["y"]))
        style = note.get("font", {})
        size, colour = style.get("size", 14), rgba(style.get("color", self.sheet.theme.ink))
        if note.get("showarrow", True):
            shift = np.array([note.get("ax", -10), note.get("ay", -30)])
            self.sheet.lines([(x, y) + shift * np.array([[0], [0.7]])], colour, 2)
            x, y = x + shift[0], y + shift[1]
        y -= 0.7 * size * (note.get("yanchor") == "bottom")
        align, bold = note.get("xanchor", "center"), note["text"].startswith("<b>")
        self.sheet.text(x, y, unmarked(note["text"]), size, colour, align=align, bold=bold)

    def _draw_colour_bar(self, cells: HeatMap) -> None:
        options, area = cells.trace.get("colorbar", {}), self.plot.area
        axis, x = Axis(options | {"range": [cells.low, cells.high]}, []), area.right + 8
        axis.fit(np.zeros(0), 0, False)
        axis.ends = area.bottom, area.y
        edges = np.linspace(*axis.range, 129)
        self.sheet.cells(
            np.array([x, x + 11]), axis.place(edges), cells.colours((edges[1:] + edges[:-1]) / 2)
        )
        ticks = axis.ticks(area.height / 45)
        for at, text in ticks:
            self.sheet.text(x + 14, float(axis.place(at)), text, 13)
        x += 25 + max((measure(text, 13) for _, text in ticks), default=0)
        title = shortened(title_of(options), self.box.height, 14)
        self.sheet.text(x, area.centre[1], title, 14, align="center", angle=90)


def _spot(axis: Axis, part: Any, name: str, value: float) -> float:
    if part.get(f"{name}ref") == "paper":
        return axis.ends[0] + value * (axis.ends[1] - axis.ends[0])
    return float(axis.place(axis.units([value]))[0])
