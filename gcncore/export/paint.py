"""One panel at one moment, by the rules of assets/stage/paint.js and raster.js."""

import numpy as np

from gcncore.arrays import Floats, Integers
from gcncore.export.labels import paint_labels
from gcncore.export.lettering import measure, number, shortened
from gcncore.export.panel import PanelView
from gcncore.export.scale import frame_of, nearest
from gcncore.export.sheet import Box, Sheet
from gcncore.export.theme import rgba

_FEW_EDGES, _MANY_EDGES, _MANY_NODES = 1200, 3000, 1000


def paint_panel(sheet: Sheet, view: PanelView, time: float, along: float) -> None:
    """`along` is how far messages have travelled, from 0 to 1."""
    points, shades = view.points(time), view.scale.indices(time)
    with sheet.within(view.cell):
        if view.panel["pixels"]:
            _pixels(sheet, view, points, shades)
        elif _crowded(view) and view.panel["edgeColouring"] and not shades.any():
            _nodes(sheet, view, points, shades)  # they have no values, and must not hide the edges
            _edges(sheet, view, points, time)
        else:
            _edges(sheet, view, points, time)
            _nodes(sheet, view, points, shades)
        sheet.lines(view.guides(), rgba(sheet.theme.accent, 0.9 * view.morph), 2, (3.5, 3))
        for mark in view.panel["marks"]:
            _mark(sheet, points[frame_of(mark["mask"], view.count, time) > 0], mark["shape"], view.radius)
        if not view.panel["pixels"]:
            paint_labels(sheet, view, points, view.scale.colours[shades])
        if view.panel["messages"]:
            _messages(sheet, view, points, along)
    if zooms := view.track["zooms"]:
        zoom = f"zoom ×{number(zooms[nearest(time, len(zooms))], 2)}"
        x, y = view.cell.right - 8, view.cell.bottom - 11
        sheet.text(x, y, zoom, 14, sheet.theme.faint(0.8 * view.morph**4), align="right", halo=True)


def paint_captions(sheet: Sheet, view: PanelView) -> None:
    cell, title = view.cell, view.panel["title"]
    size = float(np.clip((cell.width - 8) / (measure(title[:200], 1, True) or 1), 11, 16))
    title = shortened(title, cell.width - 8, size, True)
    sheet.text(cell.centre[0], cell.y + 13, title, size, align="center", bold=True)
    if view.panel["axes"]:
        ink, (x, y) = sheet.theme.faint(0.8 * view.morph**4), view.area.centre
        room = view.area.width - (110 if view.track["zooms"] else 0)
        across, up = view.panel["axes"]
        across, up = shortened(across, room - 20, 14), shortened(up, view.area.height - 20, 14)
        x = min(x, view.area.x + room - measure(f"{across} →", 14) / 2)
        sheet.text(x, cell.bottom - 11, f"{across} →", 14, ink, align="center")
        sheet.text(cell.x + 10, y, f"{up} →", 14, ink, align="center", angle=90)


def _crowded(view: PanelView) -> bool:
    return view.count > _MANY_NODES or len(view.edges) > _MANY_EDGES


def _edges(sheet: Sheet, view: PanelView, points: Floats, time: float) -> None:
    panel, weights, ends = view.panel, view.scene["weights"], points[view.edges]
    if not len(ends):
        return
    few = len(ends) <= _FEW_EDGES
    width = float(np.clip(view.radius / 8, 0.7, 2.2)) if few else 0.7
    opacity = float(np.clip(1.1 / len(ends) ** 0.2, 0.1, 0.45)) * (0.6 if panel["edgeColouring"] else 1)
    opacity *= 1 - 0.6 * view.morph if panel["track"] and view.track["dimensions"] == 2 else 1
    opacity *= min(1, 10_000 / len(ends)) ** 0.5  # or else a huge graph's edges add up to solid ink
    widths = width * (0.4 + 2.4 * np.sqrt(weights / weights.max())) if few and weights is not None else width
    sheet.lines(ends, sheet.theme.faint(opacity), widths)
    if panel["edgeColouring"]:
        shades, scale = view.edge_scale.indices(time), view.edge_scale
        for shade in sorted(set(shades.tolist()) - {0}, key=lambda shade: scale.strengths[shade]):
            if (strength := scale.strengths[shade]) > (0.03 if _crowded(view) else 0):
                sheet.lines(ends[shades == shade], scale.colours[shade], width * (1 + 2.5 * strength))
    if panel["signChanges"]:
        changing = ends[frame_of(panel["colouring"]["values"], view.count, time)[view.edges].prod(axis=1) < 0]
        opacity = min(0.85, 12 / np.sqrt(len(changing) + 1)) if _crowded(view) else 1
        sheet.lines(changing, sheet.theme.faint(opacity), 1.9 * width if few else width)


def _nodes(sheet: Sheet, view: PanelView, points: Floats, shades: Integers) -> None:
    colours, strengths = view.scale.colours[shades], view.scale.strengths[shades]
    if _crowded(view):
        order = np.argsort(strengths, kind="stable")
        sheet.discs(points[order], view.radius * (0.7 + 0.6 * strengths[order]), colours[order])
    else:
        sheet.discs(
            points, view.radius, colours, sheet.theme.faint(0.55), np.clip(view.radius / 10, 0.4, 1.3)
        )


def _pixels(sheet: Sheet, view: PanelView, points: Floats, shades: Integers) -> None:
    side = np.linalg.norm(np.subtract(*points[view.edges[0]]))
    first = points.min(axis=0)
    columns, rows = np.rint((points - first) / side).astype(int).T
    image = np.zeros((rows.max() + 1, columns.max() + 1, 4))
    image[rows, columns] = view.scale.colours[shades]
    across, down = (side * (np.arange(count + 1) - 0.5) for count in image.shape[1::-1])
    sheet.cells(first[0] + across, first[1] + down, image)
    frame = Box(first[0] - side / 2, first[1] - side / 2, float(np.ptp(across)), float(np.ptp(down)))
    sheet.shapes([frame.corners], None, sheet.theme.faint(0.2), 0.7)


def _mark(sheet: Sheet, points: Floats, shape: str, radius: float) -> None:
    width = min(max(radius / 4.5, 1), 3)
    if shape == "ring":
        sheet.discs(points, radius + 1.4 * width, None, sheet.theme.faint(), width)
        return
    aside = np.array([1, -1]) * (0.85 * radius if radius > 6 else 0)
    arms = np.clip(0.4 * radius, 1.5, 5.5) * np.array([[[-1, -1], [1, 1]], [[-1, 1], [1, -1]]])
    sheet.lines(((points + aside)[:, None, None] + arms).reshape(-1, 2, 2), sheet.theme.faint(), width)


def _messages(sheet: Sheet, view: PanelView, points: Floats, along: float) -> None:
    messages, opacity = view.panel["messages"], min(1, 6 * along, 6 * (1 - along))
    centres = np.array([1 - along, along]) @ points[messages["ends"].reshape(-1, 2)]
    radii = 2 + max(0.5 * view.radius, 3) * np.sqrt(messages["sizes"])
    sheet.discs(centres, radii, rgba(sheet.theme.accent, opacity), rgba(sheet.theme.paper, opacity), 1.5)
