"""One document's corner of the graph, with the counts behind each weight."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import triu

from gcncore.arrays import Integers
from gcncore.graph import Graph
from gcncore.text.graph import TextGraph


@dataclass(frozen=True)
class Term:
    """A document–word edge: weight = count × log(N / holding)."""

    word: str
    count: int
    holding: int
    weight: float


@dataclass(frozen=True)
class Pair:
    """A word–word edge: weight = log(shared × #W / (holding[0] × holding[1]))."""

    words: tuple[str, str]
    shared: int
    holding: tuple[int, int]
    weight: float


@dataclass(frozen=True, eq=False)
class Neighbourhood:
    terms: tuple[Term, ...]
    """Each of the document's edges, the heaviest first."""
    pairs: tuple[Pair, ...]
    """The edges among the words that are drawn, the heaviest first."""
    nodes: Integers
    """The document, its heaviest words, and for each word the other documents in which it weighs most."""
    graph: Graph
    """Among those nodes."""


def neighbourhood(
    text_graph: TextGraph, document: int, most_words: int = 8, others_a_word: int = 2
) -> Neighbourhood:
    A, D, words = text_graph.graph.adjacency, len(text_graph.corpus), text_graph.words
    occurrences, windows = text_graph.occurrences, text_graph.windows
    row, counts = A[[document]], occurrences.counts[[document]].toarray()[0]
    order = np.argsort(-row.data, kind="stable")
    linked = row.indices[order] - D
    terms = tuple(
        Term(words[word], int(counts[word]), int(occurrences.holding[word]), float(weight))
        for word, weight in zip(linked, row.data[order], strict=True)
    )
    drawn = np.sort(linked[:most_words])
    among = triu(A[drawn + D][:, drawn + D])
    pairs = (
        Pair((words[i], words[j]), int(windows.shared[i, j]), tuple(windows.holding[[i, j]].tolist()), weight)
        for i, j, weight in zip(drawn[among.row], drawn[among.col], among.data.tolist(), strict=True)
    )
    others: list[int] = []
    for word in drawn:
        holders = A[[word + D]][:, :D]
        ranked = holders.indices[np.argsort(-holders.data, kind="stable")]
        others += ranked[ranked != document][:others_a_word].tolist()
    nodes = np.array([document, *(drawn + D), *dict.fromkeys(others)])
    heaviest_first = tuple(sorted(pairs, key=lambda pair: -pair.weight))
    return Neighbourhood(terms, heaviest_first, nodes, text_graph.graph.subgraph(nodes))
