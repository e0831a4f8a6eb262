"""Training an ST-GCN in batches, with a learning rate that warms up and then decays as a cosine.

Data augmentation makes random changes that leave an action what it is, so a few performers stand for many.
"""

import math

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from gcncore.common.messages import Progress, silent
from gcncore.nn.loop import Loop, as_array
from gcncore.nn.skeleton.network import STGCN
from gcncore.skeleton.body import clip
from gcncore.skeleton.run import SkeletonConfig, SkeletonRun
from gcncore.skeleton.sequences import Sequences, make_split

BATCH = 16
LEAST_SEEN = 64
"""An epoch goes through a smaller training set several times, or there would be too few steps to learn."""
SMOOTHING = 0.1
"""The share of each label that is spread over all classes."""


def train(
    sequences: Sequences,
    config: SkeletonConfig | None = None,
    device: str = "auto",
    *,
    progress: Progress = silent,
) -> SkeletonRun:
    return SkeletonTraining(sequences, config, device).finish(progress)


class SkeletonTraining(Loop[SkeletonRun]):
    """An epoch scores the training sequences as they pass, and then the rest as they are."""

    def __init__(
        self, sequences: Sequences, config: SkeletonConfig | None = None, device: str = "auto"
    ) -> None:
        self.sequences, self.config = sequences, config or SkeletonConfig()
        super().__init__(self.config.epochs, device)
        with self._working():
            self.split = split = make_split(sequences)
            self.network = network = STGCN(sequences, self.config, self.device)
            self.clips = network.tensor(np.stack([clip(sequences.body, x) for x in sequences.motions]))
            everything = np.arange(len(sequences))
            self._others = torch.tensor(np.setdiff1d(everything, split.train), device=self.device)
            self._everything = torch.tensor(everything, device=self.device)
            self._logits = self.clips.new_zeros((len(sequences), len(split.classes.names)))
            self._begin(split, network, self.config.learning_rate)

    def _learn(self) -> None:
        network, nodes, labels = self.network.train(), self.scores.train_nodes, self.scores.train_labels
        orders = (
            torch.randperm(len(nodes), generator=network.generators[0], device=self.device)
            for _ in range(math.ceil(LEAST_SEEN / len(nodes)))
        )
        batches = [batch for order in orders for batch in order.tensor_split(math.ceil(len(nodes) / BATCH))]
        for batch in batches:
            done = (self._adam.steps + 0.5) / (len(batches) * self.most_epochs)
            rate = min(10 * done, (1 + math.cos(math.pi * done)) / 2)
            self._adam.learning_rate = rate * self.config.learning_rate
            logits = network(augmented(self.clips[nodes[batch]], network.generators[0]))
            losses = functional.cross_entropy(
                logits, labels[batch], reduction="none", label_smoothing=SMOOTHING
            )
            self._adam.step((self.scores.class_weights[labels[batch]] * losses).mean())
            self._logits.index_copy_(0, nodes[batch], logits.detach())

    def _evaluate(self) -> tuple[Tensor, list[Tensor]]:
        network, unscored = self.network.eval(), self._others if self.epoch else self._everything
        for batch in (unscored[start : start + BATCH] for start in range(0, len(unscored), BATCH)):
            self._logits.index_copy_(0, batch, network(self.clips[batch]))
        return self._logits, [kept.clone() for kept in (self._logits, *network.buffers())]

    def _make_run(self, seed_index: int) -> SkeletonRun:
        logits, *statistics = self._kept(seed_index)
        fields = self._fields(seed_index, logits)
        names = (name for name, _ in self.network.named_buffers())
        fields["weights"] |= dict(zip(names, map(as_array, statistics), strict=True))
        return SkeletonRun(
            config=self.config, graph_digest=self.sequences.digest, embedding=as_array(logits), **fields
        )


TRIM = 0.15
"""The largest share of a clip that is cut from each end."""
SKEW = 0.1
"""The spread of the entries of a random linear map about the identity."""
SHIFT = 0.15
"""The spread, in bone lengths, of a fixed offset for each joint: another build or stance."""


def augmented(clips: Tensor, generator: torch.Generator) -> Tensor:
    """Each clip trimmed and stretched back to its length, mapped linearly, and with its joints shifted."""
    n, frames, joints, axes = clips.shape
    device = clips.device

    def normal(*shape: int) -> Tensor:
        return torch.randn(shape, generator=generator, device=device)

    start, end = TRIM * torch.rand((2, n, 1), generator=generator, device=device)
    times = (frames - 1) * torch.lerp(start, 1 - end, torch.linspace(0, 1, frames, device=device))
    interpolation = (1 - (times.unsqueeze(2) - torch.arange(frames, device=device)).abs()).relu()
    points = (interpolation @ clips.flatten(2)).view(n, -1, axes)
    mapped = points @ (torch.eye(axes, device=device) + SKEW * normal(n, axes, axes))
    return mapped.view_as(clips) + SHIFT * normal(n, 1, joints, axes)
