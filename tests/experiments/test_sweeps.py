import math
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from dataclasses import replace
from multiprocessing import get_context

import numpy as np
import pytest

from gcncore import InputError, nn
from gcncore.experiments import grid
from gcncore.experiments.sweep import SweepPoint, growing_sweep
from gcncore.models.catalog import MODELS, REMEDIES
from gcncore.models.config import TrainConfig, remedies_for
from gcncore.nn import network
from gcncore.nn.training import Training
from gcncore.tasks.task import make_task

pytestmark = pytest.mark.slow

CONFIG = TrainConfig(epochs=10, seed=5)


@pytest.mark.parametrize(
    ("together", "order"),
    [
        (1, [(2, 5), (4, 5), (2, 6), (4, 6), (2, 7), (4, 7)]),
        (2, [(2, 5), (2, 6), (4, 5), (4, 6), (2, 7), (4, 7)]),
    ],
)
def test_points_come_pass_by_pass_and_are_single_runs(blocks, monkeypatch, together, order):
    monkeypatch.setattr(grid, "batch_size", lambda *_: together)
    shares = []
    points = []
    for sweep in growing_sweep(blocks, CONFIG, [4, 2, 4], 3, progress=lambda share, _: shares.append(share)):
        points += [point for point in sweep.points if point not in points]
    assert [(point.depth, point.seed) for point in points] == order
    for point in points:
        run = nn.train(blocks, replace(CONFIG, depth=point.depth, seed=point.seed))
        assert (point.train_accuracy, point.test_accuracy) == (run.train_accuracy, run.test_accuracy)
    assert shares == sorted(set(shares))
    assert (len(shares), shares[-1]) == (20 * math.ceil(3 / together), 1)


@pytest.mark.parametrize("features", ["attributes", "one-hot"])
@pytest.mark.parametrize(
    "settings",
    [
        {"depth": 1},
        {"depth": 1, "remedies": ["dropedge"]},
        {"propagation": "first-order", "later_decay": 1},
        {"propagation": "random-walk", "hidden": 1},
        {"remedies": ["pairnorm", "residual"]},
        {"remedies": REMEDIES},
        {"remedies": ["jumping-knowledge"], "hidden": 3},
        {"learning_rate": 0.2, "epochs": 60},
        {"train_nodes": ["0", "20", "40"]},
        {"epochs": 0},
        {"bias": True, "root_weight": True},
        *(
            {"model": name, "remedies": remedies_for(name)}
            for name, model in MODELS.items()
            if model.batches_seeds
        ),
    ],
    ids=str,
)
def test_seeds_that_share_a_pass_keep_their_own_curves(blocks, settings, features):
    config = replace(CONFIG, **{"depth": 4, "features": features} | settings)
    together = Training(blocks, config, "cpu", record=False, seeds=[3, 9, 4])
    together.finish()
    steady = "batchnorm" not in config.remedies  # Adam magnifies the round-off in a gradient that it cancels
    for at, seed in enumerate([3, 9, 4]):
        batched, run = together.run(at), nn.train(blocks, replace(config, seed=seed), "cpu", record=False)
        for part, losses in batched.loss.items():
            np.testing.assert_allclose(
                losses[:5], run.loss[part][:5], rtol=2e-3 if steady else 2e-2, atol=1e-5
            )
        assert batched.config == run.config
        assert {name: W.shape for name, W in batched.weights.items()} == {
            name: W.shape for name, W in run.weights.items()
        }
        if steady:
            assert (batched.best_epoch, SweepPoint.of(batched)) == (run.best_epoch, SweepPoint.of(run))
            np.testing.assert_allclose(batched.probabilities, run.probabilities, atol=0.02)


def test_only_small_models_share_a_pass(blocks):
    task = make_task(blocks, CONFIG)
    counts = [
        grid.batch_size(blocks, task, replace(CONFIG, **each))
        for each in ({}, {"hidden": 512}, {"model": "gat"})
    ]
    assert counts[0] > 5
    assert counts[1:] == [1, 1]


def test_a_depth_that_cannot_fit_is_refused_before_any_trains(blocks, monkeypatch):
    monkeypatch.setattr(network, "MOST_NUMBERS", 20_000)
    with pytest.raises(InputError, match="smaller depth"):
        nn.depth_sweep(blocks, CONFIG, [2, 64], device="cpu", progress=lambda *_: pytest.fail("it trained"))


def test_a_shared_out_sweep_can_go_on_past_a_depth_that_diverges(blocks):
    config, failures = replace(CONFIG, propagation="adjacency"), {}
    with ThreadPoolExecutor(1) as executor:
        *_, sweep = growing_sweep(blocks, config, [2, 100], 2, "cpu", executor=executor, failures=failures)
    assert (list(failures), [(row.depth, row.seeds) for row in sweep.rows]) == ([100], [(2, 2)])


def test_a_sweep_that_diverges_says_so(blocks):
    with pytest.raises(InputError, match="diverged before the first epoch: at depth 100"):
        nn.depth_sweep(blocks, replace(CONFIG, propagation="adjacency"), [100], 2)


@pytest.mark.parametrize(
    "make",
    [lambda: ThreadPoolExecutor(3), lambda: ProcessPoolExecutor(1, get_context("spawn"))],
    ids=["threads", "processes"],
)
def test_an_executor_changes_no_result(blocks, make):
    with make() as executor:
        shared = nn.depth_sweep(blocks, CONFIG, depths=[2, 3], seeds=2, executor=executor)
    assert shared == nn.depth_sweep(blocks, CONFIG, depths=[2, 3], seeds=2)
    assert [(row.depth, row.seeds) for row in shared.rows] == [(2, 2), (3, 2)]


def test_stopping_keeps_what_has_finished(blocks):
    def stop(share, message):
        if message.startswith("Depth 4"):
            raise InterruptedError

    sweeps = []
    with pytest.raises(InterruptedError):
        sweeps.extend(growing_sweep(blocks, CONFIG, [2, 3, 4], 5, progress=stop))
    assert [point.depth for point in sweeps[-1].points] == [2] * 5 + [3] * 5


@pytest.mark.parametrize(
    ("arguments", "message"),
    [({"depths": []}, "no depths"), ({"depths": [0]}, "depth"), ({"seeds": 0}, "seeds")],
)
def test_a_bad_sweep_is_refused(blocks, arguments, message):
    with pytest.raises(InputError, match=message):
        nn.depth_sweep(blocks, CONFIG, **arguments)
