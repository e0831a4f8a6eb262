"""Principal component analysis (PCA) into a plane, held steady from one frame to the next."""

import numpy as np
from scipy.linalg import lu
from scipy.sparse import csr_array, issparse

from gcncore.common.arrays import Floats
from gcncore.common.messages import InputError

_AXES = 6
"""The plane is chosen among this many principal directions."""
_WIDEST_EXACT = 128
_FREE_MOVE = 0.08
"""How far a turn of the plane alone may move a picture in one frame, as a share of its size."""


def project(points: Floats | csr_array, previous: Floats | None = None) -> Floats:
    """The n × 2 float32 picture (X − mean) V of n × d points, with V their first two principal directions.

    V is orthonormal, so the scale is true. The picture is rotated or reflected onto a `previous` one. When
    the second and third directions trade places, V turns to the new plane over a few frames, not at once.

    >>> project(np.array([[0.0, 0, 0], [0, 3, 4]])).round(3)[:, 0].tolist()
    [-2.5, 2.5]
    """
    C, V, variances = _principal_axes(points)
    P = np.zeros((1, 2)) if previous is None else np.asarray(previous, np.float64)
    if not (variances.any() and (size := np.vdot(P, P))):
        Y = V[:, :2].T @ C
        skew = np.einsum("ij,ij,ij->i", Y, Y, Y)
        plane = V[:, :2] * np.where(skew < -1e-9 * variances[:2] ** 1.5, -1, 1)
    else:
        total = variances.sum()
        plane = V @ _steady_plane(V.T @ (C @ P) / np.sqrt(size * total), variances / total)
    return (C.T @ plane).astype(np.float32)


def _centred(points: Floats) -> Floats:
    """(X − mean)ᵀ in float64. NumPy works several times as fast along a few long rows."""
    C = np.array(np.transpose(points), dtype=np.float64, order="C")
    if np.asarray(points).dtype != np.float32:  # whose sum is exact in float64 if they are equal
        C -= C[:, :1].copy()  # so that equal points give exact zeros
    C -= C.sum(axis=1, keepdims=True) / C.shape[1]
    return C


def _principal_axes(points: Floats | csr_array) -> tuple[Floats, Floats, Floats]:
    """Centred coordinates as rows (at least two), their leading principal directions, and the variances."""
    X = points if issparse(points) else np.asarray(points)
    if not np.isfinite(X.data if issparse(X) else X).all():
        raise InputError("The points hold NaN or infinity, so they cannot be drawn. Make them finite.")
    if X.shape[1] > _WIDEST_EXACT:
        X = csr_array(X, dtype=np.float64) if issparse(X) else _centred(X).T
        X = X @ _leading_subspace(X)
    C = _centred(csr_array(X).toarray() if issparse(X) else X)
    if len(C) < 2:
        C = np.pad(C, [(0, 2 - len(C)), (0, 0)])
    variances, V = np.linalg.eigh(C @ C.T)
    V = V[:, ::-1][:, :_AXES]
    V = V * np.sign(V[np.abs(V).argmax(axis=0), np.arange(V.shape[1])])
    return C, V, variances[::-1][:_AXES].clip(0)


def _leading_subspace(X: Floats | csr_array) -> Floats:
    """Orthonormal columns that span the leading principal directions, by subspace iteration.

    Between steps, LU keeps the columns apart as well as QR does, at a fraction of its cost.
    """
    Q = np.random.default_rng(0).standard_normal((X.shape[1], 4 * _AXES))
    mean, transposed = np.asarray(X.mean(axis=0)), X.T
    for _ in range(12):
        Y = X @ Q
        Y -= mean @ Q
        Q = lu(transposed @ Y, permute_l=True, overwrite_a=True, check_finite=False)[0]
    return np.linalg.qr(Q).Q


def _steady_plane(overlap: Floats, variances: Floats) -> Floats:
    """Of the planes between the principal one and the previous picture's, the first that makes no jump.

    A move is ‖YV/‖YV‖ − P‖ for scores Y and the previous picture P of norm 1; `overlap` is YᵀP. It is a
    jump if it is well beyond the least move, which is the part that the points themselves made.
    """
    principal = np.zeros_like(overlap)
    principal[:2] = _orthonormal(overlap[:2])
    if _move(principal, overlap, variances) <= _FREE_MOVE:
        return principal
    shares = np.linspace(0, 1, 17)[:, None, None]
    planes = _orthonormal((1 - shares) * principal + shares * _orthonormal(overlap))
    moves = _move(planes, overlap, variances)
    return np.asarray(planes[np.argmax(moves <= 1.5 * moves.min() + _FREE_MOVE)])


def _move(V: Floats, overlap: Floats, variances: Floats) -> Floats:
    size = np.sqrt((V**2).sum(axis=-1) @ variances)
    cosine = (V * overlap).sum(axis=(-2, -1)) / np.maximum(size, 1e-12)
    return np.asarray(np.sqrt(np.maximum(2 - 2 * cosine, 0)))


def _orthonormal(matrix: Floats) -> Floats:
    """The nearest matrix with orthonormal columns (Procrustes): UVᵀ of the singular value decomposition."""
    U, _, Vt = np.linalg.svd(matrix, full_matrices=False)
    return np.asarray(U @ Vt)
