"""Charts of a graph's own shape."""

import numpy as np

from dashboard.charts.base import BLUE, Figure, bars, figure
from gcncore.graph import Graph


def degrees(graph: Graph) -> Figure:
    neighbours, counts = np.unique(np.diff(graph.adjacency.indptr), return_counts=True)
    yaxis = (
        {"type": "log", "dtick": 1}
        if counts.max() > 200
        else {"tickformat": ",d" if counts.max() > 5 else ""}
    )
    xaxis = {"dtick": 1} if neighbours.max() - neighbours.min() < 8 else {}
    return figure(
        [bars(neighbours, counts, "nodes", BLUE, width=0.8)], "neighbours", "nodes", xaxis=xaxis, yaxis=yaxis
    )
