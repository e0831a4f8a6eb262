"""Propagation with no weights: points fall onto their line at the rate that the spectrum predicts."""

import numpy as np
import streamlit as st

from dashboard import cache, chart, controls, results, stage, text
from dashboard.charts import depth
from gcncore.arrays import digest
from gcncore.graph import Graph
from gcncore.spectral.smoothness import smoothing, steps_to_smooth
from gcncore.visual.collapse import degree_corrected, limit_lines, off_centre
from gcncore.visual.scene import Colouring, Panel, Scene, Timeline

_LAST_STEPS = (64, 128, 512, 4096)
_MOST_WORK = 10**9
"""Steps times edges."""
_MOST_POINTS = 5_000_000
"""Frames times nodes."""


def show(graph: Graph) -> None:
    rate = results.mixing_rate(graph)
    needed = steps_to_smooth(rate)
    offered = [last for last in _LAST_STEPS if last == 64 or last * graph.edge_count <= _MOST_WORK]
    with st.sidebar:
        start = controls.switch("Start from", "smoothing.start", {"layout": "Layout", "random": "Noise"})
        enough = next((last for last in offered if last >= max(needed, 128)), offered[-1])
        last = controls.select(
            "Steps", "smoothing.last", {last: f"0 to {last:,}" for last in offered}, enough
        )
        corrected = controls.toggle("Divide by √(degree + 1)", "smoothing.corrected")

    noise = np.random.default_rng(0).uniform(-1, 1, (graph.node_count, 2))
    X = off_centre(graph, results.flat_layout(graph) if start == "layout" else noise)
    steps = _steps(last, _MOST_POINTS // graph.node_count)
    key = "smoothing", graph.structure_digest, digest(X), last
    found = cache.computed(key, lambda _: smoothing(graph, X, steps, rate), "Propagating")
    labels = graph.labels
    panel = Panel(
        Colouring.of_classes(str(graph.label_column), labels)
        if labels
        else Colouring("amount", "degree", graph.degrees),
        positions=degree_corrected(graph, found.signals) if corrected else found.signals,
        axes=("feature 1", "feature 2"),
        guides=None if corrected else limit_lines(graph, X),
        guide_label="" if corrected else "limit",
    )
    timeline = Timeline(tuple(f"k = {step:,}" for step in steps), rate=5, playing=True)
    scene = Scene(
        graph, results.layout(graph), (panel,), timeline, morph=1, morph_label="Âᵏ X", description="Smoothing"
    )
    left, right = stage.beside()
    with left:
        stage.show(scene, "smoothing")
    with right:
        chart.show(depth.energy(found), "energy", share=0.66, follows=("smoothing", steps))
        chart.show(depth.norms(found), "norms", share=0.34, follows=("smoothing", steps))
    shape = "a point" if corrected else "a line, ordered by degree"
    each = "Each component falls" if graph.component_count > 1 else "The points fall"
    text.explain(
        r"H_k = \hat A^k X,\quad E = \frac{\operatorname{tr} H^\top (I - \hat A) H}{\|H\|^2}",
        f"{each} onto {shape}. What lies off it shrinks by μ = {text.number(rate, 6 if rate > 0.99 else 4)} "
        "a step or faster, "
        f"so {needed:,} steps leave at most 1%.",
    )


def _steps(last: int, most_frames: int) -> list[int]:
    """Every step to 64, then ever larger strides; on a huge graph, strides from the start."""
    steps = np.union1d(np.arange(65), np.geomspace(64, last, 25).round())
    if len(steps) > most_frames:
        steps = np.union1d([0], np.geomspace(1, last, max(most_frames, 7)).round())
    return [int(step) for step in steps]
