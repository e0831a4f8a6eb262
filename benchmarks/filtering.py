"""Chebyshev filtering beside PyGSP, how its cost grows, and how well Molène's temperatures are recovered.

python benchmarks/filtering.py
"""

import timeit
import tracemalloc
from functools import partial
from math import isqrt
from statistics import median

import numpy as np
import pygsp
from scipy.fft import dctn, idctn

from gcncore.datasets.places import molene, molene_temperatures
from gcncore.datasets.shapes import grid
from gcncore.filters import heat
from gcncore.spectral.chebyshev import chebyshev_terms
from gcncore.spectral.filtering import apply_filter
from gcncore.spectral.measures import typical_error
from gcncore.spectral.recovery import degrees_of_freedom, denoise, fill_in, hidden_at_random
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
    side = isqrt(len(signal))
    path = 2 - 2 * np.cos(np.pi * np.arange(side) / side)
    return idctn(heat(TAU)(path[:, None] + path) * dctn(signal.reshape(side, side))).ravel()


def beside_pygsp():
    """An order-30 heat filter on a 300 × 300 mesh: the first time, and with a new response."""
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


def growth():
    """The same filter on ever larger meshes. If its cost is linear, the cost of an edge stays level."""
    print(f"\n{'edges':>9} {'ns an edge':>11} {'bytes an edge':>14} {'error':>6}")
    for side in 150, 300, 600:
        graph = grid(side, side)
        x, m = noise(graph, 0), graph.edge_count
        work = partial(apply_filter, heat(TAU), graph, x, "combinatorial", ORDER)
        milliseconds, megabytes, error = measured(work, exactly(x))
        print(f"{m:9,} {1e6 * milliseconds / m:11.0f} {1e6 * megabytes / m:14.0f} {error:6.0e}")


def recovery():
    """Root mean square errors at each hour, with the page's settings and the hour as the seed."""
    graph, errors = molene(0), []
    freedom = degrees_of_freedom(graph)
    for hour, truth in enumerate(molene_temperatures().T):
        x = truth + truth.std() * noise(graph, hour)
        found, hidden = (
            denoise(graph, x, truth.std(), freedom),
            hidden_at_random(np.isfinite(truth), 0.3, hour),
        )
        filled = fill_in(graph, np.where(hidden, np.nan, truth)).values
        errors.append(
            {
                "noisy": typical_error(x, truth),
                "denoised": typical_error(found.signals[found.best], truth),
                "denoised, with τ picked on the truth": min(typical_error(y, truth) for y in found.signals),
                "hidden: mean of the given": typical_error(truth[~hidden].mean(), truth[hidden]),
                "hidden: filled in": typical_error(filled[hidden], truth[hidden]),
            }
        )
    print(f"\nMolène, mean over {len(errors)} hours")
    for name in errors[0]:
        print(f"{name:37} {np.mean([each[name] for each in errors]):.2f} °C")


if __name__ == "__main__":
    beside_pygsp()
    growth()
    recovery()
