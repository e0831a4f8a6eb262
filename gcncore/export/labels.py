"""Names on the nodes, by the rules of assets/stage/labels.js."""

import numpy as np

from gcncore.arrays import Floats
from gcncore.export.lettering import measure
from gcncore.export.panel import PanelView
from gcncore.export.sheet import Sheet
from gcncore.export.theme import lettering_on

_MOST_LABELS = 130
_LONGEST = 22


def paint_labels(sheet: Sheet, view: PanelView, points: Floats, colours: Floats) -> None:
    """Inside the discs if all are short, else beside them wherever there is room."""
    if view.count > _MOST_LABELS or view.radius < 5 or view.cell.width < 240:
        return
    if all(len(name) <= 3 for name in view.scene["names"]):
        if view.radius >= 8:
            _inside(sheet, view, points, colours)
    elif view.cell.width >= 340:
        _beside(sheet, view, points)


def _inside(sheet: Sheet, view: PanelView, points: Floats, colours: Floats) -> None:
    near = np.linalg.norm(points[:, None] - points, axis=2) < 1.4 * view.radius
    for node in np.flatnonzero(~np.triu(near, 1).any(axis=1)):
        name, (x, y) = view.scene["names"][node], points[node]
        size = min(max(1.05 * view.radius, 10), 1.7 * view.radius / (measure(name, 1, True) or 1))
        sheet.text(x, y, name, size, lettering_on(colours[node]), align="center", bold=True)


def _beside(sheet: Sheet, view: PanelView, points: Floats) -> None:
    cell, size = view.area, min(max(1.1 * view.radius, 12), 17)
    placed: list[tuple[float, float, float]] = []
    for node in np.argsort(-np.bincount(view.edges.ravel(), minlength=view.count), kind="stable"):
        name = view.scene["names"][node]
        name = name if len(name) <= _LONGEST else f"{name[: _LONGEST - 1]}…"
        half = measure(name, size, True) / 2 + 3
        x = min(max(points[node, 0], cell.x + half), cell.right - half)
        for y in points[node, 1] + np.array([1, -1]) * (view.radius + 0.65 * size):
            free = all(abs(u - x) > reach + half or abs(v - y) > size for u, v, reach in placed)
            if free and cell.y + size / 2 < y < cell.bottom - size / 2:
                placed.append((x, y, half))
                sheet.text(x, y, name, size, align="center", bold=True, halo=True)
                break
