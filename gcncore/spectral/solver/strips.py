"""A large sparse matrix, arranged for thousands of products with a vector."""

import os
from concurrent.futures import ThreadPoolExecutor
from copy import copy
from itertools import pairwise

import numpy as np
from scipy.sparse import coo_array, csr_array, diags_array

from gcncore.common.arrays import Floats

_ROWS = 2**16
"""In the mean. No strip has over twice as many rows, or over twice its share of the entries."""


class Strips:
    """Each strip of rows fits the processor's cache, and within it the entries go column by column.

    The cores share out the strips, as many as OMP_NUM_THREADS allows. That changes no sum's order.

    >>> (Strips(csr_array([[1.0, 2], [3, 0]])) @ np.array([1.0, 10])).tolist()
    [21.0, 3.0]
    """

    def __init__(self, matrix: csr_array) -> None:
        n, self.nnz = matrix.shape[0], matrix.nnz
        work = matrix.indptr / self.nnz + np.arange(n + 1) / n
        cuts = np.unique(np.searchsorted(work, np.linspace(0, 2, -(-n // _ROWS) + 1)))
        self._diagonal = matrix.diagonal()
        rest = csr_array(matrix - diags_array(self._diagonal))
        self._strips = [(slice(*span), rest[slice(*span)].tocsc().tocoo()) for span in pairwise(cuts)]
        allowed = os.environ.get("OMP_NUM_THREADS", "")
        threads = min(len(self._strips), int(allowed) if allowed.isdecimal() else os.cpu_count() or 1)
        self._map = ThreadPoolExecutor(threads).map if threads > 1 else map

    def affine(self, scale: float, shift: float, dtype: type[np.floating]) -> "Strips":
        """scale × M + shift × I, in that precision."""
        other = copy(self)
        other._diagonal = (scale * self._diagonal + shift).astype(dtype)
        other._strips = [
            (rows, coo_array(((scale * strip.data).astype(dtype), strip.coords), shape=strip.shape))
            for rows, strip in self._strips
        ]
        return other

    def __matmul__(self, x: Floats) -> Floats:
        return self.product_less(x, np.zeros_like(x))

    def product_less(self, x: Floats, y: Floats) -> Floats:
        """Mx − y, written over y."""

        def work(part: tuple[slice, coo_array]) -> None:
            rows, strip = part
            sums = self._diagonal[rows] * x[rows]
            sums += strip @ x
            np.subtract(sums, y[rows], out=y[rows])

        list(self._map(work, self._strips))
        return y
