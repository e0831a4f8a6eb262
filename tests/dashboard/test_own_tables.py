"""The pages that train, on a user's own table: its task, its metric, its links and its older files."""

import json
import re
from dataclasses import replace
from html import unescape
from pathlib import Path
from urllib.parse import parse_qsl

import numpy as np
import pytest
import torch

import gcncore as gc
from dashboard.sharing import links
from gcncore import nn
from gcncore.prediction.racing import EFFORTS, Effort
from gcncore.tasks.task import make_task
from gcncore.workspace import read_workspace, workspace_bytes
from tests.dashboard.test_links import address_of

pytestmark = pytest.mark.slow

STORED = Path(__file__).parent / "version-1"
QUICK = {f"train.{model}.epochs": 8 for model in ("gcn", "gat", "spectral")} | {
    "train.speed": 0,
    "rival.mlp.epochs": 8,
    "sweep.seeds": 1,
    "sweep.depths": [2],
    "depth.layers": 2,
    "race.rivals": ["residual"],
}


@pytest.fixture(scope="module")
def customers():
    """A fifth of them leave, and mostly know each other."""
    random, leaves = np.random.default_rng(0), np.arange(70) < 14
    joined = np.triu(random.random((70, 70)) < np.where(leaves == leaves[:, None], 0.15, 0.01), 1)
    columns = {
        "churn": np.where(np.arange(70) % 10 == 9, "?", np.where(leaves, "yes", "no")),
        "age": (40 + 2 * leaves + 9 * random.normal(size=70)).round(),
        "<b>plan</b>": random.choice(["basic", "plus"], 70),
        "email": [f"{node}@example.org" for node in range(70)],
        "spend": (50 + 30 * leaves + 5 * random.normal(size=70)).round(2),
        "colour": random.choice(["red", "blue"], 70),
    }
    graph = gc.Graph.from_scipy(40.0 * (joined + joined.T))
    aside = {"colour": "a drawing property"}
    return replace(graph, attributes=columns, label_column="churn", set_aside=aside, title="Customers")


def test_an_upload_opens_on_its_task_and_trains_as_the_library_does(visitor, customers):
    guest = visitor("train", customers, QUICK)
    assert not guest.charts
    assert "<b>plan</b>" not in guest.words
    for words in ("'no' (50), 'yes' (13)", "marked '?'", "<b>plan</b>", "nearly every value is different"):
        assert words in unescape(guest.words)
    (run,) = guest.press("Start").finish().session.runs
    expected = nn.train(customers, gc.TrainConfig(epochs=8))
    assert run.config.bias
    np.testing.assert_array_equal(run.probabilities, expected.probabilities)
    assert f"Test balanced accuracy is {expected.metrics['test']['balanced_accuracy']:.1%}" in guest.words
    guest.set({"train.tab": "mistakes"})
    for name in ("accuracy", "macro_f1", "roc_auc"):
        assert f">{expected.metrics['test'][name]:.1%}<" in guest.words


def test_each_correction_reaches_the_config(visitor, customers):
    table = replace(customers, attributes={**customers.attributes, "fold": ["train", "test"] * 35})
    settings = {
        "kind of churn": "classes",
        "marks of churn": [],
        "balance": "plain",
        "keep": ["colour"],
        "leave_out": ["spend"],
        "categories": ["age"],
        "split": "fold",
        "train.features": "attributes",
        "train.split_seed": 3,
    }
    (run,) = visitor("train", table, QUICK | settings | {"train.tab": "code"}).finish().session.runs
    wanted = {"target_kind": "classes", "unlabelled": (), "balanced": False, "keep": ("colour",)}
    wanted |= {"leave_out": ("spend",), "categories": ("age",), "split": "fold", "features": "attributes"}
    expected = gc.TrainConfig(labels="churn", split_seed=3, preparation="table", **wanted)
    assert run.config.task_settings == expected.task_settings


def test_communities_do_not_stand_in_for_a_column_unremarked(visitor, customers):
    guest = visitor("depth", replace(customers, label_column=None), {"depth.tab": "sweep"})
    assert "No column looks like a label" in guest.words
    assert "No column looks" not in guest.set({"labels@Customers": "spend"}).words


def test_the_mlp_gets_no_ids_beside_columns(visitor):
    random, side = np.random.default_rng(0), np.arange(200) % 2
    joined = np.triu(random.random((200, 200)) < np.where(side == side[:, None], 0.15, 0.005), 1)
    columns = {"side": np.where(side, "left", "right"), "age": 40 + 6 * side + 9 * random.normal(size=200)}
    graph = replace(gc.Graph.from_scipy(1.0 * (joined + joined.T)), attributes=columns, label_column="side")
    assert make_task(graph, gc.TrainConfig()).treatments[-1].how == "ids"
    guest = visitor("train", graph).finish()
    config = gc.TrainConfig(model="mlp", features="attributes")
    assert f"MLP {nn.train(graph, config, record=False).scores['test']:.1%}" in guest.words


