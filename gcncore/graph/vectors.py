"""A list of numbers for each node, as features: a vector, or the indices of the words that it has."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.sparse import csc_array, csr_array, hstack

from gcncore.common.arrays import Floats, Integers
from gcncore.common.messages import InputError, counted
from gcncore.common.vocabulary import distinct


@dataclass(frozen=True, eq=False)
class Block:
    """The features that one column of lists holds. A gap in a vector is NaN."""

    column: str
    matrix: csr_array
    places: Sequence[int]
    """What each feature is numbered in the lists."""


def block_of(column: str, lengths: Integers, values: Floats) -> Block:
    """From each node's number of values, and all the values in a row.

    Lists of one length are vectors. Others are indices, of which only those that occur become features.

    >>> block = block_of("words", np.array([2, 1]), np.array([7, 9e11, 7]))
    >>> block.matrix.toarray().tolist(), block.places
    ([[1.0, 1.0], [1.0, 0.0]], [7, 900000000000])
    """
    given, longest = lengths > 0, int(lengths.max())
    whole = bool((np.isfinite(values) & (values >= 0) & (values == np.floor(values))).all())
    if (lengths[given] == longest).all() and (longest > 1 or not whole):
        vectors = np.full((len(lengths), longest), np.nan)
        vectors[given] = values.reshape(-1, longest)
        return Block(column, csr_array(vectors), range(longest))
    indices, places = np.unique(values, return_inverse=True)
    rows = np.repeat(np.arange(len(lengths)), lengths)
    counts = csr_array((np.ones(len(values)), (rows, places)), shape=(len(lengths), len(indices)))
    if not whole or 2 * counts.nnz < len(values):  # indices seldom repeat within a list
        raise InputError(
            f"The vectors in {column!r} have from {lengths[given].min():,} to {longest:,} numbers. "
            "Give them one length."
        )
    return Block(column, counts, [int(index) for index in indices])


def feature_fields(
    columns: dict[str, Floats], blocks: Sequence[Block], attributes: Iterable[str], notes: list[str]
) -> dict[str, Any]:
    """A Graph's `features` and `feature_names`. A block that stands alone needs no names."""
    parts = [_sparse(list(columns.values()))] if columns else []
    parts += [without_gaps(block.matrix, repr(block.column), notes) for block in blocks]
    if not parts:
        return {}
    taken = list(dict.fromkeys([*columns, *attributes]))
    numbered = (f"{block.column} {place}" for block in blocks for place in block.places)
    names = (*columns, *distinct([*taken, *numbered])[len(taken) :]) if columns or blocks[1:] else ()
    return {"features": hstack(parts, format="csr"), "feature_names": names}


def _sparse(columns: list[Floats]) -> csc_array:
    rows = [np.flatnonzero(column) for column in columns]
    values = np.concatenate([column[filled] for column, filled in zip(columns, rows, strict=True)])
    starts = np.cumsum([0, *map(len, rows)])
    return csc_array((values, np.concatenate(rows), starts), shape=(len(columns[0]), len(columns)))


def without_gaps(matrix: csr_array, what: str, notes: list[str]) -> csr_array:
    if np.isfinite(matrix.data).all():
        return matrix
    X = csc_array(matrix, copy=True)
    nodes = counted(len(np.unique(X.indices[~np.isfinite(X.data)])), "node")
    for j in range(X.shape[1]):
        stored = X.data[X.indptr[j] : X.indptr[j + 1]]
        if (gaps := ~np.isfinite(stored)).any():
            known = np.r_[stored[~gaps], np.zeros(X.shape[0] - len(stored))]
            stored[gaps] = np.median(known) if len(known) else 0
    X.eliminate_zeros()
    notes.append(f"Filled the gaps in {what}, at {nodes}, with each feature's median.")
    return csr_array(X)
