"""The graph convolutional network (Kipf and Welling 2017), with any propagation and any remedies."""

from collections import deque
from collections.abc import Iterator
from functools import reduce
from itertools import chain

import torch
from torch import Tensor

from gcncore.graph import Graph
from gcncore.nn.network import Stack, mask
from gcncore.nn.remedies import EdgeDropper, pair_norm
from gcncore.nn.sparse import Matrix, Sparse
from gcncore.nn.two_hops import TwoHops
from gcncore.spectral.propagation import PROPAGATIONS


class GCN(Stack):
    """H ← σ(Σᵢ Pᵢ H Wᵢ) for the propagation's operators Pᵢ, by default the single Â."""

    def build(self, graph: Graph) -> None:
        propagation, remedies = self.config.propagation, self.config.remedies
        operators = PROPAGATIONS[propagation].operators(graph)
        self.operators = [Sparse.of(P, self.device) for P in operators]
        self.training_rows = [Sparse.of(P[self.task.train], self.device) for P in operators]
        plain = self.config.depth == 2 and len(operators) == 1 and not remedies
        sparse = isinstance(self.features, Sparse)
        self.two_hops = TwoHops.of(operators[0], self.task, self.device) if plain and sparse else None
        self.dropper = EdgeDropper(graph, propagation, self.device) if "dropedge" in remedies else None
        self.jumps = "jumping-knowledge" in remedies and self.config.depth > 2
        shapes = self.shapes()
        if self.jumps:
            shapes[-1] = (self.config.hidden * (self.config.depth - 1), self.class_count)
        self.W = self.layer_weights("W", shapes, len(self.operators))
        if "residual" in remedies:
            # At full size the sum of the branches grows exponentially: a first loss of 10,000 at 32 layers.
            for W in chain.from_iterable(self.W[1:-1]):
                W.detach().div_(self.config.depth - 2)

    def layers(self, last_operators: list[Sparse] | None = None) -> Iterator[Tensor]:
        operators, remedies = self.operators, self.config.remedies
        if self.dropper and self.training:
            operators = self.dropper.operators(
                mask(self.draws(self.dropper.edge_count), self.config.edge_dropout)
            )
        H = self.features
        earlier: list[Tensor] = []
        for weights in self.W[:-1]:
            Z = _convolve(operators, H if earlier else self.dropout(H), weights)
            H = self.activation(pair_norm(Z) if "pairnorm" in remedies else Z)
            if "residual" in remedies and earlier:
                H = H + earlier[-1]
            earlier = [*earlier, H] if self.jumps else [H]
            yield H
        H = torch.cat(earlier, dim=-1) if self.jumps else H
        yield _convolve(last_operators or operators, self.dropout(H), self.W[-1])

    def training_logits(self) -> Tensor:
        """The last layer need not compute the other rows, unless DropEdge is changing its operators."""
        if self.two_hops and self.training:
            return self.two_hops.logits(self, *chain.from_iterable(self.W))
        return super().training_logits() if self.dropper else deque(self.layers(self.training_rows), 1)[0]


def _convolve(operators: list[Sparse], H: Matrix, weights: list[Tensor]) -> Tensor:
    return reduce(torch.add, (P.chained(H, W) for P, W in zip(operators, weights, strict=True)))
