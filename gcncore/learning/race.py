"""Remedies for depth, trained side by side on one split with the same seeds."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

from gcncore.arrays import Floats, Integers
from gcncore.learning.config import MODELS, REMEDIES, TrainConfig
from gcncore.learning.sweep import Sweep
from gcncore.words import look_up

BASELINE, PLAIN = "two-layers", "plain"
RIVALS = {name: remedy.title for name, remedy in REMEDIES.items()} | {
    name: MODELS[name].title for name in ("appnp", "gcnii")
}
ENTRANTS = {BASELINE: "Two layers", PLAIN: "No remedy", **RIVALS}


@dataclass(frozen=True, eq=False)
class Race:
    """The first seed's embeddings on one timeline, and the accuracies so far."""

    entrants: Mapping[str, TrainConfig]
    epochs: Integers
    pictures: Floats
    """Entrant × epoch × node × 2: the last hidden layer's principal plane."""
    results: Mapping[str, Sweep]
    """One depth each. Until the first seed has finished, these are its standings at the last of `epochs`."""


def line_up(config: TrainConfig, depth: int, rivals: Iterable[str] = RIVALS) -> dict[str, TrainConfig]:
    """The GCN at two layers and at `depth`, then the rivals at `depth`. All train for the same epochs.

    The GCNs keep `config`'s recipe if it is a GCN's. APPNP and GCNII follow their papers.

    >>> [each.depth for each in line_up(TrainConfig(), 16, ["gcnii"]).values()]
    [2, 16, 16]
    """
    gcn = replace(config, remedies=()) if config.model == "gcn" else config.for_model("gcn")
    shared = replace(gcn, depth=depth, epochs=gcn.resolved().epochs, early_stopping=False)
    entrants = {BASELINE: replace(shared, depth=2), PLAIN: shared}
    for name in rivals:
        look_up(RIVALS, name, "remedy")
        entrants[name] = (
            replace(shared, remedies=(name,))
            if name in REMEDIES
            else replace(gcn.for_model(name), depth=depth, epochs=shared.epochs, early_stopping=False)
        )
    return {name: each.resolved() for name, each in entrants.items()}
