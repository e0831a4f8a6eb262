"""The layers of a trained GCN, rebuilt from the weights that its run has kept."""

from collections.abc import Iterable, Iterator

from gcncore.arrays import Floats
from gcncore.convolution.layers import Layer, forward
from gcncore.errors import InputError
from gcncore.graph import Graph
from gcncore.learning.features import FEATURES
from gcncore.learning.labels import COMMUNITIES
from gcncore.learning.run import Run
from gcncore.spectral.propagation import PROPAGATIONS


def gcn_runs(graph: Graph, runs: Iterable[Run]) -> list[Run]:
    """Those of the runs that trained a GCN on this graph as it is now."""
    return [run for run in runs if run.config.model == "gcn" and run.graph_digest == graph.content_digest]


def trained_layers(graph: Graph, run: Run) -> Iterator[Layer]:
    """The run's GCN at its best epoch, without dropout. The last output is `run.probabilities`."""
    config = run.config.resolved()
    operators = PROPAGATIONS[str(config.propagation)].operators(graph)
    column = None if config.labels == COMMUNITIES else config.labels or graph.label_column
    X, _ = FEATURES[config.features].make(graph, column)
    suffixes = [f"_{k}" for k in range(len(operators))] if len(operators) > 1 else [""]
    try:
        weights: list[list[Floats]] = [
            [run.weights[f"W{l + 1}{suffix}"] for suffix in suffixes] for l in range(config.depth or 0)
        ]
        yield from forward(
            operators, X, weights, str(config.activation), classify=True, remedies=config.remedies
        )
    except (KeyError, ValueError) as error:
        raise InputError("This run's weights do not fit its settings and its graph. Train again.") from error
