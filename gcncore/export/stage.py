"""A scene on a sheet, drawn from the same bytes as the stage, so both show the same sample and scales."""

from typing import Any

import numpy as np

from gcncore.export import legend
from gcncore.export.lettering import measure, number, shortened
from gcncore.export.paint import paint_captions, paint_panel
from gcncore.export.panel import PanelView, arrange
from gcncore.export.scale import Scale, nearest
from gcncore.export.sheet import Box, Sheet
from gcncore.export.theme import rgba
from gcncore.visual.encoding import decode, encode
from gcncore.visual.scene import Scene

_MOST_BARS, _MOST_SWATCHES = 3, 12
_TIMELINE_HEIGHT = 26
_MARKS = {"ring": legend.ring, "cross": legend.cross}


class Stage:
    def __init__(self, sheet: Sheet, scene: Scene, box: Box) -> None:
        self.sheet, self.box, self.timeline = sheet, box, scene.timeline
        self._scene: Any = decode(encode(scene))
        self._lay_out(box)
        last = len(self.timeline.labels) - 1 if self.timeline else 0
        top = max(legend.height(self._legend(time), box.width) for time in np.linspace(0, last, 9))
        self._lay_out(box.inset(top=top + 2, bottom=_TIMELINE_HEIGHT if self.timeline else 0))
        for view in self.views:
            paint_captions(sheet, view)

    def draw(self, time: float, along: float) -> None:
        """All that may change with time."""
        for view in self.views:
            paint_panel(self.sheet, view, time, along)
        legend.draw(self.sheet, self._legend(time), self.box)
        if self.timeline:
            self._draw_timeline(self.timeline.labels, time)

    def _lay_out(self, box: Box) -> None:
        wide, high = self._scene["layout"]["extents"][0][:2]
        panels = self._scene["panels"]
        aspect = 1 if all(panel["axes"] for panel in panels) else wide / high if high else 3
        cells = arrange(len(panels), box, min(max(aspect, 0.7), 3))
        self.views = [
            PanelView(panel, self._scene, self.sheet.theme, cell)
            for panel, cell in zip(panels, cells, strict=True)
        ]

    def _draw_timeline(self, labels: tuple[str, ...], time: float) -> None:
        sheet, box, y = self.sheet, self.box, self.box.bottom - 10
        room = min(measure(max(labels, key=len)[:200], 16, True) + 8, 0.8 * box.width)
        label = shortened(labels[nearest(time, len(labels))], room + 10, 16, True)
        start, end = box.x + 6, box.right - room - 18
        x = start + (end - start) * min(time / max(len(labels) - 1, 1), 1)
        sheet.lines([[(start, y), (end, y)]], sheet.theme.faint(0.15), 4)
        sheet.lines([[(start, y), (x, y)]], rgba("#2f86d6"), 4)
        sheet.discs([x, y], 5.5, rgba("#2f86d6"))
        sheet.text(box.right - room, y, label, 16, bold=True)

    def _legend(self, time: float) -> list[legend.Entry]:
        """By the rules of assets/stage/legend.js."""
        theme, ink = self.sheet.theme, self.sheet.theme.faint()
        scales = {
            (scale.colouring["title"], scale.continuous and scale.limits(time)): scale
            for view in self.views
            for scale in (view.scale, view.edge_scale)
            if scale.colouring
        }.values()
        entries = [entry for scale in scales if not scale.continuous for entry in _swatches(scale)]
        bars = [scale for scale in scales if scale.continuous]
        if len(bars) > _MOST_BARS:
            ends = ("−max", "+max") if bars[0].kind == "signed" else ("min", "max")
            entries += [_bar(bars[0], *ends), [legend.words("each on its own scale")]]
        else:
            entries += [_bar(scale, *map(number, scale.limits(time))) for scale in bars]
        symbols: dict[str, legend.Piece] = {}
        for panel in self._scene["panels"]:
            symbols |= {mark["label"]: _MARKS[mark["shape"]](ink) for mark in panel["marks"]}
            symbols["sign changes" if panel["signChanges"] else ""] = legend.stroke(ink)
            symbols[panel["guideLabel"]] = legend.stroke(rgba(theme.accent), 2, (3.5, 3))
        entries += [[symbol, legend.words(label)] for label, symbol in symbols.items() if label]
        return entries + [[legend.words(note, room=self.box.width)] for note in [self._scene["note"]] if note]


def _swatches(scale: Scale) -> list[legend.Entry]:
    names = scale.colouring["classes"]
    named = dict(enumerate(names[:_MOST_SWATCHES], 1))
    entries: list[legend.Entry] = [[legend.words(scale.colouring["title"], bold=True)]]
    entries += [[legend.dot(scale.colours[at]), legend.words(name)] for at, name in named.items()]
    if len(names) > _MOST_SWATCHES:
        entries.append([legend.words(f"and {len(names) - _MOST_SWATCHES:,} more")])
    if (scale.colouring["values"] < 0).any():
        entries.append([legend.dot(scale.colours[0]), legend.words("none")])
    return entries


def _bar(scale: Scale, low: str, high: str) -> legend.Entry:
    title = legend.words(scale.colouring["title"], bold=True, room=300, after=5)
    pieces = [title, legend.words(low), legend.strip(scale.colours[1:]), legend.words(high)]
    return pieces + [legend.words("(cube-root scale)")] * scale.rooted
