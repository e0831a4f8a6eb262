"""The 32 lowest modes beside PyGSP, or the growth of 16 modes on scale-free graphs with 5 edges a node.

python benchmarks/spectrum.py
python benchmarks/spectrum.py --nodes 10000 100000 1000000

Each run has a process to itself, so that its peak memory includes what compiled solvers allocate.
"""

import argparse
import resource
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import numpy as np

from gcncore.datasets.random_graphs import scale_free
from gcncore.datasets.shapes import grid
from gcncore.spectral.spectrum import spectrum

ROWS = {
    "300 × 300 mesh, D − A": (lambda: grid(300, 300), "combinatorial", 20),
    "20,000-node scale-free, symmetric": (lambda: scale_free(20_000, 3, 0), "symmetric", 2),
    "20,000-node scale-free, D − A": (lambda: scale_free(20_000, 3, 0), "combinatorial", 2),
}


def ours(graph, kind, k):
    start = time.perf_counter()
    values = spectrum(graph, kind, k).values
    return time.perf_counter() - start, values


def pygsp(graph, kind, k):
    from pygsp.graphs import Graph

    peer = Graph(graph.adjacency.copy(), lap_type="normalized" if kind == "symmetric" else kind)
    start = time.perf_counter()
    peer.compute_fourier_basis(k)
    return time.perf_counter() - start, peer.e


def with_peak(solver, *arguments):
    return *solver(*arguments), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e3


def measured(solver, *arguments):
    """Seconds, eigenvalues, and the peak megabytes of the whole process (as Linux counts them)."""
    with ProcessPoolExecutor(1, get_context("forkserver")) as pool:
        return pool.submit(with_peak, solver, *arguments).result()


def beside_pygsp():
    print(f"{'32 lowest modes':34} {'gcncore':>16} {'PyGSP':>16} {'ratio':>7} {'target':>6} {'differ by':>9}")
    for name, (build, kind, target) in ROWS.items():
        graph = build()
        seconds, values, peaks = zip(
            *(measured(solver, graph, kind, 32) for solver in (ours, pygsp)), strict=True
        )
        cells = " ".join(f"{each:6.2f} s {peak:4.0f} MB" for each, peak in zip(seconds, peaks, strict=True))
        difference = np.abs(values[0] - values[1]).max()
        print(f"{name:34} {cells} {seconds[1] / seconds[0]:6.1f}× {target:5}× {difference:9.0e}", flush=True)


def growth(sizes):
    for nodes in sizes:
        graph = scale_free(nodes, 5, 0)
        seconds, _, peak = measured(ours, graph, "symmetric", 16)
        print(f"{nodes:9,} nodes {graph.edge_count:9,} edges {seconds:7.1f} s {peak:6.0f} MB", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--nodes", type=int, nargs="+", help="measure growth at these sizes instead")
    if sizes := parser.parse_args().nodes:
        growth(sizes)
    else:
        beside_pygsp()
