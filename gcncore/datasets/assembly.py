"""What the examples share in putting a Graph together."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_array

from gcncore.arrays import Column, Integers
from gcncore.graph import Graph


def joined(node_count: int, sources: ArrayLike, targets: ArrayLike) -> csr_array:
    """The adjacency matrix with weight 1 between each source and its target, listed once each."""
    u, v = np.ravel(sources), np.ravel(targets)
    A = csr_array((np.ones(len(u)), (u, v)), shape=(node_count, node_count))
    return A + A.T


def split_column(node_count: int, parts: Mapping[str, Integers]) -> Column:
    """The attribute `split` from {"train", "val" or "test": its node numbers}."""
    column = np.full(node_count, "", dtype=object)
    for part, nodes in parts.items():
        column[nodes] = part
    return column


def labelled_documents(
    title: str, links: Integers, words: csr_array, labels: tuple[str, Column], split: Mapping[str, Integers]
) -> Graph:
    """A benchmark graph. Its m × 2 links may be directed, repeated or loops; each edge gets weight 1."""
    n = words.shape[0]
    linked = csr_array((np.ones(len(links)), tuple(links.T)), shape=(n, n)).sign()
    return replace(
        Graph.from_scipy(linked, features=words),
        attributes=dict([labels, ("split", split_column(n, split))]),
        label_column=labels[0],
        title=title,
    )
