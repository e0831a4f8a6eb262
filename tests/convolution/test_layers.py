"""One node's messages, a trained network's layers, and graph layers against conv2d."""

from dataclasses import replace

import numpy as np
import pytest

import gcncore as gc
from gcncore.convolution.images import KERNELS, LAYERS, compare
from gcncore.convolution.layers import forward, receptive_field
from gcncore.convolution.trained import gcn_runs, trained_layers
from gcncore.learning.config import ACTIVATIONS, COMMUNITIES, REMEDIES
from gcncore.spectral.propagation import PROPAGATIONS, renormalized

IMAGE = np.random.default_rng(0).uniform(size=(9, 12))
RECIPES = [
    *({"propagation": name} for name in PROPAGATIONS),
    *({"activation": name} for name in ACTIVATIONS),
    *({"remedies": (name,), "depth": 4} for name in REMEDIES),
    *({"remedies": tuple(REMEDIES), "depth": depth} for depth in (1, 2, 5)),
    {"features": "degree", "labels": COMMUNITIES},
]


def test_the_messages_to_the_middle_of_a_path():
    path = gc.example("path", nodes=3)
    (layer,) = forward([renormalized(path)], np.array([[1.0], [-3], [4]]), [[np.array([[2.0]])]], "relu")
    inbox = layer.inbox(1, 0)
    assert (inbox.senders.tolist(), inbox.values.tolist()) == ([2, 1, 0], [8, -6, 2])
    np.testing.assert_allclose(inbox.weights, [6**-0.5, 1 / 3, 6**-0.5])
    np.testing.assert_allclose(layer.output[:, 0], [0, 10 / 6**0.5 - 2, 4 - 6**0.5])


@pytest.mark.parametrize("name", PROPAGATIONS)
def test_every_inbox_sums_to_the_aggregate(awkward_graph, name):
    random, operators = np.random.default_rng(0), PROPAGATIONS[name].operators(awkward_graph)
    X, weights = random.normal(size=(awkward_graph.node_count, 3)), random.normal(size=(len(operators), 3, 2))
    (layer,) = forward(operators, X, [weights], "tanh")
    Z = sum(P.toarray() @ X @ W for P, W in zip(operators, weights, strict=True))
    np.testing.assert_allclose([layer.inbox(i, 1).messages.sum() for i in range(len(X))], Z[:, 1], atol=1e-9)
    np.testing.assert_allclose(layer.output, np.tanh(Z), atol=1e-9)


def test_the_receptive_field_is_what_can_change_the_output(awkward_graph):
    I = np.eye(awkward_graph.node_count)
    for depth, layer in enumerate(forward([renormalized(awkward_graph)], I, [[I]] * 3, "tanh"), 1):
        assert np.array_equal(receptive_field(awkward_graph, 1, depth) >= 0, layer.output[1] != 0)


@pytest.mark.parametrize("recipe", RECIPES, ids=str)
def test_the_layers_of_a_run_end_in_its_own_probabilities(recipe):
    graph = gc.example("karate")
    run = gc.nn.train(graph, gc.TrainConfig(epochs=5, **recipe), "cpu", record=False)
    *hidden, last = trained_layers(graph, run)
    np.testing.assert_allclose(last.output, run.probabilities, atol=1e-5)
    if hidden:
        np.testing.assert_allclose(hidden[-1].output, run.embedding, atol=1e-5)


def test_a_run_on_cora_with_its_features(real_data):
    cora = gc.example("cora")
    run = gc.nn.train(cora, gc.TrainConfig(epochs=10), "cpu", record=False)
    np.testing.assert_allclose(list(trained_layers(cora, run))[-1].output, run.probabilities, atol=1e-6)


def test_only_a_gcn_on_this_very_graph_is_offered():
    graph = gc.example("karate")
    gcn, mlp = (gc.nn.train(graph, gc.TrainConfig(model=model, epochs=1), "cpu") for model in ("gcn", "mlp"))
    assert gcn_runs(graph, [gcn, mlp, replace(gcn, graph_digest="another")]) == [gcn]
    for weights in ({}, {"W1": np.ones((3, 3)), "W2": np.ones((3, 3))}):
        with pytest.raises(gc.InputError, match="Train again"):
            list(trained_layers(graph, replace(gcn, weights=weights)))


@pytest.mark.parametrize("layer", LAYERS)
@pytest.mark.parametrize("name", [*KERNELS, "random"])
def test_graph_layers_against_conv2d(name, layer):
    import torch

    def conv2d(kernel):
        image, weight = (torch.tensor(each)[None, None] for each in (IMAGE, kernel))
        return torch.nn.functional.conv2d(image, weight, padding=1).numpy().ravel()

    kernel = KERNELS[name].weights if name in KERNELS else np.random.default_rng(1).normal(size=(3, 3))
    found = compare(IMAGE, kernel, layer)
    np.testing.assert_allclose(found.cnn, conv2d(kernel), atol=1e-12)
    np.testing.assert_allclose(found.directional, conv2d(kernel), atol=1e-12)
    np.testing.assert_allclose(found.gcn[found.inner], conv2d(found.gcn_kernel)[found.inner], atol=1e-12)
    expressible = name in ("box", "cross") or (name, layer) == ("outline", "first-order")
    assert found.gcn_error < 1e-12 if expressible else found.gcn_error > 0.1
    assert found.isotropic == (name in ("box", "cross", "outline"))


def test_a_gcn_on_the_grid_is_a_blur_except_near_the_border():
    found = compare(IMAGE, KERNELS["cross"].weights)
    assert found.graph.structure_digest == gc.example("grid", rows=9, columns=12).structure_digest
    np.testing.assert_allclose(found.gcn, renormalized(found.graph) @ IMAGE.ravel())
    assert np.array_equal(np.abs(found.gcn - found.cnn) < 1e-12, found.inner)


@pytest.mark.parametrize("layer", LAYERS)
def test_a_gcn_cannot_tell_left_from_right(layer):
    assert not compare(IMAGE, KERNELS["sobel"].weights, layer).gcn.any()
    ahead, mirrored = (
        compare(image, KERNELS["step"].weights + 1, layer) for image in (IMAGE, IMAGE[:, ::-1])
    )
    np.testing.assert_allclose(mirrored.gcn.reshape(9, 12)[:, ::-1].ravel(), ahead.gcn)
    assert not np.allclose(mirrored.cnn.reshape(9, 12)[:, ::-1].ravel(), ahead.cnn)
