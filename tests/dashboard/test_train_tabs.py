"""The numbers on the Train page's tabs, against the library's for the same settings."""

import re
from dataclasses import replace

import numpy as np
import pytest

import gcncore as gc
from gcncore import nn
from gcncore.nn.explaining import edge_attention
from gcncore.workspace import read_workspace, workspace_bytes

pytestmark = pytest.mark.slow

KARATE = gc.example("karate")
QUICK = {
    f"{side}.{model}.epochs": 12
    for side in ("train", "rival")
    for model in ("gcn", "mlp", "gat", "spectral", "attention")
} | {"train.speed": 0}
ODD = 'x\'); raise SystemExit #\n""" {0} ```'


def opened(visitor, tab, graph=None, settings=None):
    return visitor("train", graph, QUICK | {"train.tab": tab} | (settings or {})).finish()


def test_the_baselines_are_in_sight_before_any_run_and_are_not_kept_as_one(visitor):
    guest = opened(visitor, "Watch", settings={"train.split_seed": 2})
    mlp = nn.train(KARATE, gc.TrainConfig(model="mlp", split_seed=2), record=False)
    assert f"MLP {mlp.test_accuracy:.1%} · majority 50.0% · homophily 86%" in guest.words
    assert guest.session.runs == ()
    levels = {trace["name"]: trace["y"][0] for trace in guest.press("Start").finish().charts[1]}
    assert levels["MLP"] == mlp.test_accuracy


def test_an_example_opens_on_a_preview_that_plays_and_is_not_kept(visitor):
    guest, run = visitor("train").finish(), nn.train(KARATE, record=False)
    assert f"Test accuracy is {run.test_accuracy:.1%} at epoch {run.best_epoch}" in guest.words
    assert guest.scenes[0]["timeline"]["playing"]
    assert guest.session.workspace(KARATE).runs == guest.session.workspace(KARATE).results == ()
    assert "Not trained yet" in guest.set({"train.gcn.depth": 3}).words
    assert "preview" not in visitor("train", replace(KARATE, preparation="table")).jobs


def test_on_a_large_graph_the_baseline_waits_to_be_asked(visitor, monkeypatch):
    monkeypatch.setattr("dashboard.views.train.bench._MOST_UNASKED", 33)
    guest = opened(visitor, "Watch")
    assert "MLP not trained" in guest.words
    mlp = nn.train(KARATE, gc.TrainConfig(model="mlp"), record=False)
    assert f"MLP {mlp.test_accuracy:.1%}" in guest.press("Train the MLP").finish().words


def test_two_runs_share_a_timeline_and_the_shorter_one_rests(visitor):
    guest = opened(visitor, "Compare", settings={"rival.model": "gcn", "rival.gcn.epochs": 5})
    (scene,) = guest.scenes
    assert scene["timeline"]["labels"] == [f"epoch {epoch}" for epoch in range(13)]
    assert [panel["title"] for panel in scene["panels"]] == ["GCN, epochs 12", "GCN, epochs 5"]
    left, right = (panel["track"]["points"].reshape(13, -1) for panel in scene["panels"])
    np.testing.assert_array_equal(left[:6], right[:6])
    assert (right[5:] == right[5]).all()
    assert (left[12] != left[5]).any()


def test_the_crosses_are_the_confusion_matrix_off_its_diagonal(visitor):
    guest = opened(visitor, "Mistakes", settings={"cell@Karate club": ["Officer", "Mr. Hi"]})
    (run,) = guest.session.runs
    counts = np.nan_to_num(guest.charts[0][0]["z"])
    crosses, rings = (np.flatnonzero(mark["mask"]) for mark in guest.scenes[0]["panels"][0]["marks"])
    assert counts.trace() / counts.sum() == run.test_accuracy
    assert set(crosses) == {node for node in run.test if run.predictions[node] != run.classes.codes[node]}
    assert len(rings) == counts[1, 0] > 0


