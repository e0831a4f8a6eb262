"""A table of one's own becomes the right task by default, however it is spelled."""

from dataclasses import replace

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

import gcncore as gc
from gcncore import nn
from gcncore.graph.columns import as_column
from gcncore.nn.explaining import restored, saliency
from gcncore.tasks.features import LEFT_OUT
from gcncore.tasks.metrics import class_metrics
from gcncore.tasks.splits import PARTS
from gcncore.tasks.target import candidates
from gcncore.tasks.task import make_task, task_of

N = 150
CODES = np.arange(N) // 50
TREES = np.array(["ash", "elm", "oak"], dtype=object)[CODES]
RANDOM = np.random.default_rng(0)
NOISE = RANDOM.normal(size=(60, N))
CLUSTERED = nx.to_scipy_sparse_array(
    nx.stochastic_block_model([50] * 3, np.where(np.eye(3), 0.2, 0.01), seed=0)
)
UNRELATED = nx.to_scipy_sparse_array(nx.gnm_random_graph(N, 200, seed=0))
THIRDS = np.arange(N) % 3


def table(label=TREES, edges=UNRELATED, **columns):
    return gc.Graph(edges, attributes={**columns, "label": label}, label_column="label")


def task(graph, **settings):
    return make_task(graph, gc.TrainConfig(**settings))


def train(graph, **settings):
    return nn.train(graph, gc.TrainConfig(**settings), "cpu", record=False)


def left_out(found):
    return {each.columns[0]: each.reason for each in found.treatments if each.how == LEFT_OUT}


@pytest.mark.parametrize(
    "mark", ["", "NA", "n/a", " ? ", "Unknown", "None", "null", "-", "-1", "\\N", "(blank)"]
)
def test_a_mark_for_unknown_is_no_class(mark):
    found = task(table(np.where(THIRDS, TREES, mark)))
    assert found.classes.names == ("ash", "elm", "oak")
    np.testing.assert_array_equal(found.classes.codes, np.where(THIRDS, CODES, -1))
    assert "50 nodes are unlabelled" in found.notes[0]


@pytest.mark.parametrize(
    ("values", "names"),
    [
        ([-1, 0, 1], ("0", "1")),
        ([-1, 1, 1], ("-1", "1")),
        ([-999, 1, 2], ("1", "2")),
        ([-2, -1, 1], ("-2", "-1", "1")),
        (["-1", "0", "1.0"], ("0", "1")),
        (["?", "0", "1"], ("0", "1")),
        (["None", "None", "Fraud"], ("Fraud", "None")),
        (["None", "Mild", "Severe"], ("Mild", "None", "Severe")),
        (["Paris, TX", "Paris, TN", "Austin, TX"], ("Austin, TX", "Paris, TN", "Paris, TX")),
        (["(0, 20]", "(20, 40]", "(40, 60]"], ("(0, 20]", "(20, 40]", "(40, 60]")),
        (["A/A", "A/G", "G/G"], ("A/A", "A/G", "G/G")),
        ([-9, 1, 2], ("1", "2")),
        (["yes", "N", "TRUE"], ("N", "yes")),
        (["+", "-", "+"], ("+", "-")),
        (["A", "A+", "B+"], ("A", "A+", "B+")),
        (["NA", "EU", "AS"], ("AS", "EU", "NA")),
        (["Oak", " oak ", "elm"], ("elm", "Oak")),
        (["none", "mild", "severe"], ("mild", "none", "severe")),
        (["Biology, general", "Physics, general", "Art"], ("Art", "Biology, general", "Physics, general")),
    ],
)
def test_classes_are_read_as_people_type_them(values, names):
    graph = table(as_column(values)[CODES])
    assert task(graph).classes.names == graph.labels.names == names


def test_none_is_a_class_where_blanks_mark_the_unknown():
    found = task(table(np.where(THIRDS, as_column(["None", "Insomnia", "Apnea"])[CODES], "")))
    assert found.classes.names == ("Apnea", "Insomnia", "None")


def test_pairs_of_classes_in_every_cell_are_refused():
    with pytest.raises(gc.InputError, match="several classes"):
        task(table(as_column(["ash;elm", "ash;oak", "elm;oak"])[CODES]))


