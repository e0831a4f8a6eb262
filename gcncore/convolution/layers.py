"""A GCN's forward pass in NumPy, with every stage of a layer kept so that one node's share can be read."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array
from scipy.special import softmax

from gcncore.arrays import Floats, Integers, frozen
from gcncore.graph import Graph
from gcncore.neighbourhood import hops_from

ACTIVATIONS: dict[str, Callable[[Floats], Floats]] = {
    "relu": lambda Z: np.maximum(Z, 0),
    "tanh": np.tanh,
    "elu": lambda Z: np.where(Z > 0, Z, np.expm1(np.minimum(Z, 0))),
    "linear": lambda Z: Z,
    "softmax": lambda Z: np.asarray(softmax(Z, axis=1)),
}


@dataclass(frozen=True, eq=False)
class Inbox:
    """The messages Pᵢⱼ (hⱼW) that reach one node in one channel, the largest first."""

    senders: Integers
    weights: Floats
    values: Floats

    @property
    def messages(self) -> Floats:
        return self.weights * self.values


@dataclass(frozen=True, eq=False)
class Layer:
    """Z = Σₜ Pₜ (H Wₜ), and then the update. Arrays are node × channel."""

    operators: Sequence[csr_array]
    sent: tuple[Floats, ...]
    """H Wₜ for each operator."""
    aggregate: Floats
    updates: tuple[tuple[str, Floats], ...]
    """The name and the result of each step from the aggregate to the output."""

    @property
    def output(self) -> Floats:
        return self.updates[-1][1]

    def inbox(self, node: int, channel: int) -> Inbox:
        rows = [P[[node]] for P in self.operators]
        senders = np.concatenate([row.indices for row in rows])
        weights = np.concatenate([row.data for row in rows])
        values = np.concatenate([V[row.indices, channel] for V, row in zip(self.sent, rows, strict=True)])
        order = np.argsort(-np.abs(weights * values), kind="stable")
        return Inbox(frozen(senders[order]), frozen(weights[order]), frozen(values[order]))


def forward(
    operators: Sequence[csr_array],
    features: Floats | csr_array,
    weights: Sequence[Sequence[Floats]],
    activation: str,
    *,
    classify: bool = False,
    remedies: Collection[str] = (),
) -> Iterator[Layer]:
    """Each layer in turn, from weights by layer and operator. With `classify` the last ends in a softmax."""
    H = features
    hidden: list[Floats] = []
    jumps = "jumping-knowledge" in remedies
    for l, Ws in enumerate(weights, 1):
        is_output = classify and l == len(weights)
        if is_output and jumps and hidden:
            H = np.hstack(hidden)
        sent = tuple(frozen(np.asarray(H @ W, dtype=np.float64)) for W in Ws)
        Z = frozen(np.asarray(sum(P @ V for P, V in zip(operators, sent, strict=True))))
        if is_output:
            updates = [("softmax", ACTIVATIONS["softmax"](Z))]
        else:
            updates = [("pairnorm", _pair_norm(Z))] if "pairnorm" in remedies else []
            updates.append((activation, ACTIVATIONS[activation](updates[0][1] if updates else Z)))
            if "residual" in remedies and hidden:
                updates.append(("residual", updates[-1][1] + hidden[-1]))
        H = updates[-1][1]
        hidden = [*hidden, H] if jumps else [H]
        yield Layer(operators, sent, Z, tuple((name, frozen(values)) for name, values in updates))


def receptive_field(graph: Graph, node: int, layers: int) -> Integers:
    """The layer in which a node first hears from each other along edges: 0 for itself, −1 for not yet."""
    hops = hops_from(graph, node)
    return np.where(hops <= layers, hops, -1).astype(np.int64)


def _pair_norm(H: Floats) -> Floats:
    C = H - H.mean(axis=0)
    return np.asarray(C / np.sqrt(np.vdot(C, C) / len(C) + 1e-12))
