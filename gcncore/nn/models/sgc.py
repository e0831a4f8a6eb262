"""Simple graph convolution (Wu et al. 2019): a fixed filter and a linear model."""

from collections.abc import Iterator

from torch import Tensor

from gcncore.graph import Graph
from gcncore.nn.network import Network
from gcncore.nn.sparse import Sparse
from gcncore.spectral.propagation import renormalized


class SGC(Network):
    """Z = Âᴷ X W + b, computed as Âᴷ (XW) because Âᴷ X is dense."""

    def build(self, graph: Graph) -> None:
        bound, decay = self.feature_count**-0.5, self.config.weight_decay
        self.A = Sparse.of(renormalized(graph), self.device)
        self.W = self.uniform("W", (self.feature_count, self.class_count), bound, decay)
        self.b = self.uniform("b", (self.class_count,), bound, decay)

    def layers(self) -> Iterator[Tensor]:
        Z = self.A @ (self.features @ self.W)
        for _ in range(self.config.depth - 1):
            yield Z
            Z = self.A @ Z
        yield Z + self.b

    def layer_names(self) -> list[str]:
        return [*(f"Step {k}" for k in range(1, self.config.depth)), "Output"]
