"""The spectral CNN (Bruna et al. 2014): a free gain for each frequency."""

import numpy as np
import torch
from torch import Tensor

from gcncore.arrays import Floats
from gcncore.graph import Graph
from gcncore.nn.models.filtering import Filtering
from gcncore.nn.sparse import Matrix
from gcncore.spectral.spectrum import spectrum


class SpectralCNN(Filtering):
    """H ← σ(U diag(θ) Uᵀ H W), with U the modes of the symmetric Laplacian and θ starting at 1.

    Modes of one eigenvalue share a gain, or else the result would depend on an arbitrary choice of basis.
    """

    def build(self, graph: Graph) -> None:
        modes = spectrum(graph)
        is_new = np.diff(modes.values, prepend=-1) > 1e-8
        self.frequencies = modes.values[is_new]
        self.frequency_of_mode = torch.tensor(np.cumsum(is_new) - 1, device=self.device)
        self.U = self.tensor(modes.vectors)
        self.W = self.layer_weights("W", self.shapes())
        flat = np.ones((len(self.frequencies), 1))
        self.theta = [self.weight(f"theta{l + 1}", flat) for l in range(self.config.depth)]

    def response(self, l: int) -> Floats:
        return self.theta[l].detach().cpu().numpy().flatten()

    def convolve(self, l: int, H: Matrix) -> Tensor:
        gains = self.theta[l].index_select(0, self.frequency_of_mode)
        return self.U @ (gains * (self.U.T @ (H @ self.W[l][0])))
