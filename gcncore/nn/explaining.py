"""A run's network, back from its weights: its outputs, messages, attention and saliency."""

import io
from dataclasses import dataclass
from itertools import islice
from typing import cast

import numpy as np
import torch
from scipy.sparse import csr_array
from torch import Tensor

from gcncore.common.arrays import Floats, Integers, frozen
from gcncore.common.messages import InputError, counted
from gcncore.graph import Graph
from gcncore.models.catalog import REMEDIES
from gcncore.models.explanations import CompleteAttention, EdgeAttention, Saliency
from gcncore.models.run import Run
from gcncore.nn.devices import memory_explained
from gcncore.nn.loop import as_array
from gcncore.nn.models.gat import GAT
from gcncore.nn.network import Network, make_network
from gcncore.nn.scores import Scores
from gcncore.nn.sparse import Matrix
from gcncore.nn.stack import Layer, Stack
from gcncore.nn.tracing import Measured, Traced, as_layers
from gcncore.propagation.messages import ACTIVATIONS, MessagePassing
from gcncore.propagation.operators import IDENTITY
from gcncore.tasks.task import Task, task_of


def weights_file(run: Run) -> bytes:
    """A plain dictionary of tensors, which `torch.load(path, weights_only=True)` reads."""
    file = io.BytesIO()
    torch.save(_state_dict(run), file)
    return file.getvalue()


def restored(graph: Graph, run: Run) -> Network:
    """The network as it was at the run's best epoch, on the CPU and without dropout."""
    if len(run.classes.codes) != graph.node_count:
        raise InputError(f"This run is of another graph, of {counted(len(run.classes.codes), 'node')}.")
    network = make_network(graph, task_of(graph, run), run.config, torch.device("cpu"))
    fitting = network.shapes == {name: values.shape for name, values in run.weights.items()}
    if not fitting or not all(np.isfinite(values).all() for values in run.weights.values()):
        raise InputError("This run's weights do not fit its model on this graph. Train it again.")
    network.load_state_dict(_state_dict(run))
    return network.requires_grad_(False).eval()


@dataclass(frozen=True, eq=False)
class _Scaled:
    """diag(s) X, for the left of `@`, which is all that a network asks of its features."""

    s: Tensor
    X: Matrix

    def __matmul__(self, W: Tensor) -> Tensor:
        return self.s * (self.X @ W)


def saliency(graph: Graph, run: Run, node: int) -> Saliency:
    """Gradient × input: Σ_f X_jf ∂m/∂X_jf for each node j, with m the margin of `node`'s likeliest class.

    For a quantity, m is the estimate less the training nodes' mean.
    """
    network, s = restored(graph, run), torch.ones((graph.node_count, 1), requires_grad=True)
    network.features = cast(Matrix, _Scaled(s, network.features))
    with torch.enable_grad():
        logits = network()[node]
        predicted, runner_up = (logits.argsort(descending=True, stable=True).tolist() * 2)[:2]
        margin = logits[predicted] - logits[runner_up] if run.values is None else logits[0] * run.scale[1]
        (gradient,) = torch.autograd.grad(margin, s)
    return Saliency(node, predicted, runner_up, float(margin.detach()), frozen(gradient.numpy().ravel()))


def predictions_on(graph: Graph, run: Run) -> Integers | Floats:
    """What the run's weights predict on a graph with the same nodes, whose edges may have been changed."""
    return run.predicted(as_array(restored(graph, run)()))


@memory_explained()
def run_layers(graph: Graph, run: Run) -> list[Measured]:
    """The layers that follow a propagation, with the gradients of the training loss."""
    network = restored(graph, run).requires_grad_()
    weights, traced = dict(network.named_parameters()), []
    with torch.enable_grad():
        by_name = dict(zip(network.layer_names(), network.layers(), strict=True))
        for l, name in enumerate(network.propagated_layers(), start=1):
            H, own = by_name[name], tuple(weights[each] for each in network.matrices.get(l, ()))
            traced.append(Traced(name, H.detach(), torch.autograd.graph.get_gradient_edge(H), own))
        return as_layers(traced, Scores(run, network.device).training_loss(by_name["Output"]))


