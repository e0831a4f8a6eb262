"""Each cause is found on a case that is built to have it, and no other."""

from dataclasses import replace

import networkx as nx
import numpy as np
import pytest

from gcncore import Graph, TrainConfig, example, nn
from gcncore.depth.controls import (
    CONTROLS,
    Evidence,
    Outcome,
    Score,
    Trial,
    gather_evidence,
    plan_controls,
)
from gcncore.depth.diagnosis import diagnose
from gcncore.tasks.task import make_task

pytestmark = pytest.mark.slow


def planted(within, between, signal, width=6):
    """Three classes of 50, with features that are `signal` times the class's own column, plus unit noise."""
    chances, labels = np.where(np.eye(3), within, between), np.repeat(range(3), 50)
    edges = nx.to_scipy_sparse_array(nx.stochastic_block_model([50] * 3, chances, seed=0))
    noise = np.random.default_rng(0).normal(size=(150, width))
    return Graph.from_scipy(edges, signal * np.eye(3, width)[labels] + noise, labels)


def quick(**settings):
    return TrainConfig(**{"epochs": 40, "learning_rate": 0.03, "labels_per_class": 10} | settings)


def evidence_of(graph, config, seeds=2):
    *_, last = gather_evidence(graph, config, seeds, "cpu")
    return last


