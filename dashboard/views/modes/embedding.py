"""The graph, morphing from its layout into the coordinates that its modes give."""

import numpy as np
import streamlit as st

from dashboard import chart, controls, downloads, stage, text
from dashboard.charts.modes import eigenvalues_in_use
from dashboard.state import key_for
from dashboard.views import shared
from dashboard.views.modes import choice
from gcncore.graph import Graph
from gcncore.parameters import Parameter
from gcncore.spectral.edge_energy import edge_energies
from gcncore.spectral.motions import facing
from gcncore.visual.scene import Colouring, Panel, Scene

_MOST_MODES = 16


def show(graph: Graph) -> None:
    piece, layout, note = choice.largest_component(graph)
    with st.sidebar:
        spectrum = choice.lowest_modes(piece, shared.laplacian_choice())
        wanted = controls.switch(
            "Dimensions", key_for(graph, "embedding.size"), {2: "2-D", 3: "3-D"}, layout.shape[1]
        )
        at_hand = min(len(spectrum.values), _MOST_MODES)
        size = min(wanted, at_hand - 1)
        lowest = Parameter("first", "Lowest mode used", 1, 1, at_hand - size)
        used = controls.number(lowest, "embedding.first", typed=True) + np.arange(size)
        U = spectrum.vectors[:, used]
        downloads.table(piece, "embedding", lambda: {f"mode {k}": spectrum.vectors[:, k] for k in used})

    signs = facing(U, layout)
    names = [f"{'−' if sign < 0 else ''}mode {k}" for sign, k in zip(signs, used, strict=True)]
    labels = piece.labels if piece.labels and piece.labels.names else None
    panel = Panel(
        Colouring.of_classes(piece.label_column or "", labels)
        if labels
        else Colouring("signed", f"mode {used[0]}", U[:, 0]),
        positions=np.pad(U * signs, ((0, 0), (0, int(size == 1)))),
        axes=None if size == 3 else (names[0], names[1] if size == 2 else "nothing"),
    )
    left, right = stage.beside(1.8)
    with left:
        scene = Scene(
            piece, layout, (panel,), morph=1, morph_label="modes", description="The spectral embedding"
        )
        stage.show(scene, "embedding")
    with right:
        chart.show(eigenvalues_in_use(spectrum, used, "the coordinates", _MOST_MODES), "embedding modes")

    length = sum(edge_energies(piece, column, spectrum.kind).sum() for column in U.T)
    gap = r"p_i / \sqrt{d_i} - p_j / \sqrt{d_j}" if spectrum.kind == "symmetric" else "p_i - p_j"
    values = " + ".join(rf"\lambda_{{{k}}}" for k in used)
    words = (
        "Past mode 0, no orthonormal axes keep edges shorter."
        if used[0] == 1
        else "Higher modes give a sum no smaller than the lowest do."
    )
    words += " Drag the slider to morph" + (", and the picture to turn it." if size == 3 else ".")
    text.explain(
        rf"\textstyle\sum_{{i \sim j}} w_{{ij}} \|{gap}\|^2 = {values} = {text.latex_number(length)}",
        words + note,
    )
