"""Array types, and the two things that every value does with its arrays: freeze and digest them."""

import hashlib
import json
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, issparse

Floats = NDArray[np.floating[Any]]
Integers = NDArray[np.integer[Any]]
Numbers = NDArray[np.number[Any]]
Booleans = NDArray[np.bool_]
Bytes = NDArray[np.uint8]
Column = NDArray[Any]
"""One value a node: float64 with NaN for a gap, or `str` objects with "" for a gap."""

Array = TypeVar("Array", bound=NDArray[Any])


def frozen(array: Array) -> Array:
    """The same array, made read-only so that it is safe to cache and to share."""
    array.flags.writeable = False
    return array


def frozen_csr(matrix: Any) -> csr_array:
    """A read-only float64 copy in canonical form: sorted, no repeats, no stored zeros, narrow indices."""
    result = csr_array(matrix, dtype=np.float64, copy=True)
    result.sum_duplicates()
    result.eliminate_zeros()
    if max(result.nnz, *result.shape) < 2**31:
        result.indices = result.indices.astype(np.int32, copy=False)
        result.indptr = result.indptr.astype(np.int32, copy=False)
    for part in (result.data, result.indices, result.indptr):
        frozen(part)
    return result


def digest(*parts: Any) -> str:
    """A short hash of every entry of some arrays, sparse matrices and JSON-like values."""
    hasher = hashlib.sha256()
    for part in parts:
        if issparse(part):
            hasher.update(digest(part.shape, part.indptr, part.indices, part.data).encode())
        elif isinstance(part, np.ndarray) and part.dtype != object:
            hasher.update(f"{part.dtype}{part.shape}".encode())
            hasher.update(np.ascontiguousarray(part).reshape(-1).view(np.uint8).data)
        else:
            hasher.update(json.dumps(part.tolist() if isinstance(part, np.ndarray) else part).encode())
    return hasher.hexdigest()[:32]
