"""Each propagation as a filter, over the spectrum of the operator that it really is a function of.

Â is a function of I − Â and A of itself; neither shares its modes with a Laplacian unless all degrees
are equal. I − S is the symmetric Laplacian, but for a 1 in place of an isolated node's 0.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, eye_array
from scipy.sparse.linalg import eigsh

from gcncore.arrays import Floats, frozen
from gcncore.graph import Graph
from gcncore.spectral.propagation import PROPAGATIONS
from gcncore.spectral.responses import Filter
from gcncore.words import look_up

MOST_FOR_ALL_EIGENVALUES = 3_500
_MOST_DIGITS = 100
"""A signal may grow or shrink by this many powers of ten, so that its square is still a float."""


@dataclass(frozen=True)
class Axis:
    """The operator B or I − B, where B is the matrix of a propagation or is similar to it."""

    title: str
    symmetric_form: str
    """The propagation whose matrix is symmetric, with the eigenvalues of B."""
    from_one: bool = True


@dataclass(frozen=True)
class Step:
    """θ₀I + θ₁B."""

    matrix: str
    """LaTeX."""
    axis: Axis
    own: float = 0
    neighbours: float = 1

    def gain(self, eigenvalues: Floats) -> Floats:
        return self.own + self.neighbours * (1 - eigenvalues if self.axis.from_one else eigenvalues)

    def response(self, steps: int) -> Filter:
        """The signed gain of some steps."""
        a = self.own + self.neighbours * self.axis.from_one
        b = -self.neighbours if self.axis.from_one else self.neighbours
        slope = rf"{'-' if b < 0 else '+'} {'' if abs(b) == 1 else f'{abs(b):g}'}\lambda"
        base = f"({a:g} {slope})" if a or b != 1 else r"\lambda"
        return Filter(
            f"k = {steps}", rf"g(\lambda) = {base}^{{{steps}}}", lambda lam: self.gain(lam) ** steps
        )


_OF_S, _OF_A = Axis("I − S", "symmetric"), Axis("A", "adjacency", from_one=False)

STEPS = {
    "renormalized": Step(r"\hat A", Axis("I − Â", "renormalized")),
    "single-parameter": Step("(I + S)", _OF_S, own=1),
    "first-order": Step(r"(\theta_0 I + \theta_1 S)", _OF_S, own=0.5, neighbours=0.5),
    "symmetric": Step("S", _OF_S),
    "random-walk": Step("(D^{-1} A)", Axis("I − D⁻¹A", "symmetric")),
    "adjacency": Step("A", _OF_A),
    "self-loops": Step("(A + I)", _OF_A, own=1),
}
"""By the names of `PROPAGATIONS`. Only the first-order step has weights to set."""


def step_matrix(graph: Graph, propagation: str, step: Step | None = None) -> csr_array:
    """A propagation's own matrix, or the first-order one's two, weighted as in `step`."""
    step = step or look_up(STEPS, propagation, "propagation")
    first, *second = PROPAGATIONS[propagation].operators(graph)
    return csr_array(step.own * first + step.neighbours * second[0]) if second else first


def axis_eigenvalues(graph: Graph, axis: Axis) -> Floats:
    """The operator's eigenvalues, ascending. Of a large graph only the two ends, to about three digits."""
    (B,) = PROPAGATIONS[axis.symmetric_form].operators(graph)
    if graph.node_count <= MOST_FOR_ALL_EIGENVALUES:
        values = np.linalg.eigvalsh(B.toarray())
    else:
        values = np.array([_end(B, "SA"), 1.0 if axis.from_one else _end(B, "LA")])
    values[np.abs(values) < 1e-12 * np.abs(values).max()] = 0
    return frozen(np.maximum(1 - values[::-1], 0) if axis.from_one else values)


def steps_in_range(step: Step, eigenvalues: Sequence[float] | Floats, most: int) -> int:
    """Up to `most` steps: as many as neither overflow nor underflow."""
    digits = abs(np.log10(np.abs(step.gain(np.asarray(eigenvalues))).max() or 1))
    return most if digits * most <= _MOST_DIGITS else max(int(_MOST_DIGITS / digits), 1)


def _end(matrix: csr_array, which: str) -> float:
    """The shift keeps the end away from 0, where a relative tolerance could never be met."""
    n, shift = matrix.shape[0], float(matrix.data.max(initial=0) or 1) * (1 if which == "LA" else -1)
    start = np.random.default_rng(0).standard_normal(n)
    found = eigsh(
        matrix + shift * eye_array(n), 1, which=which, v0=start, tol=1e-3, return_eigenvectors=False
    )
    return float(found[0]) - shift
