"""Time and memory of reading a weighted CSV edge list, beside NetworkX.

    python benchmarks/reading.py [--formats]

Each reading runs in a fresh process, and the best of three counts. The time leaves out imports, and the
memory is the peak of the whole process.
"""

import argparse
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

SIZES = (100_000, 1_000_000)


def gcncore_reader() -> Callable[[Path], int]:
    from gcncore.io.reading import Upload, import_graph, read_graph

    import_graph(Upload("warm.csv", b"a,b,1"))  # loads the libraries
    return lambda path: read_graph(path).edge_count


def networkx_reader() -> Callable[[Path], int]:
    import networkx as nx

    def read(path: Path) -> int:
        graph = nx.read_edgelist(path, delimiter=",", data=[("weight", float)])
        return int(nx.to_scipy_sparse_array(graph).nnz) // 2

    nx.to_scipy_sparse_array(nx.path_graph(2))  # loads SciPy
    return read


READERS = {"gcncore": gcncore_reader, "networkx": networkx_reader}


def write_edges(path: Path, count: int) -> None:
    """Random edges with a mean degree of 10, text ids and no loops."""
    rng, n = np.random.default_rng(0), count // 5
    u = rng.integers(n, size=count)
    v, weights = (u + rng.integers(1, n, size=count)) % n, rng.uniform(0.1, 10, count)
    with path.open("w") as file:
        file.writelines(f"n{a},n{b},{w:.3f}\n" for a, b, w in zip(u, v, weights, strict=True))


def in_a_process(*arguments: object) -> list[float]:
    command = [sys.executable, __file__, "--child", *map(str, arguments)]
    return [float(word) for word in subprocess.check_output(command).split()]


def child(job: str, path: str, *more: str) -> None:
    if job == "convert":
        from gcncore.io.reading import read_graph
        from gcncore.io.writing import write_graph

        write_graph(read_graph(path), more[0])
        return
    read, start = READERS[job](), time.perf_counter()
    edges = read(Path(path))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    print(time.perf_counter() - start, peak, edges)


def main(formats: bool) -> None:
    print(
        "| Edges | Format | Seconds | Peak MB | NetworkX seconds | NetworkX MB | Speed-up |\n"
        + "|---" * 7
        + "|"
    )
    with tempfile.TemporaryDirectory() as folder:
        for count in SIZES:
            write_edges(path := Path(folder, "edges.csv"), count)
            runs = [[in_a_process(reader, path) for reader in READERS] for _ in range(3)]
            (ours, memory, edges), (theirs, their_memory, their_edges) = map(min, zip(*runs, strict=True))
            assert edges == their_edges
            peer = f"{theirs:.2f} | {their_memory:.0f} | {theirs / ours:.1f}×"
            print(f"| {count:,} | csv | {ours:.2f} | {memory:.0f} | {peer} |", flush=True)
            for format in ("graphml", "gexf", "json") if formats else ():
                in_a_process("convert", path, other := path.with_suffix(f".{format}"))
                seconds, memory, _ = in_a_process("gcncore", other)
                print(f"| {count:,} | {format} | {seconds:.2f} | {memory:.0f} | | | |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--formats", action="store_true", help="also time GraphML, GEXF and JSON, once each")
    parser.add_argument("--child", nargs="+", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    child(*arguments.child) if arguments.child else main(arguments.formats)
