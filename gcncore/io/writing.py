"""Writing a graph, or values by node, to a file or a download."""

import re
from collections.abc import Callable, Mapping
from os import PathLike
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from gcncore.columns import as_column
from gcncore.errors import InputError
from gcncore.graph import Graph
from gcncore.io.atomic import write_atomically, write_together
from gcncore.io.spreadsheets import csv_table, xlsx_table
from gcncore.io.vocabulary import distinct
from gcncore.io.writers import write_csv, write_gexf, write_graphml, write_json
from gcncore.words import counted, look_up

__all__ = ["TABLE_WRITERS", "WRITERS", "graph_files", "node_table", "write_atomically", "write_graph"]

WRITERS: dict[str, Callable[[Graph], dict[str, bytes]]] = {
    "graphml": write_graphml,
    "gexf": write_gexf,
    "json": write_json,
    "csv": write_csv,
}
TABLE_WRITERS = {"csv": csv_table, "xlsx": xlsx_table}


def write_graph(graph: Graph, path: str | PathLike[str]) -> tuple[Path, ...]:
    """Save a graph in the format that the path's extension names, and return the files written.

    The extension is .graphml, .gexf, .json or .csv. Beside `out.csv` goes the node table `out.nodes.csv`.
    """
    path = Path(path)
    edges, *others = _write(graph, path.suffix.lower().removeprefix(".")).items()
    files = {path: edges[1]} | {path.with_name(path.stem + ending): data for ending, data in others}
    write_together(files)
    return tuple(files)


def graph_files(graph: Graph, format: str) -> dict[str, bytes]:
    """{file name: content} for a download, named after the graph's title."""
    stem = re.sub(r"[^\w-]+", "-", graph.title[:80]).strip("-") or "graph"
    return {stem + ending: data for ending, data in _write(graph, format).items()}


def node_table(graph: Graph, columns: Mapping[str, ArrayLike], format: str = "csv") -> bytes:
    """Values by node beside the ids, and the names if they differ. An n × d array makes d numbered columns.

    >>> pair = Graph.from_scipy([[0, 1], [1, 0]])
    >>> print(node_table(pair, {"mode": [0.5, -0.5], "note": ["=1+1", "a"]}).decode())
    id,mode,note
    0,0.5,'=1+1
    1,-0.5,a
    <BLANKLINE>
    """
    write = look_up(TABLE_WRITERS, format, "table format")
    named = [("id", list(graph.ids)), *([("name", list(graph.names))] if graph.names != graph.ids else [])]
    for key, values in columns.items():
        array = values if isinstance(values, np.ndarray) else np.array(values, dtype=object)
        if array.ndim not in (1, 2) or len(array) != graph.node_count:
            raise InputError(f"{key!r} must have a row for each of the {counted(graph.node_count, 'node')}.")
        parts = {key: array} if array.ndim == 1 else {f"{key} {j}": part for j, part in enumerate(array.T, 1)}
        named += [(name, as_column(part).tolist()) for name, part in parts.items()]
    return write(distinct(name for name, _ in named), zip(*(cells for _, cells in named), strict=True))


def _write(graph: Graph, format: str) -> dict[str, bytes]:
    write = look_up(WRITERS, format, "format to write")
    if "" in graph.node_numbers:
        raise InputError("A node has a blank id, which no file can hold. Give it one.")
    try:
        return write(graph)
    except UnicodeEncodeError as error:
        raise InputError(
            f"{error.object[error.start]!r} is half a character. Remove it from the names."
        ) from error
