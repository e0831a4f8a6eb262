"""Every model against its dense formula and against PyTorch Geometric: logits and gradients."""

import math
from dataclasses import replace

import numpy as np
import pytest
import torch
from scipy.sparse import csr_array, random_array
from torch.nn import functional
from torch_geometric import nn as peer

from gcncore import Graph
from gcncore.models.catalog import MODELS, REMEDIES
from gcncore.models.config import TrainConfig, remedies_for
from gcncore.nn.adam import Adam
from gcncore.nn.network import make_network
from gcncore.nn.receptive_field import ReceptiveField
from gcncore.nn.sparse import Sparse
from gcncore.propagation.messages import ACTIVATIONS
from gcncore.propagation.operators import PROPAGATIONS
from gcncore.tasks.task import make_task

CPU = torch.device("cpu")
CASES = {
    **{name: TrainConfig(model=name) for name in MODELS},
    **{name: TrainConfig(propagation=name) for name in PROPAGATIONS},
    **{name: TrainConfig(remedies=[name]) for name in REMEDIES},
    "every-remedy": TrainConfig(remedies=REMEDIES, propagation="first-order"),
    "bias-and-root": TrainConfig(bias=True, root_weight=True),
    **{
        f"{name}-with-everything": TrainConfig(
            model=name, remedies=remedies_for(name), bias=True, root_weight=True
        )
        for name in MODELS
    },
    **{f"chebnet-{order}": TrainConfig(model="chebnet", order=order) for order in (1, 4)},
}


def sample(weighted=True, isolated=True, sparse_features=True):
    random = np.random.default_rng(3)
    A = np.triu(random.random((14, 14)) < 0.25, 1) | np.eye(14, k=1, dtype=bool)
    A[:, -1] &= not isolated
    X = (random.random((14, 9)) < 0.3) * 1.0 if sparse_features else random.normal(size=(14, 9))
    return Graph.from_scipy(
        A * (random.uniform(0.3, 1.5, A.shape) if weighted else 1.0), X, np.arange(14) % 3
    )


def build(graph, config):
    """A network whose weights are all random (biases and gains too), and its input in float64."""
    config = replace(config, preparation="paper", depth=4, hidden=5, heads=2)
    task = make_task(graph, config)
    network = make_network(graph, task, config, CPU).eval()
    generator = torch.Generator().manual_seed(0)
    for weight in network.parameters():
        weight.data += 0.3 * torch.randn(weight.shape, generator=generator)
    return network, torch.tensor(task.features.toarray())


def assert_agrees(network, reference):
    """`reference` computes the logits from {name: a float64 copy of the weight}."""
    copies = {name: weight.detach().double().requires_grad_() for name, weight in network.named_parameters()}
    ours, theirs = network(), reference(copies)
    direction = torch.randn(ours.shape, generator=torch.Generator().manual_seed(1))
    our_gradients = torch.autograd.grad((ours * direction).sum(), list(network.parameters()))
    their_gradients = torch.autograd.grad((theirs * direction).sum(), list(copies.values()))
    # Centring cancels a bias, whose gradient is then the round-off of the others.
    floor = 1e-6 * (max(each.abs().max().item() for each in their_gradients) if network.remedies else 1)
    for mine, other in zip([ours, *our_gradients], [theirs, *their_gradients], strict=True):
        torch.testing.assert_close(
            mine.double(), other, rtol=1e-3, atol=1e-4 * other.abs().max().item() + floor
        )
    assert theirs.std() > 1e-3


