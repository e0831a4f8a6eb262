import pickle
from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gcncore import Graph, InputError, spectrum
from gcncore.graph.edges import MAX_WEIGHT, MIN_WEIGHT, merge_edges


def test_counts_agree_with_networkx(awkward_graph):
    peer = nx.from_scipy_sparse_array(awkward_graph.adjacency)
    assert awkward_graph.edges.tolist() == sorted(map(list, peer.edges))
    assert awkward_graph.weights.tolist() == [peer.edges[edge]["weight"] for edge in sorted(peer.edges)]
    sizes = sorted(map(len, nx.connected_components(peer)), reverse=True)
    assert np.bincount(awkward_graph.components).tolist() == sizes


def test_a_graph_is_read_only_also_after_travelling(karate):
    for graph in (karate, pickle.loads(pickle.dumps(karate))):
        assert graph.content_digest == karate.content_digest
        for array in (graph.adjacency.data, graph.attributes["club"], graph.degrees):
            with pytest.raises(ValueError, match="read-only"):
                array[0] = 0


def test_moving_a_node_changes_no_digest_and_a_label_changes_one(karate):
    moved = replace(karate, positions=np.zeros((34, 2)))
    relabelled = replace(karate, attributes={"club": karate.attributes["club"][::-1]})
    assert moved.content_digest == karate.content_digest != relabelled.content_digest
    assert relabelled.structure_digest == karate.structure_digest


def test_from_scipy_takes_features_and_labels_with_gaps():
    graph = Graph.from_scipy(1 - np.eye(3), features=[[1, 0], [0, 1], [1, 1]], labels=np.array([7, -1, 3]))
    assert (graph.labels.names, graph.labels.codes.tolist()) == (("3", "7"), [1, -1, 0])
    assert graph.features.shape == (3, 2)
    assert graph.notes == ()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"adjacency": [[0, -2.5], [-2.5, 0]]}, "negative weight, -2.5"),
        ({"adjacency": [[0, np.nan], [1, 0]]}, "NaN"),
        ({"adjacency": np.ones((2, 3))}, "square"),
        ({"adjacency": np.ones((0, 0))}, "no nodes"),
        ({"adjacency": [["a"]]}, "real numbers"),
        ({"adjacency": np.ones((2, 2)), "labels": [1]}, "for 2 nodes"),
        ({"adjacency": np.ones((2, 2)), "features": [["a"], ["b"]]}, "feature matrix"),
    ],
)
def test_bad_matrices_name_the_cause(arguments, cause):
    with pytest.raises(InputError, match=cause):
        Graph.from_scipy(**arguments)


def test_ids_that_collide_as_text_are_refused():
    with pytest.raises(InputError, match="the id '1'"):
        Graph.from_networkx(nx.Graph([(1, "1")]))


@given(st.lists(st.tuples(st.integers(0, 4), st.integers(0, 4), st.integers(1, 9))))
def test_merging_equals_the_dense_formula(edges):
    largest, total = np.zeros((2, 5, 5))
    for u, v, weight in edges:
        largest[u, v] = max(largest[u, v], weight)
        total[u, v] += weight
    u, v, weights = np.array(edges, dtype=int).reshape(-1, 3).T
    directions = np.maximum(np.sign(largest) + np.sign(largest.T), 1)
    for rules, expected in [
        ({}, np.maximum(largest, largest.T)),
        ({"directions": "mean"}, (largest + largest.T) / directions),
        ({"directions": "sum", "repeats": "sum"}, total + total.T),
    ]:
        merged = merge_edges(5, u, v, weights.astype(float), **rules)
        np.testing.assert_array_equal(merged.adjacency.toarray(), expected * (1 - np.eye(5)))
        assert merged.self_loops == np.count_nonzero(largest.diagonal())


def test_lost_directions_are_noted():
    lost = ("The edges have directions, which are not kept.",)
    assert Graph.from_scipy(np.roll(np.eye(3), 1, axis=1)).notes == lost
    assert Graph.from_networkx(nx.DiGraph([(0, 1)])).notes == lost
    assert Graph.from_networkx(nx.Graph([(0, 1)])).notes == ()


@pytest.mark.parametrize("weight", [1e308, 1e-320])
def test_weights_that_no_float_could_compute_with_are_refused(weight):
    with pytest.raises(InputError, match="Multiply all weights"):
        Graph.from_scipy(weight * (1 - np.eye(3)))
    with pytest.raises(InputError, match="Multiply all weights"):
        Graph.from_networkx(nx.Graph([(0, 1, {"weight": weight})]))


def test_the_far_tail_of_a_kernel_is_left_out():
    graph = Graph.from_scipy([[0, 1, 0], [1, 0, 1e-320], [0, 1e-320, 0]])
    assert (graph.degrees.tolist(), graph.notes) == ([1, 1, 0], ("Left out 1 edge of weight below 1e-300.",))


@pytest.mark.parametrize("weight", [MIN_WEIGHT, MAX_WEIGHT])
def test_the_spectrum_is_right_at_both_ends_of_the_range_of_weights(weight):
    triangle = Graph.from_scipy(weight * (1 - np.eye(3)))
    assert spectrum(triangle).values == pytest.approx([0, 1.5, 1.5])
    assert spectrum(triangle, "combinatorial").values / weight == pytest.approx([0, 3, 3])


def test_a_matrix_takes_positions():
    pair = [[0, 1], [1, 0]]
    assert Graph.from_scipy(pair, positions=[[0, 0], [3, 4]]).positions.tolist() == [[0, 0], [3, 4]]
    for positions in [[0, 0]], [[0], [1]], [0, 1], [[0, 0], [np.nan, 1]], [["a", "b"]] * 2:
        with pytest.raises(InputError, match="positions"):
            Graph.from_scipy(pair, positions=positions)


def test_a_gap_in_a_matrix_of_features_takes_its_columns_median():
    graph = Graph.from_scipy(np.ones((4, 4)) - np.eye(4), [[0, 1], [np.nan, 1], [4, np.nan], [9, 1]])
    assert graph.features.toarray().tolist() == [[0, 1], [4, 1], [4, 1], [9, 1]]
    assert graph.notes == ("Filled the gaps in the features, at 2 nodes, with each feature's median.",)