def test_the_saliency_on_the_stage_adds_up_to_the_log_odds(visitor):
    guest = opened(visitor, "One node", settings={"node@Karate club": "8"})
    chances = guest.session.runs[0].probabilities[8]
    assert guest.values().sum() == pytest.approx(np.log(chances.max() / chances.min()), abs=1e-5)
    assert f"({chances.max():.0%})" in guest.words


def test_texas_explains_itself(visitor, real_data):
    guest = visitor("train", settings={"graph": "texas", "train.tab": "Homophily"}).finish()
    assert "6% of edges stay within a class" in guest.words
    gcn, mlp = map(float, re.search(r"GCN gets ([\d.]+)%.* gets ([\d.]+)%", guest.words).groups())
    assert gcn < mlp
    assert "the MLP, which ignores them" in guest.set({"train.tab": "Watch"}).words


def test_response_and_attention_reopen_from_a_workspace_without_training(visitor):
    guest = opened(visitor, "Response")
    guest.set({"train.tab": "Attention"}).finish()
    saved = read_workspace("saved", workspace_bytes(guest.session.workspace(KARATE)))
    spectral, gat = saved.runs
    other = visitor("graph")
    other.session.open(saved)
    other.go("train")
    weights = edge_attention(KARATE, gat, 0).matrix().toarray()[33]
    np.testing.assert_allclose(other.charts[0][0]["x"], np.sort(weights)[::-1][:18])
    other.set({"train.tab": "Response"})
    np.testing.assert_array_equal(other.charts[0][1]["y"], spectral.frame_responses[-1, 0])
    assert other.finish().session.runs == saved.runs


def test_self_attention_is_drawn_on_the_complete_graph(visitor):
    (scene,) = opened(visitor, "Attention", settings={"attention.model": "attention"}).scenes
    assert len(scene["edges"]) == 34 * 33
    assert np.isfinite(scene["panels"][0]["edgeColouring"]["values"]).sum() == 33


def test_a_visitors_run_goes_stale_on_every_tab_and_an_unasked_one_is_replaced(visitor):
    guest = opened(visitor, "Watch").press("Start").finish()
    (run,) = guest.session.runs
    for tab in ("Watch", "Mistakes", "One node", "Homophily", "Code", "Compare"):
        assert "Stale" in guest.set({"train.gcn.hidden": 4, "train.tab": tab}).finish().words, tab
    guest.set({"rival.mlp.hidden": 3}).finish()
    assert [(each is run, each.config.hidden) for each in guest.session.runs] == [(True, 16), (False, 3)]
    assert "other labels" in guest.set({"train.tab": "Watch", "labels@Karate club": "(communities)"}).words


@pytest.mark.parametrize("rival", [{}, {"rival.model": "gcn", "rival.gcn.hidden": 8}])
def test_the_other_side_of_compare_is_never_shown_as_the_visitors_run(visitor, rival):
    guest = opened(visitor, "Watch", settings=rival).press("Start").finish()
    (own,) = guest.session.runs
    guest.set({"train.tab": "Compare"}).finish().press("Start").finish()
    guest.set({"train.gcn.hidden": 4, "train.tab": "Watch"})
    assert "Made with hidden 16" in guest.words
    np.testing.assert_array_equal(guest.charts[0][0]["y"], own.loss["train"])


def test_a_run_of_another_model_is_not_shown_and_comes_back_with_its_model(visitor):
    guest = opened(visitor, "Watch").press("Start").finish()
    assert "Test accuracy" not in guest.set({"train.model": "gat"}).words
    assert "the last run was of another model, GCN" in guest.words
    assert "Test accuracy" in guest.set({"train.model": "gcn"}).words


def test_a_score_that_a_constant_matches_is_said_to_be_no_better(visitor):
    """On a complete graph a GCN gives every node the same answer."""
    guest = opened(visitor, "Mistakes", gc.Graph.from_scipy(1 - np.eye(40), labels=[*"a" * 32, *"b" * 8]))
    for tab in ("Watch", "Compare", "Mistakes", "Homophily", "Code"):
        words = guest.set({"train.tab": tab}).finish().words
        assert "no better than always naming one class, which gets 50.0%" in words, tab


