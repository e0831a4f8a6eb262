import pytest

pytest.importorskip("streamlit")
pytest.importorskip("plotly")

from tests.dashboard.visitor import Visitor


@pytest.fixture
def visitor():
    """Makes a new visitor: `visitor("modes", graph, {"setting": value})`."""
    return Visitor
