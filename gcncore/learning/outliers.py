"""Keeping a few far points from squeezing all the others into a corner."""

import numpy as np

from gcncore.arrays import Floats

FAR_SHARE = 0.03
_DAMPING = 0.15


def drawn_closer(positions: Floats) -> Floats:
    """In each picture of … × node × 2, the furthest 3% of nodes come closer, in the same direction.

    A distance r from the median that is beyond that quantile R becomes R (1 + 0.15 log(r / R)).

    >>> points = np.column_stack([[*range(-50, 50), 5000], np.zeros(101)])
    >>> drawn_closer(points)[[10, 100], 0].round().tolist()
    [-40.0, 83.0]
    """
    centre = np.median(positions, axis=-2, keepdims=True)
    offsets = positions - centre
    r = np.hypot(offsets[..., 0], offsets[..., 1])
    R = np.quantile(r, 1 - FAR_SHARE, axis=-1, keepdims=True)
    excess = np.divide(r, R, out=np.ones_like(r), where=(r > R) & (1e-6 * r < R))
    return np.asarray(centre + offsets * ((1 + _DAMPING * np.log(excess)) / excess)[..., None])