def test_a_quantity_works_on_every_tab(visitor, customers):
    guest = visitor("train", customers, QUICK | {"labels": "spend"}).press("Start").finish()
    (run,), y = guest.session.runs, customers.attributes["spend"]
    errors = (run.predictions - y)[run.test]
    r2 = 1 - np.mean(errors**2) / y[run.test].var()
    for tab in ("watch", "compare", "mistakes", "code", "homophily"):
        assert f"{r2:.3f}" in guest.set({"train.tab": tab}).finish().words, tab
    u, v = customers.adjacency.nonzero()
    assert f"along the edges is {np.corrcoef(y[u], y[v])[0, 1]:.2g};" in guest.words
    np.testing.assert_allclose(guest.set({"train.tab": "mistakes"}).values()[0, run.test], errors, atol=1e-4)
    for tab in ("node", "response", "attention"):
        assert guest.set({"train.tab": tab}).finish().charts
        assert not guest.errors
    buttons = {"sweep": "Run the sweep", "layers": "Train and measure", "race": "Start the race"}
    for tab, button in buttons.items():
        assert "R²" in guest.go("depth").set({"depth.tab": tab}).press(button).finish().words, tab
    assert guest.set({"depth.tab": "verdict"}).press("Run the controls").finish().charts[0]
    guest.set({"convolution.tab": "messages", "messages.network": "trained", "messages.layer.True": 2})
    assert f"test R² {r2:.2f}" in guest.go("convolution").words
    assert "its predicted value" in guest.words


@pytest.mark.parametrize("labels", ["churn", "spend"])
def test_predict_gives_the_librarys_answer_and_opens_its_best_network(
    visitor, customers, labels, monkeypatch
):
    monkeypatch.setitem(EFFORTS, "quick", Effort("Quick", 4, 2, 1, 4, 2, 4))
    settings = QUICK | {"train.tab": "predict", "predict.effort": "quick", "labels": labels}
    guest = visitor("train", customers, settings).press("Find the best").finish()
    answer = gc.predict(customers, labels, "quick")
    assert answer.sentence in guest.words
    np.testing.assert_allclose(guest.values()[0], answer.predictions, rtol=1e-5)
    assert list(guest.charts[0][0]["x"]) == [each.own for each in answer.importances]
    network = next(each for each in answer.entries if each.config)
    (run,) = guest.press(f"Watch the best network: {network.title}").finish().session.runs
    assert replace(run.config, features="auto") == replace(network.config, features="auto")
    assert "Finished" in guest.words
    assert "Stale" not in guest.set({"train.tab": "code"}).words


def test_stopping_predict_keeps_the_best_so_far(visitor, customers):
    guest = visitor("train", customers, {"train.tab": "predict", "predict.effort": "thorough"})
    guest.press("Find the best")
    while "So far" not in guest.run().words:
        assert not guest.errors
    assert "Stopped after" in guest.press("Stop").finish().words
    assert "The constant" in guest.words


@pytest.mark.parametrize("preparation", ["table", "paper"])
def test_a_link_gives_the_same_task(visitor, customers, preparation):
    features = np.column_stack([customers.attributes["age"], np.arange(70) % 3, np.arange(70) % 4])
    graph = replace(customers, features=features, feature_names=("age", "a", "b"), preparation=preparation)
    settings = QUICK | {"train.tab": "code", "keep": ["colour"], "leave_out": ["age", "b"]}
    sender = visitor("train", graph, settings).finish()
    receiver = visitor("train", query=address_of(sender)).finish()
    np.testing.assert_array_equal(*(each.session.runs[0].probabilities for each in (sender, receiver)))
    if preparation == "table":
        linked = receiver.session.own
        assert [*linked.attributes, *linked.feature_names] == ["churn", "<b>plan</b>", "spend", "colour", "a"]


def test_a_modules_run_replays_under_its_name_and_is_no_gcns(visitor, customers):
    class MyNet(torch.nn.Linear):
        def forward(self, x, edge_index):
            return super().forward(x)

    run = nn.train(customers, gc.TrainConfig(epochs=4), module=lambda d, _, c, __: MyNet(d, c))
    guest = visitor("graph")
    guest.session.open(read_workspace("saved", workspace_bytes(gc.Workspace(customers, runs=(run,)))))
    assert f"MyNet: test balanced accuracy is {run.scores['test']:.1%}" in guest.go("train").words
    assert "Stale" not in guest.words
    for tab in ("node", "code"):
        assert "needs the code of MyNet" in guest.set({"train.tab": tab}).errors
    assert "Not trained yet" in guest.set({"train.tab": "watch", "module@Customers": -1}).finish().words


@pytest.mark.parametrize("stored_as", ["workspace", "link"])
def test_a_version_1_upload_gives_its_old_numbers(visitor, stored_as):
    """The browser stores a graph as a workspace. Version 0.1.0 wrote the files and showed the numbers."""
    old, workspace = json.loads((STORED / "shops.json").read_text()), gc.load_workspace(STORED / "shops.gcn")
    if stored_as == "link":
        link = links.read(dict(parse_qsl(old["link"])), "train")
        workspace, old["tabs"] = gc.Workspace(link.graph, link.settings), old["tabs"][:1]
    guest = visitor("graph")
    guest.session.open(workspace)
    for view in old["tabs"]:
        guest.session.settings[f"{view['page']}.tab"] = view["tab"]
        guest.go(view["page"]).finish()
        if view["button"]:
            guest.press(view["button"]).finish()
        trace = next(each for each in guest.charts[0] if each.get("name") not in ("majority", "untrained"))
        values = np.nan_to_num(np.array(trace[view["axis"]], float))[: len(view["values"])]
        np.testing.assert_allclose(values, view["values"], atol=1e-3, err_msg=view["tab"])
        sentence = guest.app.session_state["held:shown"].sentence
        assert set(re.findall(r"[\d.]+%", sentence)) >= set(view["shares"]), view["tab"]


def test_a_new_upload_keeps_its_own_split_whatever_the_last_graph_had(visitor):
    guest = visitor(
        "graph", settings={"graph.tab": "upload", "train.split": "share", "train.features": "degree"}
    )
    guest.app.get("file_uploader")[0].set_value(("new.csv", b"source,target\na,b\nb,c\n", "text/csv"))
    assert guest.run().session.own.title == "new"
    assert not {"train.split", "train.features"} & guest.session.settings.keys()