CASES = {
    "one linear layer after 64 steps": ((0.2, 0.05, 2), quick(model="sgc", depth=64), ["over-smoothing"]),
    "classes apart, crushing decay": (
        (0.2, 0, 2),
        quick(depth=12, weight_decay=0.05, later_decay=1),
        ["hard-to-train"],
    ),
    "classes apart, vanishing gradient": ((0.2, 0, 2), quick(depth=32, weight_decay=0), ["hard-to-train"]),
    "a hundred features of noise": ((0.01, 0.01, 0, 100), quick(dropout=0, weight_decay=0), ["overfitting"]),
    "clear features, random edges": ((0.1, 0.1, 5), quick(), ["unhelpful-graph"]),
    "classes that mix, 24 layers": (
        (0.2, 0.05, 2),
        quick(depth=24, later_decay=1),
        ["over-smoothing", "hard-to-train"],
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_the_cause_that_was_built_in_is_the_one_found(case):
    shape, config, causes = CASES[case]
    found = diagnose(evidence_of(planted(*shape), config))
    assert list(found.causes) == causes
    assert found.verdict == (causes[0] if len(causes) == 1 else "several")
    assert len(found.advice) == len(causes)


def barbells():
    """120 barbells. One bell's noisy features tell the class, and the other's far end is labelled."""
    edges = nx.to_scipy_sparse_array(nx.disjoint_union_all([nx.barbell_graph(6, 0)] * 120))
    copy, place = np.divmod(np.arange(1440), 12)
    features = np.random.default_rng(0).normal(size=1440) + np.where(copy % 2, 1.5, -1.5) * (place < 6)
    return Graph.from_scipy(edges, features[:, None], np.where(place == 11, copy % 2, -1))


REACH_CASES = {
    "one hop too far": (3, {"depth": 2}, "out-of-reach"),
    "too far for twice the layers": (7, {"depth": 2}, "out-of-reach"),
    "just within reach": (3, {"depth": 3}, "no-failure"),
    "far, through one number": (3, {"depth": 3, "hidden": 1}, "over-squashing"),
    "near, through one number": (1, {"depth": 3, "hidden": 1}, "hard-to-train"),
}


@pytest.mark.parametrize("case", REACH_CASES)
def test_reach_and_width_are_blamed_only_where_the_class_is_far(case):
    distance, settings, verdict = REACH_CASES[case]
    config = TrainConfig(epochs=40, learning_rate=0.05, dropout=0, bias=True, **settings)
    found = nn.diagnose(example("relay", distance=distance), config, 2, "cpu")
    assert found.verdict == verdict
    assert bool(found.evidence.further) == (verdict in ("out-of-reach", "over-squashing"))


@pytest.mark.parametrize(("depth", "verdict"), [(2, "out-of-reach"), (3, "over-squashing")])
def test_a_bridge_squashes_what_is_within_reach(depth, verdict):
    config = TrainConfig(
        depth=depth,
        hidden=8,
        epochs=30,
        learning_rate=0.05,
        dropout=0,
        features="attributes",
        train_share=0.4,
    )
    found = nn.diagnose(barbells(), config, 2, "cpu")
    assert found.verdict == verdict
    assert ("direct edges" in str(found)) == (verdict == "over-squashing")


def test_a_class_that_is_nowhere_is_not_out_of_reach_and_costs_one_more_seed():
    graph = example("relay", distance=5)
    found = nn.diagnose(replace(graph, features=np.ones((576, 1))), TrainConfig(depth=3, epochs=5), 2, "cpu")
    assert (found.verdict, found.evidence.seeds_done) == ("unclear", 2)
    assert [len(found.evidence.outcomes[name].trials) for name in found.evidence.further] == [1] * 5
    assert len(found.to_frame()) == 12


def test_a_model_that_works_has_no_cause_and_nor_has_a_task_with_nothing_to_learn():
    assert diagnose(evidence_of(planted(0.2, 0.01, 2), quick())).verdict == "no-failure"
    assert diagnose(evidence_of(planted(0.1, 0.1, 0), quick(epochs=0))).verdict == "unclear"


def test_smoothing_is_not_blamed_while_propagation_alone_keeps_the_classes():
    def outcome(name):
        share, energy = (0.5, 0) if name in ("model", "no-decay") else (1, 1)
        return Outcome((Trial(scored(share, 10), scored(share, 100), 1, energy),) * 3)

    guess, outcomes = Score(np.full((1, 100), 0.5)), {name: outcome(name) for name in CONTROLS}
    evidence = Evidence(TrainConfig(depth=16).resolved(), 3, "validation", guess, outcomes)
    assert diagnose(evidence).verdict == "hard-to-train"
    lost = outcomes | {"no-weights": outcomes["model"], "shallow-no-weights": outcomes["model"]}
    assert diagnose(replace(evidence, outcomes=lost)).verdict == "over-smoothing"
    assert diagnose(replace(evidence, outcomes=lost, part="train")).verdict == "unclear"


def test_a_loss_that_diverges_is_evidence_and_no_error(karate):
    config = TrainConfig(labels="club", propagation="adjacency", depth=128, epochs=2)
    found = diagnose(evidence_of(karate, config, seeds=1))
    assert "hard-to-train" in found.causes
    assert "Its loss diverged with 1 of 1 seed." in found.reasons


def test_a_model_that_is_worse_than_a_constant_has_not_passed():
    labels = np.repeat([0, 1], [240, 60])
    edges = nx.to_scipy_sparse_array(nx.gnm_random_graph(300, 600, seed=0))
    features = 0.7 * np.eye(2)[labels] + np.random.default_rng(0).normal(size=(300, 2))
    graph, config = Graph.from_scipy(edges, features, labels), quick(balanced=False)
    share = (labels[make_task(graph, config).validation] == 0).mean()
    evidence = evidence_of(graph, config)
    assert evidence.guess.mean == share > evidence.outcomes["model"].held_out.mean
    found = diagnose(evidence)
    assert found.verdict == "unclear"
    assert f"no better than always naming the commonest class, which gets {share:.1%}" in found.reasons[-1]


def test_test_labels_play_no_part_in_the_evidence():
    graph, config = planted(0.2, 0.01, 2), quick(epochs=5)
    task = make_task(graph, config)
    split = np.full(150, "test", dtype=object)
    split[task.train], split[task.validation] = "train", "val"
    scores = []
    for shift in (0, 1):
        labels = np.where(split == "test", (task.classes.codes + shift) % 3, task.classes.codes)
        network = nx.from_scipy_sparse_array(graph.adjacency)
        for name, values in {"y": labels.tolist(), "split": split}.items():
            nx.set_node_attributes(network, dict(enumerate(values)), name)
        found = evidence_of(
            Graph.from_networkx(network), TrainConfig(labels="y", features="one-hot", epochs=5)
        )
        scores.append({name: each.held_out.right.tolist() for name, each in found.outcomes.items()})
    assert scores[0] == scores[1]


def test_each_control_takes_away_what_it_names():
    plan = plan_controls(TrainConfig(depth=16, hidden=8))
    assert list(plan) == list(CONTROLS)
    assert [each.config.depth for each in plan.values()] == [16] * 4 + [2] * 3
    assert (plan["no-decay"].config.weight_decay, plan["no-decay"].config.hidden) == (0, 8)
    assert (plan["no-graph"].config.model, plan["no-graph"].config.hidden) == ("mlp", 8)
    assert plan["no-weights"].config.model == "sgc"
    remedied = plan_controls(TrainConfig(depth=16, remedies=["pairnorm", "dropedge"]))["no-graph"]
    assert (remedied.config.remedies, remedied.config.model) == (("pairnorm",), "mlp")


def test_controls_that_coincide_train_once_and_an_early_stop_gives_no_verdict():
    steps = list(gather_evidence(planted(0.1, 0.1, 5), quick(weight_decay=0), 2, "cpu"))
    assert [each.seeds_done for each in steps] == [0, 0, 1, 1, 1, 2]
    assert [diagnose(each).verdict for each in steps] == ["unclear"] * 5 + ["unhelpful-graph"]


def scored(share, nodes):
    return np.arange(nodes) < share * nodes


@pytest.mark.parametrize(
    ("nodes", "part", "verdict"),
    [(10, "validation", "unclear"), (1000, "validation", "unhelpful-graph"), (1000, "train", "unclear")],
)
def test_the_same_gap_is_a_cause_only_when_enough_held_out_nodes_show_it(nodes, part, verdict):
    def outcome(name):
        return Outcome((Trial(scored(1, 10), scored(0.9 if "no-graph" in name else 0.8, nodes), 1, 1),) * 3)

    guess = Score(scored(0.3, nodes)[None].astype(float))
    outcomes = {name: outcome(name) for name in CONTROLS}
    assert diagnose(Evidence(TrainConfig().resolved(), 3, part, guess, outcomes)).verdict == verdict
