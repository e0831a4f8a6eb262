"""Graphs from and to NetworkX."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.sparse import coo_array

from gcncore.common import vocabulary
from gcncore.common.messages import InputError, look_up
from gcncore.graph.columns import as_column, as_text, is_numeric, is_quantity, tidy_classes
from gcncore.graph.edges import merge_edges
from gcncore.graph.value import Graph, check_weights
from gcncore.graph.vectors import block_of, feature_fields


def from_networkx(graph: Any, labels: str | None, features: Sequence[str] | None) -> Graph:
    ids = tuple(as_text(node) for node in graph)
    edges = _edges(graph, ids)
    merged = merge_edges(len(ids), edges.row, edges.col, edges.data, directed=graph.is_directed())
    keys = dict.fromkeys(key for _, data in graph.nodes(data=True) for key in data)
    values = {str(key): [_plain(value) for _, value in graph.nodes(data=key)] for key in keys}
    lists = {name: found for name, cells in values.items() if name != labels and (found := _lists(cells))}
    labels = labels or _named_target({name: cells for name, cells in values.items() if name not in lists})
    chosen = list(values) if features is None else [features] if isinstance(features, str) else features
    for name in (*chosen, *filter(None, [labels])):
        look_up(values, name, "node attribute")
    placed = "pos" in lists and {len(each) for each in lists["pos"]} in ({2}, {3})
    blocks = [
        block_of(name, np.array(list(map(len, found))), np.concatenate(found))
        for name, found in lists.items()
        if name in chosen and not (name == "pos" and features is None)
    ]
    attributes = {name: as_column(cells) for name, cells in values.items() if name not in lists}
    numeric = (
        name for name in chosen if name in attributes and name != labels and is_numeric(attributes[name])
    )
    complete = {name: attributes[name] for name in numeric if np.isfinite(attributes[name]).all()}
    notes = list(merged.notes)
    return Graph(
        merged.adjacency,
        ids,
        attributes=attributes,
        label_column=labels,
        **feature_fields(complete, blocks, attributes, notes),
        positions=np.array(lists["pos"]) if placed else None,
        self_loops=merged.self_loops,
        notes=tuple(notes),
        set_aside={name: "not among the chosen features" for name in attributes if name not in chosen},
    )


def _named_target(values: dict[str, list[Any]]) -> str | None:
    """An attribute called like `class`, unless it holds a name for each node, or a coordinate."""
    for name in vocabulary.called(values, vocabulary.TARGET):
        if name in vocabulary.position_among(values):
            continue
        column = as_column(values[name])
        if is_quantity(name, column) or 1 < len(tidy_classes(column).names) <= max(len(column) / 2, 2):
            return name
    return None


def to_networkx(graph: Graph) -> Any:
    import networkx as nx

    columns = {name: column.tolist() for name, column in graph.attributes.items()}
    extras: dict[str, Any] = {} if graph.names == graph.ids else {"name": graph.names}
    if graph.positions is not None:
        extras["pos"] = list(map(tuple, graph.positions.tolist()))
    if graph.features is not None:
        names = graph.feature_names or [None] * graph.features.shape[1]
        if apart := [j for j, name in enumerate(names) if name not in graph.attributes]:
            extras["features"] = graph.features[:, apart].toarray()
    columns = dict(
        zip(vocabulary.distinct([*columns, *extras]), [*columns.values(), *extras.values()], strict=True)
    )
    network: Any = nx.Graph(name=graph.title)
    for row, node in enumerate(graph.ids):
        cells = ((name, column[row]) for name, column in columns.items())
        network.add_nodes_from(
            [(node, {name: cell for name, cell in cells if np.ndim(cell) or as_text(cell)})]
        )
    pairs = zip(graph.edges.tolist(), graph.weights.tolist(), strict=True)
    network.add_weighted_edges_from((graph.ids[u], graph.ids[v], weight) for (u, v), weight in pairs)
    return network


def _edges(graph: Any, ids: tuple[str, ...]) -> coo_array:
    number = {node: row for row, node in enumerate(graph)}
    triples = [(number[u], number[v], weight) for u, v, weight in graph.edges(data="weight", default=1)]
    try:
        u, v, weights = np.array(triples, dtype=float).reshape(-1, 3).T
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(f"Every edge's weight must be a number ({error}).") from error
    edges = coo_array((weights, (u.astype(int), v.astype(int))), shape=(len(ids), len(ids)))
    check_weights(edges, ids)
    return edges


def _plain(value: Any) -> Any:
    """An array or a tensor as a list or a number, and NaN or pandas' NA as None."""
    value = value.tolist() if hasattr(value, "tolist") else value
    return None if type(value).__name__ in ("NAType", "NaTType") else value


def _lists(values: list[Any]) -> list[Any]:
    """Each node's numbers, or nothing unless the attribute holds lists of numbers."""
    given = [value for value in values if isinstance(value, list | tuple | set) or as_text(value)]
    if not any(given) or not all(isinstance(value, list | tuple | set) for value in given):
        return []
    try:
        return [
            np.array([*each] if isinstance(each, list | tuple | set) else [], float).ravel()
            for each in values
        ]
    except (TypeError, ValueError):
        return []
