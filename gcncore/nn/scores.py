"""Loss and accuracy, summed on the device."""

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from gcncore.learning.task import Split


class Scores:
    """Logits are node × class, with an axis of seeds in front if there are several `copies`."""

    def __init__(self, task: Split, device: torch.device, copies: int = 1) -> None:
        parts = task.train, task.validation, task.test
        nodes = np.concatenate(parts)
        self.sizes = [len(part) for part in parts]
        self.nodes = torch.tensor(nodes, device=device)
        self.labels = torch.tensor(task.classes.codes[nodes], dtype=torch.int64, device=device)
        self.train_nodes, self.train_labels = self.nodes[: len(task.train)], self.labels[: len(task.train)]
        self._label_rows = self.labels.expand((copies, 1, -1) if copies > 1 else (1, -1))
        self._every_copys_labels = self.train_labels.repeat(copies)

    def training_loss(self, logits: Tensor) -> Tensor:
        """The mean cross-entropy, given the training nodes' logits: the only way from a label to a weight.

        The losses of several copies add up, so each has the gradient that it would have alone.
        """
        if logits.ndim == 2:
            return cross_entropy(logits, self.train_labels)
        return cross_entropy(logits.flatten(0, 1), self._every_copys_labels, reduction="sum") / self.sizes[0]

    def totals(self, logits: Tensor) -> Tensor:
        """2 × part: the sum of the true classes' log-probabilities, and how many nodes are right."""
        Z = logits.index_select(-2, self.nodes)
        by_class = Z.mT.contiguous()  # a softmax down long rows is several times as fast
        logs = by_class.log_softmax(-2).gather(-2, self._label_rows)
        by_node = torch.cat([logs, Z.argmax(-1).unsqueeze(-2) == self._label_rows], -2)
        return torch.stack([part.sum(-1) for part in by_node.split_with_sizes(self.sizes, -1)], -1)
