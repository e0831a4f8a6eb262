"""The layout beside NetworkX's spring layout on Cora, or its growth on scale-free graphs.

python benchmarks/layout.py
python benchmarks/layout.py --nodes 10000 100000 1000000
"""

import argparse
import time
import tracemalloc
from statistics import median

import networkx as nx
import numpy as np
from scipy.sparse.csgraph import shortest_path
from scipy.spatial import KDTree

from gcncore.datasets.catalog import example
from gcncore.datasets.random_graphs import scale_free
from gcncore.visual.layout import computed_layout


def timed(work):
    start = time.perf_counter()
    result = work()
    return time.perf_counter() - start, result


def peak_megabytes(work):
    """What a second, traced run allocates at most, beyond its input."""
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def stress(graph, positions):
    """The mean of (α‖x_i − x_j‖ / d_ij − 1)² over all pairs of the largest component, at the best scale α."""
    nodes = np.flatnonzero(graph.components == 0)
    hops = shortest_path(graph.subgraph(nodes).adjacency, unweighted=True)
    ratios = np.linalg.norm(positions[nodes, None] - positions[nodes], axis=2)[hops > 0] / hops[hops > 0]
    return 1 - ratios.mean() ** 2 / (ratios**2).mean()


def class_agreement(graph, positions):
    """The share of each node's 10 nearest in the picture that have its class."""
    codes = graph.labels.codes
    return (codes[KDTree(positions).query(positions, 11)[1][:, 1:]] == codes[:, None]).mean()


def beside_networkx():
    cora = example("cora")
    peer = nx.from_scipy_sparse_array(cora.adjacency)
    methods = {
        "gcncore": (lambda: computed_layout(cora), 7),
        f"NetworkX {nx.__version__}": (lambda: np.array(list(nx.spring_layout(peer, seed=0).values())), 1),
    }
    print(f"{'Cora':16} {'seconds':>8} {'peak MB':>8} {'stress':>7} {'same class nearby':>18}")
    seconds = []
    for name, (work, repeats) in methods.items():
        times, results = zip(*(timed(work) for _ in range(repeats)), strict=True)
        seconds.append(median(times))
        quality = f"{stress(cora, results[0]):7.3f} {class_agreement(cora, results[0]):18.1%}"
        print(f"{name:16} {seconds[-1]:8.3f} {peak_megabytes(work):8.0f} {quality}")
    chance = ((np.bincount(cora.labels.codes) / cora.node_count) ** 2).sum()
    print(
        f"{seconds[1] / seconds[0]:.0f}× as fast (target 30×). By chance, {chance:.1%} would share a class."
    )


def growth(node_counts):
    print(f"{'nodes':>10} {'edges':>10} {'seconds':>8} {'peak MB':>8}")
    for nodes in node_counts:
        graph = scale_free(nodes, links=5, seed=0)

        def work(graph=graph):
            return computed_layout(graph)

        print(
            f"{nodes:10,} {graph.edge_count:10,} {timed(work)[0]:8.2f} {peak_megabytes(work):8.0f}",
            flush=True,
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--nodes", type=int, nargs="+", help="measure growth at these sizes instead")
    if node_counts := parser.parse_args().nodes:
        growth(node_counts)
    else:
        beside_networkx()
