"""A GCN on Cora, and a sweep of depths and seeds, beside PyTorch Geometric.

Each contender builds its models, trains them for 200 epochs, and scores all three parts after each epoch.
Their dropout draws differ, so the close check is another, untimed run: no dropout, the same first weights.
"""

from dataclasses import replace
from functools import partial
from statistics import fmean

from benchmarks.measuring import Contender, Row, Work
from gcncore import TrainConfig, example

CONFIG = TrainConfig(epochs=200, early_stopping=False)
CHECK = replace(CONFIG, epochs=20, dropout=0)
DEPTHS, SEEDS = (1, 2, 4, 8, 16, 32), 5


def device_name(device):
    from gcncore.nn.devices import choose_device, describe

    return describe(choose_device(device))


def ours(name, sweep, settings):
    from gcncore import nn

    graph, device = example(name), settings.device
    loss = nn.train(graph, CHECK, device, record=False).loss["train"][-1]

    def run():
        if not sweep:
            return nn.train(graph, CONFIG, device, record=False).test_accuracy
        return fmean(
            row.test_accuracy for row in nn.depth_sweep(graph, CONFIG, DEPTHS, SEEDS, None, device).rows
        )

    return Work(run, lambda accuracy: (accuracy, loss))


def geometric(name, sweep, tuned, settings):
    from benchmarks.geometric import Peer

    peer = Peer(example(name), settings.device, tuned)
    _, loss = peer.train(CHECK)
    grid = [replace(CONFIG, depth=depth, seed=seed) for depth in DEPTHS for seed in range(SEEDS)]
    configs = grid if sweep else [CONFIG]
    return Work(lambda: fmean(peer.train(each)[0] for each in configs), lambda accuracy: (accuracy, loss))


def compare(tolerance, ours, theirs):
    difference = abs(ours[1] - theirs[1])
    words = f"test accuracy {ours[0]:.1%} and {theirs[0]:.1%}; losses within {difference:.0e}"
    return abs(ours[0] - theirs[0]) < tolerance and difference < 1e-4, words


ROWS = {
    "cora": Row(
        "GCN, 200 epochs on Cora",
        Contender("gcncore", partial(ours, "cora", False), 9),
        (
            Contender("PyTorch Geometric, tuned", partial(geometric, "cora", False, True), 9, 5),
            Contender("PyTorch Geometric, stock", partial(geometric, "cora", False, False), 1, 40),
        ),
        partial(compare, 0.02),
    ),
    "sweep": Row(
        "Sweep of 6 depths × 5 seeds, 300 nodes",
        Contender("gcncore", partial(ours, "block-model", True), 3),
        (Contender("PyTorch Geometric, tuned", partial(geometric, "block-model", True, True), 3, 8),),
        partial(compare, 0.05),
    ),
}
