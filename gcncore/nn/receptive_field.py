"""The part of a pass on which the loss depends: k layers below the output, the nodes within k hops."""

import numpy as np
import torch

from gcncore.models.catalog import MODELS
from gcncore.nn.network import Network
from gcncore.nn.sparse import Sparse
from gcncore.nn.weights import Part

_MOST_HOPS = 3
"""Each hop holds a copy of a part of the operators."""


class ReceptiveField:
    """A smaller graph to pass through, with the same outputs and gradients for the training nodes."""

    def __init__(self, network: Network) -> None:
        n, depth, device = network.graph.node_count, network.settings.depth, network.device
        whole = [P.matrix(network.graph) for P in network.config.operators]
        self.features = network.features
        self.operators: dict[int, list[Sparse]] = {}
        """For the last few layers: the rows that are needed, and the columns that those read."""
        self.inputs: dict[int, Part] = {}
        """By layer: the part of its whole input that it gets."""
        nodes = network.task.train
        for layer in range(depth, 0, -1):
            needed = [P[nodes] for P in whole]
            nodes = np.unique(np.concatenate([P.indices for P in needed]))
            if len(nodes) > 0.75 * n or layer == depth - _MOST_HOPS + 1:
                self.operators[layer] = [Sparse.of(P, device) for P in needed]
                return
            self.operators[layer] = [Sparse.of(P[:, nodes].sorted_indices(), device) for P in needed]
            self.inputs[layer] = Part(torch.tensor(nodes, dtype=torch.int32, device=device), n)
        if isinstance(self.features, Sparse):
            X = network.task.features
            places = np.flatnonzero(np.repeat(np.isin(np.arange(n), nodes), np.diff(X.indptr)))
            self.features = Sparse.of(X[nodes], device)
            self.inputs[1] = Part(torch.tensor(places, dtype=torch.int32, device=device), X.nnz)
        else:
            self.features = self.features[self.inputs[1].places]

    @staticmethod
    def pays(network: Network) -> bool:
        """It holds for layers ΣP(HW) + b, and is worth making where few of many nodes train."""
        config, n = network.config, network.graph.node_count
        plain = MODELS[config.model].passes_messages and not config.remedies and not config.root_weight
        return plain and network.hidden_layers > 0 and n > max(1000, 4 * len(network.task.train))
