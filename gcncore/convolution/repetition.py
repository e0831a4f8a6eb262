"""What six ways to aggregate do when they are repeated, and how their spectra foretell it."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from gcncore.arrays import Floats, frozen
from gcncore.errors import InputError
from gcncore.graph import Graph
from gcncore.progress import Progress, silent
from gcncore.spectral.propagation import PROPAGATIONS, propagate
from gcncore.spectral.signals import impulse
from gcncore.spectral.solver.largest import largest_value
from gcncore.spectral.solver.problem import Problem

_ROUND_OFF = 1e-9


@dataclass(frozen=True)
class Operator:
    symbol: str
    like: str
    shift: int = 0
    """Its eigenvalues are those of the symmetric propagation `like`, plus this."""


OPERATORS = {
    "adjacency": Operator("A", "adjacency"),
    "self-loops": Operator("A + I", "adjacency", 1),
    "random-walk": Operator("D⁻¹A", "symmetric"),
    "symmetric": Operator("S", "symmetric"),
    "single-parameter": Operator("I + S", "symmetric", 1),
    "renormalized": Operator("Â", "renormalized"),
}
"""By their names in PROPAGATIONS."""


def operator_spectra(graph: Graph, *, progress: Progress = silent) -> Mapping[str, Floats]:
    """Every eigenvalue of each operator. Those of a component stand in the places of its nodes."""
    order = np.argsort(graph.components, kind="stable")
    ends = np.cumsum(np.bincount(graph.components))
    found = {operator.like: np.empty(graph.node_count) for operator in OPERATORS.values()}
    for done, (name, values) in enumerate(found.items()):
        progress(done / len(found), "Finding eigenvalues")
        P = _matrix(graph, name)[order][:, order]
        for start, end in zip([0, *ends], ends, strict=False):
            values[order[start:end]] = np.linalg.eigvalsh(P[start:end, start:end].toarray())
    return {name: frozen(found[each.like] + each.shift) for name, each in OPERATORS.items()}


def impulse_steps(graph: Graph, node: int, steps: int = 10) -> Mapping[str, Floats]:
    """Pᵏδ for k = 0 … steps under each operator, step × node."""
    x = impulse(graph, node)
    frames = {name: frozen(propagate(_matrix(graph, name), x, range(steps + 1))) for name in OPERATORS}
    if not all(np.abs(each).max() < 1e150 for each in frames.values()):
        raise InputError(
            f"With weights up to {graph.weights.max():.3g}, {steps} steps of A are too large to hold as "
            "numbers. Scale the weights down."
        )
    return frames


def fate(eigenvalues: Floats) -> str:
    """What becomes of an impulse in the end, from the eigenvalues of its component.

    >>> [fate(np.array(values)) for values in ([0, 2], [-1, 1], [-0.5, 1], [0.5])]
    ['explodes', 'blinks', 'settles', 'fades']
    """
    radius = np.abs(eigenvalues).max()
    if abs(radius - 1) > _ROUND_OFF:
        return "explodes" if radius > 1 else "fades"
    return "blinks" if eigenvalues.min() < _ROUND_OFF - 1 else "settles"


def largest_with_self_loops(graph: Graph) -> float:
    """λmax of I − Â, which is the symmetric Laplacian of the graph with a loop at every node."""
    return largest_value(Problem(graph.adjacency, graph.degrees + 1))


def _matrix(graph: Graph, name: str) -> csr_array:
    return PROPAGATIONS[name].operators(graph)[0]
