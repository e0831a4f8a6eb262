"""The multilayer perceptron: a GCN without the graph."""

from torch import Tensor

from gcncore.graph import Graph
from gcncore.nn.network import Stack
from gcncore.nn.sparse import Matrix


class MLP(Stack):
    """H ← σ(HW)."""

    def build(self, graph: Graph) -> None:
        self.W = self.layer_weights("W", self.shapes())

    def convolve(self, l: int, H: Matrix) -> Tensor:
        return H @ self.W[l][0]
