"""What a trained network attends to, and which nodes swayed a prediction."""

from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor

from gcncore.arrays import frozen
from gcncore.graph import Graph
from gcncore.learning.attention import CompleteAttention, EdgeAttention
from gcncore.learning.run import Run
from gcncore.learning.sway import Sway
from gcncore.nn.models.attention import SelfAttention
from gcncore.nn.models.gat import GAT
from gcncore.nn.restoring import restored
from gcncore.nn.sparse import Matrix


@dataclass(frozen=True, eq=False)
class _Scaled:
    """diag(s) X, for the left of `@`, which is all that a network asks of its features."""

    s: Tensor
    X: Matrix

    def __matmul__(self, W: Tensor) -> Tensor:
        return self.s * (self.X @ W)


def sway(graph: Graph, run: Run, node: int) -> Sway:
    """Gradient × input: Σ_f X_jf ∂m/∂X_jf for each node j, with m the lead of `node`'s likeliest class."""
    network: Any = restored(graph, run)
    s = torch.ones((graph.node_count, 1), requires_grad=True)
    network.features = _Scaled(s, network.features)
    with torch.enable_grad():
        logits = network()[node]
        predicted, runner_up = logits.argsort(descending=True, stable=True)[:2].tolist()
        lead = logits[predicted] - logits[runner_up]
        (gradient,) = torch.autograd.grad(lead, s)
    return Sway(node, predicted, runner_up, float(lead.detach()), frozen(gradient.numpy().ravel()))


def edge_attention(graph: Graph, run: Run, layer: int) -> EdgeAttention:
    """A GAT's weights in one layer, counted from 0."""
    network = restored(graph, run)
    assert isinstance(network, GAT)
    attention = next(a for l, (a, _) in enumerate(network.attending()) if l == layer)
    return EdgeAttention(network.neighbourhoods.pairs, frozen(attention.numpy()))


def complete_attention(graph: Graph, run: Run, layer: int) -> CompleteAttention:
    """Self-attention's queries and keys in one layer, counted from 0, and a check of its GCN form."""
    network = restored(graph, run)
    assert isinstance(network, SelfAttention)
    H = [network.features, *network.layers()][layer]
    queries, keys, values = (frozen(M.numpy()) for M in network.projections(layer, H))
    return CompleteAttention(queries, keys, values, frozen(network.convolve(layer, H).numpy()))
