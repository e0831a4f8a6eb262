"""The Modes page: a Laplacian's eigenvectors as Fourier modes."""

from dashboard import controls, picker
from dashboard.views import shared
from dashboard.views.modes import gallery, single


def show() -> None:
    graph = picker.current_graph()
    shared.require_edges(graph)
    controls.tabs("modes.tab", {"Modes": single.show, "Gallery": gallery.show}, graph)
