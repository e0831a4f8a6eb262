"""One node's prediction, shared out among the nodes whose features led to it."""

from dataclasses import dataclass

import numpy as np

from gcncore.arrays import Floats, Integers


@dataclass(frozen=True, eq=False)
class Sway:
    node: int
    predicted: int
    runner_up: int
    lead: float
    """The predicted class's logit less the runner-up's."""
    shares: Floats
    """By node: how fast the lead grows as that node's features are scaled up."""

    @property
    def adds_up(self) -> bool:
        """Whether the shares sum to the lead, as they do in a ReLU or linear network without biases."""
        return bool(abs(self.shares.sum() - self.lead) <= 1e-4 * np.abs(self.shares).sum())

    def strongest(self, count: int) -> Integers:
        """The nodes of greatest sway either way, from the greatest down, without those that have none."""
        order = np.argsort(-np.abs(self.shares), kind="stable")[:count]
        return np.asarray(order[self.shares[order] != 0])
