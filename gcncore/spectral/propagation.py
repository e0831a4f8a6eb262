"""The ways in which a layer gathers from a node's neighbours, as sparse operators."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from numbers import Integral

import numpy as np
from scipy.sparse import csr_array, eye_array

from gcncore.arrays import Floats
from gcncore.errors import InputError
from gcncore.graph import Graph
from gcncore.spectral.laplacians import normalized
from gcncore.spectral.signals import checked_signal


@dataclass(frozen=True)
class Propagation:
    """A layer Σᵢ Pᵢ H Wᵢ. `operators(graph)` gives the Pᵢ, one for each weight matrix."""

    title: str
    formula: str
    operators: Callable[[Graph], tuple[csr_array, ...]]


def renormalized(graph: Graph) -> csr_array:
    """Â = D̃^-½ (A + I) D̃^-½, with D̃ = D + I."""
    return normalized(graph.adjacency + _identity(graph), 0.5, 0.5)


def _identity(graph: Graph) -> csr_array:
    return eye_array(graph.node_count, format="csr")


def _symmetric(graph: Graph) -> csr_array:
    return normalized(graph.adjacency, 0.5, 0.5)


PROPAGATIONS = {
    "renormalized": Propagation(
        "Renormalised",
        r"\tilde D^{-1/2} (A + I) \tilde D^{-1/2} H W",
        lambda graph: (renormalized(graph),),
    ),
    "single-parameter": Propagation(
        "Single parameter",
        r"(I + D^{-1/2} A D^{-1/2}) H W",
        lambda graph: (_identity(graph) + _symmetric(graph),),
    ),
    "first-order": Propagation(
        "First order",
        r"H W_0 + D^{-1/2} A D^{-1/2} H W_1",
        lambda graph: (_identity(graph), _symmetric(graph)),
    ),
    "symmetric": Propagation("Symmetric", r"D^{-1/2} A D^{-1/2} H W", lambda graph: (_symmetric(graph),)),
    "random-walk": Propagation(
        "Mean of neighbours", r"D^{-1} A H W", lambda graph: (normalized(graph.adjacency, 1, 0),)
    ),
    "adjacency": Propagation("Sum of neighbours", r"A H W", lambda graph: (graph.adjacency,)),
    "self-loops": Propagation(
        "Sum with self-loops", r"(A + I) H W", lambda graph: (graph.adjacency + _identity(graph),)
    ),
}


def propagate(operator: csr_array, signal: Floats, steps: Sequence[int]) -> Floats:
    """P^k x for each k in `steps`, stacked in that order.

    >>> propagate(csr_array([[0, 2], [2, 0]]), np.array([1, 0]), [0, 1, 2]).tolist()
    [[1.0, 0.0], [0.0, 2.0], [4.0, 0.0]]
    """
    x, done = checked_signal(signal, operator.shape[0]), 0
    frames = np.empty((len(steps), *x.shape))
    for frame in np.argsort(checked_steps(steps)):
        for _ in range(done, steps[frame]):
            x = operator @ x
        frames[frame], done = x, steps[frame]
    return frames


def checked_steps(steps: Sequence[int]) -> tuple[int, ...]:
    """The numbers of steps, if each is a whole number from 0 up."""
    for step in steps:
        if not isinstance(step, Integral) or int(step) < 0:
            raise InputError(f"A number of steps must be a whole number from 0 up, not {step!r}.")
    return tuple(int(step) for step in steps)
