"""The Depth page: what many layers do to features, and to accuracy."""

from dashboard import controls, picker
from dashboard.views import shared
from dashboard.views.depth import smoothing, sweep


def show() -> None:
    graph = picker.current_graph()
    shared.require_edges(graph)
    controls.tabs("depth.tab", {"Smoothing": smoothing.show, "Trained depths": sweep.show}, graph)
