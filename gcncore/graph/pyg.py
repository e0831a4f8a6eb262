"""A Graph from PyTorch Geometric's `Data`, by duck typing: neither PyG nor torch is imported."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array

from gcncore.common.messages import InputError
from gcncore.graph.edges import merge_edges
from gcncore.graph.value import Graph

MASKS = ("train_mask", "val_mask", "test_mask")


def as_graph(graph: Any) -> Graph:
    """A Graph as it is, or that of a PyG `Data`."""
    return graph if isinstance(graph, Graph) else from_pyg(graph)


def from_pyg(data: Any) -> Graph:
    arcs = _array(data, "edge_index")
    if arcs is None:
        raise InputError(
            f"A Graph or a PyG Data with an edge_index was expected, not a {type(data).__name__}. Of a data "
            "set give dataset[0], and of a HeteroData give data.to_homogeneous()."
        )
    if arcs.ndim != 2 or len(arcs) != 2 or arcs.dtype.kind not in "iu":
        raise InputError(f"edge_index must be 2 × edges whole numbers, not {arcs.shape} of {arcs.dtype}.")
    x = _array(data, "x")
    n = getattr(data, "num_nodes", None) or (int(arcs.max(initial=-1)) + 1 if x is None else len(x))
    if arcs.size and not 0 <= arcs.min() <= arcs.max() < n:
        raise InputError(f"edge_index must hold node numbers from 0 to {n - 1:,}. Correct it, or num_nodes.")
    weights, weight_notes = _weights(data, arcs.shape[1])
    A = coo_array((weights, tuple(arcs)), shape=(n, n)).tocsr()
    directed = (A != A.T).nnz > 0
    once = slice(None) if directed else arcs[0] <= arcs[1]
    merged = merge_edges(n, arcs[0, once], arcs[1, once], weights[once], directed=directed)
    labels, label_notes = _labels(data, n)
    graph = Graph.from_scipy(merged.adjacency, x[:, None] if x is not None and x.ndim == 1 else x, labels)
    if labels is not None and labels.dtype.kind in "iu":  # under this name, no count of them is a quantity
        graph = replace(graph, attributes={"class": graph.attributes["label"]}, label_column="class")
    positions = _array(data, "pos")
    return replace(
        graph,
        attributes={**graph.attributes, **_masks(data, n)},
        positions=positions if positions is not None and positions.shape in ((n, 2), (n, 3)) else None,
        self_loops=merged.self_loops,
        notes=(*merged.notes, *graph.notes, *weight_notes, *label_notes),
        preparation="given",
    )


def _array(data: Any, name: str) -> NDArray[Any] | None:
    value = getattr(data, name, None)
    if value is not None and hasattr(value, "detach"):
        value = value.detach().cpu().to_dense()
        value = value.double() if value.is_floating_point() else value
    return None if value is None else np.asarray(value)


def _weights(data: Any, count: int) -> tuple[NDArray[Any], list[str]]:
    """`edge_weight`, or an `edge_attr` of one column that can be weights."""
    weights, attributes = _array(data, "edge_weight"), _array(data, "edge_attr")

    def usable(values: NDArray[Any]) -> bool:
        return values.size == count and bool((np.isfinite(values) & (values >= 0)).all())

    if weights is not None and not usable(weights):
        raise InputError(
            f"edge_weight must be {count:,} numbers, one for each edge, and none negative or NaN."
        )
    if weights is not None:
        return weights.ravel().astype(float), []
    if attributes is not None and usable(attributes) and attributes.all():
        return attributes.ravel().astype(float), ["The weights are edge_attr."]
    return np.ones(count), [] if attributes is None else [
        "Left out edge_attr, which is no column of weights."
    ]


def _labels(data: Any, n: int) -> tuple[NDArray[Any] | None, list[str]]:
    y = _array(data, "y")
    if y is None:
        return None, []
    if y.shape in ((n,), (n, 1)):
        return y, []
    if y.ndim == 2 and len(y) == n and np.isin(y, (0, 1)).all() and y.sum(axis=1).max() == 1:
        return np.where(y.any(axis=1), y.argmax(axis=1), -1), []
    return None, ["Left out y, which is not one label for each node."]


def _masks(data: Any, n: int) -> dict[str, NDArray[Any]]:
    """Masks with a column for each of several splits become train_mask_0, train_mask_1, …"""
    masks = {name: mask for name in MASKS if (mask := _array(data, name)) is not None}
    for name, mask in masks.items():
        if mask.shape[:1] != (n,) or mask.ndim > 2 or not np.isin(mask, (0, 1)).all():
            raise InputError(f"{name} must be True or False for each of the {n:,} nodes, not a list of them.")
    splits = max((mask.size // n for mask in masks.values()), default=0)
    return {
        name + f"_{k}" * (splits > 1): mask.reshape(n, -1)[:, k % (mask.size // n)].astype(float)
        for k in range(splits)
        for name, mask in masks.items()
    }