def test_the_marks_for_unknown_can_be_given():
    graph = table(CODES - 1)
    assert task(graph, unlabelled=()).classes.names == ("-1", "0", "1")
    assert task(graph, unlabelled=[1]).classes.names == ("-1", "0")


@pytest.mark.parametrize("both", ["ash;elm", "ash, elm", "['ash', 'elm']", "ash|elm"])
def test_several_classes_in_a_cell_are_refused(both):
    graph = table(np.where(THIRDS, TREES, both))
    with pytest.raises(gc.InputError, match="several classes"):
        task(graph)
    assert len(task(graph, target_kind="classes").classes.names) == 4


def test_a_guessed_target_names_its_rival():
    columns = {"region": TREES, "is_fraud": np.where(THIRDS, CODES % 2, np.nan)}
    graph = gc.Graph(UNRELATED, attributes=columns, label_column="is_fraud")
    assert task(graph).notes[0].startswith("Target: 'is_fraud'")
    assert "could also be 'region'" in task(graph).notes[0]


def test_numbers_are_imputed_and_words_encoded():
    gappy, words = (
        np.where(np.arange(N) == 0, np.nan, NOISE[0]),
        np.array(["Yes", "no ", "yes"], object)[THIRDS],
    )
    X = task(table(height=gappy, member=words), features="attributes").features.toarray()
    filled = np.nan_to_num(gappy, nan=np.nanmedian(gappy))
    np.testing.assert_allclose(X[:, 0], (filled - filled.mean()) / filled.std())
    np.testing.assert_array_equal(X[:, 1:], np.column_stack([THIRDS != 1, THIRDS == 1]))


def test_a_long_tail_is_standardised_by_rank():
    X = task(table(views=np.exp(3 * NOISE[0])), features="attributes").features.toarray().ravel()
    assert np.abs(X).max() < 3
    np.testing.assert_array_equal(X.argsort(), NOISE[0].argsort())


def test_what_is_no_feature_is_left_out_with_its_reason():
    columns = {
        "x": NOISE[0],
        "year": np.full(N, 2024),
        "row": np.arange(N),
        "customer_id": RANDOM.permutation(N) * 37,
        "email": np.array([f"{each}@example.org" for each in range(N)], object),
        "class_code": 2 - CODES,
        "is_oak": CODES == 2,
        "test_mask": THIRDS == 0,
        "colour": THIRDS,
    }
    found = task(replace(table(**columns), set_aside={"colour": "a drawing property"}))
    assert left_out(found) == {
        "year": "the same for every node",
        "row": "row numbers",
        **dict.fromkeys(["customer_id", "email"], "nearly every value is different"),
        **dict.fromkeys(["class_code", "is_oak"], "a copy of the target"),
        "test_mask": "part of a split",
        "colour": "a drawing property",
    }
    assert found.features.shape == (N, 1)
    assert all(repr(name) in found.notes[1] for name in columns)
    corrected = task(
        table(**columns), keep=["row"], leave_out=["x"], categories=["colour"], features="attributes"
    )
    assert corrected.features.shape == (N, 4)
    assert left_out(corrected)["x"] == "by choice"


def test_only_a_bag_of_words_has_its_rows_scaled():
    flags = NOISE > 1.2
    few, many = (table(**{f"w{at}": row * 1 for at, row in enumerate(flags[:count])}) for count in (8, 60))
    np.testing.assert_allclose(task(few, features="attributes").features.toarray().std(axis=0), 1)
    norms = np.linalg.norm(task(many, features="attributes").features.toarray(), axis=1)
    np.testing.assert_allclose(norms, flags.any(axis=0))


@pytest.mark.parametrize("count", [1, 40])
def test_idle_columns_do_not_hide_what_the_edges_tell(count):
    graph = table(edges=CLUSTERED, **{f"n{at}": row for at, row in enumerate(NOISE[:count])})
    assert train(graph).test_accuracy >= train(table(edges=CLUSTERED)).test_accuracy - 0.04 > 0.9


