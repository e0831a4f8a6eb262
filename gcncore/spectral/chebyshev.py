"""Filters as Chebyshev series Σ c_k T_k(L̃) x, with L̃ = 2L/λmax − I. No eigenbasis is needed."""

import math
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from numbers import Real
from typing import Any, TypeVar

import numpy as np
from numpy.polynomial.chebyshev import chebval, chebvander
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_array, eye_array

from gcncore.common.arrays import Floats, frozen
from gcncore.common.limits import Parameter
from gcncore.common.messages import InputError, Progress, silent
from gcncore.graph import Graph
from gcncore.spectral.laplacians import eigenvalue_ceiling, inner_product, laplacian
from gcncore.spectral.responses import Filter, Response, gains
from gcncore.spectral.signals import checked_signal

ORDER = Parameter("order", "Order", 30, 0, 10_000)

TOLERANCE = 1e-6
"""How near a series of our own choosing comes to its response, as a share of the largest gain."""

_TRIAL_ORDERS = (64, 255, 1024, 8192)
_ROUGH_TOLERANCE = 1e-3
_ORDER_FOR_A_JUMP = 1024
_NOTABLE_ERROR = 0.01
_MOST_ENTRIES = 250_000_000


@dataclass(frozen=True, eq=False)
class Series:
    """The polynomial p = Σ c_k T_k that stands in for a response g on [0, largest]."""

    coefficients: Floats
    largest: float
    gap: float
    """max |p(λ) − g(λ)|, so that ‖p(L)x − g(L)x‖ ≤ gap ‖x‖."""
    height: float
    """max |g(λ)|."""

    @property
    def order(self) -> int:
        return len(self.coefficients) - 1

    def within(self, tolerance: float) -> bool:
        return self.gap <= tolerance * self.height

    def apply(self, graph: Graph, signal: Floats, kind: str, *, progress: Progress = silent) -> Floats:
        """p(L) x, in the memory of a few signals."""
        terms, result = recurrence(laplacian(graph, kind), signal, self.largest), np.zeros(signal.shape)
        for k, (c, term) in enumerate(zip(self.coefficients, terms, strict=False)):
            result += c * term
            progress((k + 1) / (self.order + 1), "Filtering")
        return result

    def shortfall(self, graph: Graph, kind: str, signal: Floats, result: Floats) -> str:
        """A sentence if the bound gap ‖x‖ on the error of y = p(L) x is above 1% of ‖y‖, or else nothing."""
        root_mass = np.sqrt(inner_product(graph, kind))
        bound, size = self.gap * np.linalg.norm(root_mass * signal.T), np.linalg.norm(root_mass * result.T)
        if self.within(TOLERANCE) or bound <= _NOTABLE_ERROR * size:
            return ""
        amount = f"{bound / size:.1%} of its size" if bound < size else "its whole size or more"
        return (
            f"The series of order {self.order:,} misses the gain by up to {self.gap:.2g}, so the result may "
            f"be off by {amount}."
        )


def series_of_order(filter: Response, largest: float, order: int) -> Series:
    """The Chebyshev series of a response, cut at an order.

    >>> round(series_of_order(lambda lam: lam**2, largest=2, order=1).gap, 9)
    0.5
    """
    return _measured(filter, largest, coefficients(filter, order, largest))


def series_within(filter: Response, largest: float, tolerance: float = TOLERANCE) -> Series:
    """The series cut where the rest, Σ |c_k|, is below a share of the largest gain.

    No order achieves that for a response with a corner or a jump. It gets a series within 0.1% if there is
    one, or else one of order 1,024; `Series.within` tells which.

    >>> series_within(lambda lam: np.exp(-2 * lam), largest=2).order
    8
    """
    tried = []
    for order in _TRIAL_ORDERS:
        whole = series_of_order(filter, largest, order)
        rests = np.cumsum(np.abs(whole.coefficients[::-1]))
        needed = max(np.count_nonzero(rests > tolerance * whole.height - whole.gap), 1)
        if (cut := _measured(filter, largest, whole.coefficients[:needed])).within(tolerance):
            return cut
        tried.append(whole)
    rough = (series for series in tried if series.within(_ROUGH_TOLERANCE))
    return next(rough, tried[_TRIAL_ORDERS.index(_ORDER_FOR_A_JUMP)])


