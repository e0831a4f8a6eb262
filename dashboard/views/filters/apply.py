"""A signal and its transform, before and after a filter."""

import streamlit as st

from dashboard import chart, text
from dashboard.charts import filters as charts
from dashboard.views.filters import filtered
from dashboard.views.filters.choice import filter_choice
from gcncore.graph import Graph
from gcncore.spectral.chebyshev import chebyshev_response


def show(graph: Graph) -> None:
    found = filtered.chosen(graph, filter_choice)
    filter, order, largest = found.filter, found.order, found.largest
    if order is None:
        curves = {"response": filter}
    else:
        curves = {"exact": filter, f"Chebyshev, order {order}": chebyshev_response(filter, order, largest)}
    filtered.show_stage(found, share=0.62)
    left, right = st.columns(2)
    with left:
        chart.show(filtered.transform(found), "transform", share=0.38)
    with right:
        values = found.basis.values if found.basis else None
        chart.show(charts.responses(curves, largest, values), "response", share=0.38)
    text.explain(filter.formula, filtered.sentence(found))
