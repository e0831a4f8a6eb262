"""The Filters page: a signal before and after a function of the Laplacian."""

from dashboard import picker
from dashboard.views import shared
from dashboard.views.filters import apply


def show() -> None:
    graph = picker.current_graph()
    shared.require_edges(graph)
    apply.show(graph)