def _measured(filter: Response, largest: float, c: Floats) -> Series:
    """Compared at even steps of θ that include λ = 0, where a very narrow response may have all its gain."""
    steps = 8192 * (1 + len(c) // 1024)
    g = gains(filter, largest * _even_in_angle(steps))
    p = np.fft.rfft(c, 2 * steps).real
    return Series(frozen(c), largest, float(np.abs(p - g).max()), float(np.abs(g).max()))


@lru_cache(maxsize=8)
def _even_in_angle(steps: int) -> Floats:
    """λ/λmax from 1 down to 0."""
    return frozen(np.sin(np.linspace(np.pi / 2, 0, steps + 1)) ** 2)


@dataclass(frozen=True, eq=False)
class ChebyshevTerms:
    """T_k(L̃) x for k = 0 … order, stacked. Any filter of x is then a weighted sum of them."""

    terms: Floats
    largest: float
    """The λmax in L̃."""

    @property
    def order(self) -> int:
        return len(self.terms) - 1

    def apply(self, filter: Response, order: int | None = None, jackson: bool = False) -> Floats:
        """The filtered signal, from all the terms or from those up to a lower order."""
        c = coefficients(filter, self.order if order is None else order, self.largest, jackson)
        if len(c) > len(self.terms):
            raise InputError(f"The terms stop at order {self.order}, not {order}. Compute more of them.")
        return np.asarray(c @ self.terms[: len(c)].reshape(len(c), -1)).reshape(self.terms.shape[1:])


def chebyshev_terms(
    graph: Graph, signal: ArrayLike, kind: str, order: int, largest: float | None = None
) -> ChebyshevTerms:
    """The terms of a signal. `largest` must be at least λmax, and is `eigenvalue_ceiling` if not given."""
    x, order = checked_signal(signal, graph.ids), checked_order(order)
    if (order + 1) * x.size > _MOST_ENTRIES:
        raise InputError(
            f"Keeping the terms up to order {order:,} would take {8e-9 * (order + 1) * x.size:,.1f} GB. "
            "Lower the order, or use apply_filter, which keeps none."
        )
    largest = eigenvalue_ceiling(graph, kind) if largest is None else _checked_largest(largest)
    terms = np.empty((order + 1, *x.shape))
    for row, term in zip(terms, recurrence(laplacian(graph, kind), x, largest), strict=False):
        row[...] = term
    return ChebyshevTerms(frozen(terms), largest)


def chebyshev_response(filter: Response, order: int, largest: float, jackson: bool = False) -> Filter:
    """The polynomial that is really applied in a filter's place."""
    c = coefficients(filter, order, largest, jackson)
    return Filter(
        f"Chebyshev, order {len(c) - 1}",
        rf"g(\lambda) \approx \sum_{{k=0}}^{{{len(c) - 1}}} c_k\, T_k(2\lambda / {largest or 1:.4g} - 1)",
        lambda lam: np.asarray(chebval(2 * lam / (largest or 1) - 1, c)),
    )


def coefficients(filter: Response, order: int, largest: float, jackson: bool = False) -> Floats:
    """c_0 … c_order of the Chebyshev series of g on [0, largest]: the cosine series of g(λ(θ)).

    >>> (coefficients(lambda lam: lam, 1, largest=2)).round(9).tolist()
    [1.0, 1.0]
    """
    order = checked_order(order)
    samples, factors = _quadrature(order)
    half = gains(filter, _checked_largest(largest) * samples)
    c = (np.fft.rfft(np.concatenate([half, half[::-1]]))[: order + 1] * factors).real
    return np.array(c * jackson_damping(order) if jackson else c)


@lru_cache(maxsize=8)
def _quadrature(order: int) -> tuple[Floats, NDArray[Any]]:
    """λ/λmax at even steps of θ, and the factors that turn a Fourier transform there into coefficients."""
    steps = 2048 * (1 + order // 256)
    factors = np.exp(-0.5j * np.pi * np.arange(order + 1) / steps) / steps  # θ starts half a step off 0
    factors[0] /= 2
    return np.cos(np.linspace(0, np.pi / 2, 2 * steps + 1)[1::2]) ** 2, factors


def jackson_damping(order: int) -> Floats:
    """Jackson's factors, which turn the Gibbs ringing of a truncated series into a positive blur."""
    k, angle = np.arange(order + 1), np.pi / (order + 2)
    return np.asarray(((order + 2 - k) * np.cos(k * angle) + np.sin(k * angle) / np.tan(angle)) / (order + 2))


def recurrence(laplacian: csr_array, signal: Floats, largest: float) -> Iterator[Floats]:
    """T_0 x, T_1 x, … without end, by T_{k+1} = 2 L̃ T_k − T_{k−1}."""
    yield signal
    twice = laplacian * (4 / (largest or 1)) - 2 * eye_array(len(signal), format="csr")
    before, now = signal, twice @ signal / 2
    while True:
        yield now
        after = twice @ now
        after -= before
        before, now = now, after


def checked_order(order: object) -> int:
    return int(ORDER.checked(order))


def _checked_largest(largest: object) -> float:
    if not isinstance(largest, Real) or not 0 <= float(largest) < math.inf:
        raise InputError(f"The largest eigenvalue must be a finite number from 0 up, not {largest!r}.")
    return float(largest)


def energies_between(
    laplacian: csr_array,
    signal: Floats,
    edges: Floats,
    order: int,
    largest: float,
    mass: Floats | None = None,
    progress: Progress = silent,
) -> Floats:
    """Σ x̂² over the modes between each two neighbouring `edges`, under the inner product diag(`mass`).

    The kernel polynomial method: Jackson-damped moments ⟨x, Tₖx⟩, two a product, since T₂ₖ = 2Tₖ² − 1.
    """
    terms, moments = recurrence(laplacian, signal, largest), np.empty(order + 2 - order % 2)
    now = next(terms)
    for k in range(0, len(moments), 2):
        progress(k / len(moments), "Measuring the bands")
        weighted, after = now if mass is None else (mass * now.T).T, next(terms)
        moments[k : k + 2], now = (np.vdot(weighted, now), np.vdot(weighted, after)), after
    moments[2:] = 2 * moments[2:] - np.resize(moments[:2], len(moments) - 2)
    moments, orders = moments[: order + 1] * jackson_damping(order), np.arange(1, order + 1)
    angles = np.arccos(np.clip(2 * edges / (largest or 1) - 1, -1, 1))
    above = (angles * moments[0] + 2 * np.sin(np.outer(angles, orders)) @ (moments[1:] / orders)) / np.pi
    if not largest:  # no edges: everything lies at 0
        above = np.where((edges <= 0) & (np.arange(len(edges)) < len(edges) - 1), moments[0], 0.0)
    return np.asarray(np.maximum(-np.diff(above), 0))


T = TypeVar("T")

_REPEATED_SECONDS = 0.03
_GRID = -np.cos(np.linspace(0, np.pi, 2001))
"""From −1 to 1, densest at the ends, as the ripples of a Chebyshev series are."""


@dataclass(frozen=True, eq=False)
class Approximations:
    """Each field has an entry for each order."""

    orders: tuple[int, ...]
    signals: Floats
    curves: Floats
    """The series at the eigenvalues `grid`."""
    grid: Floats
    gaps: Floats
    """The largest distance between the series and the response over [0, λmax]."""
    overshoots: Floats
    """Ringing: how far the series leaves the range of the response."""

    def errors(self, exact: Floats) -> Floats:
        """‖y_K − y‖ / ‖y‖, or ‖y_K‖ if y is zero."""
        differences = (self.signals - exact).reshape(len(self.orders), -1)
        return np.asarray(np.linalg.norm(differences, axis=1) / (np.linalg.norm(exact) or 1))


def approximations(
    filter: Response, terms: ChebyshevTerms, orders: Sequence[int], jackson: bool = False
) -> Approximations:
    """The series of a filter cut at each of some orders, applied to the signal whose terms are given."""
    orders = tuple(map(checked_order, orders))
    if max(orders) > terms.order:
        raise InputError(f"The terms stop at order {terms.order}, not {max(orders)}. Compute more of them.")
    c, W = coefficients(filter, terms.order, terms.largest), np.zeros((len(orders), terms.order + 1))
    for row, K in zip(W, orders, strict=True):
        row[: K + 1] = c[: K + 1] * (jackson_damping(K) if jackson else 1)
    lam = (_GRID + 1) * terms.largest / 2
    g, curves = gains(filter, lam), W @ chebvander(_GRID, terms.order).T
    beyond = np.maximum(curves.max(axis=1) - g.max(), g.min() - curves.min(axis=1))
    return Approximations(
        orders,
        frozen(np.tensordot(W, terms.terms, 1)),
        frozen(curves),
        frozen(lam),
        frozen(np.abs(curves - g).max(axis=1)),
        frozen(np.maximum(beyond, 0)),
    )


def timed(work: Callable[[], T]) -> tuple[T, float]:
    """What some work returns, and the seconds it took: the best of three, unless it is slow."""
    seconds: list[float] = []
    while len(seconds) < 3 and sum(seconds) < _REPEATED_SECONDS:
        start, result = time.perf_counter(), work()
        seconds.append(time.perf_counter() - start)
    return result, min(seconds)
