"""A signal and its transform, before and after a filter."""

from functools import partial

import numpy as np
import streamlit as st
from plotly.graph_objects import Figure

from dashboard import cache, chart, controls, downloads, results, stage, text
from dashboard.charts import filters as charts
from dashboard.views import shared
from dashboard.views.filters.choice import filter_choice
from gcncore.arrays import Floats, digest
from gcncore.graph import Graph
from gcncore.parameters import Parameter
from gcncore.spectral.chebyshev import chebyshev_response, chebyshev_terms
from gcncore.spectral.filtering import band_energies, filter_exactly
from gcncore.spectral.measures import eigenspace_sizes, right_signs, roughness
from gcncore.spectral.responses import Filter
from gcncore.visual.scene import Colouring, Panel, Scene

_ORDER = Parameter("order", "Order K", 10, 0, 60)
_BANDS = 40


def show(graph: Graph) -> None:
    with st.sidebar:
        signal = shared.signal_choice(graph)
        place = st.container()
        order = _order_choice(graph)
        with st.expander("More"):
            kind = shared.laplacian_choice()
            same_scale = controls.toggle("One colour scale for both", "filter.same_scale")
        largest = results.ceiling(graph, kind)
        with place:
            filter = filter_choice(largest)

    x = signal.values
    if order is None:
        curves = {"response": filter}
        y = filter_exactly(filter, results.basis(graph, kind), x)
    else:
        curves = {"exact": filter, f"Chebyshev, order {order}": chebyshev_response(filter, order, largest)}
        y = _by_chebyshev(graph, x, kind, filter, order, largest)
    y = np.where(
        np.abs(y) > 1e-13 * np.abs(x).max(), y, 0.0
    )  # round-off would otherwise fill the colour scale
    with st.sidebar:
        downloads.table(graph, "signals", lambda: {"signal": x, "filtered": y})

    one_sided = signal.source.startswith("attribute") and (x >= 0).all() and (y >= 0).all()
    both = np.concatenate([x, y])
    limits = (
        (float(both.min()), float(both.max())) if one_sided else (-np.abs(both).max(), np.abs(both).max())
    )
    panels = tuple(
        Panel(
            Colouring(
                "amount" if one_sided else "signed", name, values, limits=limits if same_scale else None
            ),
            title,
            marks=signal.marks,
        )
        for name, title, values in (("x", "Before: x", x), ("y", "After: y = g(L) x", y))
    )
    scene = Scene(graph, results.layout(graph), panels, description="The signal before and after the filter")
    stage.show(scene, "filter", share=0.62, on={"node": partial(shared.choose_impulse, graph)})
    has_basis = order is None or graph.node_count <= results.SMALL
    left, right = st.columns(2)
    with left:
        figure = _transform(graph, kind, x, y, largest) if has_basis else _bands(graph, kind, x, y, largest)
        chart.show(figure, "transform", share=0.38)
    with right:
        values = results.basis(graph, kind).values if has_basis else None
        chart.show(charts.responses(curves, largest, values), "response", share=0.38)
    text.explain(filter.formula, _sentence(graph, kind, signal, y, order))


def _order_choice(graph: Graph) -> int | None:
    if graph.node_count > results.MOST_FOR_BASIS:
        text.aside(
            f"Above {results.MOST_FOR_BASIS:,} nodes the filter is a Chebyshev polynomial, which needs no "
            "modes."
        )
    elif controls.switch("Method", "filter.method", {"exact": "Exact", "chebyshev": "Chebyshev"}) == "exact":
        return None
    return int(controls.number(_ORDER, "filter.order"))


def _by_chebyshev(graph: Graph, x: Floats, kind: str, filter: Filter, order: int, largest: float) -> Floats:
    kept = 15 * (
        order // 15 + 1
    )  # with terms to spare, a step in the order costs no more than a new response
    key = "terms", graph.structure_digest, kind, digest(x), kept
    return cache.computed(key, lambda _: chebyshev_terms(graph, x, kind, kept, largest), "Filtering").apply(
        filter, order
    )


def _transform(graph: Graph, kind: str, x: Floats, y: Floats, largest: float) -> Figure:
    basis = results.basis(graph, kind)
    return charts.transform(
        np.unique(basis.values), eigenspace_sizes(basis, x), eigenspace_sizes(basis, y), largest
    )


def _bands(graph: Graph, kind: str, x: Floats, y: Floats, largest: float) -> Figure:
    edges = np.linspace(0, largest, _BANDS + 1)

    def energies(signal: Floats) -> Floats:
        key = "bands", graph.structure_digest, kind, digest(signal)
        return cache.computed(
            key, lambda _: band_energies(graph, signal, kind, edges, 100, largest), "Transforming"
        )

    return charts.bands(edges, energies(x), energies(y))


def _sentence(graph: Graph, kind: str, signal: shared.Signal, y: Floats, order: int | None) -> str:
    if not y.any():
        return "Nothing of this signal passes the filter."
    before, after = (text.number(roughness(graph, kind, values), 3) for values in (signal.values, y))
    words = (
        f"Each mode is scaled by its gain, which takes the signal's mean frequency from λ = {before} to "
        f"{after}."
    )
    if signal.source == "labels":
        shares = [f"{right_signs(values, signal.clean):.0%}" for values in (signal.values, y)]
        words += f" The sign gives the class of {shares[0]} of the nodes before, and {shares[1]} after."
    elif signal.source == "impulse" and order is not None:
        words += (
            f" Order {order} reaches that many hops at most: {np.count_nonzero(y):,} of "
            f"{graph.node_count:,} nodes."
        )
    return words
