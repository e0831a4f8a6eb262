"""Loss and scores: summed on the device, and kept by epoch on the host, which picks the best epoch."""

import math
from collections.abc import Sequence

import numpy as np
import torch
from scipy.special import entr
from torch import Tensor
from torch.nn.functional import cross_entropy

from gcncore.common.arrays import Floats, frozen
from gcncore.tasks.splits import PARTS, TRAIN, VALIDATION
from gcncore.tasks.task import Split


class Scores:
    """Outputs are node × class, or node × 1 for a quantity, with an axis in front if seeds are batched."""

    def __init__(self, split: Split, device: torch.device) -> None:
        parts = split.train, split.validation, split.test
        nodes, sizes = np.concatenate(parts), [len(part) for part in parts]
        self.nodes, self.is_quantity = torch.tensor(nodes, device=device), split.values is not None
        if split.values is None:
            self.labels = torch.tensor(split.classes.codes[nodes], dtype=torch.int64, device=device)
            weights = [split.node_weights(part) for part in parts if len(part)]
        else:
            mean, deviation = split.scale
            y = (split.values - mean) / deviation
            self.labels = torch.tensor(y[nodes], dtype=torch.float32, device=device)
            weights = [np.full(len(part), 1 / (y[part].var() or np.inf)) for part in parts if len(part)]
        self.weights = torch.tensor(np.concatenate(weights), dtype=torch.float32, device=device)
        self.train_nodes, self.train_labels = self.nodes[: len(split.train)], self.labels[: len(split.train)]
        self._parts = torch.tensor(np.repeat(np.eye(3), sizes, axis=0), device=device)
        shares = np.zeros(split.output_width)
        shares[split.classes.codes[split.train] if split.values is None else [0] * sizes[0]] = weights[0]
        self._shares = torch.tensor(shares / sizes[0], dtype=torch.float32, device=device)
        """By class, or for a quantity: what the loss of one training node counts for."""
        self.class_weights = self._shares * sizes[0]
        """With a mean of 1 over the training nodes."""

    def training_loss(self, outputs: Tensor) -> Tensor:
        """The `loss`, from every node's outputs."""
        return self.loss(outputs.index_select(-2, self.train_nodes))

    def loss(self, training_outputs: Tensor) -> Tensor:
        """The weighted mean loss of the training nodes: the only way from a label to a weight.

        The losses of batched seeds add up, so each has the gradient that it would have alone.
        """
        if self.is_quantity:
            return -(self._fit(training_outputs.mT, self.train_labels) * self._shares).sum()
        labels = self.train_labels.expand(training_outputs.shape[:-1]).flatten()
        return cross_entropy(training_outputs.flatten(0, -2).float(), labels, self._shares, reduction="sum")

    def totals(self, outputs: Tensor) -> Tensor:
        """Seed × 3 × part: the sums over the nodes of minus the loss, of the metric's credit, and of hits."""
        Z = outputs.mT.contiguous().index_select(-1, self.nodes)
        fit = self._fit(Z, self.labels)
        if self.is_quantity:
            rows = [fit, self.weights.sign() + self.weights * fit, torch.full_like(fit, torch.nan)]
        else:
            hits = Z.max(-2, keepdim=True).indices.eq_(self.labels).float()
            rows = [self.weights * fit, self.weights * hits, hits]
        return (torch.cat(rows, -2).double() @ self._parts).view(-1, 3, 3)

    def _fit(self, Z: Tensor, labels: Tensor) -> Tensor:
        """1 × node: the true class's log-probability, or minus the squared error.

        Z is class × node, since a softmax down long rows is several times as fast.
        """
        if self.is_quantity:
            return -(Z - labels).square()
        return Z.log_softmax(-2).gather(-2, labels.expand(*Z.shape[:-2], 1, -1))


class History:
    """With `patience`, a run has `stopped` once validation loss and score have both gone that many epochs
    without a new best. Only epochs whose training loss is under half that of guessing count, so a slow start
    is not cut off. Epochs that follow the stop cannot be the best, so it does not matter when it is noticed.
    """

    def __init__(self, split: Split, patience: int | None = None) -> None:
        self.best_epoch, self.stopped = 0, False
        self.diverged_at: int | None = None
        self._sizes = [len(getattr(split, part)) for part in PARTS]
        self._patience = patience if patience and len(split.validation) else math.inf
        self._totals: list[Sequence[Sequence[float]]] = []
        self._rank, self._waited = (-math.inf, -math.inf), 0
        self._likeliest = self._most_correct = -math.inf
        shares = np.bincount(split.classes.codes[split.train], split.node_weights(split.train)) / len(
            split.train
        )
        guessing = entr(shares).sum() if split.values is None else 1
        self._learning_above = -len(split.train) * float(guessing) / 2

    def __len__(self) -> int:
        return len(self._totals)

    def add(self, totals: Sequence[Sequence[float]]) -> bool:
        """Take the next epoch's `Scores.totals`, from epoch 0 on, and say whether it is the best so far."""
        epoch, (logs, correct, _) = len(self), totals
        self._totals.append(totals)
        if self.stopped:
            return False
        if not math.isfinite(sum(logs)):
            self.stopped, self.diverged_at = True, epoch
            return False
        if epoch:
            self._wait(logs, correct)
            # Rounded, so that the round-off of weighted sums leaves equal scores equal.
            if (rank := (round(correct[VALIDATION], 3), logs[VALIDATION])) >= self._rank:
                self._rank, self.best_epoch = rank, epoch
        return self.best_epoch == epoch

    def losses(self) -> dict[str, Floats]:
        return self._means(0 - np.array(self._totals)[:, 0])

    def scores(self) -> dict[str, Floats]:
        return self._means(np.array(self._totals)[:, 1])

    def accuracies(self) -> dict[str, Floats]:
        return self._means(np.array(self._totals)[:, 2])

    def _wait(self, logs: Sequence[float], correct: Sequence[float]) -> None:
        improved = logs[VALIDATION] > self._likeliest or correct[VALIDATION] > self._most_correct
        self._likeliest = max(self._likeliest, logs[VALIDATION])
        self._most_correct = max(self._most_correct, correct[VALIDATION])
        self._waited = 0 if improved or logs[TRAIN] < self._learning_above else self._waited + 1
        self.stopped = self._waited >= self._patience

    def _means(self, totals: Floats) -> dict[str, Floats]:
        return {part: frozen(totals[:, p] / (self._sizes[p] or np.nan)) for p, part in enumerate(PARTS)}
