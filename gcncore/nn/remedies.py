"""The mathematics of the remedies that need any: PairNorm and DropEdge."""

import numpy as np
import torch
from scipy.sparse import eye_array
from torch import Tensor

from gcncore.graph import Graph
from gcncore.nn.sparse import Sparse

_FORMS: dict[str, list[tuple[float, float, float, float] | None]] = {
    "renormalized": [(1, 0.5, 0.5, 0)],
    "single-parameter": [(0, 0.5, 0.5, 1)],
    "first-order": [None, (0, 0.5, 0.5, 0)],
    "symmetric": [(0, 0.5, 0.5, 0)],
    "random-walk": [(0, 1, 0, 0)],
    "adjacency": [(0, 0, 0, 0)],
    "self-loops": [(1, 0, 0, 0)],
}
"""Each propagation's operators as D^−a (A + sI) D^−b + cI, written (s, a, b, c), or None for I."""


def pair_norm(H: Tensor) -> Tensor:
    """Centre the columns, then scale the mean squared norm of a row to 1."""
    C = H - H.mean(dim=-2, keepdim=True)
    return C * (C.square().sum(dim=(-2, -1), keepdim=True) / C.shape[-2] + 1e-12).rsqrt()


class EdgeDropper:
    """A propagation's operators on a subset of the edges, normalised afresh without leaving the device."""

    def __init__(self, graph: Graph, propagation: str, device: torch.device) -> None:
        n, self.edge_count, self.forms = graph.node_count, graph.edge_count, _FORMS[propagation]
        looped = graph.adjacency + eye_array(n, format="csr")
        u, v = (end.astype(np.int64) for end in looped.tocoo().coords)
        keys = graph.edges.astype(np.int64) @ [n, 1]
        edges = np.searchsorted(keys, np.minimum(u, v) * n + np.maximum(u, v)) * (u != v)
        self.looped = Sparse.of(looped, device)
        self.edge_of_entry = torch.tensor(edges, device=device)
        self.diagonal = torch.tensor(u == v, dtype=torch.float32, device=device)
        self.weights = self.looped.values - self.diagonal
        self.ones = torch.ones((n, 1), dtype=torch.float32, device=device)

    def operators(self, kept: Tensor) -> list[Sparse]:
        """`kept` is 1 or 0 for each row of `graph.edges`."""
        A = self.weights * kept.index_select(0, self.edge_of_entry)
        values = [self.diagonal if form is None else self._normalized(A, *form) for form in self.forms]
        return [self.looped.with_values(each) for each in values]

    def _normalized(self, A: Tensor, s: float, a: float, b: float, c: float) -> Tensor:
        A, pattern = A + s * self.diagonal, self.looped.pattern
        d = pattern.product(A, self.ones).squeeze(1)
        d = d + (d == 0)
        left, right = (d**-a).index_select(0, pattern.rows), (d**-b).index_select(0, pattern.columns)
        return left * A * right + c * self.diagonal
