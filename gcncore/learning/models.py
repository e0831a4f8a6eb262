"""Each model and remedy in words, with its paper's recipe. The layers are in `gcncore.nn`."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Model:
    title: str
    formula: str
    source: str
    recipe: Mapping[str, Any]
    """The default of every setting that the model uses. It has no use for the others."""
    patience: int = 100
    """Early stopping waits this many epochs for validation to improve."""
    most_nodes: int | None = None


@dataclass(frozen=True)
class Remedy:
    """A change to the GCN that is meant to help it at depth."""

    title: str
    formula: str
    source: str
    recipe: Mapping[str, Any] = field(default_factory=dict)
    """Defaults that are added to the GCN's."""


ACTIVATIONS = {"relu": "ReLU", "tanh": "tanh", "elu": "ELU", "linear": "None (linear)"}

_KIPF = {
    "depth": 2,
    "epochs": 200,
    "early_stopping": True,
    "hidden": 16,
    "learning_rate": 0.01,
    "dropout": 0.5,
    "weight_decay": 5e-4,
    "activation": "relu",
}

MODELS = {
    "gcn": Model(
        "GCN",
        r"H' = \sigma(\hat A H W)",
        "Kipf and Welling 2017",
        _KIPF | {"propagation": "renormalized"},
        patience=10,
    ),
    "mlp": Model("MLP", r"H' = \sigma(H W)", "Kipf and Welling 2017", _KIPF, patience=10),
    "spectral": Model(
        "Spectral CNN",
        r"H' = \sigma(U \operatorname{diag}(\theta) U^\top H W)",
        "Bruna et al. 2014",
        _KIPF,
        patience=10,
        most_nodes=4000,
    ),
    "polynomial": Model(
        "Polynomial filter",
        r"H' = \sigma\big(\sum_{k=0}^{K} L^k H W_k\big)",
        "Defferrard et al. 2016",
        _KIPF | {"order": 2},
        patience=10,
    ),
    "chebnet": Model(
        "ChebNet",
        r"H' = \sigma\big(\sum_{k=0}^{K} T_k(\tilde L) H W_k\big)",
        "Defferrard et al. 2016",
        _KIPF | {"order": 2},
        patience=10,
    ),
    "sgc": Model(
        "SGC",
        r"Z = \hat A^K X W + b",
        "Wu et al. 2019",
        {"depth": 2, "epochs": 100, "early_stopping": False, "learning_rate": 0.2, "weight_decay": 1.3e-5},
    ),
    "gat": Model(
        "GAT",
        r"h_i' = \sigma\big(\sum_{j \sim i} \alpha_{ij} h_j W\big),\ "
        r"\alpha_{ij} = \operatorname{softmax}_j \operatorname{LeakyReLU}(h_i W a + h_j W c)",
        "Veličković et al. 2018",
        _KIPF
        | {"epochs": 1000, "hidden": 8, "heads": 8, "learning_rate": 0.005}
        | {"dropout": 0.6, "activation": "elu"},
    ),
    "attention": Model(
        "Self-attention",
        r"H' = \sigma\big((I + \operatorname{softmax}(H Q (H K)^\top / \sqrt d))\, H W\big)",
        "Vaswani et al. 2017",
        _KIPF,
        patience=10,
        most_nodes=4000,
    ),
    "appnp": Model(
        "APPNP",
        r"Z' = (1 - \alpha) \hat A Z + \alpha \operatorname{MLP}(X)",
        "Gasteiger et al. 2019",
        _KIPF | {"depth": 10, "hidden": 64, "teleport": 0.1},
    ),
    "gcnii": Model(
        "GCNII",
        r"H' = \sigma\big(((1 - \alpha) \hat A H + \alpha H_0)((1 - \beta) I + \beta W)\big)",
        "Chen et al. 2020",
        _KIPF | {"depth": 64, "epochs": 1500, "hidden": 64, "dropout": 0.6, "teleport": 0.1},
    ),
}

REMEDIES = {
    "residual": Remedy("Residual connections", r"H' = H + \sigma(\hat A H W)", "Kipf and Welling 2017"),
    "pairnorm": Remedy(
        "PairNorm", r"H' = \sigma\big(\sqrt n\, C / \|C\|_F\big),\ C = Z - \bar Z", "Zhao and Akoglu 2020"
    ),
    "dropedge": Remedy(
        "DropEdge",
        r"H' = \sigma(\widehat{A \odot M}\, H W),\ M_{ij} \sim \operatorname{Bernoulli}(1 - p)",
        "Rong et al. 2020",
        {"edge_dropout": 0.3},
    ),
    "jumping-knowledge": Remedy(
        "Jumping knowledge", r"Z = \hat A\, [H_1 \| \cdots \| H_{L-1}]\, W", "Xu et al. 2018"
    ),
}
