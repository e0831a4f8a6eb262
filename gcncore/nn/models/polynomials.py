"""Polynomials of the symmetric Laplacian as layers (Defferrard et al. 2016). Order K reaches K hops.

Both multiply by the weights first, so that the Laplacian only ever meets narrow matrices.
"""

import numpy as np
import torch
from numpy.polynomial.chebyshev import chebvander
from scipy.sparse import eye_array
from torch import Tensor

from gcncore.arrays import Floats
from gcncore.graph import Graph
from gcncore.nn.models.filtering import POINTS, Filtering, typical_gain
from gcncore.nn.sparse import Matrix, Sparse
from gcncore.spectral.laplacians import eigenvalue_ceiling, laplacian, largest_eigenvalue


class Polynomial(Filtering):
    """H ← σ(Σₖ Lᵏ H Wₖ), by Horner's rule."""

    def build(self, graph: Graph) -> None:
        self.frequencies = np.linspace(0, eigenvalue_ceiling(graph, "symmetric"), POINTS)
        self.L = Sparse.of(laplacian(graph), self.device)
        self.W = self.layer_weights("W", self.shapes(), self.config.order + 1)

    def response(self, l: int) -> Floats:
        return typical_gain(np.vander(self.frequencies, self.config.order + 1, increasing=True), self.W[l])

    def convolve(self, l: int, H: Matrix) -> Tensor:
        *lower, highest = self.W[l]
        Z = H @ highest
        for W in reversed(lower):
            Z = H @ W + self.L @ Z
        return Z


class ChebNet(Filtering):
    """H ← σ(Σₖ Tₖ(L̃) H Wₖ) with L̃ = 2L/λmax − I, by Clenshaw's recurrence."""

    def build(self, graph: Graph) -> None:
        self.frequencies = np.linspace(0, largest_eigenvalue(graph), POINTS)
        scaled = 2 / self.frequencies[-1] * laplacian(graph) - eye_array(graph.node_count)
        self.L = Sparse.of(scaled, self.device)
        self.W = self.layer_weights("W", self.shapes(), self.config.order + 1)

    def response(self, l: int) -> Floats:
        return typical_gain(chebvander(np.linspace(-1, 1, POINTS), self.config.order), self.W[l])

    def convolve(self, l: int, H: Matrix) -> Tensor:
        constant, *middle, highest = self.W[l]
        B = H @ highest
        before = torch.zeros_like(B)
        for W in reversed(middle):
            B, before = H @ W + 2 * (self.L @ B) - before, B
        return H @ constant + self.L @ B - before
