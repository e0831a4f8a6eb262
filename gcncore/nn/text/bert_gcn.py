"""BertGCN (Lin et al. 2021): a GCN whose documents start from an encoder's vectors, and words from zero.

The encoder stays frozen, or is trained jointly with the GCN through a memory bank.
"""

from collections.abc import Iterator

import torch
from scipy.sparse import csr_array
from torch import Tensor
from torch.nn.functional import nll_loss

from gcncore.common.arrays import Floats, frozen
from gcncore.common.messages import Progress, silent
from gcncore.graph import Graph
from gcncore.models.run import Run
from gcncore.nn.network import Network
from gcncore.nn.sparse import Sparse
from gcncore.nn.text.encoder import Encoder
from gcncore.nn.training import Training
from gcncore.propagation.operators import renormalized
from gcncore.tasks.task import Task
from gcncore.text.baselines import Linear
from gcncore.text.settings import ENCODER_LEARNING_RATE


class BertGCN(Network):
    """Z = Â σ(Â [X; 0] W₁) W₂, where X is the memory bank, centred and scaled as it was at the start.

    The task's features are the documents' vectors. Only their columns of Â meet anything but zero.
    """

    def build(self) -> None:
        assert isinstance(self.features, Tensor), "an encoder's vectors are dense"
        self.bank = self.features
        self.centre = self.bank.mean(dim=0)
        self.spread = (self.bank - self.centre).std().clamp_min(1e-6)
        A = renormalized(self.graph)
        self.A = Sparse.of(A, self.device)
        self.from_documents = Sparse.of(csr_array(A[:, : len(self.bank)]), self.device)
        self.W1 = self.glorot("W1", (self.feature_count, self.width), self.settings.weight_decay)
        self.W2 = self.glorot("W2", (self.width, self.class_count))

    def convolutions(self, bank: Tensor) -> tuple[Tensor, Tensor]:
        H = self.activation(self.from_documents @ ((bank - self.centre) @ (self.W1 / self.spread)))
        return H, self.A @ (self.dropout(H) @ self.W2)

    def layers(self) -> Iterator[Tensor]:
        yield from self.convolutions(self.bank)


class MixedBertGCN(BertGCN):
    """log(λ softmax(Z) + (1 − λ) softmax(XW + b)) for the documents, from a frozen stage's weights."""

    def start_from(self, frozen_run: Run, head: Linear, mix: float) -> "MixedBertGCN":
        for name, weight in self.named_parameters():
            weight.detach().copy_(self.tensor(frozen_run.weights[name]))
        self.W, self.b = self.weight("W", head.weights), self.weight("b", head.bias)
        self.log_shares = self.tensor([mix, 1 - mix]).log()
        return self

    def heads(self, bank: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """The hidden layer, and the log-probabilities of the GCN (every node) and of the encoder's head."""
        H, Z = self.convolutions(bank)
        return H, Z.log_softmax(dim=1), (bank @ self.W + self.b).log_softmax(dim=1)

    def mixed(self, bank: Tensor) -> tuple[Tensor, Tensor]:
        H, G, E = self.heads(bank)
        return H, torch.logaddexp(G[: len(E)] + self.log_shares[0], E + self.log_shares[1])

    def layers(self) -> Iterator[Tensor]:
        yield from self.mixed(self.bank)


BATCH = 16


class JointTraining(Training):
    """The bank holds every document's vector. A step encodes one batch afresh and writes it into the bank,
    so that gradients reach the encoder through those rows alone. After each epoch all of it is refreshed.
    """

    def __init__(
        self, graph: Graph, task: Task, network: MixedBertGCN, encoder: Encoder, progress: Progress = silent
    ) -> None:
        self.model, self.encoder, self._progress = network, encoder, progress
        super().__init__(graph, network.config, str(network.device), False, task, network)
        slow = [*encoder.model.parameters(), network.W, network.b]
        self._optimizer = torch.optim.Adam([network.W1, network.W2], network.settings.learning_rate)
        self._optimizer.add_param_group({"params": slow, "lr": ENCODER_LEARNING_RATE})
        self.best_heads = self._heads()
        """The probabilities of the GCN and of the encoder's head at the best epoch."""

    def __next__(self) -> int:
        epoch = super().__next__()
        if self.run().best_epoch == epoch:
            self.best_heads = self._heads()
        return epoch

    def _learn(self) -> None:
        model, order = self.model.train(), self.model.randoms[0].permutation(self.task.train)
        for first in range(0, len(order), BATCH):
            self._report(first / len(order) / 2, "training the encoder")
            batch = order[first : first + BATCH]
            rows, labels = (
                torch.tensor(each, device=self.device) for each in (batch, self.task.classes.codes[batch])
            )
            bank = model.bank.index_copy(0, rows, self.encoder.encode(batch.tolist()))
            loss: Tensor = nll_loss(
                model.mixed(bank)[1][rows], labels, self.scores.class_weights, reduction="sum"
            ) / len(batch)
            loss.backward()  # type: ignore[no-untyped-call]
            self._optimizer.step()
            self._optimizer.zero_grad()
            model.bank = bank.detach()
        model.bank = self.encoder.encode_all(
            lambda share, _: self._report((1 + share) / 2, "refreshing the bank")
        )

    def _report(self, share: float, doing: str) -> None:
        self._progress((self.epoch - 1 + share) / self.most_epochs, f"Joint epoch {self.epoch}: {doing}")

    @torch.no_grad()
    def _heads(self) -> tuple[Floats, Floats]:
        _, G, E = self.model.eval().heads(self.model.bank)
        return frozen(G.double().exp().cpu().numpy()), frozen(E.double().exp().cpu().numpy())
