"""The Train page: a model learns while its embedding moves."""

from dashboard import picker
from dashboard.views.train import watch


def show() -> None:
    watch.show(picker.current_graph())
