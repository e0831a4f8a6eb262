"""The examples that need no network, against NetworkX and their own definitions."""

import networkx as nx
import numpy as np
import pytest
from scipy.spatial.distance import pdist, squareform

from gcncore import InputError
from gcncore.datasets.catalog import EXAMPLES, example, is_cached
from gcncore.datasets.downloads import sources

BUILT_IN = [name for name, entry in EXAMPLES.items() if not entry.downloaded]


@pytest.mark.parametrize("name", BUILT_IN)
def test_examples_open_at_their_defaults_and_their_lowest_settings(name):
    assert is_cached(name)
    assert example(name).content_digest == example(name).content_digest
    for graph in example(name), example(name, **{each.name: each.low for each in EXAMPLES[name].parameters}):
        assert graph.node_count >= 2
        assert graph.weighted == (name == "les-miserables")
        assert graph.positions is None or pdist(graph.positions).min() > 0


def test_every_downloaded_example_has_pinned_sources():
    assert set(sources()) == set(EXAMPLES) - set(BUILT_IN) | {"r8"}
    for source in (source for files in sources().values() for source in files):
        assert source.address.startswith("https://")
        assert (len(source.address.split("/")[5]), len(source.sha256)) == (40, 64)


@pytest.mark.parametrize(
    ("name", "parameters", "peer"),
    [
        ("karate", {}, nx.karate_club_graph()),
        ("path", {"nodes": 8}, nx.path_graph(8)),
        ("ring", {"nodes": 6}, nx.cycle_graph(6)),
        ("grid", {"rows": 3, "columns": 5}, nx.grid_2d_graph(3, 5)),
        ("star", {"leaves": 7}, nx.star_graph(7)),
        ("complete-bipartite", {"left": 2, "right": 5}, nx.complete_bipartite_graph(2, 5)),
        ("barbell", {"bell": 4, "bridge": 0}, nx.barbell_graph(4, 0)),
        ("barbell", {"bell": 5, "bridge": 3}, nx.barbell_graph(5, 3)),
    ],
)
def test_shapes_match_networkx(name, parameters, peer):
    expected = nx.to_numpy_array(peer, sorted(peer), weight=None)
    np.testing.assert_array_equal(example(name, **parameters).adjacency.toarray(), expected)


def test_natural_labels():
    karate = example("karate")
    assert (karate.label_column, karate.labels.names) == ("club", ("Mr. Hi", "Officer"))
    assert example("complete-bipartite", left=1, right=2).labels.codes.tolist() == [0, 1, 1]
    assert example("barbell", bell=3, bridge=1).labels.codes.tolist() == [1, 1, 1, 0, 2, 2, 2]


@pytest.mark.parametrize("name", ["random-geometric", "scale-free", "block-model"])
def test_the_seed_changes_a_random_graph(name):
    assert example(name, seed=1).structure_digest != example(name).structure_digest


def test_a_geometric_graph_joins_exactly_the_close_points():
    graph = example("random-geometric", nodes=300, degree=8)
    close = squareform(pdist(graph.positions) <= np.sqrt(8 / (300 * np.pi)))
    np.testing.assert_array_equal(graph.adjacency.toarray(), close)


def test_scale_free_degrees_follow_their_law():
    graph, m = example("scale-free", nodes=20_000, links=3), 3
    assert (graph.edge_count, graph.component_count) == (m * (20_000 - m), 1)
    for k in 4, 8, 20:
        assert (graph.degrees >= k).mean() == pytest.approx(m * (m + 1) / (k * (k + 1)), rel=0.1)


def test_the_block_model_has_its_densities_and_split():
    graph = example("block-model")
    same = np.equal(*graph.labels.codes[graph.edges].T)
    assert same.sum() / (3 * 4950) == pytest.approx(0.08, rel=0.1)
    assert (~same).sum() / 30_000 == pytest.approx(0.01, rel=0.2)
    assert graph.features.shape == (300, 16)
    for part, count in {"train": 10, "val": 30, "test": 60}.items():
        assert np.bincount(graph.labels.codes[graph.attributes["split"] == part]).tolist() == [count] * 3
    assert example("block-model", noise=0.5, features=4).structure_digest == graph.structure_digest
    assert example("block-model", size=5, p=1, q=1).edge_count == 15 * 14 // 2


def test_the_block_model_needs_its_graph_to_be_classified():
    graph = example("block-model")
    codes, train = graph.labels.codes, graph.attributes["split"] == "train"

    def nearest_mean_accuracy(X):
        means = np.array([X[train & (codes == k)].mean(axis=0) for k in range(3)])
        return (np.linalg.norm(X[:, None] - means, axis=2).argmin(axis=1) == codes)[~train].mean()

    X, P = graph.features.toarray(), (graph.adjacency + np.eye(300)) / (graph.degrees[:, None] + 1)
    assert nearest_mean_accuracy(X) < 0.65
    assert nearest_mean_accuracy(P @ P @ X) > 0.85


@pytest.mark.parametrize(
    ("name", "parameters", "message"),
    [
        ("kora", {}, "no example called 'kora'. Choose from 'karate'"),
        ("karate", {"nodes": 3}, "no parameter 'nodes'. It takes none"),
        ("grid", {"nodes": 3}, "Choose from 'rows', 'columns'"),
        ("path", {"nodes": 1}, "from 2 to 10,000"),
        ("path", {"nodes": 2.5}, "whole number"),
        ("texas", {"split": 10}, "from 0 to 9"),
        ("block-model", {"size": 2000, "q": 1}, "limit is 2,000,000. Lower p, q"),
    ],
)
def test_bad_requests_name_the_cause(name, parameters, message):
    with pytest.raises(InputError, match=message):
        example(name, **parameters)