def test_the_unit_of_the_weights_does_not_matter():
    runs = [train(table(edges=CLUSTERED * unit, x=NOISE[0] + CODES), epochs=20) for unit in (1, 1e-4, 1e6)]
    for run in runs[1:]:
        np.testing.assert_allclose(run.probabilities, runs[0].probabilities, atol=1e-4)


def test_test_labels_choose_no_feature():
    split = np.array(["train", "val", "test"], object)[THIRDS]
    wrong = np.where(THIRDS == 2, np.roll(TREES, 50), TREES)
    right, misled = (
        task(table(each, CLUSTERED, split=split, x=NOISE[0], c=CODES)) for each in (TREES, wrong)
    )
    assert right.treatments == misled.treatments


@pytest.mark.parametrize(
    "columns",
    [
        {"train_mask": THIRDS == 0, "val_mask": THIRDS == 1, "test_mask": THIRDS == 2},
        {"Is Train": (THIRDS == 0) * 1, "is_valid": (THIRDS == 1) * 1, "IS_TEST": (THIRDS == 2) * 1},
        {name: np.where(at == THIRDS, "x", "") for at, name in enumerate(["training", "dev", "test"])},
        {"set": np.array(["Training", "validation", "TEST"], object)[THIRDS]},
        {"val_mask": THIRDS == 1, "test_mask": THIRDS == 2},
    ],
)
def test_a_given_split_is_honoured(columns):
    found = task(table(**columns))
    for at, part in enumerate(PARTS):
        np.testing.assert_array_equal(getattr(found, part), np.flatnonzero(at == THIRDS))
    assert set(left_out(found)) == set(columns)


def test_of_several_splits_the_first_is_taken_and_another_can_be_chosen():
    graph = table(**{f"test_mask_{at}": at == THIRDS for at in range(3)})
    first, last = task(graph), task(graph, split="masks 2")
    assert [(THIRDS[each.test] == at).all() for each, at in ((first, 0), (last, 2))] == [True, True]
    assert [len(getattr(first, part)) for part in PARTS] == [79, 21, 50]
    assert "first of 3" in first.notes[2]
    assert len(task(graph, split="(random)").test) == 30


