"""The three Laplacians. Each is M⁻¹(D − A) or its symmetric form, for a diagonal mass M."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, diags_array
from scipy.sparse.linalg import eigsh

from gcncore.arrays import Floats
from gcncore.graph import Graph
from gcncore.words import look_up


@dataclass(frozen=True)
class Laplacian:
    """D^−left (D − A) D^−right, where an isolated node counts as degree 1 and so has a zero row."""

    title: str
    formula: str
    left: float
    right: float


LAPLACIANS = {
    "combinatorial": Laplacian("Combinatorial", r"L = D - A", 0, 0),
    "symmetric": Laplacian("Symmetric", r"L = I - D^{-1/2} A D^{-1/2}", 0.5, 0.5),
    "random-walk": Laplacian("Random walk", r"L = I - D^{-1} A", 1, 0),
}


def laplacian(graph: Graph, kind: str = "symmetric") -> csr_array:
    """D − A (`combinatorial`), I − D^-½ A D^-½ (`symmetric`) or I − D⁻¹A (`random-walk`).

    An isolated node has a zero row in all three, so 0 is an eigenvalue once for each component.

    >>> laplacian(Graph.from_scipy([[0, 3], [3, 0]]), "combinatorial").toarray().tolist()
    [[3.0, -3.0], [-3.0, 3.0]]
    """
    entry = look_up(LAPLACIANS, kind, "Laplacian")
    diagonal = graph.degrees / _nonzero(graph.degrees) ** (entry.left + entry.right)
    return csr_array(diags_array(diagonal) - normalized(graph.adjacency, entry.left, entry.right))


def normalized(adjacency: csr_array, left: float, right: float) -> csr_array:
    """D^−left A D^−right, with D the row sums of A. Equal powers keep A exactly symmetric."""
    A = adjacency
    d = _nonzero(A.sum(axis=1))
    divisors = np.repeat(d**left, np.diff(A.indptr)) * (d**right)[A.indices]
    return csr_array((A.data / divisors, A.indices.copy(), A.indptr.copy()), shape=A.shape)


def largest_eigenvalue(graph: Graph, kind: str = "symmetric") -> float:
    """λmax, without an eigenbasis."""
    L = laplacian(graph, "symmetric" if kind == "random-walk" else kind)
    if graph.node_count <= 200 or not graph.edge_count:
        return float(np.linalg.eigvalsh(L.toarray())[-1]) if graph.edge_count else 0.0
    return float(eigsh(L, 1, which="LA", tol=1e-8, return_eigenvectors=False)[0])


def _nonzero(degrees: Floats) -> Floats:
    return np.where(degrees > 0, degrees, 1.0)
