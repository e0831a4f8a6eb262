"""Where one panel's nodes are at a moment, by the rules of assets/stage/panel.js and camera.js."""

from typing import Any

import numpy as np

from gcncore.arrays import Floats
from gcncore.export.scale import Scale, around
from gcncore.export.sheet import Box
from gcncore.export.theme import Theme

TITLE_HEIGHT, _AXIS_ROOM = 24, 20
_YAW, _PITCH = 0.35, 0.25
_FLAT = np.array([[1, 0], [0, -1]])
_SOLID = np.array(
    [
        [np.cos(_YAW), -np.sin(_YAW) * np.sin(_PITCH)],
        [0, -np.cos(_PITCH)],
        [np.sin(_YAW), np.cos(_YAW) * np.sin(_PITCH)],
    ]
)


def arrange(count: int, box: Box, aspect: float) -> list[Box]:
    """Cells in the grid that shows a picture of this aspect ratio largest."""

    def size(columns: int) -> float:
        return min(box.width / columns / aspect, box.height / -(-count // columns) - TITLE_HEIGHT)

    columns = max(range(1, count + 1), key=size)
    width, height = box.width / columns, box.height / -(-count // columns)
    return [
        Box(box.x + at % columns * width, box.y + at // columns * height, width, height)
        for at in range(count)
    ]


class PanelView:
    """A panel of an encoded scene, in its cell."""

    def __init__(self, panel: Any, scene: Any, theme: Theme, cell: Box) -> None:
        self.panel, self.scene, self.cell = panel, scene, cell
        self.count, self.edges = len(scene["names"]), scene["edges"].reshape(-1, 2)
        self.track = panel["track"] or scene["layout"]
        self.morph = 1 if scene["morph"] is None else scene["morph"]
        self.scale = Scale(panel["colouring"], self.count, scene["palette"], theme)
        self.edge_scale = Scale(panel["edgeColouring"], len(self.edges), scene["palette"], theme)
        side = _AXIS_ROOM if panel["axes"] else 0
        self.area = cell.inset(left=side, top=TITLE_HEIGHT if panel["title"] else 0, bottom=side)
        size = np.array(self.area[2:])
        radius = min(0.135 * np.sqrt(size.prod() / max(self.count, 1)) + 1, 16)
        margin = (size.min() / np.sqrt(self.count) / 2 if panel["pixels"] else radius) + 9
        self._reach = np.maximum(size / 2 - margin, 1)
        self.radius = float(radius - (0.6 * self.morph * max(radius - 8, 0) if panel["axes"] else 0))
        if len(self.edges) and not panel["track"]:  # or else the discs of a path would overlap
            lengths = np.linalg.norm(np.diff(self.points(0)[self.edges], axis=1), axis=2)
            self.radius = min(self.radius, max(0.42 * float(np.median(lengths)), 4))

    def points(self, time: float) -> Floats:
        offsets = self._place(self.track, time)
        if self.morph < 1:
            offsets = self.morph * offsets + (1 - self.morph) * self._place(self.scene["layout"], 0)
        return np.asarray(offsets + self.area.centre)

    def guides(self) -> Floats:
        ends = np.reshape(self.track["guides"], (-1, 2, 2))
        return np.asarray(ends @ _FLAT * self._fit(self.track, 0) + self.area.centre)

    def _fit(self, track: Any, frame: int) -> float:
        extents = np.array(track["extents"][frame])
        if len(extents) == 3:
            extents = extents @ np.abs(_SOLID)
        fullness = float((extents / self._reach).max())
        return 1 / fullness if fullness else 0

    def _place(self, track: Any, time: float) -> Floats:
        frames = track["points"].reshape(len(track["extents"]), -1, track["dimensions"])
        before, after, mix = around(time, len(frames))
        shares = {before: 1 - mix, after: mix} if mix else {before: 1}
        points = sum(
            frames[frame] * float(share * self._fit(track, frame)) for frame, share in shares.items()
        )
        return np.asarray(points @ (_SOLID if track["dimensions"] == 3 else _FLAT))
