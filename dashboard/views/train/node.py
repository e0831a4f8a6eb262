"""One node's prediction, and the saliency of each node for it."""

import numpy as np

from dashboard.charts import explanations
from dashboard.runtime import cache, results
from dashboard.views import shared
from dashboard.views.train import progress
from dashboard.views.train.bench import SHARE, identity, opened
from dashboard.widgets import chart, stage, text
from gcncore.common.arrays import Integers
from gcncore.graph import Graph
from gcncore.graph.neighbourhoods import ego_graph_nodes, hops_from
from gcncore.models.explanations import Saliency
from gcncore.models.run import Run
from gcncore.visual.scene import Colouring, Mark, Panel, Scene

_NEARBY = 60
"""How many nodes are drawn of a large graph."""


def show(graph: Graph) -> None:
    with opened(graph) as bench:
        if run := progress.ready(bench, bench.training()):
            _draw(bench.setup.graph, run)


def surroundings(graph: Graph, node: int, also: Integers | None = None) -> tuple[Integers, Graph]:
    """The nodes to draw and the graph among them: all of a small graph, else those near a node."""
    if graph.node_count <= results.SMALL:
        return np.arange(graph.node_count), graph
    nodes = np.union1d(ego_graph_nodes(graph, node, _NEARBY), [node] if also is None else also)
    return nodes, graph.subgraph(nodes)


def _draw(graph: Graph, run: Run) -> None:
    run.config.require_code("A prediction's saliency")
    node = _chosen(graph, run)

    def work(_: object) -> Saliency:
        from gcncore.nn.explaining import saliency

        return saliency(graph, run, node)

    saliency = cache.computed(("saliency", identity(graph, run), node), work, "Tracing the prediction")
    names, strongest = run.classes.names, saliency.strongest(8)
    nodes, shown = surroundings(graph, node, strongest if len(strongest) else None)
    title = f"saliency towards {names[saliency.predicted] if names else 'a higher value'}"
    panel = Panel(
        Colouring("signed", title, saliency.shares[nodes]),
        "" if shown is graph else f"The {len(nodes)} nodes around {graph.names[node]}",
        marks=(Mark("chosen node", "ring", nodes == node),),
    )
    scene = Scene(shown, results.layout(shown), (panel,), description="The saliency of one prediction")
    left, right = stage.beside()
    with left:
        on = {"node": lambda clicked: shared.choose_node(graph, int(nodes[clicked]))}
        stage.show(scene, "saliency", share=SHARE, on=on)
    with right:
        if names:
            chart.show(explanations.chances(run.probabilities[node], names), "chances", share=0.42 * SHARE)
        bars = explanations.saliency([graph.names[each] for each in strongest], saliency.shares[strongest])
        chart.show(bars, "saliency", share=0.58 * SHARE if names else SHARE)
    formula = r"s_j = X_j \cdot \nabla_{X_j} " + (
        r"(z_{\text{1st}} - z_{\text{2nd}})" if names else r"\hat y"
    )
    text.explain(formula, _sentence(graph, run, saliency))


def _chosen(graph: Graph, run: Run) -> int:
    """The clicked node, or until there is one, a wrong test node: the furthest out, or the busiest."""
    if run.values is not None:
        errors = np.abs(run.predictions - run.values)[run.test]
        return shared.clicked_node(graph, int(run.test[errors.argmax()]) if len(errors) else None)
    wrong = run.test[run.predictions[run.test] != run.classes.codes[run.test]]
    return shared.clicked_node(graph, int(wrong[graph.degrees[wrong].argmax()]) if len(wrong) else None)


def _sentence(graph: Graph, run: Run, saliency: Saliency) -> str:
    hops = hops_from(graph, saliency.node)
    own, near, far = (
        text.number(saliency.shares[among].sum(), 2) for among in (hops == 0, hops == 1, hops > 1)
    )
    rest = "" if saliency.adds_up else " In this model they need not add up to that."
    return (
        f"Node {graph.names[saliency.node]} is {_prediction(run, saliency)} by "
        f"{text.number(saliency.margin, 2)}: its own features give {own}, its neighbours' {near} and all "
        f"others' {far}.{rest} Click another node."
    )


def _prediction(run: Run, saliency: Saliency) -> str:
    node, names, label = saliency.node, run.classes.names, run.classes.codes[saliency.node]
    if run.values is not None:
        truth = "" if label < 0 else f", and is {run.values[node]:,.6g}"
        return f"put at {run.predictions[node]:,.6g}{truth}. That differs from the training mean"
    verdict = "" if label < 0 else ", rightly" if label == saliency.predicted else f", but is {names[label]}"
    return (
        f"taken for {names[saliency.predicted]} ({run.probabilities[node, saliency.predicted]:.0%})"
        f"{verdict}. It leads {names[saliency.runner_up]}"
    )
