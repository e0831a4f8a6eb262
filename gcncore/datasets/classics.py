"""Two small social networks that come with NetworkX."""

from dataclasses import replace

from gcncore.graph import Graph


def karate() -> Graph:
    """Unweighted, as in Kipf and Welling's paper; NetworkX's copy has weights."""
    import networkx as nx

    graph = Graph.from_networkx(nx.karate_club_graph())
    return replace(graph, adjacency=graph.adjacency.sign(), label_column="club", title="Karate club")


def les_miserables() -> Graph:
    """A weight counts the chapters that two characters share."""
    import networkx as nx

    return replace(Graph.from_networkx(nx.les_miserables_graph()), title="Les Misérables")