def dense(config, A, X, w):
    """The papers' equations on dense matrices."""
    A_hat = (A + torch.eye(len(A))) / (A.sum(1) + 1).outer(A.sum(1) + 1).sqrt()
    if config.model == "sgc":
        Z = X @ w["W"]
        for l in (1, 2, 3):
            Z = normalized(config, l, A_hat @ Z, w)
        return A_hat @ Z + w["b"]
    if config.model == "appnp":
        Z = Z0 = (X @ w["W1"] + w["b1"]).relu() @ w["W2"] + w["b2"]
        if not config.remedies:
            powers = [(0.9 * A_hat).matrix_power(k) for k in range(5)]
            return (powers[4] + 0.1 * sum(powers[:4])) @ Z0
        for l in (1, 2, 3):
            Z = normalized(config, l, 0.9 * A_hat @ Z + 0.1 * Z0, w)
        return 0.9 * A_hat @ Z + 0.1 * Z0
    if config.model == "gcnii":
        H = H0 = (X @ w["W_in"] + w["b_in"]).relu()
        for l in range(1, 5):
            beta = math.log(0.5 / l + 1)
            Z = (0.9 * A_hat @ H + 0.1 * H0) @ ((1 - beta) * torch.eye(5) + beta * w[f"W{l}"])
            H = normalized(config, l, Z, w).relu()
        return H @ w["W_out"] + w["b_out"]
    return dense_stack(config, A, A_hat, X, w)


def normalized(config, l, Z, w):
    if "pairnorm" in config.remedies:
        Z = (Z - Z.mean(0)) / (Z - Z.mean(0)).norm() * len(Z) ** 0.5
    if "batchnorm" in config.remedies:
        Z = functional.batch_norm(Z, None, None, w[f"gamma{l}"], w[f"beta{l}"], training=True)
    if "layernorm" in config.remedies:
        Z = functional.layer_norm(Z, Z.shape[1:], w[f"gain{l}"], w[f"offset{l}"])
    return Z


def dense_stack(config, A, A_hat, X, w):
    I, d = torch.eye(len(A), dtype=A.dtype), A.sum(1)
    root = torch.where(d > 0, d, 1).sqrt()
    S = A / root.outer(root)
    L = torch.diag(d > 0).double() - S
    values, U = torch.linalg.eigh(L)
    angles, terms = (2 * values / values[-1] - 1).clamp(-1, 1).acos(), range((config.order or 0) + 1)
    operators = {
        "renormalized": [A_hat],
        "single-parameter": [I + S],
        "first-order": [I, S],
        "symmetric": [S],
        "random-walk": [A / root[:, None] ** 2],
        "adjacency": [A],
        "self-loops": [A + I],
        "mlp": [I],
        "polynomial": [L.matrix_power(k) for k in terms],
        "chebnet": [U @ torch.diag((k * angles).cos()) @ U.T for k in terms],
    }

    def layer(l, H):
        root = H @ w[f"R{l}"] if config.root_weight else 0
        return convolve(l, H) + root + (w[f"b{l}"] if config.bias else 0)

    def convolve(l, H):
        if config.model == "sage":
            return H @ w[f"R{l}"] + A / root[:, None] ** 2 @ H @ w[f"W{l}"]
        if config.model == "gin":
            return (((1 + w[f"epsilon{l}"]) * I + A) @ H @ w[f"W{l}"] + w[f"c{l}"]).relu() @ w[f"V{l}"]
        if config.model == "gat":
            heads = []
            for Z, a, c in zip(
                (H @ w[f"W{l}"]).chunk(len(w[f"a{l}"]), 1), w[f"a{l}"], w[f"c{l}"], strict=True
            ):
                scores = functional.leaky_relu((Z @ a)[:, None] + (Z @ c)[None], 0.2)
                heads.append(scores.masked_fill(A + I == 0, -math.inf).softmax(1) @ Z)
            return torch.cat(heads, 1)
        if config.model == "attention":
            complete = (H @ w[f"Q{l}"] @ (H @ w[f"K{l}"]).T / 5**0.5).softmax(1)
            return (I + complete) @ H @ w[f"W{l}"]
        if config.model == "spectral":
            frequency = values.round(decimals=6).unique(return_inverse=True)[1]
            return U @ torch.diag(w[f"theta{l}"][frequency, 0]) @ U.T @ H @ w[f"W{l}"]
        Ps = operators[config.propagation or config.model]
        return sum(P @ H @ w[f"W{l}_{k}" if Ps[1:] else f"W{l}"] for k, P in enumerate(Ps))

    layers = [X]
    for l in (1, 2, 3):
        Z = normalized(config, l, layer(l, layers[-1]), w)
        H = functional.elu(Z) if config.model == "gat" else Z.relu()
        layers.append(H + layers[-1] if l > 1 and "residual" in config.remedies else H)
    return layer(4, torch.cat(layers[1:], 1) if "jumping-knowledge" in config.remedies else layers[-1])


