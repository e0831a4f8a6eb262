import networkx as nx
import numpy as np

from gcncore.neighbourhood import hops_from, neighbourhood


def test_hops_ignore_weights_and_match_networkx(awkward_graph):
    known = nx.single_source_shortest_path_length(nx.from_scipy_sparse_array(awkward_graph.adjacency), 0)
    expected = [known.get(node, np.inf) for node in range(awkward_graph.node_count)]
    assert hops_from(awkward_graph, 0).tolist() == expected


def test_a_neighbourhood_is_the_nearest_nodes_and_is_connected(awkward_graph):
    node = awkward_graph.node_count // 2
    hops, nodes = hops_from(awkward_graph, node), neighbourhood(awkward_graph, node, 4)
    assert nodes[0] == node
    assert hops[nodes].tolist() == sorted(hops[np.isfinite(hops)])[:4]
    assert awkward_graph.subgraph(nodes).component_count == 1
