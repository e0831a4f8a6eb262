from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from dataclasses import replace
from multiprocessing import get_context

import pytest

from gcncore import InputError, nn
from gcncore.learning.config import TrainConfig
from gcncore.nn.sweeps import sweep_points

CONFIG = TrainConfig(epochs=10, seed=5)


def test_points_come_seed_by_seed_and_are_single_runs(blocks):
    shares = []
    points = list(sweep_points(blocks, CONFIG, [4, 2, 4], 2, progress=lambda share, _: shares.append(share)))
    assert [(point.depth, point.seed) for point in points] == [(2, 5), (4, 5), (2, 6), (4, 6)]
    for point in points:
        run = nn.train(blocks, replace(CONFIG, depth=point.depth, seed=point.seed))
        assert (point.train_accuracy, point.test_accuracy) == (run.train_accuracy, run.test_accuracy)
    assert (len(shares), shares[-1]) == (40, 1)
    assert shares == sorted(shares)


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

    points = []
    with pytest.raises(InterruptedError):
        points.extend(sweep_points(blocks, CONFIG, [2, 3, 4], progress=stop))
    assert [point.depth for point in points] == [2, 3]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [({"depths": []}, "no depths"), ({"depths": [0]}, "depth"), ({"seeds": 0}, "seeds")],
)
def test_a_bad_sweep_is_refused(blocks, arguments, message):
    with pytest.raises(InputError, match=message):
        nn.depth_sweep(blocks, CONFIG, **arguments)