@pytest.mark.parametrize("sparse_features", [True, False])
@pytest.mark.parametrize("case", CASES)
def test_a_model_is_its_dense_formula(case, sparse_features):
    graph = sample(sparse_features=sparse_features)
    network, X = build(graph, CASES[case])
    assert isinstance(network.features, Sparse) == sparse_features
    assert len(list(network.layers())) == len(network.layer_names())
    assert_agrees(network, lambda w: dense(network.config, torch.tensor(graph.adjacency.toarray()), X, w))


def call(layer, parameters, *inputs, **keywords):
    return torch.func.functional_call(layer, parameters, inputs, keywords, strict=True)


def geometric(case, graph, X, w):  # noqa: C901
    """The same networks from PyTorch Geometric's layers, which keep their weights transposed."""
    edges, weights = torch.tensor(np.array(graph.adjacency.tocoo().coords)).long(), graph.adjacency.data
    both = edges, torch.tensor(weights)

    def convolve(l, H):
        if case == "gat":
            (heads, width), a, c = w[f"a{l}"].shape, w[f"a{l}"][None], w[f"c{l}"][None]
            parameters = {"lin.weight": w[f"W{l}"].T, "att_dst": a, "att_src": c, "bias": w[f"b{l}"]}
            return call(peer.GATConv(H.shape[1], width, heads), parameters, H, edges)
        if case == "chebnet":
            parameters = {f"lins.{k}.weight": w[f"W{l}_{k}"].T for k in range(3)}
            S = graph.adjacency.toarray() / np.sqrt(np.outer(graph.degrees, graph.degrees))
            largest = 1 - np.linalg.eigvalsh(S)[0]
            return call(peer.ChebConv(1, 1, K=3, bias=False), parameters, H, *both, lambda_max=largest)
        if case == "sage":
            parameters = {
                "lin_l.weight": w[f"W{l}"].T,
                "lin_l.bias": w[f"b{l}"],
                "lin_r.weight": w[f"R{l}"].T,
            }
            return call(peer.SAGEConv(1, 1), parameters, H, edges)
        if case == "gin":
            mlp = torch.nn.Sequential(torch.nn.Linear(1, 1), torch.nn.ReLU(), torch.nn.Linear(1, 1))
            parameters = {"nn.0.weight": w[f"W{l}"].T, "nn.0.bias": w[f"c{l}"], "eps": w[f"epsilon{l}"]}
            parameters |= {"nn.2.weight": w[f"V{l}"].T, "nn.2.bias": w[f"b{l}"]}
            return call(peer.GINConv(mlp, train_eps=True), parameters, H, edges)
        if case == "random-walk":
            layer = peer.SAGEConv(1, 1, root_weight=False, bias=False)
            return call(layer, {"lin_l.weight": w[f"W{l}"].T}, H, edges)
        options = {"symmetric": {"add_self_loops": False}, "adjacency": {"normalize": False}}.get(case, {})
        return call(peer.GCNConv(1, 1, bias=False, **options), {"lin.weight": w[f"W{l}"].T}, H, *both)

    if case == "sgc":
        return call(peer.SGConv(1, 1, K=4), {"lin.weight": w["W"].T, "lin.bias": w["b"]}, X, *both)
    if case == "appnp":
        return peer.APPNP(4, 0.1)((X @ w["W1"] + w["b1"]).relu() @ w["W2"] + w["b2"], *both)
    if case == "gcnii":
        H = H0 = (X @ w["W_in"] + w["b_in"]).relu()
        for l in range(1, 5):
            H = call(peer.GCN2Conv(5, 0.1, 0.5, l), {"weight1": w[f"W{l}"]}, H, H0, *both).relu()
        return H @ w["W_out"] + w["b_out"]
    layers = [X]
    for l in (1, 2, 3):
        Z = convolve(l, layers[-1])
        Z = peer.PairNorm(eps=0)(Z) if case == "pairnorm" else Z
        layers.append(functional.elu(Z) if case == "gat" else Z.relu())
    return convolve(
        4, peer.JumpingKnowledge("cat")(layers[1:]) if case == "jumping-knowledge" else layers[-1]
    )