def test_a_run_in_progress_goes_stale_too(visitor):
    guest = opened(visitor, "Watch").press("Step")
    while "Paused" not in guest.run().words:
        assert not guest.errors
    assert "Stale" not in guest.words
    assert "Stale" in guest.set({"train.split_seed": 1}).words
    guest.press("Stop").finish()


def test_a_training_is_not_drawn_while_the_browser_is_behind(visitor, monkeypatch):
    guest, backlog = opened(visitor, "Watch").press("Step"), [0, 40, 400]
    monkeypatch.setattr(
        "dashboard.runtime.experiment.unsent_messages", lambda: backlog.pop() if backlog else 0
    )
    assert guest.run().scenes
    assert not backlog
    guest.press("Stop").finish()


def test_a_failure_stays_on_the_page_and_is_not_tried_again(visitor):
    guest = opened(
        visitor, "Mistakes", settings={"train.gcn.propagation": "adjacency", "train.gcn.depth": 128}
    )
    assert "diverged" in guest.run().errors
    assert guest.jobs["train"] is guest.run().jobs["train"]


def test_the_propagation_table_runs_and_goes_stale(visitor):
    guest = opened(visitor, "Propagations", settings={"table.seeds": 1}).press("Run the table").finish()
    accuracy = nn.train(KARATE, record=False).test_accuracy
    assert guest.charts[0][1]["x"][4] == accuracy
    assert re.search(rf"Renormalised .* {100 * accuracy:.1f} \|", guest.app.markdown[-1].value)
    assert "Finished after 7 runs" in guest.words
    assert "Made with seeds 1" in guest.set({"table.seeds": 2}).words
    assert "Stale" in guest.set({"table.seeds": 1, "train.features": "degree"}).words


UPLOAD = replace(KARATE, title=ODD, attributes={ODD: KARATE.attributes["club"]}, label_column=ODD)
DRAWING = gc.Graph(KARATE.adjacency, (ODD, *KARATE.ids[1:]), positions=gc.layout(KARATE), title="Drawing")
CASES = {
    "example": (None, {"graph": "block-model", "example.block-model.size": 20}),
    "recipe": (
        None,
        {
            "train.gcn.remedies": ["dropedge"],
            "train.gcn.depth": 3,
            "train.split": "per-class",
            "train.labels_per_class": 2,
            "train.seed": 5,
        },
    ),
    "upload": (UPLOAD, {"train.model": "gat"}),
    "drawing": (DRAWING, {}),
    "clicked labels": (
        DRAWING,
        {"labels@Drawing": "(clicked)", "clicked labels@Drawing": {ODD: "A", "33": "B"}},
    ),
    "clicked example": (
        None,
        {"labels@Karate club": "(clicked)", "clicked labels@Karate club": {"0": "A", "33": "B"}},
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_the_script_prints_the_number_on_screen(visitor, case, tmp_path, monkeypatch, capsys):
    offered = {}
    monkeypatch.setattr(
        "dashboard.widgets.downloads.offer", lambda _, content, name: offered.update({name: content})
    )
    guest = opened(visitor, "Code", *CASES[case])
    for name, content in offered.items():
        data = content() if callable(content) else content.encode()
        (tmp_path / name).write_bytes(data)
    monkeypatch.chdir(tmp_path)
    shown, names = guest.app.code[0].value, {}
    assert offered["reproduce.py"].strip() == shown.strip()
    capsys.readouterr()
    exec(shown, names)
    assert f"The script prints {capsys.readouterr().out.strip()}," in guest.words
    np.testing.assert_array_equal(names["run"].probabilities, guest.session.runs[-1].probabilities)
    exec(guest.app.code[1].value, names)
    np.testing.assert_array_equal(names["weights"]["W1"], names["run"].weights["W1"])


def test_the_script_of_a_stopped_run_stops_there_too():
    from gcncore.models.script import from_example, script
    from gcncore.nn.training import Training

    training, names = Training(KARATE), {}
    for _ in range(3):
        next(training)
    exec(script(training.run(), from_example("karate", {})), names)
    np.testing.assert_array_equal(names["run"].probabilities, training.run().probabilities)
