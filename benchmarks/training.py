"""The GCN's accuracy on Cora and Citeseer, and its speed on Cora beside PyTorch Geometric.

    python benchmarks/training.py [--device cuda] [--only accuracy|speed] [--threads N]

Every timed contender builds its model, trains for 200 epochs and scores all three parts after each. They take
turns, and each one's quickest round counts. Reading the data is not timed.
"""

import argparse
import time
import warnings
from statistics import fmean, stdev

import numpy as np
import torch
from torch.nn import functional

from gcncore import nn
from gcncore.datasets.catalog import example
from gcncore.learning.config import TrainConfig
from gcncore.learning.task import make_task
from gcncore.nn.devices import choose_device, describe

LEAST_ACCURACY = {"cora": 81.0, "citeseer": 69.8}
EPOCHS = 200


def accuracy(device, seeds):
    for name, least in LEAST_ACCURACY.items():
        graph = example(name)
        runs = [nn.train(graph, TrainConfig(seed=seed), device, record=False) for seed in range(seeds)]
        scores = [100 * run.test_accuracy for run in runs]
        verdict = "reached" if fmean(scores) >= least else "MISSED"
        print(f"{name}: {fmean(scores):.2f} ± {stdev(scores):.2f} over {seeds} seeds; {least} {verdict}")


def peer(graph, device, tuned):
    """A function that trains PyTorch Geometric's GCN with the same recipe, and returns its test accuracy.

    Stock is its own example: dense features and an edge list, normalised in every pass. Tuned has CSR
    features with dropout on their stored values, and a cached CSR operator.
    """
    from torch_geometric.nn import GCNConv

    def csr(matrix):
        parts = (torch.tensor(part).long() for part in (matrix.indptr, matrix.indices))
        return torch.sparse_csr_tensor(*parts, torch.tensor(matrix.data).float(), matrix.shape).to(device)

    task = make_task(graph, TrainConfig())
    X = csr(task.features) if tuned else csr(task.features).to_dense()
    A = (
        csr(graph.adjacency)
        if tuned
        else torch.tensor(np.array(graph.adjacency.tocoo().coords)).long().to(device)
    )
    y = torch.tensor(task.classes.codes, device=device)
    parts = [torch.tensor(part, device=device) for part in (task.train, task.validation, task.test)]

    def drop_input(training):
        if not (tuned and training):
            return functional.dropout(X, 0.5, training)
        return torch.sparse_csr_tensor(
            X.crow_indices(), X.col_indices(), functional.dropout(X.values()), X.shape
        )

    def train():
        torch.manual_seed(0)
        first = GCNConv(X.shape[1], 16, cached=tuned, bias=False).to(device)
        second = GCNConv(16, len(task.classes.names), cached=tuned, bias=False).to(device)
        groups = [{"params": first.parameters(), "weight_decay": 5e-4}, {"params": second.parameters()}]
        optimizer = torch.optim.Adam(groups, lr=0.01)

        def forward(training):
            return second(functional.dropout(first(drop_input(training), A).relu(), 0.5, training), A)

        history = []
        for _ in range(EPOCHS):
            optimizer.zero_grad()
            functional.cross_entropy(forward(True)[parts[0]], y[parts[0]]).backward()
            optimizer.step()
            with torch.no_grad():
                right = forward(False).argmax(dim=1) == y
                history.append(torch.stack([right[part].float().mean() for part in parts]))
        return max(torch.stack(history).tolist(), key=lambda scores: scores[1])[2]

    return train


def speed(device, rounds):
    graph, config = example("cora"), TrainConfig(epochs=EPOCHS, early_stopping=False)
    contenders = {
        "gcncore": lambda: nn.train(graph, config, device, record=False).test_accuracy,
        "gcncore, recording frames": lambda: nn.train(graph, config, device).test_accuracy,
        "PyTorch Geometric, tuned": peer(graph, choose_device(device), tuned=True),
        "PyTorch Geometric, stock": peer(graph, choose_device(device), tuned=False),
    }
    seconds, scores = {name: [] for name in contenders}, {}
    for done in range(rounds):
        for name, train in contenders.items():
            if done < 2 or "stock" not in name:
                start = time.perf_counter()
                scores[name] = train()  # a number on the host, so the device has finished
                seconds[name].append(time.perf_counter() - start)
    for name, times in seconds.items():
        ratio = min(times) / min(seconds["gcncore"])
        print(f"{name:26} {min(times):6.2f} s {ratio:5.1f}×   test accuracy {100 * scores[name]:.1f}")


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--only", choices=["accuracy", "speed"])
    parser.add_argument("--threads", type=int, default=torch.get_num_threads())
    parser.add_argument("--seeds", type=int, default=20)
    parser.add_argument("--rounds", type=int, default=5)
    arguments = parser.parse_args()
    warnings.filterwarnings("ignore", "Sparse")
    torch.set_num_threads(arguments.threads)
    device = describe(choose_device(arguments.device))
    print(f"{device}, threads: {arguments.threads}, torch {torch.__version__}")
    if arguments.only != "speed":
        accuracy(arguments.device, arguments.seeds)
    if arguments.only != "accuracy":
        speed(arguments.device, arguments.rounds)


if __name__ == "__main__":
    main()