@pytest.mark.parametrize(
    "case",
    [
        *("gcn", "symmetric", "adjacency", "random-walk", "chebnet", "sage", "gin"),
        *("sgc", "gat", "appnp", "gcnii", "pairnorm", "jumping-knowledge"),
    ],
)
def test_a_model_agrees_with_pytorch_geometric(case):
    graph = sample(weighted=case not in ("random-walk", "sage", "gin"), isolated=case != "chebnet")
    network, X = build(graph, CASES[case])
    assert_agrees(network, lambda w: geometric(case, graph, X, w))


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"propagation": "first-order", "bias": True},
        {"depth": 3, "hidden": 33},
        {"depth": 6, "inner_dropout": 0.2},
    ],
)
@pytest.mark.parametrize("filled", [0.1, 0.9])
def test_the_receptive_field_gives_the_whole_graphs_logits_and_gradients(settings, filled, monkeypatch):
    A, X = random_array((1200, 1200), density=0.002, rng=0), random_array((1200, 50), density=filled, rng=0)
    graph, config = (
        Graph.from_scipy(A, X > 0, np.arange(1200) % 3),
        TrainConfig(labels_per_class=10, **settings),
    )
    short, _ = build(graph, config)
    monkeypatch.setattr(ReceptiveField, "pays", lambda _: False)
    whole, _ = build(graph, config)
    assert len(short._field.operators) == min(short.settings.depth, 3)
    torch.testing.assert_close(short.eval()(), whole.eval()())
    nodes = torch.tensor(whole.task.train)
    logits = short.train().training_outputs(nodes), whole.train()()[nodes]
    gradients = (
        torch.autograd.grad(Z.square().sum(), [*each.parameters()])
        for Z, each in zip(logits, (short, whole), strict=True)
    )
    torch.testing.assert_close(*logits)
    torch.testing.assert_close(*gradients, rtol=1e-4, atol=1e-4)


@pytest.mark.parametrize("name", ACTIVATIONS)
def test_an_activation_is_the_same_in_numpy_and_in_torch(name):
    network, _ = build(sample(), TrainConfig(activation=name))
    Z = np.linspace(-3, 3, 13)
    np.testing.assert_allclose(network.activation(torch.tensor(Z)), ACTIVATIONS[name].function(Z))


@pytest.mark.parametrize("model", [name for name in MODELS if "dropedge" in remedies_for(name)])
def test_a_pass_with_dropedge_is_the_model_on_the_thinner_graph(model, monkeypatch):
    graph, config = sample(), TrainConfig(model=model, dropout=0)
    kept = np.ones(graph.edge_count, dtype=bool)
    kept[[0, 5, 11]] = False
    upper = csr_array((graph.weights * kept, graph.edges.T), shape=graph.adjacency.shape)
    dropping, _ = build(graph, replace(config, remedies=["dropedge"]))
    thinner, _ = build(replace(graph, adjacency=upper + upper.T), config)
    if hasattr(dropping, "frequencies"):  # λmax stays the whole graph's
        thinner.frequencies = dropping.frequencies
    monkeypatch.setattr(dropping, "mask", lambda *_: torch.tensor(kept).float())
    torch.testing.assert_close(dropping.train()(), thinner(), rtol=1e-4, atol=1e-4)
    assert not torch.allclose(dropping.eval()(), thinner(), atol=1e-3)