@pytest.mark.parametrize(("settings", "sizes"), [({}, [90, 30, 30]), ({"train_share": 0.2}, [30, 60, 60])])
def test_most_labels_train(settings, sizes):
    found = task(table(), **settings)
    assert [np.bincount(CODES[getattr(found, part)]).tolist() for part in PARTS] == [
        [n // 3] * 3 for n in sizes
    ]


def test_a_class_that_the_test_hardly_holds_is_remarked_on():
    graph = table((np.arange(N) < 20) * 1)
    assert "fewer than" not in task(graph).notes[2]
    assert "fewer than 3 nodes of '1'" in task(graph, labels_per_class=20).notes[2]


def test_biases_learn_three_bands_of_one_number():
    age = np.arange(N) * 0.37
    graph = table(edges=nx.to_scipy_sparse_array(nx.path_graph(N)), age=age)
    assert train(graph, features="attributes").test_accuracy > 0.89
    assert train(graph, features="attributes", bias=False).test_accuracy < 0.8


def test_a_rare_class_counts_and_every_metric_is_scikit_learns():
    rare = np.arange(N) < 20
    run = train(table(rare * 1, x=NOISE[0] + 3.5 * rare), model="mlp")
    y, guess, found = rare[run.test] * 1, run.predictions[run.test], run.metrics["test"]
    assert (run.metric, run.baselines["test"]) == ("balanced_accuracy", pytest.approx(0.5))
    assert run.scores["test"] == pytest.approx(metrics.balanced_accuracy_score(y, guess))
    assert run.test_accuracy == found["accuracy"] == np.mean(y == guess)
    assert found["balanced_accuracy"] == pytest.approx(run.scores["test"])
    assert found["macro_f1"] == pytest.approx(metrics.f1_score(y, guess, average="macro"))
    assert found["recall"]["1"] == guess[y == 1].mean() > 0.6
    assert found["roc_auc"] == metrics.roc_auc_score(y, run.probabilities[run.test, 1])
    assert run.scores["validation"] == pytest.approx(run.curves["validation"][1:].max())
    weights = np.where(rare, 0.5 / rare[run.train].sum(), 0.5 / (~rare[run.train]).sum())[run.train]
    logs = np.log(run.probabilities[run.train, rare[run.train] * 1])
    assert run.loss["train"][run.best_epoch] == pytest.approx(-weights @ logs, rel=1e-4)


def test_a_quantity_is_regression_in_its_own_units(tmp_path):
    price = np.where(THIRDS == 0, np.nan, 5e6 + 1e5 * NOISE[0])
    graph = table(price, size=NOISE[0] + 0.1 * NOISE[1], cents=100 * price)
    run = nn.train(graph, gc.TrainConfig(model="mlp"), "cpu")
    y, guess = price[run.test], run.predictions[run.test]
    assert left_out(run) == {"cents": "a copy of the target"}
    assert run.scores["test"] == pytest.approx(metrics.r2_score(y, guess), abs=1e-4)
    assert run.metrics["test"] == pytest.approx(
        {"r2": metrics.r2_score(y, guess), "mae": np.abs(y - guess).mean()}
    )
    assert run.scores["test"] > 0.8
    assert list(run.to_frame(graph)) == ["id", "prediction", "label", "split"]
    assert saliency(graph, run, 0).margin == pytest.approx(
        run.predictions[0] - price[run.train].mean(), rel=1e-3
    )
    sweep = nn.depth_sweep(graph, gc.TrainConfig(model="mlp"), [2], 2, device="cpu")
    assert sweep.to_frame()["test_r2"][0] == pytest.approx(run.scores["test"], abs=0.01)
    gc.save_workspace(gc.Workspace(graph, runs=[run], sweeps=[sweep]), tmp_path / "price.gcn")
    saved = gc.load_workspace(tmp_path / "price.gcn")
    assert (saved.runs[0].metrics, saved.sweeps[0].rows[0].scores) == (run.metrics, sweep.rows[0].scores)


def test_a_run_keeps_its_preparation_whatever_the_rules_become(monkeypatch, tmp_path):
    graph = table(edges=CLUSTERED * 3, x=NOISE[0] + CODES, kind=TREES[RANDOM.permutation(N)])
    gc.save_workspace(gc.Workspace(graph, runs=[train(graph, epochs=5)]), tmp_path / "run.gcn")
    expected, (run,) = task(graph).features, gc.load_workspace(tmp_path / "run.gcn").runs
    monkeypatch.setattr("gcncore.tasks.task.choose_treatments", None)
    assert not (task_of(graph, run).features != expected).nnz
    np.testing.assert_allclose(restored(graph, run)().softmax(dim=1), run.probabilities, atol=1e-5)


def test_the_frame_has_a_row_for_each_node():
    graph = table(np.where(THIRDS, TREES, ""))
    run = train(graph, epochs=2)
    frame = run.to_frame(graph)
    assert list(frame) == [
        "id",
        "prediction",
        "label",
        "split",
        *(f"probability of {x}" for x in run.classes.names),
    ]
    assert frame["label"].tolist() == np.where(THIRDS, TREES, "").tolist()
    assert frame.index[frame["split"] == "test"].tolist() == run.test.tolist()
    assert (frame.filter(like="probability").idxmax(axis=1) == "probability of " + frame["prediction"]).all()


def test_an_example_keeps_its_papers_recipe_and_a_table_can_have_it():
    karate = gc.example("karate")
    own = replace(karate, preparation="table")
    paper, usual, asked = (
        train(karate, epochs=5),
        train(own, epochs=5),
        train(own, epochs=5, preparation="paper"),
    )
    assert [(len(run.train), run.config.bias) for run in (paper, usual)] == [(4, False), (20, True)]
    np.testing.assert_array_equal(asked.probabilities, paper.probabilities)
    assert usual.config == gc.TrainConfig(epochs=5).resolved(own)


@pytest.mark.parametrize("name", ["target", "Y", "label"])
def test_a_quantity_that_is_named_as_the_target_is_the_target(name):
    columns = {name: np.where(THIRDS, NOISE[0], -999), "sex": TREES}
    assert candidates(columns) == [name, "sex"]
    graph = gc.Graph(UNRELATED, attributes=columns, label_column=name)
    np.testing.assert_array_equal(task(graph).values, np.where(THIRDS, NOISE[0], np.nan))
    assert graph.labels is None


@pytest.mark.parametrize("stem", ["is", "plan", "type"])
def test_dummy_columns_do_not_take_the_place_of_the_target(stem):
    nodes = pd.DataFrame(
        {"id": range(N), "churn": CODES % 2}
        | {f"{stem}_{x}": (at == THIRDS) * 1 for at, x in enumerate("abc")}
    )
    assert gc.Graph.from_pandas(pd.DataFrame({"source": [0], "target": [1]}), nodes).label_column == "churn"


@pytest.mark.parametrize(
    "spelling",
    ["%Y-%m-%d", "%m/%d/%Y", "%d.%m.%Y", "%Y-%m-%dT08:30:00", "%d %b %Y", "%d-%b-%y", "%B %d, %Y, 8:30 am"],
)
def test_dates_are_days(spelling):
    days = 3 * np.arange(N) ** 1.2 // 1
    dates = (pd.Timestamp("2020-01-01") + pd.to_timedelta(days, "D")).strftime(spelling).to_numpy(object)
    X = task(table(joined=dates), features="attributes").features.toarray().ravel()
    np.testing.assert_allclose(X, (days - days.mean()) / days.std(), atol=1e-9)


def test_dates_that_read_two_ways_are_left_out_and_say_why():
    found = task(table(joined=np.array(["01/02/2024", "03/02/2024", "05/06/2024"], object)[THIRDS]))
    assert "day and month" in left_out(found)["joined"]


def test_how_a_letter_is_encoded_splits_no_class():
    kinds = np.array(["café", "café", "cafe\u0301", "tea", "tea", "ｔｅａ"], object)[np.arange(N) % 6]
    assert task(table(kind=kinds), labels="kind").classes.names == ("café", "tea")


def test_a_measurement_is_no_part_of_a_bag_of_words():
    flags = {f"w{at}": (row > 1.2) * 1 for at, row in enumerate(NOISE)}
    found = task(table(income=np.round(50_000 + 9000 * NOISE[0]), **flags), features="attributes")
    assert [(each.how, len(each.columns)) for each in found.treatments] == [("words", 60), ("standardise", 1)]


def test_a_pair_that_only_tells_together_is_kept():
    first = np.sign(NOISE[0])
    graph = table(CODES % 2, CLUSTERED, a=first, b=first * (1 - 2 * (CODES % 2)))
    assert not left_out(task(graph))


def test_copies_are_found_without_a_name_and_when_rounded():
    assert left_out(task(gc.Graph.from_scipy(UNRELATED, np.c_[NOISE[0], CODES], CODES))) == {
        "feature 2": "a copy of the target"
    }
    found = task(
        table(10 * NOISE[0], fahrenheit=np.round(32 + 18 * NOISE[0]), close=NOISE[0] + 0.05 * NOISE[1])
    )
    assert left_out(found) == {"fahrenheit": "a copy of the target"}


@pytest.mark.parametrize(
    ("columns", "is_split"),
    [
        ({"is_valid": THIRDS > 0}, False),
        ({"training": np.where(THIRDS, "yes", "no")}, False),
        ({"dept": np.array(["Dev", "Training", "Sales"])[THIRDS]}, False),
        ({"dept": np.array(["Dev", "Test", "Sales"])[THIRDS]}, False),
        ({"held_out": THIRDS == 2}, True),
        ({"test": THIRDS == 2}, True),
        ({"train": THIRDS < 2}, True),
        ({"TestSample": THIRDS == 2}, True),
        ({"Partition": np.array(["1_Training", "3_Validation", "2_Testing"])[THIRDS]}, True),
        ({"split0_train": THIRDS < 2, "split0_test": THIRDS == 2}, True),
        ({"part": np.array(["tr", "va", "te"])[THIRDS]}, True),
    ],
)
def test_only_a_split_is_taken_for_one(columns, is_split):
    assert np.array_equal(task(table(**columns)).test, np.flatnonzero(THIRDS == 2)) == is_split
    assert len(task(table(**columns)).test) == (50 if is_split else 30)


@pytest.mark.parametrize(
    "reason",
    [
        np.where(CODES == 2, np.array(["moved", "price", "other"], object)[THIRDS], "N/A"),
        np.where(CODES == 2, NOISE[0], np.nan),
        np.where((CODES == 2) & (np.arange(N) % 5 > 0), NOISE[0], np.nan),
    ],
)
def test_a_column_that_only_one_class_fills_in_is_left_out(reason):
    found = task(table(reason=reason, age=np.where(THIRDS, NOISE[1], np.nan)), features="attributes")
    assert left_out(found) == {"reason": "the target decides where it is filled in"}


def test_finer_classes_are_left_out_unless_the_unlabelled_nodes_have_them():
    kinds, known = TREES + np.array([" a", " b"], object)[np.arange(N) % 2], THIRDS > 0
    for graph in table(kind=kinds), table(np.where(known, TREES, ""), kind=np.where(known, kinds, "")):
        assert "decides the class" in left_out(task(graph))["kind"]
    assert not left_out(task(table(np.where(known, TREES, ""), kind=kinds)))


def test_a_merge_of_spellings_is_named():
    graph = table(as_column(["AA", "AA", "Aa", "WT", "WT"] * 30))
    assert "'Aa' counts as 'AA'" in task(graph).notes[0]


def test_macro_f1_counts_a_class_that_is_only_predicted():
    labels, predicted = np.array([0, 0, 0, 0]), np.array([0, 0, 0, 1])
    assert class_metrics(labels, np.eye(2)[predicted], "ab")["macro_f1"] == pytest.approx(3 / 7)


def test_y_beside_a_vector_x_is_the_label_in_networkx():
    graph = nx.path_graph(6)
    nx.set_node_attributes(graph, {node: {"x": [node, 1.0], "y": node % 2} for node in graph})
    assert gc.Graph.from_networkx(graph).labels.codes.tolist() == [0, 1] * 3


def test_rare_classes_count_when_as_many_of_each_train():
    assert (
        task(table(np.where(np.arange(N) < 20, "fraud", "fine")), labels_per_class=5).metric
        == "balanced_accuracy"
    )


def test_a_code_for_a_gap_is_a_gap_in_a_feature():
    ages = [np.where(THIRDS, np.round(40 + 9 * NOISE[0]), gap) for gap in (np.nan, -999)]
    blank, coded = (task(table(age=each), features="attributes").features.toarray() for each in ages)
    np.testing.assert_array_equal(coded, blank)


@pytest.mark.parametrize(
    ("name", "words"),
    [("test_mask", ("WAHR", "FALSCH")), ("is_test", ("oui", "non")), ("used_for_training", ("no", "yes"))],
)
def test_a_mask_is_read_in_any_usual_words(name, words):
    graph = table(**{name: np.where(THIRDS == 0, *words)})
    assert task(graph).test.tolist() == list(range(0, N, 3))
    assert f"in place of that in {name!r}" in task(graph, train_share=0.5).notes[2]


def test_a_mask_that_cannot_be_read_is_not_passed_over():
    graph = table(test_mask=np.where(THIRDS == 0, "tak", "nie"), age=NOISE[0])
    with pytest.raises(gc.InputError, match="'test_mask' holds 'nie', 'tak'"):
        task(graph)
    assert left_out(task(graph, train_share=0.5))["test_mask"] == "part of a split"


def test_a_last_quantity_with_blanks_is_the_target_unless_a_name_says_otherwise():
    garage, price = np.where(THIRDS, "yes", "no").astype(object), np.where(THIRDS, NOISE[0], np.nan)
    assert candidates({"garage": garage, "price": price}) == ["price", "garage"]
    assert candidates({"group": garage, "price": price}) == ["group", "price"]
    assert candidates({"age": price, "survived": garage}) == ["survived"]


def test_networkx_gives_the_target_by_its_name_but_not_a_caption():
    network = nx.path_graph(6)
    nx.set_node_attributes(network, {node: {"label": f"Stop {node}"} for node in network})
    assert gc.Graph.from_networkx(network).label_column is None
    nx.set_node_attributes(network, {node: {"y": node % 2} for node in network})
    assert gc.Graph.from_networkx(network).label_column == "y"
