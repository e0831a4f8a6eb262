"""Users' own graphs and modules, with PyTorch Geometric as the peer."""

import copy
import doctest
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import torch
from torch.nn.functional import cross_entropy
from torch_geometric.data import Data
from torch_geometric.nn import GCNConv
from torch_geometric.nn.models import GAT, GCN, GIN, GraphSAGE

import gcncore as gc
from gcncore import nn
from gcncore.models.catalog import MODELS
from gcncore.models.script import script
from gcncore.nn.explaining import predictions_on, restored, saliency
from gcncore.nn.training import Training
from gcncore.propagation.operators import renormalized
from gcncore.tasks.task import task_of


def sage(features, hidden, classes, depth):
    return GraphSAGE(features, hidden, depth, classes, dropout=0.3, norm="batch_norm")


def twin(run):
    """PyG's GCN with the weights of one of our runs."""
    W = [torch.tensor(run.weights[f"W{l + 1}"]) for l in range(run.config.depth)]
    module = GCN(len(W[0]), len(W[1]), len(W), W[-1].shape[1], bias=False)
    module.load_state_dict({f"convs.{l}.lin.weight": each.T for l, each in enumerate(W)})
    return module


def inputs_of(graph, run):
    data = graph.to_pyg()
    x = torch.tensor(task_of(graph, run).features.toarray()).float()
    return (x, data.edge_index, data.edge_weight) if graph.weighted else (x, data.edge_index)


@pytest.fixture(scope="module")
def weighted(blocks):
    A = blocks.adjacency.toarray() * np.random.default_rng(0).uniform(0.2, 3, (60, 60))
    return replace(blocks, adjacency=A + A.T)


def test_a_data_comes_back_as_it_went(weighted):
    data, part = weighted.to_pyg(), torch.arange(60) % 4
    data.y, data.pos = torch.where(part == 3, -1, data.y * 5), torch.rand(60, 2)
    data.train_mask, data.val_mask, data.test_mask = (part == each for each in range(3))
    graph = gc.Graph.from_pyg(data)
    np.testing.assert_allclose(graph.adjacency.toarray(), weighted.adjacency.toarray(), rtol=1e-6)
    assert graph.notes == ()
    back = graph.to_pyg()
    assert set(back.keys()) == set(data.keys())
    assert all(torch.equal(back[key], data[key]) for key in set(data.keys()) - {"num_nodes"})
    assert nn.train(data, gc.TrainConfig(epochs=1)).validation.tolist() == list(range(1, 60, 4))


def test_other_shapes_of_data():
    ring = torch.stack([torch.arange(600), torch.arange(600).roll(1)])
    masks = {
        name: torch.arange(1200).view(600, 2) % 7 == k for k, name in enumerate(("train_mask", "test_mask"))
    }
    data = Data(
        torch.rand(601, 2)[:600],
        ring,
        torch.full((600, 1), 2.0),
        torch.arange(600)[:, None] % 60 * 3,
        **masks,
    )
    graph = gc.Graph.from_pyg(data)
    assert (graph.edge_count, set(graph.weights)) == (600, {2})
    assert "directions" in graph.notes[0]
    assert torch.equal(graph.to_pyg().test_mask, data.test_mask)
    assert torch.equal(graph.to_pyg().y, data.y.ravel())
    assert nn.train(graph, gc.TrainConfig(epochs=0, train_share=0.6)).probabilities.shape == (600, 60)
    for change, words in [
        ({"edge_index": ring + 1}, "from 0 to 599"),
        ({"edge_index": ring.T}, "2 × edges"),
        ({"edge_weight": -torch.ones(600)}, "none negative"),
        ({"train_mask": torch.arange(5)}, "True or False"),
    ]:
        with pytest.raises(gc.InputError, match=words):
            gc.Graph.from_pyg(Data(**data.to_dict() | change))


def test_pygs_gcn_with_our_weights_gives_our_measures_and_sensitivities(weighted):
    run = nn.train(weighted, gc.TrainConfig(depth=4, epochs=10))
    module, inputs, y = twin(run), inputs_of(weighted, run), torch.tensor(run.classes.codes).long()
    train = torch.tensor(run.train)
    theirs = nn.probe(module, weighted, inputs, loss=lambda Z: cross_entropy(Z[train], y[train]))
    ours = nn.probe(run, weighted)
    assert (theirs.operator, theirs.layers) == ("Â", ("convs.0", "convs.1", "convs.2", "convs.3"))
    np.testing.assert_allclose(theirs.to_frame().iloc[:, 1:], ours.to_frame().iloc[:, 1:], rtol=2e-3)
    np.testing.assert_allclose(
        nn.sensitivity(module, weighted, inputs, 7), nn.sensitivity(run, weighted, node="7"), rtol=1e-4
    )


