"""The one training loop."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Generic, TypeVar

import torch
from torch import Tensor

from gcncore.common.arrays import Floats, frozen
from gcncore.common.messages import Diverged, Progress, silent
from gcncore.models.run import Run
from gcncore.nn.adam import Adam
from gcncore.nn.devices import describe, device_and_notes, epochs_between_reads, memory_explained
from gcncore.nn.scores import History, Scores
from gcncore.nn.weights import Weights
from gcncore.tasks.task import Split

Result = TypeVar("Result", bound=Run)


class Loop(Iterator[int], Generic[Result]):
    """Each `next` trains for one epoch and returns its number. `run` may be called from any thread.

    A subclass makes its network and calls `_begin`, and says how to learn, to evaluate and to make a run.
    """

    def __init__(self, epochs: int, device: str) -> None:
        self.device, self._device_notes = device_and_notes(device)
        self.epoch, self.most_epochs, self.seconds = 0, epochs, 0.0
        self.finished = not epochs
        self._lock = threading.RLock()
        self._snapshots: dict[int, Result] = {}

    def __next__(self) -> int:
        with self._working():
            if self.finished:
                raise StopIteration
            self.epoch += 1
            with torch.enable_grad():
                self._learn()
            self._score()
            self.finished = self.epoch == self.most_epochs
            if self.finished or self.at_frame or self.epoch % self._read_every == 0:
                self._read()
            return self.epoch

    @property
    def at_frame(self) -> bool:
        """Whether the finished run will have a frame of this epoch."""
        return False

    def run(self, seed_index: int = 0) -> Result:
        """The run so far, whose last frame is of the latest epoch. Taking it changes nothing that follows."""
        with self._working():
            self._read()
            self._check(self._histories[seed_index])
            if seed_index not in self._snapshots or self._snapshots[seed_index].epochs != self.epoch:
                self._snapshots[seed_index] = self._make_run(seed_index)
            return self._snapshots[seed_index]

    def finish(self, progress: Progress = silent) -> Result:
        for epoch in self:
            progress(epoch / self.most_epochs, f"Epoch {epoch} of {self.most_epochs}")
        return self.run()

    def _learn(self) -> None:
        """Take an epoch's steps."""
        raise NotImplementedError

    def _evaluate(self) -> tuple[Tensor, list[Tensor]]:
        """The logits, and what to keep beside the weights of a best epoch, which nothing may change."""
        raise NotImplementedError

    def _make_run(self, seed_index: int) -> Result:
        raise NotImplementedError

    def _record(self) -> None:
        """Keep a frame of this epoch, if it is to have one."""

    def _divergence(self) -> str:
        return "the numbers grew too large to hold. Use a lower learning rate."

    def _begin(self, split: Split, network: Weights, rate: float, patience: int | None = None) -> None:
        self._split, self._weights, self.scores = split, network, Scores(split, self.device)
        self._histories = [History(split, patience) for _ in network.seeds]
        self._adam = Adam([*network.parameters()], [*network.decay.values()], rate)
        self._unread: list[tuple[Tensor, list[Tensor]]] = []
        self._latest: list[Tensor] = []
        """What `_evaluate` kept of the last epoch that was read."""
        self._best: dict[int, list[Tensor]] = {}
        """By seed: all the weights at its best epoch as one vector, and what `_evaluate` kept then."""
        self._score()
        self._read_every = epochs_between_reads(self.device, sum(kept.numel() for kept in self._unread[0][1]))
        self._read()

    @contextmanager
    def _working(self) -> Iterator[None]:
        with self._lock, memory_explained(), torch.no_grad():
            start = time.perf_counter()
            yield
            self.seconds += time.perf_counter() - start

    @contextmanager
    def _looking(self) -> Iterator[None]:
        """Before anything is shown, a stop or a divergence among the unread epochs must have its effect."""
        with self._lock, memory_explained(), torch.no_grad():
            self._read()
            yield

    def _score(self) -> None:
        logits, kept = self._evaluate()
        self._unread.append((self.scores.totals(logits), [self._adam.vector.clone(), *kept]))

    def _read(self) -> None:
        """Bring the scores to the host: the only place, apart from frames, where it waits for the device.

        Epochs that ran on after a stop are taken back, so no result depends on how often this is called.
        """
        if not self._unread:
            return
        while self._unread:
            totals, kept = self._unread.pop(0)
            self._latest = kept[1:]
            for at, of_seed in enumerate(totals.tolist()):
                if self._histories[at].add(of_seed):
                    self._best[at] = kept
            if all(history.stopped for history in self._histories):
                self.epoch, self.finished = self.epoch - len(self._unread), True
                self._adam.vector.copy_(kept[0])
                self._unread.clear()
        if all(history.diverged_at is not None for history in self._histories):
            self._check(self._histories[0])
        self._record()

    def _check(self, history: History) -> None:
        if (epoch := history.diverged_at) is not None:
            when = f"at epoch {epoch}" if epoch else "before the first epoch"
            raise Diverged(f"The loss diverged {when}: {self._divergence()}")

    def _kept(self, seed_index: int) -> list[Tensor]:
        """What `_evaluate` kept of one seed's best epoch."""
        return [each[seed_index] if self._weights.batch else each for each in self._best[seed_index][1:]]

    def _fields(self, seed_index: int, logits: Tensor) -> dict[str, Any]:
        """The fields that every Run has, given the best epoch's logits."""
        history, network, split = self._histories[seed_index], self._weights, self._split
        pieces = self._best[seed_index][0].split_with_sizes(
            [weight.numel() for weight in network.parameters()]
        )
        return {
            **split.split_fields,
            "notes": (*split.notes, *self._device_notes),
            "device": describe(self.device),
            "loss": history.losses(),
            "accuracy": history.accuracies(),
            "metric_curves": None if split.metric == "accuracy" else history.scores(),
            "best_epoch": history.best_epoch,
            "probabilities": as_array(logits.double().softmax(dim=1)[:, : len(split.classes.names)]),
            "estimates": None if split.values is None else frozen(split.predicted(as_array(logits))),
            "weights": {
                name: as_array(piece.view(-1, *shape)[seed_index])
                for (name, shape), piece in zip(network.shapes.items(), pieces, strict=True)
            },
            "seconds": self.seconds / len(network.seeds),
            "finished": self.finished,
        }


def as_array(tensor: Tensor) -> Floats:
    """A read-only copy on the host."""
    return frozen(tensor.detach().to("cpu", copy=True).numpy())
