"""Self-attention (Vaswani et al. 2017): a convolution on the complete graph, weighted by the features."""

import torch
from torch import Tensor

from gcncore.graph import Graph
from gcncore.nn.network import Stack
from gcncore.nn.sparse import Matrix


class SelfAttention(Stack):
    """H ← σ(softmax(HQ (HK)ᵀ / √d) H W). It never sees the edges."""

    def build(self, graph: Graph) -> None:
        shapes = self.shapes()
        keys = [(rows, self.config.hidden) for rows, _ in shapes]
        self.W = self.layer_weights("W", shapes)
        self.Q = self.layer_weights("Q", keys)
        self.K = self.layer_weights("K", keys)

    def attention(self, l: int, H: Matrix) -> Tensor:
        """The n × n operator of layer l. Each row sums to 1."""
        queries, keys = H @ self.Q[l][0], H @ self.K[l][0]
        return torch.softmax(queries / self.config.hidden**0.5 @ keys.T, dim=1)

    def convolve(self, l: int, H: Matrix) -> Tensor:
        return self.attention(l, H) @ (H @ self.W[l][0])
