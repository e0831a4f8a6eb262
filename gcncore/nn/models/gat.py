"""The graph attention network (Veličković et al. 2018)."""

from collections.abc import Iterator

import numpy as np
import torch
from scipy.sparse import csr_array, eye_array
from torch import Tensor
from torch.nn import functional

from gcncore.arrays import frozen
from gcncore.graph import Graph
from gcncore.nn.network import Network
from gcncore.nn.sparse import Matrix, Sparse


class Neighbourhoods:
    """The pairs (i, j) of A + I, whose weights are ignored, and a softmax over each node's pairs."""

    def __init__(self, graph: Graph, device: torch.device) -> None:
        looped = graph.adjacency + eye_array(graph.node_count, format="csr")
        pairs = np.arange(looped.nnz)
        self.pairs = frozen(np.stack(looped.tocoo().coords))
        receivers, senders = (
            csr_array((np.ones(looped.nnz), (pairs, end)), shape=(looped.nnz, graph.node_count))
            for end in self.pairs
        )
        self.of_receiver, self.of_sender = Sparse.of(receivers, device), Sparse.of(senders, device)
        self.sum_by_receiver = Sparse.of(receivers.T, device)
        self.receivers = self.of_receiver.pattern.columns.long().unsqueeze(1)

    def attention(self, receiving: Tensor, sending: Tensor) -> Tensor:
        """Pair × head: softmaxⱼ LeakyReLU(receivingᵢ + sendingⱼ), from two node × head scores."""
        E = functional.leaky_relu(self.of_receiver @ receiving + self.of_sender @ sending, 0.2)
        rows = self.receivers.expand_as(E)
        largest = torch.full_like(receiving, -torch.inf).scatter_reduce(0, rows, E.detach(), "amax")
        E = (E - self.of_receiver @ largest).exp()
        return E / (self.of_receiver @ (self.sum_by_receiver @ E))

    def gather(self, attention: Tensor, Z: Tensor) -> Tensor:
        """Σⱼ αᵢⱼ Zⱼ for Z of node × head × width, with the heads side by side."""
        sent = (self.of_sender @ Z.flatten(1)).view(-1, *Z.shape[1:])
        return self.sum_by_receiver @ (attention.unsqueeze(2) * sent).flatten(1)


class GAT(Network):
    """hᵢ ← σ(Σⱼ αᵢⱼ hⱼW + b) in each head, with αᵢⱼ = softmaxⱼ LeakyReLU(hᵢW·a + hⱼW·c) over i and its
    neighbours. The last layer has one head. Dropout falls on every layer's input, on α and on the hⱼW
    that are summed.
    """

    def build(self, graph: Graph) -> None:
        config, rows = self.config, self.feature_count
        self.neighbourhoods = Neighbourhoods(graph, self.device)
        self.weights = []
        widths = [(config.heads, config.hidden)] * (config.depth - 1) + [(1, self.class_count)]
        for l, (heads, width) in enumerate(widths, start=1):
            W = self.glorot(f"W{l}", (rows, heads * width), config.weight_decay)
            a, c = (self.glorot(f"{letter}{l}", (heads, width), config.weight_decay) for letter in "ac")
            self.weights.append((W, a, c, self.weight(f"b{l}", np.zeros(heads * width))))
            rows = heads * width

    def layers(self) -> Iterator[Tensor]:
        return (H for _, H in self.attending())

    def attending(self) -> Iterator[tuple[Tensor, Tensor]]:
        """Each layer's α, pair × head, and its activations."""
        H: Matrix = self.features
        for l, (W, a, c, b) in enumerate(self.weights, start=1):
            Z = (self.dropout(H) @ W).view(-1, *a.shape)
            attention = self.neighbourhoods.attention((Z * a).sum(dim=2), (Z * c).sum(dim=2))
            Y = self.neighbourhoods.gather(self.dropout(attention), self.dropout(Z)) + b
            H = self.activation(Y) if l < self.config.depth else Y
            yield attention, H
