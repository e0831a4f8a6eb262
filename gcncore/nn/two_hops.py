"""The part of a graph on which the loss of a two-layer GCN depends.

With few labels it is much the smaller, so the training pass leaves the rest out.
"""

from dataclasses import dataclass

import numpy as np
import torch
from scipy.sparse import csr_array
from torch import Tensor

from gcncore.learning.task import Task
from gcncore.nn.network import Network, scaled_mask
from gcncore.nn.sparse import Sparse

_FEWEST_NODES = 1000
"""Below this, picking the part out costs more than it saves."""


@dataclass(frozen=True, eq=False)
class TwoHops:
    """The features within two hops of a training node, and the operator from each ring to the next."""

    X: Sparse
    P1: Sparse
    P2: Sparse
    entries: Tensor
    """Where the values of X are among those of all the features."""
    near: Tensor
    """The nodes within one hop."""
    task: Task

    @classmethod
    def of(cls, P: csr_array, task: Task, device: torch.device) -> "TwoHops | None":
        """None where it would save little, or where P serves several copies of the task."""
        X, near = task.features, np.unique(P[task.train].indices)
        n = X.shape[0]
        if n < _FEWEST_NODES or n != P.shape[0] or not 0 < len(near) < n / 2:
            return None
        far = np.unique(P[near].indices)
        entries = np.flatnonzero(np.isin(X.tocoo().row, far))
        X, P1, P2 = (Sparse.of(M, device) for M in (X[far], P[near][:, far], P[task.train][:, near]))
        return cls(X, P1, P2, torch.tensor(entries, device=device), torch.tensor(near, device=device), task)

    def logits(self, network: Network, W1: Tensor, W2: Tensor) -> Tensor:
        """The training nodes' rows of P σ(P X W₁) W₂, with the dropout that the whole graph would get."""
        features, rate = self.task.features, network.config.dropout
        of_X = network.draws(features.nnz).index_select(0, self.entries)
        of_H = network.draws(features.shape[0] * len(W2)).view(-1, len(W2)).index_select(0, self.near)
        X = self.X.with_values(self.X.values * scaled_mask(of_X, rate))
        H = network.activation(self.P1 @ (X @ W1))
        return (self.P2 @ (H * scaled_mask(of_H, rate))) @ W2
