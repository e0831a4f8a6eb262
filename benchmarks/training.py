"""A GCN on Cora, a sweep of depths and seeds, and the deep recipe of `predict`, beside PyTorch Geometric.

Each contender builds its models, trains them, and scores all three parts after each epoch. Ours is called as
a user calls it, so on Cora it also prepares the task and records frames. The two sides' dropout draws
differ, so the close check is another, untimed run: no dropout, the same first weights.
"""

from dataclasses import replace
from functools import partial
from statistics import fmean

import numpy as np
from scipy.sparse import csr_array, eye_array, kron

from benchmarks.measuring import Contender, Row, Work
from gcncore import Graph, TrainConfig, example
from gcncore.experiments.grid import Job
from gcncore.prediction.candidates import CANDIDATES
from gcncore.tasks.task import make_task

GCN = TrainConfig(epochs=200, early_stopping=False)
DEEP = TrainConfig(**CANDIDATES["deep"].network, epochs=30)
DEPTHS, SEEDS = (1, 2, 4, 8, 16, 32), 5


def minesweeper(side=100):
    """Made as the public data set is: a fifth of the cells are mines, and half show how many are near."""
    random, near = np.random.default_rng(0), np.eye(side) + np.eye(side, k=1) + np.eye(side, k=-1)
    A = csr_array(kron(near, near) - eye_array(side**2))
    mines = (random.random(side**2) < 0.2).astype(int)
    shown = np.where(random.random(side**2) < 0.5, np.minimum(A @ mines, 5), 6).astype(int)
    split = random.choice(["train", "val", "test"], side**2, p=[0.5, 0.25, 0.25])
    return Graph(
        A, features=np.eye(7)[shown], attributes={"mine": mines, "split": split}, label_column="mine"
    )


def device_name(device):
    from gcncore.nn.devices import choose_device, describe

    return describe(choose_device(device))


def without_chance(config, epochs=10):
    return replace(config, epochs=epochs, dropout=0, inner_dropout=0)


def ours(build, settings):
    from gcncore import nn

    graph, device = build(), settings.device
    loss = nn.train(graph, without_chance(GCN), device).loss["train"][-1]
    return Work(lambda: nn.train(graph, GCN, device), lambda run: (run.test_accuracy, loss))


def our_candidate(build, settings):
    """As `predict` trains it: without frames, on a task that all its candidates share."""
    task = make_task(graph := build(), DEEP)

    def train(config):
        return Job(graph, task, config, [config.seed], settings.device).start().finish()

    loss = train(without_chance(DEEP)).loss["train"][-1]
    return Work(lambda: train(DEEP), lambda run: (run.scores["test"], loss))


def our_sweep(build, settings):
    from gcncore import nn

    graph, device = build(), settings.device
    loss = nn.train(graph, without_chance(GCN), device).loss["train"][-1]
    return Work(
        lambda: nn.depth_sweep(graph, GCN, DEPTHS, SEEDS, None, device),
        lambda sweep: (fmean(each.test_accuracy for each in sweep.points if each.seed == GCN.seed), loss),
    )


def geometric(build, config, settings, *, depths=()):
    """In a sweep the peer trains one seed after another, so it trains one here and its time is multiplied."""
    from benchmarks.geometric import Peer
    from gcncore import nn

    def with_weights(config):
        return config.resolved(graph), nn.train(graph, replace(config, epochs=0), "cpu", record=False).weights

    graph = build()
    peer = Peer(graph, config, settings.device)
    _, loss = peer.train(*with_weights(without_chance(config)))
    runs = [with_weights(replace(config, depth=depth)) for depth in depths or [config.depth]]
    return Work(
        lambda: fmean(peer.train(*each)[0] for each in runs),
        lambda score: (score, loss),
        SEEDS if depths else 1,
    )


def compare(tolerance, ours, theirs):
    difference = abs(ours[1] - theirs[1])
    words = f"test score {ours[0]:.1%} and {theirs[0]:.1%}; losses within {difference:.0e}"
    return abs(ours[0] - theirs[0]) < tolerance and difference < 1e-4, words


cora, blocks, TUNED = partial(example, "cora"), partial(example, "block-model"), "PyTorch Geometric, tuned"
ROWS = {
    "cora": Row(
        "GCN, 200 epochs on Cora, with frames",
        Contender("gcncore", partial(ours, cora), 15),
        (Contender(TUNED, partial(geometric, cora, GCN), 15),),
        partial(compare, 0.02),
    ),
    "sweep": Row(
        "Sweep of 6 depths × 5 seeds, 300 nodes",
        Contender("gcncore", partial(our_sweep, blocks), 3),
        (Contender(TUNED, partial(geometric, blocks, GCN, depths=DEPTHS), 3),),
        partial(compare, 0.1),
    ),
    "deep": Row(
        "The deep recipe of predict, 30 epochs on minesweeper",
        Contender("gcncore", partial(our_candidate, minesweeper), 3),
        (Contender(TUNED, partial(geometric, minesweeper, DEEP), 3),),
        partial(compare, 0.05),
    ),
}
