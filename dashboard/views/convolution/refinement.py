"""Weisfeiler-Lehman refinement round by round, beside an untrained GCN layer by layer."""

from dataclasses import replace
from functools import partial

import numpy as np
import streamlit as st

from dashboard import cache, chart, controls, results, stage, text
from dashboard.charts import convolution as charts
from dashboard.shown import facts
from dashboard.views import shared
from dashboard.views.convolution import choice
from gcncore.arrays import Floats, Integers, digest
from gcncore.columns import Classes
from gcncore.communities import communities
from gcncore.convolution.refinement import gap_within, wl_colors
from gcncore.convolution.untrained import WIDTHS, pictures, separation, separation_by_seed, untrained_layers
from gcncore.graph import Graph
from gcncore.visual.scene import Colouring, Panel, Scene, Timeline

FORMULA = (
    r"\begin{aligned} c'_i &= \operatorname{hash}(c_i, \{\!\{ c_j : j \sim i \}\!\}) \\ "
    r"h'_i &= \tanh(\textstyle\sum_j \hat A_{ij} h_j W) \end{aligned}"
)
_ROUNDS = len(WIDTHS)
_SEEDS = 40
_MOST_NODES = 20_000
_MOST_CLASSES = 50


def show(graph: Graph) -> None:
    with st.sidebar:
        features = {"ids": "One-hot ids", "constant": "Constant"}
        constant = controls.switch("The GCN's features", "refinement.features", features) == "constant"
        seed = choice.seed_choice()
        whole = graph
        graph, _ = choice.within_reach(
            graph, shared.clicked_node(graph), _MOST_NODES, "This draws every node"
        )
        if graph.weighted:
            text.aside("Refinement ignores the edges' weights, so here the GCN does too.")
            plain = replace(graph, adjacency=graph.adjacency.sign())
        else:
            plain = graph
    colours = cache.computed(
        ("colours", plain.structure_digest), lambda _: wl_colors(plain, _ROUNDS + 1), "Refining"
    )
    counts = (colours.max(axis=1) + 1).tolist()
    layers = untrained_layers(plain, seed, constant=constant)
    refined = colouring(colours[:-1])
    title, classes = _classes(graph)
    panels = (
        Panel(refined, "Weisfeiler-Lehman"),
        Panel(
            refined if constant else Colouring.of_classes(title, classes),
            "Untrained GCN",
            positions=pictures(layers),
            refit=True,
            axes=("direction 1", "direction 2"),
        ),
    )
    scene = Scene(plain, results.layout(graph), panels, timeline(), description="Refinement and a random GCN")
    on = {} if graph is whole else {"node": partial(shared.choose_node, graph)}
    stage.show(scene, "refinement", share=0.66, on=on)
    left, right = st.columns([1, 1.4])
    with left:
        follows = "refinement", range(_ROUNDS + 1)
        chart.show(charts.colour_counts(counts[:-1]), "colours", share=0.34, follows=follows)
    with right:
        scored = _show_seeds(plain, classes, layers[-1].output, constant)
    finding = _sameness(colours[-1], layers[-1].output) if constant else scored
    text.explain(FORMULA, f"{_growth(counts)} {finding}")


def colouring(colours: Integers) -> Colouring:
    return Colouring("classes", "colour", colours, tuple(str(code + 1) for code in range(colours.max() + 1)))


def timeline() -> Timeline:
    return Timeline(tuple(f"round {k}" for k in range(_ROUNDS + 1)), start=_ROUNDS, rate=0.8)


def _classes(graph: Graph) -> tuple[str, Classes]:
    if graph.labels and 2 <= len(graph.labels.names) <= _MOST_CLASSES:
        return str(graph.label_column), graph.labels
    key = "communities", graph.structure_digest
    return "detected", cache.computed(key, lambda _: communities(graph), "Detecting communities")


def _show_seeds(graph: Graph, classes: Classes, embedding: Floats, constant: bool) -> str:
    """Draw every seed's score, and return a sentence on this one's."""
    scores = cache.computed(
        ("untrained seeds", graph.structure_digest, digest(classes.codes), constant),
        lambda progress: separation_by_seed(graph, classes, _SEEDS, constant=constant, progress=progress),
        "Trying seeds",
    )
    sizes, score = np.bincount(classes.codes[classes.codes >= 0]), separation(embedding, classes)
    facts(separated=score, median=np.median(scores[0]), median_without_edges=np.median(scores[1]))
    chart.show(charts.seeds(*scores, score, sizes.max() / sizes.sum()), "seeds", share=0.34)
    return (
        f"Random weights put {score:.0%} of the nodes nearest to their own class's mean. The median seed "
        f"gives {np.median(scores[0]):.0%}, or {np.median(scores[1]):.0%} without the edges."
    )


def _growth(counts: list[int]) -> str:
    rest = "and then no more" if counts[-1] == counts[-2] else "and the next gives more"
    return f"The rounds give {' → '.join(f'{count:,}' for count in counts[:-1])} colours, {rest}."


def _sameness(colours: Integers, embedding: Floats) -> str:
    return (
        f"Nodes that share a colour after {_ROUNDS + 1} rounds share a point after {_ROUNDS} layers "
        f"(largest gap {text.number(gap_within(colours, embedding), 1)}); Â's degrees count as one round."
    )
