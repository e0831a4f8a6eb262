"""The network of each entry in `gcncore.learning.models.MODELS`."""

import torch

from gcncore.errors import InputError
from gcncore.graph import Graph
from gcncore.learning.config import MODELS, TrainConfig
from gcncore.learning.task import Task
from gcncore.nn.models.appnp import APPNP
from gcncore.nn.models.attention import SelfAttention
from gcncore.nn.models.gat import GAT
from gcncore.nn.models.gcn import GCN
from gcncore.nn.models.gcnii import GCNII
from gcncore.nn.models.mlp import MLP
from gcncore.nn.models.polynomials import ChebNet, Polynomial
from gcncore.nn.models.sgc import SGC
from gcncore.nn.models.spectral import SpectralCNN
from gcncore.nn.network import Network

NETWORKS: dict[str, type[Network]] = {
    "gcn": GCN,
    "mlp": MLP,
    "spectral": SpectralCNN,
    "polynomial": Polynomial,
    "chebnet": ChebNet,
    "sgc": SGC,
    "gat": GAT,
    "attention": SelfAttention,
    "appnp": APPNP,
    "gcnii": GCNII,
}

MOST_NUMBERS = 400_000_000
"""Of weights and activations together, on the CPU. Training holds each several times over."""


def make_network(graph: Graph, task: Task, config: TrainConfig, device: torch.device) -> Network:
    """An untrained network, or an InputError if it would not fit."""
    check_fits(graph, task, config, device)
    return NETWORKS[config.model](graph, task, config, device)


def check_fits(graph: Graph, task: Task, config: TrainConfig, device: torch.device) -> None:
    model, n = MODELS[config.model], graph.node_count
    if model.most_nodes is not None and n > model.most_nodes:
        raise InputError(
            f"The model {config.model!r} grows as n × n, so it takes at most {model.most_nodes:,} "
            f"nodes, and this graph has {n:,}. Use a sparse model such as 'gcn', 'chebnet' or 'gat'."
        )
    if device.type == "cpu" and (size := _size(graph, task, config.resolved())) > MOST_NUMBERS:
        raise InputError(
            f"This model would hold about {size // 10**6:,} million numbers on this graph, and the limit is "
            f"{MOST_NUMBERS // 10**6} million. Use a smaller depth or hidden width."
        )


def _size(graph: Graph, task: Task, config: TrainConfig) -> int:
    """Roughly how many weights and activations there are. Attention heads also hold a row for each edge."""
    n, depth, heads = graph.node_count, config.depth or 1, config.heads or 0
    width = max((config.hidden or 0) * max(heads, 1), len(task.classes.names))
    weights = (task.features.shape[1] + depth * width) * width * ((config.order or 0) + 1)
    rows = n + 2 * graph.edge_count if heads else n
    return int(weights + depth * rows * width)
