"""Applying a filter to a signal, and measuring where a signal's energy lies."""

import numpy as np
from numpy.typing import ArrayLike

from gcncore.arrays import Floats
from gcncore.errors import InputError
from gcncore.graph import Graph
from gcncore.progress import Progress, silent
from gcncore.spectral.chebyshev import checked_order, coefficients, jackson_damping, recurrence
from gcncore.spectral.laplacians import eigenvalue_ceiling, inner_product, laplacian
from gcncore.spectral.responses import Response, gains
from gcncore.spectral.signals import checked_signal
from gcncore.spectral.spectrum import FULL_BASIS_LIMIT, Spectrum, spectrum


def apply_filter(
    filter: Response,
    graph: Graph,
    signal: ArrayLike,
    kind: str = "symmetric",
    order: int | None = None,
    *,
    progress: Progress = silent,
) -> Floats:
    """g(L) x, for any function g of λ and a signal of shape n or n × d.

    With no `order` it is exact, through the full eigenbasis. With order K it is the Chebyshev series
    of degree K, which reaches K hops and takes time and memory linear in the edges.

    >>> apply_filter(lambda lam: 1 - lam / 2, Graph.from_scipy([[0, 1], [1, 0]]), [1, 0]).round(9).tolist()
    [0.5, 0.5]
    """
    x = checked_signal(signal, graph.node_count)
    if order is None:
        if graph.node_count > FULL_BASIS_LIMIT:
            raise InputError(
                f"Exact filtering needs every mode, which is possible up to {FULL_BASIS_LIMIT:,} nodes, and "
                f"this graph has {graph.node_count:,}. Give an order, such as 30, for Chebyshev filtering."
            )
        gains(filter, np.zeros(1))  # a filter that cannot work is refused before the long part
        return filter_exactly(filter, spectrum(graph, kind, progress=progress), x)
    order, largest = checked_order(order), eigenvalue_ceiling(graph, kind)
    series = zip(
        coefficients(filter, order, largest), recurrence(laplacian(graph, kind), x, largest), strict=False
    )
    result = np.zeros(x.shape)
    for k, (c, term) in enumerate(series):
        result += c * term
        progress((k + 1) / (order + 1), "Filtering")
    return result


def filter_exactly(filter: Response, spectrum: Spectrum, signal: ArrayLike) -> Floats:
    """U g(Λ) x̂. A partial basis drops what lies outside it; `Spectrum.left_out` says how much."""
    return spectrum.igft((gains(filter, spectrum.values) * spectrum.gft(signal).T).T)


def band_energies(
    graph: Graph,
    signal: ArrayLike,
    kind: str,
    edges: ArrayLike,
    order: int = 200,
    largest: float | None = None,
) -> Floats:
    """Σ x̂² over the modes between each two neighbouring `edges`, summed over the signal's columns.

    It comes from the moments xᵀT_k(L̃)x with Jackson's damping, so it needs no eigenbasis, is never
    negative, and sums to the signal's energy if the edges span 0 to `largest` (by default
    `eigenvalue_ceiling`). Each eigenvalue is blurred, with a standard deviation of at most
    1.6 λmax / order: one that lies on an inner edge is shared between its two bands.
    """
    x, order = checked_signal(signal, graph.node_count), checked_order(order)
    bounds = np.asarray(edges, dtype=np.float64)
    if bounds.ndim != 1 or len(bounds) < 2 or not (np.diff(bounds) >= 0).all():
        raise InputError("The bands' edges must be two or more eigenvalues in ascending order.")
    largest = eigenvalue_ceiling(graph, kind) if largest is None else largest
    weighted, k = (inner_product(graph, kind) * x.T).T.ravel(), np.arange(order + 1)
    terms = recurrence(laplacian(graph, kind), x, largest)
    moments = np.array([weighted @ next(terms).ravel() for _ in k]) * jackson_damping(order)
    angles = np.arccos(np.clip(2 * bounds / (largest or 1) - 1, -1, 1))
    above = (angles * moments[0] + 2 * np.sin(np.outer(angles, k[1:])) @ (moments[1:] / k[1:])) / np.pi
    if not largest:  # no edges: everything lies at 0
        above = np.where((bounds <= 0) & (np.arange(len(bounds)) < len(bounds) - 1), moments[0], 0.0)
    return np.asarray(np.maximum(-np.diff(above), 0))
