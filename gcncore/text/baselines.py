"""Linear models to hold a GCN against. Each gives document × class probabilities.

Their multinomial logistic regression takes a linear operator too, so that SGC's Â² is never formed.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array, diags_array
from scipy.sparse.linalg import LinearOperator, norm
from scipy.special import log_softmax

from gcncore.common.arrays import Floats, Integers, frozen
from gcncore.common.messages import Progress, silent
from gcncore.propagation.operators import renormalized
from gcncore.tasks.task import Split
from gcncore.text.graph import TextGraph

PENALTIES = (1.0, 0.1, 0.01, 0.001)
"""For rows of about unit length. Without validation the second is taken."""
_MOST_STEPS = 60


@dataclass(frozen=True, eq=False)
class Linear:
    """softmax(XW + b)."""

    weights: Floats
    bias: Floats
    penalty: float
    probabilities: Floats


def fit_logistic(features: Any, split: Split, progress: Progress = silent, name: str = "") -> Linear:
    """Minimise Σ cross-entropy + penalty ‖W‖² / 2 by L-BFGS, each penalty starting from the last one's W."""
    X, fits = features, []
    theta = np.zeros((X.shape[1] + 1, len(split.classes.names)))
    penalties = PENALTIES if len(split.validation) else PENALTIES[1:2]
    for number, penalty in enumerate(penalties):

        def report(_: Floats, share: float = number / len(penalties)) -> None:
            progress(share, f"Fitting {name or 'logistic regression'}")

        arguments, options = (X, split, penalty), {"maxiter": _MOST_STEPS, "maxcor": 5}
        found = minimize(_loss, theta.ravel(), arguments, "L-BFGS-B", True, callback=report, options=options)
        theta = frozen(found.x.reshape(theta.shape))
        P = np.exp(log_softmax(X @ theta[:-1] + theta[-1], axis=1))
        fits.append(Linear(theta[:-1], theta[-1], penalty, frozen(P)))
    return max(fits, key=lambda fit: merit(fit.probabilities, split))


def accuracy(probabilities: Floats, split: Split, rows: Integers) -> float | None:
    """The share of some rows whose likeliest class is right, or None if there are no rows."""
    right = probabilities[rows].argmax(axis=1) == split.classes.codes[rows]
    return float(right.mean()) if len(rows) else None


def merit(probabilities: Floats, split: Split) -> tuple[float, float]:
    """What settings are chosen by: the metric on validation, then the log-likelihood there."""
    rows = split.validation
    logs = np.log(probabilities[rows, split.classes.codes[rows]].clip(1e-12))
    return round(split.score_of(probabilities, rows) or 0.0, 9), float(split.node_weights(rows) @ logs)


def _loss(flat: Floats, X: Any, split: Split, penalty: float) -> tuple[float, Floats]:
    """The objective and its gradient, Xᵀ(P − Y) + penalty · W over the weighted training rows."""
    theta, rows = flat.reshape(X.shape[1] + 1, -1), split.train
    W, own = theta[:-1], (np.arange(len(rows)), split.classes.codes[rows])
    logs = log_softmax((X @ W)[rows] + theta[-1], axis=1)
    errors, weights = np.exp(logs), split.node_weights(rows)
    errors[own] -= 1
    errors *= weights[:, None]
    G = np.zeros((X.shape[0], W.shape[1]))
    G[rows] = errors
    gradient = np.vstack([X.T @ G + penalty * W, errors.sum(axis=0)])
    return float(penalty * np.vdot(W, W) / 2 - weights @ logs[own]), gradient.ravel()


_PROBES = 64


@dataclass(frozen=True)
class Baseline:
    title: str
    fit: Callable[[TextGraph, Progress], Floats]


def unit_tf_idf(text_graph: TextGraph) -> csr_array:
    """Document × word, each row at unit length."""
    T = text_graph.occurrences.tf_idf()
    return csr_array(diags_array(1 / np.where(text_graph.wordless, 1, norm(T, axis=1))) @ T)


def tf_idf_regression(text_graph: TextGraph, progress: Progress = silent) -> Floats:
    return fit_logistic(unit_tf_idf(text_graph), text_graph.corpus, progress).probabilities


def sgc(text_graph: TextGraph, progress: Progress = silent) -> Floats:
    """Logistic regression on the documents' rows of Â² (Wu et al. 2019), which are never formed.

    Columns are centred, and divided by the root of their spread, which products with random vectors
    estimate. A document with no edge would be a huge outlier, so its row is zero.
    """
    A, D = renormalized(text_graph.graph).astype(np.float32), len(text_graph.corpus)
    R = csr_array(diags_array((~text_graph.wordless).astype(np.float32)) @ A[:D])

    def transposed(G: Floats) -> Floats:
        """The centred matrix's transpose times G."""
        return np.asarray(A @ (R.T @ (G - G.mean(axis=0)).astype(np.float32)), dtype=float)

    def product(W: Floats) -> Floats:
        Z = np.asarray(R @ (A @ (scale * W).astype(np.float32)), dtype=float)
        return np.asarray(Z - Z.mean(axis=0))

    probes = np.random.default_rng(0).standard_normal((D, _PROBES))
    spread = np.sqrt(np.mean(transposed(probes) ** 2, axis=1, keepdims=True) / D)
    scale = 1 / np.sqrt(np.where(spread > 0, spread, np.inf) * spread.sum())
    X = LinearOperator(R.shape, None, matmat=product, rmatmat=lambda G: scale * transposed(G), dtype=float)
    return fit_logistic(X, text_graph.corpus, progress, "SGC").probabilities


BASELINES = {
    "tf-idf": Baseline("TF-IDF and logistic regression", tf_idf_regression),
    "sgc": Baseline("SGC on the same graph", sgc),
}
