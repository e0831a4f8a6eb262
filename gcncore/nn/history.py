"""A run's scores by epoch, on the host: its curves, its best epoch, and when it should stop."""

import math
from collections.abc import Sequence

import numpy as np

from gcncore.arrays import Floats, frozen
from gcncore.errors import InputError
from gcncore.learning.splits import PARTS, TRAIN, VALIDATION
from gcncore.learning.task import Split


class History:
    """With `patience`, a run has `stopped` once validation loss and accuracy have both gone that many epochs
    without a new best. Only epochs whose training loss is under half that of guessing count, so a slow start
    is not cut off. Epochs that follow the stop cannot be the best, so it does not matter when it is noticed.
    """

    def __init__(self, split: Split, patience: int | None = None) -> None:
        self.best_epoch, self.stopped = 0, False
        self._diverged_at: int | None = None
        self._sizes = [len(getattr(split, part)) for part in PARTS]
        self._patience = patience if patience and len(split.validation) else math.inf
        self._totals: list[Sequence[Sequence[float]]] = []
        self._rank, self._waited = (-math.inf, -math.inf), 0
        self._likeliest = self._most_correct = -math.inf
        shares = np.unique(split.classes.codes[split.train], return_counts=True)[1] / len(split.train)
        self._learning_above = len(split.train) * float(shares @ np.log(shares)) / 2

    def __len__(self) -> int:
        return len(self._totals)

    def add(self, totals: Sequence[Sequence[float]]) -> bool:
        """Take the next epoch's `Scores.totals`, from epoch 0 on, and say whether it is the best so far."""
        epoch, (logs, correct) = len(self), totals
        self._totals.append(totals)
        if self.stopped:
            return False
        if not math.isfinite(sum(logs)):
            self.stopped, self._diverged_at = True, epoch
            return False
        if epoch:
            self._wait(logs, correct)
            if (rank := (correct[VALIDATION], logs[VALIDATION])) >= self._rank:
                self._rank, self.best_epoch = rank, epoch
        return self.best_epoch == epoch

    def check(self, cause: str) -> None:
        if (epoch := self._diverged_at) is not None:
            when = f"at epoch {epoch}" if epoch else "before the first epoch"
            raise InputError(f"The loss diverged {when}: {cause}")

    def losses(self) -> dict[str, Floats]:
        return self._means(0 - np.array(self._totals)[:, 0])

    def accuracies(self) -> dict[str, Floats]:
        return self._means(np.array(self._totals)[:, 1])

    def best_accuracies(self) -> tuple[float, float | None, float | None]:
        """By part, and None for one with no nodes."""
        train, validation, test = (float(curve[self.best_epoch]) for curve in self.accuracies().values())
        return train, None if math.isnan(validation) else validation, None if math.isnan(test) else test

    def _wait(self, logs: Sequence[float], correct: Sequence[float]) -> None:
        improved = logs[VALIDATION] > self._likeliest or correct[VALIDATION] > self._most_correct
        self._likeliest = max(self._likeliest, logs[VALIDATION])
        self._most_correct = max(self._most_correct, correct[VALIDATION])
        self._waited = 0 if improved or logs[TRAIN] < self._learning_above else self._waited + 1
        self.stopped = self._waited >= self._patience

    def _means(self, totals: Floats) -> dict[str, Floats]:
        return {part: frozen(totals[:, p] / (self._sizes[p] or np.nan)) for p, part in enumerate(PARTS)}
