"""A run's weights: back in their network, and as a file for torch."""

import io

import numpy as np
import torch

from gcncore.errors import InputError
from gcncore.graph import Graph
from gcncore.learning.run import Run
from gcncore.learning.task import make_task
from gcncore.nn.models import make_network
from gcncore.nn.network import Network


def state_dict(run: Run) -> dict[str, torch.Tensor]:
    return {name: torch.from_numpy(np.array(values, np.float32)) for name, values in run.weights.items()}


def weights_file(run: Run) -> bytes:
    """A plain dictionary of tensors, which `torch.load(path, weights_only=True)` reads."""
    file = io.BytesIO()
    torch.save(state_dict(run), file)
    return file.getvalue()


def restored(graph: Graph, run: Run) -> Network:
    """The network as it was at the run's best epoch, on the CPU and without dropout."""
    network = make_network(graph, make_task(graph, run.config), run.config, torch.device("cpu"))
    shapes = {name: tuple(weight.shape) for name, weight in network.named_parameters()}
    fitting = shapes == {name: values.shape for name, values in run.weights.items()}
    if not fitting or not all(np.isfinite(values).all() for values in run.weights.values()):
        raise InputError("This run's weights do not fit its model on this graph. Train it again.")
    network.load_state_dict(state_dict(run))
    return network.requires_grad_(False).eval()