@pytest.mark.parametrize("propagation", PROPAGATIONS)
def test_dropping_edges_gives_the_operators_of_the_thinner_graph(propagation, awkward_graph):
    graph = awkward_graph
    kept = np.random.default_rng(0).random(graph.edge_count) < 0.6
    upper = csr_array((graph.weights * kept, graph.edges.T), shape=graph.adjacency.shape)
    expected = PROPAGATIONS[propagation].matrices(Graph(upper + upper.T))
    labelled = replace(graph, attributes={"label": np.arange(graph.node_count) % 2}, label_column="label")
    config = TrainConfig(propagation=propagation, remedies=["dropedge"], train_nodes=graph.ids[:2])
    (remedy,) = build(labelled, config)[0].remedies
    found = [remedy.on_subgraph(operator, torch.tensor(kept).float()) for operator in config.operators]
    for ours, theirs in zip(found, expected, strict=True):
        np.testing.assert_allclose(ours @ torch.eye(graph.node_count), theirs.toarray(), rtol=1e-5)


def test_a_sparse_product_has_the_right_gradient_after_its_values_change():
    M = random_array((7, 5), density=0.3, format="csr", rng=0)
    values = np.arange(M.nnz, dtype=np.float32)
    H, G = torch.ones((5, 3), requires_grad=True), torch.arange(21.0).view(7, 3)
    (Sparse.of(M, CPU).with_values(torch.tensor(values)) @ H).backward(G)
    np.testing.assert_allclose(H.grad, csr_array((values, M.indices, M.indptr), shape=M.shape).T @ G.numpy())


@pytest.mark.parametrize("rate", [0.05, 0.5, 0.6, 0.95])
def test_dropout_keeps_the_mean_and_drops_its_share(rate):
    network, _ = build(sample(), TrainConfig(dropout=rate))
    ones = torch.ones(400_001, 1)
    dropped = network.train().dropout(ones)
    assert dropped.unique().tolist() == pytest.approx([0, 1 / (1 - rate)])
    for lane in range(4):
        assert (dropped[lane::4] == 0).float().mean().item() == pytest.approx(rate, abs=0.006)
    assert network.eval().dropout(ones) is ones


def test_adam_takes_torchs_steps():
    def start():
        return [torch.linspace(-1, 1, 6).view(2, 3).requires_grad_(), torch.ones(3, requires_grad=True)]

    def loss(W, b):
        return ((W + b).sin() ** 2).sum() * 1e-6

    ours, theirs = start(), start()
    adam = Adam(ours, [1e-6, 0], 0.05)
    peer = torch.optim.Adam([{"params": theirs[:1], "weight_decay": 1e-6}, {"params": theirs[1:]}], 0.05)
    for _ in range(30):
        adam.step(loss(*ours))
        peer.zero_grad()
        loss(*theirs).backward()
        peer.step()
    torch.testing.assert_close(ours, theirs, rtol=1e-4, atol=1e-5)


def test_idle_weights_never_become_denormal():
    weight = torch.linspace(-1, 1, 50).requires_grad_()
    adam, smallest = Adam([weight], [0], 0.01), 1
    for step in range(1000):
        adam.step(weight.sum() * (step == 0))
        smallest = min(smallest, adam.mean[0].item() or 1)
    assert torch.finfo().tiny < smallest < 1e-30


def test_self_attention_is_a_geometric_gcn_on_the_complete_graph():
    network, X = build(sample(sparse_features=False), CASES["attention"])
    pairs = torch.ones((len(X), len(X))).nonzero().T

    def reference(w):
        H = X
        for l in (1, 2, 3, 4):
            weights = torch.eye(len(X)) + (H @ w[f"Q{l}"] @ (H @ w[f"K{l}"]).T / 5**0.5).softmax(1)
            layer = peer.GCNConv(1, 1, bias=False, normalize=False)
            Z = call(layer, {"lin.weight": w[f"W{l}"].T}, H, pairs, weights.T.flatten())
            H = Z.relu()
        return Z

    assert_agrees(network, reference)
