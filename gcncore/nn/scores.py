"""Loss and accuracy by epoch, the best epoch so far, and when to stop. All stay on the device."""

import math
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from gcncore.arrays import Floats, frozen
from gcncore.learning.splits import PARTS, TRAIN, VALIDATION
from gcncore.learning.task import Split

LOSS, CORRECT = 0, 1


class Scores:
    """`totals[epoch, LOSS or CORRECT, part]` is a sum over that part's nodes."""

    def __init__(self, task: Split, epochs: int, device: torch.device) -> None:
        parts = task.train, task.validation, task.test
        nodes = np.concatenate(parts)
        self.sizes = [len(part) for part in parts]
        self.nodes = torch.tensor(nodes, device=device)
        self.labels = torch.tensor(task.classes.codes[nodes], dtype=torch.int64, device=device)
        self.train_nodes, self.train_labels = self.nodes[: len(task.train)], self.labels[: len(task.train)]
        self.totals = torch.zeros((epochs + 1, 2, len(PARTS)), dtype=torch.float64, device=device)

    def training_loss(self, logits: Tensor) -> Tensor:
        """The mean cross-entropy of the training nodes: the only way that a label reaches the weights."""
        return torch.nn.functional.cross_entropy(logits.index_select(0, self.train_nodes), self.train_labels)

    def add(self, epoch: int, logits: Tensor) -> Tensor:
        """Score an epoch and return its rank: the validation nodes that are right, less under 1 for loss."""
        Z = logits.index_select(0, self.nodes)
        by_class = Z.T.contiguous()  # a softmax down long rows is several times as fast
        losses = by_class.log_softmax(dim=0).gather(0, self.labels.unsqueeze(0)).neg_()
        by_node = torch.cat([losses, (Z.argmax(dim=1) == self.labels).unsqueeze(0)])
        totals = self.totals[epoch]
        totals.copy_(
            torch.stack([part.sum(dim=1) for part in by_node.split_with_sizes(self.sizes, 1)], dim=1)
        )
        loss = totals[LOSS, VALIDATION]
        return totals[CORRECT, VALIDATION] - loss / (1 + loss)

    def curves(self, epochs: int, measure: int) -> dict[str, Floats]:
        """The mean of a measure in each part, from epoch 0 to `epochs`."""
        totals = self.totals[: epochs + 1, measure].cpu().numpy()
        return {part: frozen(totals[:, p] / (self.sizes[p] or np.nan)) for p, part in enumerate(PARTS)}


class Best:
    """Copies of some tensors from the epoch of highest rank, the latest if several tie."""

    def __init__(self, tensors: Sequence[Tensor]) -> None:
        self.tensors = [tensor.clone() for tensor in tensors]
        self.rank = tensors[0].new_full((), -math.inf, dtype=torch.float64)
        self.epoch = tensors[0].new_zeros((), dtype=torch.int64)

    def offer(self, epoch: int, rank: Tensor, tensors: Sequence[Tensor]) -> None:
        better = rank >= self.rank
        self.epoch.masked_fill_(better, epoch)
        self.rank = torch.maximum(rank, self.rank)
        share = better.float()  # exactly 0 or 1, and quicker than `where`
        for kept, new in zip(self.tensors, tensors, strict=True):
            kept.lerp_(new, share)


class Patience:
    """Early stopping: validation loss and accuracy have both gone `epochs` epochs without a new best.

    Epochs count only while the training loss is under half that of guessing, so a slow start is not cut off.
    """

    def __init__(self, task: Split, epochs: int) -> None:
        self.epochs, self.waited = epochs, 0
        self.lowest_loss, self.most_correct = math.inf, -1.0
        shares = np.unique(task.classes.codes[task.train], return_counts=True)[1] / len(task.train)
        self.learning_below = -len(task.train) * float(shares @ np.log(shares)) / 2

    def has_run_out(self, totals: Tensor) -> bool:
        losses, correct = totals.tolist()
        improved = losses[VALIDATION] < self.lowest_loss or correct[VALIDATION] > self.most_correct
        self.lowest_loss = min(self.lowest_loss, losses[VALIDATION])
        self.most_correct = max(self.most_correct, correct[VALIDATION])
        self.waited = 0 if improved or losses[TRAIN] > self.learning_below else self.waited + 1
        return self.waited >= self.epochs
