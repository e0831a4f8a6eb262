from statistics import fmean, stdev

import pytest

import gcncore as gc


def test_train_agrees_with_the_library(cli):
    result = cli("train karate --seeds 2 --seed 3 --epochs 3 --depth 3 --remedy residual --device cpu --json")
    configs = [gc.TrainConfig(epochs=3, depth=3, remedies=["residual"], seed=seed) for seed in (3, 4)]
    expected = [
        gc.nn.train(gc.example("karate"), each, "cpu", record=False).test_accuracy for each in configs
    ]
    assert [run["test_accuracy"] for run in result.json["runs"]] == expected
    assert (result.json["test_accuracy"], result.json["test_spread"]) == (fmean(expected), stdev(expected))
    assert result.json["device"] == "cpu"
    assert "GCN, seed 3" in result.err


def test_saved_work_adds_up(cli):
    text = cli("train karate --model SGC --hidden 4 --epochs 2 --seeds 2 -o one.gcn")
    assert "--hidden has no effect" in text.err
    rows = cli("depth one.gcn --depths 3,1 --seeds 2 --epochs 2 --remedy pairnorm -o two.gcn --json").json[
        "rows"
    ]
    workspace = gc.load_workspace("two.gcn")
    (first, second), (sweep,) = workspace.runs, workspace.sweeps
    assert (first.config.model, first.frames.shape[0], second.frames) == ("sgc", 3, None)
    assert f"{(first.test_accuracy + second.test_accuracy) / 2:.1%} ±" in text.out
    config = gc.TrainConfig(epochs=2, remedies=["pairnorm"])
    expected = gc.nn.depth_sweep(workspace.graph, config, [1, 3], 2).rows
    assert (rows, sweep.rows) == ([vars(row) for row in expected], expected)


def test_an_unlabelled_graph_names_the_flags(cli):
    gc.save_workspace(gc.Workspace(gc.Graph.from_scipy(gc.example("barbell").adjacency)), "plain.gcn")
    assert "--labels ATTRIBUTE and --communities" in cli("train plain.gcn").refusal
    text = cli("depth plain.gcn --communities --features degree --epochs 1 --seeds 1").out
    assert "communities detected from the edges" in text
    assert [line.split()[0] for line in text.split("\n\n")[1].splitlines()] == ["Depth", "2", "4", "8"]


def test_a_part_with_no_nodes_is_null(cli):
    gc.save_workspace(gc.Workspace(gc.Graph.from_scipy([[0, 1], [1, 0]], labels=["a", "b"])), "pair.gcn")
    line = "train pair.gcn --labels label --train-nodes 0,1 --epochs 1"
    assert cli(line, "--json").json["test_accuracy"] is None
    assert "Test accuracy no nodes" in " ".join(cli(line).out.split())


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("train karate --depth 0", "depth must be a whole number from 1"),
        ("train karate --seeds 0", "seeds must be a whole number from 1"),
        ("train karate --dropout nan", "dropout must be a number"),
        ("train karate --labels colour", "no attribute called 'colour'"),
        ("train karate --device cuda:99", "GPU"),
        ("depth karate --depths 2,999", "depth must be a whole number from 1"),
        ("depth karate --model sgc --remedy residual", "nothing to act on"),
    ],
)
def test_bad_settings_get_one_message(cli, line, message):
    assert message in cli(line).refusal


def test_a_score_that_a_constant_matches_is_said_to_be_no_better(cli):
    """On a complete graph a GCN gives every node the same answer."""
    graph = gc.Graph.from_scipy([[i != j for i in range(10)] for j in range(10)], labels=[*"aaaaaaabbb"])
    gc.save_workspace(gc.Workspace(graph), "clique.gcn")
    words = "no better than always naming the commonest class, which gets 75.0%."
    assert words in cli("train clique.gcn --train-nodes 0,9 --epochs 2").out
    assert (
        f"Depth 2 and depth 3 are {words}"
        in cli("depth clique.gcn --train-nodes 0,9 --epochs 2 --depths 2,3").out
    )
    assert "no better" not in cli("train karate --epochs 30").out


def test_a_table_is_pointed_to_predict_and_an_example_is_not(cli, tables):
    assert "gcncore predict" in cli("train edges.csv --nodes people.csv --epochs 2").out
    assert "gcncore predict" not in cli("train karate --epochs 2").out
