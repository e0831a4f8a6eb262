"""A 16:9 sheet to draw on, in points from its top left corner. What comes later lies on top."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gcncore.arrays import Floats
from gcncore.export.formula import Outline
from gcncore.export.lettering import font, one_line, typesetting
from gcncore.export.theme import Theme

WIDTH, HEIGHT = 1024, 576
Pixels = NDArray[np.uint8]
_MOST_SHAPES = 6000
"""More than this at once are drawn as pixels in SVG and PDF too, which keeps those quick to open."""
_MOST_PATHS = 600


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.x + self.width

    @property
    def bottom(self) -> float:
        return self.y + self.height

    @property
    def centre(self) -> tuple[float, float]:
        return self.x + self.width / 2, self.y + self.height / 2

    @property
    def corners(self) -> Floats:
        return np.array([self[:2], (self.right, self.y), (self.right, self.bottom), (self.x, self.bottom)])

    def inset(self, left: float = 0, top: float = 0, right: float = 0, bottom: float = 0) -> "Box":
        width, height = max(self.width - left - right, 1), max(self.height - top - bottom, 1)
        return Box(self.x + left, self.y + top, width, height)


class Sheet:
    def __init__(self, theme: Theme, pixels_across: int) -> None:
        from matplotlib.backends.backend_agg import FigureCanvasAgg
        from matplotlib.figure import Figure
        from matplotlib.transforms import Affine2D

        self.theme = theme
        pixels = np.array([pixels_across, round(pixels_across * HEIGHT / WIDTH)]) + 1e-6
        dpi = 72 * pixels_across / WIDTH
        with typesetting():
            self.figure: Any = Figure(tuple(pixels / dpi), dpi, facecolor=theme.paper)
        self._canvas: Any = FigureCanvasAgg(self.figure)
        self._place = Affine2D().scale(1 / WIDTH, -1 / HEIGHT).translate(0, 1) + self.figure.transFigure
        self._drawn: list[Any] = []
        self._clip: Any = None

    @contextmanager
    def within(self, box: Box) -> Iterator[None]:
        from matplotlib.transforms import Bbox, TransformedBbox

        self._clip = TransformedBbox(Bbox.from_extents(box.x, box.y, box.right, box.bottom), self._place)
        yield
        self._clip = None

    def text(
        self,
        x: float,
        y: float,
        words: str,
        size: float,
        colour: Floats | None = None,
        *,
        align: str = "left",
        bold: bool = False,
        angle: float = 0,
        halo: bool = False,
    ) -> None:
        """One line, with y halfway up its capitals."""
        from matplotlib.patheffects import Stroke
        from matplotlib.text import Text

        x, y = np.array([x, y]) + 0.36 * size * np.array(
            [np.sin(np.radians(angle)), np.cos(np.radians(angle))]
        )
        style: dict[str, Any] = {"ha": align, "va": "baseline", "rotation": angle, "rotation_mode": "anchor"}
        style |= {"fontproperties": font(size, bold), "parse_math": False, "usetex": False}
        ink = self.theme.faint() if colour is None else colour
        for effects in [[Stroke(linewidth=3.5, foreground=self.theme.paper)]] * halo + [[]]:
            style |= {"color": tuple(ink), "transform": self._place, "path_effects": effects}
            self._add(Text(x, y, one_line(words), **style), len(words) > 0)

    def lines(self, paths: Any, colours: Floats, widths: ArrayLike, dashes: Sequence[float] = ()) -> None:
        """Path × point × 2. A NaN leaves a gap."""
        from matplotlib.collections import LineCollection

        count = len(paths)
        if count > _MOST_PATHS and np.ndim(colours) == 1 and np.ndim(widths) == 0:
            broken = np.concatenate([paths, np.full((count, 1, 2), np.nan)], axis=1)
            paths = [broken[first::_MOST_PATHS].reshape(-1, 2) for first in range(_MOST_PATHS)]
        pattern: Any = [(0, tuple(dashes))] if dashes else "solid"
        style: dict[str, Any] = {"colors": colours, "linewidths": widths, "linestyles": pattern}
        self._add(LineCollection(paths, joinstyle="round", transform=self._place, **style), count)

    def discs(
        self,
        centres: ArrayLike,
        radii: ArrayLike,
        fill: Floats | None,
        rim: Floats | None = None,
        width: float = 0,
    ) -> None:
        from matplotlib.collections import PathCollection
        from matplotlib.path import Path
        from matplotlib.transforms import IdentityTransform

        points = np.reshape(centres, (-1, 2))
        style = _paints(fill, rim, width) | {"offsets": points, "offset_transform": self._place}
        sizes = np.square(np.atleast_1d(radii))
        self._add(
            PathCollection([Path.unit_circle()], sizes, transform=IdentityTransform(), **style), len(points)
        )

    def shapes(self, corners: Any, fill: Floats | None, rim: Floats | None = None, width: float = 0) -> None:
        """Shape × corner × 2."""
        from matplotlib.collections import PolyCollection

        self._add(PolyCollection(corners, transform=self._place, **_paints(fill, rim, width)), len(corners))

    def cells(self, across: Floats, down: Floats, colours: Floats) -> None:
        """Row × column × colour, between those edges. They are pixels in any format, so no seams show."""
        from matplotlib.collections import QuadMesh

        corners = np.stack(np.meshgrid(across, down), axis=-1)
        style = _paints(colours.reshape(-1, 4), None, 0)
        self._add(QuadMesh(corners, antialiased=False, transform=self._place, rasterized=True, **style))

    def formula(self, x: float, y: float, outline: Outline, size: float) -> None:
        from matplotlib.patches import PathPatch
        from matplotlib.transforms import Affine2D

        place = Affine2D().scale(size).translate(x, y) + self._place
        self._add(PathPatch(outline.path, transform=place, facecolor=self.theme.ink, linewidth=0, snap=False))

    def flatten(self, under: Any = None) -> Any:
        """Turn all that was drawn since the last call into pixels, on an earlier result or on paper."""
        with typesetting():
            if under is None:
                self._canvas.draw()
            else:
                self._canvas.restore_region(under)
                for artist in self._drawn:
                    self.figure.draw_artist(artist)
        while self._drawn:
            self._drawn.pop().remove()
        return self._canvas.copy_from_bbox(self.figure.bbox)

    def pixels(self) -> Pixels:
        """Row × column × red, green and blue, as last flattened."""
        return np.array(np.asarray(self._canvas.buffer_rgba())[..., :3])

    def _add(self, artist: Any, count: int = 1) -> None:
        if count:
            artist.set(zorder=len(self._drawn), clip_box=self._clip, clip_on=self._clip is not None)
            if count > _MOST_SHAPES:
                artist.set_rasterized(True)
            self._drawn.append(self.figure.add_artist(artist))


def _paints(fill: Floats | None, rim: Floats | None, width: float) -> dict[str, Any]:
    paints = {"facecolors": fill, "edgecolors": rim}
    return {name: "none" if paint is None else paint for name, paint in paints.items()} | {
        "linewidths": width
    }
