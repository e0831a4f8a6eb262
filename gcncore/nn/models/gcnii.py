"""GCNII (Chen et al. 2020): a GCN with an initial residual and an identity mapping."""

import math
from collections.abc import Iterator

import torch
from torch import Tensor

from gcncore.graph import Graph
from gcncore.nn.network import Network
from gcncore.nn.sparse import Sparse
from gcncore.spectral.propagation import renormalized

_LAMBDA = 0.5
_CONVOLUTION_DECAY = 20
"""The paper decays the convolutions by 0.01, which is this many times its 5e-4 for the linear layers."""


class GCNII(Network):
    """H ← σ(((1 − α) Â H + α H₀)((1 − β) I + β W)) with β = log(λ/l + 1), between two linear layers."""

    def build(self, graph: Graph) -> None:
        d, h, c = self.feature_count, self.config.hidden, self.class_count
        decay = self.config.weight_decay
        self.damped = Sparse.of((1 - self.config.teleport) * renormalized(graph), self.device)
        self.I = torch.eye(h, dtype=torch.float32, device=self.device)
        self.W_in = self.uniform("W_in", (d, h), d**-0.5, decay)
        self.b_in = self.uniform("b_in", (h,), d**-0.5, decay)
        self.W = [
            self.uniform(f"W{l + 1}", (h, h), h**-0.5, _CONVOLUTION_DECAY * decay)
            for l in range(self.config.depth)
        ]
        self.W_out = self.uniform("W_out", (h, c), h**-0.5, decay)
        self.b_out = self.uniform("b_out", (c,), h**-0.5, decay)

    def layers(self) -> Iterator[Tensor]:
        H = self.activation(self.dropout(self.features) @ self.W_in + self.b_in)
        yield H
        initial = self.config.teleport * H
        for l, W in enumerate(self.W, start=1):
            beta = math.log(_LAMBDA / l + 1)
            H = self.activation((self.damped @ self.dropout(H) + initial) @ self.I.lerp(W, beta))
            yield H
        yield self.dropout(H) @ self.W_out + self.b_out

    def layer_names(self) -> list[str]:
        return [*(f"Layer {l}" for l in range(self.config.depth + 1)), "Output"]