def test_pygs_gcn_from_our_first_weights_trains_as_ours_does(weighted):
    config = gc.TrainConfig(depth=3, epochs=15, dropout=0, later_decay=0.5, weight_decay=0.01)
    start = twin(nn.train(weighted, replace(config, epochs=0)))
    before = copy.deepcopy(start.state_dict())
    ours, theirs = nn.train(weighted, config), nn.train(weighted, config, module=lambda *_: start)
    np.testing.assert_allclose(theirs.loss["train"], ours.loss["train"], rtol=1e-4)
    np.testing.assert_allclose(theirs.probabilities, ours.probabilities, atol=1e-4)
    np.testing.assert_allclose(theirs.frames, ours.frames, atol=1e-2)
    assert all(torch.equal(each, before[name]) for name, each in start.state_dict().items())


def test_chosen_layers_are_measured_by_the_dense_formulas(blocks):
    data, module = blocks.to_pyg(), GCN(6, 8, 2, 3, act=torch.nn.ReLU(inplace=True))
    H = module.convs[0](data.x, data.edge_index).detach().double().numpy()
    frame = nn.probe(module, data, layers=[module.convs[0], "convs.1"]).to_frame()
    assert list(frame) == ["layer", "energy", "effective_rank", "norm"]
    shares = (sigma := np.linalg.svdvals(H)[:6]) / sigma.sum()
    energy = 1 - np.trace(H.T @ renormalized(blocks) @ H) / (H**2).sum()
    expected = energy, np.exp(-shares @ np.log(shares)), np.linalg.norm(H)
    assert frame.iloc[0, 1:].tolist() == pytest.approx(expected, rel=1e-4)


@pytest.mark.parametrize(("stock", "operator"), [(GraphSAGE, "D⁻¹A"), (GAT, "D̃⁻¹(A + I)"), (GIN, "Â")])
def test_the_layers_and_operator_of_a_stock_model_are_found(blocks, stock, operator):
    data = blocks.to_pyg()
    report = nn.probe(stock(-1, 8, 3, 3, jk="cat"), data, (torch.ones(60, 6), data.edge_index))
    assert (report.layers, report.operator) == (("convs.0", "convs.1", "convs.2"), operator)
    assert (report.energy.max() < 1e-9) == (operator != "Â")


def test_a_module_is_left_as_it_was_even_by_a_failure(blocks):
    data, module = blocks.to_pyg(), GCN(6, 8, 3, 3, dropout=0.5, norm="batch_norm", cached=True)
    module.norms[0].eval()
    module.convs[0].bias.grad = torch.ones(8)
    state, chance = copy.deepcopy(module.state_dict()), torch.get_rng_state()
    modes = [part.training for part in module.modules()]
    nn.probe(module, data, loss=torch.sum)
    nn.sensitivity(module, data, node=3)
    with pytest.raises(gc.InputError, match="expected to take"):
        nn.probe(module, data, (data.x[:, :2], data.edge_index))
    assert all(torch.equal(each, state[name]) for name, each in module.state_dict().items())
    assert [part.training for part in module.modules()] == modes
    assert [each.grad.tolist() for each in module.parameters() if each.grad is not None] == [[1] * 8]
    assert not any(part._forward_hooks or part._forward_pre_hooks for part in module.modules())
    assert module.convs[0]._cached_edge_index is None
    assert torch.equal(torch.get_rng_state(), chance)
    assert not data.x.requires_grad


class Dense(torch.nn.Module):
    """Âᵏ X W with one weight matrix for each step, and nothing of PyG."""

    def __init__(self):
        super().__init__()
        self.steps = torch.nn.ModuleList(torch.nn.Linear(6, 6, bias=False) for _ in range(2))

    def forward(self, H, A):
        for step in self.steps:
            H = step(A @ H)
        return H


def test_a_linear_networks_sensitivity_is_the_power_of_its_operator():
    graph, module = gc.example("ring", nodes=9), Dense()
    A = renormalized(graph).toarray()
    inputs = torch.rand(9, 6), torch.tensor(A).float()
    size = float((module.steps[1].weight @ module.steps[0].weight).detach().norm())
    assert nn.sensitivity(module, graph, inputs, 4) == pytest.approx((A @ A)[4] * size, rel=1e-5)
    by_hop = nn.sensitivity(module, graph, inputs, 4, by="hop")
    assert by_hop == pytest.approx(np.array([3, 4, 2, 0, 0]) / 9 * size, rel=1e-5)
    assert nn.probe(module, graph, inputs).layers == ("steps.0", "steps.1")


@pytest.mark.parametrize("model", MODELS)
def test_every_models_sensitivity_is_its_jacobians(blocks, model):
    run = nn.train(blocks, gc.TrainConfig(model=model, depth=2, epochs=2), record=False)
    network = restored(blocks, run)

    def output(X):
        network.features = X
        return network()[5]

    J = torch.autograd.functional.jacobian(output, inputs_of(blocks, run)[0])
    np.testing.assert_allclose(nn.sensitivity(run, blocks, node=5), J.norm(dim=(0, 2)), rtol=1e-3, atol=1e-7)


