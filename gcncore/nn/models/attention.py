"""Self-attention (Vaswani et al. 2017): a convolution on the complete graph, weighted by the features."""

from torch import Tensor
from torch.nn.functional import pad, scaled_dot_product_attention

from gcncore.graph import Graph
from gcncore.nn.network import Stack
from gcncore.nn.sparse import Matrix


class SelfAttention(Stack):
    """H ← σ((I + softmax(HQ (HK)ᵀ / √d)) H W). It never sees the edges.

    I is the Transformer's skip connection. Without it the nodes average to one point and nothing is learned.
    """

    def build(self, graph: Graph) -> None:
        shapes = self.shapes()
        keys = [(rows, self.config.hidden) for rows, _ in shapes]
        self.W = self.layer_weights("W", shapes)
        self.Q = self.layer_weights("Q", keys)
        self.K = self.layer_weights("K", keys)

    def projections(self, l: int, H: Matrix) -> list[Tensor]:
        """The queries, keys and values of layer l."""
        return [H @ weights[l][0] for weights in (self.Q, self.K, self.W)]

    def convolve(self, l: int, H: Matrix) -> Tensor:
        queries, keys, values = self.projections(l, H)
        d, width = keys.shape[1], values.shape[1]
        # The fused kernel, which stores no n × n matrix, needs four axes and equal widths.
        q, k, v = (pad(M, (0, max(d, width) - M.shape[1]))[None, None] for M in (queries, keys, values))
        return values + scaled_dot_product_attention(q, k, v, scale=d**-0.5)[0, 0, :, :width]
