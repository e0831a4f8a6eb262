"""An order-30 heat filter on a 300 × 300 mesh, beside PyGSP: the first time, and with a new response.

python benchmarks/filtering.py
"""

import timeit
import tracemalloc
from statistics import median

import numpy as np
import pygsp
from scipy.fft import dctn, idctn

from gcncore.datasets.shapes import grid
from gcncore.filters import heat
from gcncore.spectral.chebyshev import chebyshev_terms
from gcncore.spectral.filtering import apply_filter
from gcncore.spectral.signals import noise

SIDE, ORDER, TAU = 300, 30, 2.0


def measured(work, truth):
    """The median milliseconds of 15 runs, the peak megabytes allocated, and the largest error."""
    milliseconds = 1e3 * median(timeit.repeat(work, number=1, repeat=15))
    tracemalloc.start()
    error = np.abs(work() - truth).max()
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return milliseconds, peak / 1e6, error


def exactly(signal):
    """The mesh's modes are the two-dimensional DCT-II basis."""
    path = 2 - 2 * np.cos(np.pi * np.arange(SIDE) / SIDE)
    return idctn(heat(TAU)(path[:, None] + path) * dctn(signal.reshape(SIDE, SIDE))).ravel()


def main():
    graph = grid(SIDE, SIDE)
    x = noise(graph, 0)
    terms, peer = (
        chebyshev_terms(graph, x, "combinatorial", ORDER),
        pygsp.graphs.Graph(graph.adjacency.copy()),
    )
    peer.estimate_lmax()

    def peer_filter():
        return pygsp.filters.Filter(peer, heat(TAU)).filter(x, order=ORDER)

    def peer_first():
        peer.compute_laplacian("combinatorial")
        peer.estimate_lmax("bounds")  # its quick bound: Lanczos, the default, takes far longer
        return peer_filter()

    rows = {
        "first time": (lambda: apply_filter(heat(TAU), graph, x, "combinatorial", ORDER), peer_first, 1),
        "new response": (lambda: terms.apply(heat(TAU)), peer_filter, 20),
    }
    print(f"{'':13} {'gcncore (time, peak, error)':>28} {'PyGSP':>28} {'ratio':>7} {'target':>6}")
    for name, (*works, target) in rows.items():
        ours, theirs = (measured(work, exactly(x)) for work in works)
        cells = " ".join("{:9.2f} ms {:5.1f} MB {:6.0e}".format(*each) for each in (ours, theirs))
        print(f"{name:13} {cells} {theirs[0] / ours[0]:6.1f}× {target:5}×")


if __name__ == "__main__":
    main()
