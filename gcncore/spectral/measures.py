"""Figures that say what a filter did to a signal."""

import numpy as np

from gcncore.arrays import Floats
from gcncore.graph import Graph
from gcncore.spectral.laplacians import inner_product, laplacian
from gcncore.spectral.spectrum import Spectrum


def eigenspace_sizes(spectrum: Spectrum, signal: Floats) -> Floats:
    """√(Σ x̂²) within each eigenspace. Unlike single coefficients, these do not depend on the basis chosen."""
    return np.sqrt(np.bincount(spectrum.eigenspaces, spectrum.gft(signal) ** 2))


def roughness(graph: Graph, kind: str, signal: Floats) -> float:
    """Σ λ x̂² / Σ x̂², the mean frequency of a signal, computed without modes; 0 for no signal."""
    weighted = inner_product(graph, kind) * signal
    size = weighted @ signal
    return max(float(weighted @ (laplacian(graph, kind) @ signal) / size), 0.0) if size else 0.0


def right_signs(signal: Floats, truth: Floats) -> float:
    """Of the nodes where the truth has a sign, the share where the signal has the same."""
    known = truth != 0
    return float(np.mean(np.sign(signal[known]) == np.sign(truth[known])))
