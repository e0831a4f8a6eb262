import networkx as nx
import numpy as np
import pytest

from gcncore import Graph


@pytest.fixture(scope="session")
def blocks():
    """Three communities of 20 with noisy measurements."""
    chances = np.where(np.eye(3), 0.4, 0.02)
    edges = nx.to_scipy_sparse_array(nx.stochastic_block_model([20] * 3, chances, seed=1))
    labels = np.repeat(range(3), 20)
    features = np.eye(3, 6)[labels] + np.random.default_rng(0).normal(size=(60, 6)) * 0.4
    return Graph.from_scipy(edges, features, labels)
