"""Spectral clustering on the lowest modes, with the edges that it cuts."""

import numpy as np
import streamlit as st

from dashboard import cache, chart, controls, downloads, results, stage, text
from dashboard.charts.modes import eigenvalues_in_use
from dashboard.state import key_for
from dashboard.views import shared
from dashboard.views.modes import choice
from gcncore.columns import as_column
from gcncore.graph import Graph
from gcncore.parameters import Parameter
from gcncore.spectral.clustering import Clustering, matched, spectral_clusters
from gcncore.spectral.spectrum import Spectrum
from gcncore.visual.scene import Colouring, Panel, Scene

_MOST = 12


def show(graph: Graph) -> None:
    most = min(_MOST, int(np.count_nonzero(graph.components == 0)))
    classes = len(graph.labels.names) if graph.labels else 0
    usual = classes if 2 <= classes <= most else 2
    with st.sidebar:
        kind = shared.laplacian_choice()
        count = controls.number(Parameter("count", "Clusters", usual, 2, most), key_for(graph, "clusters"))
        compare = classes > 0 and controls.toggle("Show the labels beside", "clusters.compare")
    # With more components than clusters, the lowest modes would only pick out some components.
    piece, layout, note = (
        choice.largest_component(graph)
        if graph.component_count > count
        else (graph, results.layout(graph), "")
    )
    spectrum = choice.lowest_modes(piece, kind)
    key = "clusters", piece.structure_digest, kind, count
    found = cache.computed(key, lambda _: spectral_clusters(piece, spectrum, count), "Clustering")
    clusters, right = matched(found.clusters, piece.labels) if piece.labels else (found.clusters, 0)
    with st.sidebar:
        downloads.table(piece, "clusters", lambda: {"cluster": as_column(clusters.codes + 1)})

    cut = Colouring("amount", "weight cut", found.cut * piece.weights, limits=(0, _heaviest(piece, found)))
    panels = [Panel(Colouring.of_classes("cluster", clusters), "Clusters" * compare, edge_colouring=cut)]
    if compare and piece.labels:
        panels.append(Panel(Colouring.of_classes(piece.label_column or "", piece.labels), "Labels"))
    picture, beside = stage.beside(2.2)
    with picture:
        stage.show(Scene(piece, layout, tuple(panels), description="Clusters and the cut"), "clusters")
    with beside:
        chart.show(eigenvalues_in_use(spectrum, np.arange(count), "given to k-means", 16), "cluster modes")
    text.explain(
        r"\mathrm{Ncut} = \textstyle\sum_c \frac{\mathrm{cut}(c)}{\mathrm{vol}(c)} = "
        + text.latex_number(found.normalized_cut, 3),
        _sentence(piece, spectrum, count, found, right) + note,
    )


def _heaviest(graph: Graph, found: Clustering) -> float:
    return float(graph.weights[found.cut].max(initial=0)) or 1.0


def _sentence(graph: Graph, spectrum: Spectrum, count: int, found: Clustering, right: int) -> str:
    words = f"k-means on modes 0 to {count - 1} cuts {found.cut.sum():,} of {graph.edge_count:,} edges."
    if graph.labels and (known := np.count_nonzero(graph.labels.codes >= 0)):
        words += f" Without seeing the labels, it matches {right:,} of {known:,}."
    if count < len(spectrum.values) and spectrum.values[count] == spectrum.values[count - 1]:
        words += f" Mode {count} has the same λ as mode {count - 1}, so this cut is one of several."
    return words
