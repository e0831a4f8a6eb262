"""Which modes are at hand, and which of them is chosen."""

import numpy as np

from dashboard import controls, downloads, results
from dashboard.state import key_for
from dashboard.views import shared
from gcncore.graph import Graph
from gcncore.spectral.spectrum import Spectrum
from gcncore.visual.encoding import MOST_NODES

_COUNTS = (8, 16, 32, 64, 128, 256)
_MOST_VALUES = 3_000_000
"""Every mode at hand is sent to the browser, so that scrubbing needs no server."""


def spectrum_choice(graph: Graph) -> Spectrum:
    kind = shared.laplacian_choice()
    if graph.node_count <= results.SMALL:
        return results.modes(graph, kind)
    counts = {
        k: f"The lowest {k} with λ > 0"
        for k in _COUNTS
        if k * min(graph.node_count, MOST_NODES) <= _MOST_VALUES
    }
    count = controls.select(
        "Modes to compute", "modes.count", counts, 32 if graph.node_count <= 100_000 else 16
    )
    return results.modes(graph, kind, count)


def chosen_index(graph: Graph, spectrum: Spectrum) -> int:
    """The chosen mode's place in the spectrum."""
    number = controls.get(key_for(graph, "mode"), spectrum.skipped + spectrum.first_interesting)
    return int(np.clip(number - spectrum.skipped, 0, len(spectrum.values) - 1))


def choose_index(graph: Graph, spectrum: Spectrum, index: int) -> None:
    controls.put(key_for(graph, "mode"), spectrum.skipped + index)


def offer_download(graph: Graph, spectrum: Spectrum) -> None:
    modes = enumerate(zip(spectrum.values, spectrum.vectors.T, strict=True), spectrum.skipped)
    columns = {f"mode {k} (eigenvalue {value:.10g})": vector for k, (value, vector) in modes}
    downloads.table(graph, "modes", lambda: columns)