@pytest.mark.parametrize("model", MODELS)
def test_a_runs_probe_has_the_gradients_of_its_training_loss(blocks, model):
    training = Training(blocks, gc.TrainConfig(model=model, depth=3, epochs=0), "cpu", record=False)
    report, gradients = nn.probe(training.run(), blocks), training.insides().activation_gradients
    expected = [np.linalg.norm(gradients[name]) for name in training.network.propagated_layers()]
    np.testing.assert_allclose(report.feature_gradient, expected, rtol=1e-4)


def test_a_run_predicts_on_an_edited_graph():
    graph = gc.example("relay", distance=2)
    run = nn.train(graph, gc.TrainConfig(model="sgc", epochs=30))
    assert (predictions_on(graph, run) == run.predictions).all()
    moved = gc.rewire(graph, add=[(3, 1)], cut=[(0, 1), (3, 4)])
    assert (run.predictions[2], predictions_on(moved, run)[2]) == (0, 1)


def test_a_modules_run_is_named_seeded_and_saved_and_its_weights_load_back(blocks, tmp_path):
    config, chance = gc.TrainConfig(depth=3, epochs=30, learning_rate=0.05), torch.get_rng_state()
    run = nn.train(blocks, config, module=sage)
    with ThreadPoolExecutor(2) as threads:
        sweep = nn.depth_sweep(blocks, config, [3], 2, threads, module=sage)
    assert torch.equal(torch.get_rng_state(), chance)
    assert sweep.points[0].scores == run.scores
    module = sage(6, 16, 3, 3).eval()
    module.load_state_dict({name: torch.tensor(each) for name, each in run.weights.items()})
    np.testing.assert_allclose(
        module(*inputs_of(blocks, run)).softmax(1).detach(), run.probabilities, atol=1e-5
    )

    gc.save_workspace(gc.Workspace(blocks, runs=(run,), sweeps=(sweep,)), tmp_path / "own.gcn")
    opened = gc.load_workspace(tmp_path / "own.gcn")
    (saved,), (saved_sweep,) = opened.runs, opened.sweeps
    assert (saved.title, saved_sweep.title) == ("GraphSAGE", "GraphSAGE")
    assert saved.layer_names == ("Input", "Layer 1", "Layer 2", "Output")
    for needs_code in (
        lambda: nn.probe(saved, blocks),
        lambda: nn.train(blocks, saved.config),
        lambda: saliency(blocks, saved, 0),
        lambda: script(saved, "graph"),
    ):
        with pytest.raises(gc.InputError, match="needs the code of GraphSAGE"):
            needs_code()


class Spare(torch.nn.Module):
    def __init__(self, features, hidden, classes, depth):
        super().__init__()
        self.unused, self.conv = torch.nn.Linear(2, 2), GCNConv(-1, classes)

    def forward(self, x, edge_index):
        return self.conv(x, edge_index).squeeze(1)


def test_a_module_with_lazy_and_unused_weights_learns_a_quantity(blocks):
    y = renormalized(blocks) @ blocks.features.toarray()[:, 0]
    graph = gc.Graph.from_scipy(blocks.adjacency, blocks.features, y)
    config = gc.TrainConfig(epochs=80, learning_rate=0.1, features="attributes")
    assert nn.train(graph, config, record=False, module=Spare).metrics["test"]["r2"] > 0.9


@pytest.mark.parametrize(
    ("module", "words"),
    [
        (GCN, "gave a tensor of 60 × 2, where a tensor of 60 × 3 was expected"),
        (GCN(6, 8, 2, 3), "takes a function build"),
        (lambda features, classes: None, r"build\(6, 16, 3, 2\) raised TypeError"),
        (lambda *_: None, "this one gave None"),
        (lambda *_: torch.nn.Linear(6, 3), r"module\(x, edge_index\)"),
    ],
)
def test_a_module_that_does_not_fit_is_told_what_was_expected(blocks, module, words):
    with pytest.raises(gc.InputError, match=words):
        nn.train(blocks, module=module)


def test_a_run_says_that_its_module_ignored_the_weights(weighted):
    assert "takes no edge_weight" in nn.train(weighted, gc.TrainConfig(epochs=0), module=sage).notes[-1]


def test_the_examples_in_the_manual(tmp_path, monkeypatch):
    text = (Path(__file__).parents[2] / "docs" / "own-models.md").read_text(encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    with torch.random.fork_rng():
        torch.manual_seed(0)
        examples = doctest.DocTestParser().get_doctest(text.replace("```", ""), {}, "own-models.md", None, 0)
        results = doctest.DocTestRunner().run(examples)
    assert (results.failed, results.attempted) == (0, text.count(">>> "))


def test_settings_that_a_module_cannot_honour_are_refused(blocks):
    with pytest.raises(gc.InputError, match="its own layers"):
        nn.train(blocks, gc.TrainConfig(remedies=["residual"]), module=sage)
    with ProcessPoolExecutor(1) as processes, pytest.raises(gc.InputError, match="top of a file"):
        nn.depth_sweep(blocks, executor=processes, module=lambda *sizes: sage(*sizes))
    with pytest.raises(gc.InputError, match=r"no layer of GraphSAGE called 'conv1'"):
        nn.probe(sage(6, 8, 3, 2), blocks, layers=["conv1"])
