"""The components of a graph, side by side in a box of the stage's shape."""

import numpy as np

from gcncore.arrays import Floats

ASPECT = 1.4
_MARGIN = 1.0
_SLACK = 2.0
"""A small component may take this many times the largest one's area for each node, before it is shrunk."""


def pack(batches: list[Floats]) -> Floats:
    """n × 2 positions from batches of components × nodes × 2, the largest components first."""
    shapes = [X - (X.min(axis=1, keepdims=True) + X.max(axis=1, keepdims=True)) / 2 for X in batches]
    cells = np.array([np.ptp(X, axis=1).max(axis=0) + _MARGIN for X in shapes])
    room = cells.prod(axis=1) / [X.shape[1] for X in shapes]
    scales = np.minimum(np.sqrt(_SLACK * room[0] / room), 1)
    cells *= scales[:, None]
    counts = [len(X) for X in shapes]
    width = max(np.sqrt(ASPECT * cells.prod(axis=1) @ counts), *(cells.max(axis=0) * [1, ASPECT]))
    while (centres := _fill(width * 1.000001, cells, counts)) is None:
        width *= 1.03
    placed = (X * scale + at[:, None] for X, scale, at in zip(shapes, scales, centres, strict=True))
    return np.vstack([X.reshape(-1, 2) for X in placed])


def _fill(box_width: float, cells: Floats, counts: list[int]) -> list[Floats] | None:
    """The centres of `counts[k]` cells of each size, or None if they do not fit into the box.

    Equal cells go as a grid into the first free rectangle that takes one; the rest of it is cut into more.
    """
    free = [(0.0, 0.0, box_width, box_width / ASPECT)]  # left, depth below the top, width, height
    centres = []
    for (w, h), left in zip(cells.tolist(), counts, strict=True):
        grids = []
        while left:
            place = next((k for k, space in enumerate(free) if space[2] >= w and space[3] >= h), None)
            if place is None:
                return None
            x, y, width, height = free[place]
            rows = min(int(height // h), left)
            columns = min(int(width // w), left // rows)
            column, row = np.divmod(np.arange(rows * columns), rows)
            grids.append(np.column_stack([x + (column + 0.5) * w, -y - (row + 0.5) * h]))
            left -= rows * columns
            free[place : place + 1] = [
                (x, y + rows * h, columns * w, height - rows * h),
                (x + columns * w, y, width - columns * w, height),
            ]
        centres.append(np.vstack(grids))
    return centres
