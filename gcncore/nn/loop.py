"""The one training loop."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import fields
from typing import Any, Generic, TypeVar

import torch
from torch import Tensor

from gcncore.arrays import Floats, frozen
from gcncore.errors import InputError
from gcncore.learning.run import Run
from gcncore.learning.task import Split
from gcncore.nn.adam import Adam
from gcncore.nn.devices import choose_device, describe, memory_explained
from gcncore.nn.scores import CORRECT, LOSS, Best, Patience, Scores
from gcncore.nn.weights import Weights
from gcncore.progress import Progress, silent

Result = TypeVar("Result", bound=Run)

_CHECK_EVERY = 25
"""Looking for divergence makes the host wait for the device, so it is not done in every epoch."""


class Loop(Iterator[int], Generic[Result]):
    """Each `next` trains for one epoch and returns its number. `run` may be called from any thread.

    A subclass makes its network and calls `_begin`, and says how to learn, to evaluate and to make a run.
    """

    def __init__(self, epochs: int, device: str) -> None:
        self.device = choose_device(device)
        self.epoch, self.most_epochs, self.seconds = 0, epochs, 0.0
        self.finished = not epochs
        self._lock = threading.RLock()
        self._snapshot: Result | None = None

    def __next__(self) -> int:
        with self._working():
            if self.finished:
                raise StopIteration
            self.epoch += 1
            with torch.enable_grad():
                self._learn()
            self._best.offer(self.epoch, *self._evaluate())
            stops = self._patience is not None and self._patience.has_run_out(self.scores.totals[self.epoch])
            self.finished = stops or self.epoch == self.most_epochs
            if self.finished or self.at_frame or self.epoch % _CHECK_EVERY == 0:
                self._check()
                self._record()
            return self.epoch

    @property
    def at_frame(self) -> bool:
        """Whether the finished run will have a frame of this epoch."""
        return False

    def run(self) -> Result:
        """The run so far, whose last frame is of the latest epoch. Taking it changes nothing that follows."""
        with self._working():
            if self._snapshot is None or self._snapshot.epochs != self.epoch:
                self._check()
                self._snapshot = self._make_run()
            return self._snapshot

    def finish(self, progress: Progress = silent) -> Result:
        for epoch in self:
            progress(epoch / self.most_epochs, f"Epoch {epoch} of {self.most_epochs}")
        return self.run()

    def _learn(self) -> None:
        """Take an epoch's steps."""
        raise NotImplementedError

    def _evaluate(self) -> tuple[Tensor, list[Tensor]]:
        """Score the current weights. Returns their rank, and what to keep of the best: the weights first."""
        raise NotImplementedError

    def _make_run(self) -> Result:
        raise NotImplementedError

    def _record(self) -> None:
        """Keep a frame of this epoch, if it is to have one."""

    def _divergence(self) -> str:
        return "the numbers grew too large to hold. Use a lower learning rate."

    def _begin(self, split: Split, network: Weights, rate: float, patience: Patience | None = None) -> None:
        self._split, self._weights, self._patience = split, dict(network.named_parameters()), patience
        self.scores = Scores(split, self.most_epochs, self.device)
        self._adam = Adam([*self._weights.values()], [*network.decay.values()], rate)
        self._best = Best(self._evaluate()[1])
        self._check()
        self._record()

    @contextmanager
    def _working(self) -> Iterator[None]:
        with self._lock, memory_explained(), torch.no_grad():
            start = time.perf_counter()
            yield
            self.seconds += time.perf_counter() - start

    def _check(self) -> None:
        finite = self.scores.totals[: self.epoch + 1].isfinite().flatten(1).all(dim=1)
        if not finite.all():
            self.finished = True
            epoch = int(finite.int().argmin())
            when = f"at epoch {epoch}" if epoch else "before the first epoch"
            raise InputError(f"The loss diverged {when}: {self._divergence()}")

    def _fields(self, logits: Tensor) -> dict[str, Any]:
        """The fields that every Run has, given the best epoch's logits."""
        named = self._weights
        pieces = self._best.tensors[0].split_with_sizes([weight.numel() for weight in named.values()])
        return {
            **{each.name: getattr(self._split, each.name) for each in fields(Split)},
            "device": describe(self.device),
            "loss": self.scores.curves(self.epoch, LOSS),
            "accuracy": self.scores.curves(self.epoch, CORRECT),
            "best_epoch": int(self._best.epoch),
            "probabilities": as_array(logits.double().softmax(dim=1)),
            "weights": {
                name: as_array(piece.view_as(named[name])) for name, piece in zip(named, pieces, strict=True)
            },
            "seconds": self.seconds,
            "finished": self.finished,
        }


def as_array(tensor: Tensor) -> Floats:
    """A read-only copy on the host."""
    return frozen(tensor.detach().to("cpu", copy=True).numpy())