@dataclass(frozen=True, eq=False)
class _Watched:
    """X, for the left of `@`, which notes each product XW so that derivatives by it can be taken."""

    X: Matrix
    products: list[tuple[Tensor, Tensor]]

    def __matmul__(self, W: Tensor) -> Tensor:
        self.products.append((Y := (self.X @ W).requires_grad_(), W))
        return Y.clone()


@memory_explained()
def run_jacobian_norms(graph: Graph, run: Run, node: int) -> Floats:
    """‖∂ output[node] / ∂ X[u]‖ for each node u. The gradient GWᵀ, which is n × d, is never formed."""
    network, squares = restored(graph, run), np.zeros(graph.node_count)
    network.features = cast(Matrix, watched := _Watched(network.features, []))
    with torch.enable_grad():
        outputs = network()[node]
        products, weights = zip(*watched.products, strict=True)
        R = torch.linalg.qr(torch.cat(weights, dim=1).double(), mode="r").R  # ‖gWᵀ‖ = ‖gRᵀ‖
        for each in outputs:
            G = torch.autograd.grad(each, products, retain_graph=True, materialize_grads=True)
            squares += (torch.cat(G, dim=1).double() @ R.T).square().sum(dim=1).numpy()
    return np.sqrt(squares)


def messages(graph: Graph, run: Run, layer: int) -> MessagePassing:
    """One layer, counted from 0, of a model that passes messages. The last gives the prediction."""
    network, chosen, H, output = _layer(graph, run, layer)
    terms = [(P, W) for P, (W,) in zip(run.config.operators, chosen.weights, strict=True)]
    terms += [] if chosen.root is None else [(IDENTITY, chosen.root)]
    steps = [] if chosen.bias is None else ["{z} + b"]
    if chosen is network.stack[-1] and run.values is not None:
        output, steps = output * run.scale[1] + run.scale[0], [*steps, r"\bar y + s_y \cdot ({z})"]
    elif chosen is network.stack[-1]:
        output, steps = output.softmax(dim=1), [*steps, r"\operatorname{{softmax}}({z}, \ldots)"]
    else:
        remedies = [REMEDIES[name] for name in run.config.remedies]
        steps += [each.step for each in remedies if each.place == "aggregate"]
        steps += [ACTIVATIONS[network.settings.activation].step]
        steps += [each.step for each in remedies if each.place == "layers" and each.step and layer]
    sent = tuple(as_array((H @ W).double()) for _, W in terms)
    return MessagePassing([P.matrix(network.graph) for P, _ in terms], sent, tuple(steps), as_array(output))


def edge_attention(graph: Graph, run: Run, layer: int) -> EdgeAttention:
    """A GAT's weights in one layer, counted from 0."""
    network, chosen, H, _ = _layer(graph, run, layer)
    assert isinstance(network, GAT)
    (A,), ((W, a, c),) = network.operators(), chosen.weights
    return EdgeAttention(network.pairs, as_array(network.attention(A, H @ W, a, c)))


def complete_attention(graph: Graph, run: Run, layer: int) -> CompleteAttention:
    """Self-attention's queries and keys in one layer, counted from 0, and a check of its GCN form."""
    network, chosen, H, _ = _layer(graph, run, layer)
    (A,), ((W, Q, K),) = network.operators(), chosen.weights
    return CompleteAttention(*map(as_array, (H @ Q, H @ K, H @ W, network.convolve(A, H, W, Q, K))))


def _layer(graph: Graph, run: Run, layer: int) -> tuple[Stack, Layer, Matrix, Tensor]:
    """The network, and one of its layers with its input and its output."""
    network = restored(graph, run)
    assert isinstance(network, Stack)
    return network, network.stack[layer], *next(islice(network.inputs_and_outputs(), layer, None))


def _state_dict(run: Run) -> dict[str, Tensor]:
    return {name: torch.from_numpy(np.array(values, np.float32)) for name, values in run.weights.items()}


@torch.no_grad()
def outputs_for(graph: Graph, run: Run, features: csr_array) -> Floats:
    """Each node's class probabilities, or its quantity as one column."""
    network = make_network(
        graph, Task(**run.split_fields, features=features), run.config, torch.device("cpu")
    )
    network.load_state_dict({name: torch.tensor(values) for name, values in run.weights.items()})
    Z = network.eval()()
    return np.asarray(
        Z.double().softmax(dim=1).numpy() if run.values is None else run.predicted(Z.numpy())[:, None]
    )
