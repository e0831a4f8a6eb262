"""Fixtures for the spectral tests."""

import networkx as nx
import numpy as np
import pytest
from scipy.sparse import triu

from gcncore import Graph
from gcncore.datasets.catalog import example
from gcncore.spectral.laplacians import LAPLACIANS


@pytest.fixture(params=LAPLACIANS)
def kind(request):
    return request.param


@pytest.fixture(scope="session")
def build():
    """A Graph from a NetworkX one, with weights spread over some orders of magnitude."""

    def build(graph, orders=0):
        A = triu(nx.to_scipy_sparse_array(graph, weight=None, dtype=float))
        A.data = 10 ** np.random.default_rng(0).uniform(-orders / 2, orders / 2, A.nnz)
        return Graph(A + A.T)

    return build


@pytest.fixture
def real(real_data):
    """A downloaded set by name."""
    return example
