import csv
import io
import json
from dataclasses import replace

import numpy as np
import pytest
from scipy.special import softmax
from sklearn.metrics import balanced_accuracy_score

from gcncore.cli import main
from gcncore.graph.columns import Classes
from gcncore.nn.text.training import train_text
from gcncore.propagation.operators import renormalized
from gcncore.text.baselines import BASELINES, accuracy, fit_logistic, unit_tf_idf
from gcncore.text.corpus import make_corpus
from gcncore.text.graph import build_graph
from gcncore.text.settings import TextConfig


@pytest.fixture(scope="module")
def trained(topics):
    return train_text(topics, device="cpu")


def test_text_gcn_is_its_formula(topics, trained):
    A, weights = renormalized(topics.graph).toarray(), trained.run.weights
    Z = A @ (A @ weights["W1"]).clip(0) @ weights["W2"]
    assert weights["W1"].shape == (topics.graph.node_count, 200)
    np.testing.assert_allclose(trained.by_graph, softmax(Z, axis=1), atol=1e-5)


def test_strongest_words_belong_to_their_class(topics, trained):
    corpus = topics.corpus
    for name, found in trained.strongest_words(3).items():
        columns = [topics.words.index(word) for word, _ in found]
        holders = topics.occurrences.counts[:, columns].nonzero()[0]
        assert np.mean([corpus.labels[row] == name for row in holders]) > 0.5


def test_test_labels_reach_no_model(topics, trained):
    corpus = topics.corpus
    codes = corpus.classes.codes.copy()
    codes[corpus.test] = (codes[corpus.test] + 1) % 4
    wrong = build_graph(replace(corpus, classes=Classes(codes, corpus.classes.names)))
    np.testing.assert_array_equal(train_text(wrong, device="cpu").probabilities, trained.probabilities)
    for baseline in BASELINES.values():
        np.testing.assert_array_equal(baseline.fit(wrong), baseline.fit(topics))


def test_frames_are_of_documents_and_change_nothing(topics):
    seen, config = [], TextConfig(epochs=4)
    watched = train_text(topics, config, "cpu", watcher=seen.append)
    assert [each.run.epochs for each in seen] == [0, 1, 2, 3, 4]
    assert watched.run.frames.shape == (5, 3, 106, 2)
    np.testing.assert_array_equal(watched.probabilities, train_text(topics, config, "cpu").probabilities)


def test_logistic_regression_reaches_its_minimum(topics):
    corpus, X = topics.corpus, unit_tf_idf(topics)
    fit = fit_logistic(X, corpus)
    errors = fit.probabilities[corpus.train] - np.eye(4)[corpus.classes.codes[corpus.train]]
    np.testing.assert_allclose(X[corpus.train].T @ errors, -fit.penalty * fit.weights, atol=1e-4)


def test_a_negation_turns_a_review_round():
    things = [f"thing{number}" for number in range(10)]
    forms = (
        "The {} was good",
        "The {} was not good",
        "I like the {}",
        "I don't like the {}",
        "Fine {}",
        "Bad {}",
    )
    texts = [form.format(thing) for thing in things for form in forms]
    corpus = make_corpus([*texts, "It wasn't good"], [*["positive", "negative"] * 30, ""])
    result = train_text(build_graph(corpus), TextConfig(epochs=60))
    assert result.accuracy("test") == 1
    assert corpus.classes.names[result.probabilities[-1].argmax()] == "negative"


def test_a_slice_of_r8(r8):
    rows = range(0, len(r8), 19)
    corpus = make_corpus([r8.texts[row] for row in rows], [r8.labels[row] for row in rows])
    built = build_graph(corpus, min_count=5)
    assert corpus.majority_accuracy < 0.6
    assert train_text(built, TextConfig(epochs=30)).accuracy("test") > 0.8
    for baseline in BASELINES.values():
        assert accuracy(baseline.fit(built), corpus, corpus.test) > 0.8


def test_the_command_predicts_unlabelled_chinese(tmp_path, capsys):
    sport = ["足球比赛很精彩", "球队赢得比赛", "篮球比赛开始了", "足球队员进球", "球队训练足球"]
    food = ["米饭和面条好吃", "我喜欢吃饺子", "面条很好吃", "饺子和米饭", "吃米饭喝汤"]
    rows = [f"体育\t{text}" for text in sport] + [f"美食\t{text}" for text in food]
    file, out = tmp_path / "zh.tsv", tmp_path / "out.csv"
    file.write_text(
        "\n".join(["label\ttext", *rows, "\t=足球比赛", "\t想吃面条", "美食\t"]), encoding="utf-8"
    )
    assert main(["text", str(file), "--json", "--seeds", "2", "--epochs", "20", "-o", str(out)]) == 0
    result = json.loads(capsys.readouterr().out)
    assert (result["test_accuracy"], result["unlabelled"], len(result["runs"])) == (1, 2, 2)
    saved = list(csv.DictReader(io.StringIO(out.read_text(encoding="utf-8-sig"))))
    expected = [("'=足球比赛", "体育"), ("想吃面条", "美食"), ("", "")]
    assert [(row["text"], row["prediction"]) for row in saved[10:]] == expected


def test_a_text_with_no_word_gets_the_commonest_class():
    built = build_graph(make_corpus(["goal", "soup", "rice", "the"], ["a", "b", "b", ""], np.zeros(4, int)))
    assert "1 text has no word" in built.notes[-1]
    np.testing.assert_allclose(train_text(built, TextConfig(epochs=1)).probabilities[3], [1 / 3, 2 / 3])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["nothing.csv"], "no file or example"),
        (["topics", "--joint"], "needs an encoder"),
        (["topics", "--seeds", "0"], "seeds must be"),
        (["topics", "--min-count", "99"], "no word left"),
        (["topics", "--encoder", "x", "--mix", "2"], "mix must be"),
        (["topics", "--encoder", "x"], 'pip install -e ".[encoders]"'),
    ],
)
def test_the_command_refuses(arguments, message, capsys, monkeypatch):
    monkeypatch.setattr("gcncore.text.settings.find_spec", lambda _: None)
    assert main(["text", *arguments]) == 1
    assert message in capsys.readouterr().err


def test_rare_classes_of_ones_own_corpus_count(r8, tmp_path, capsys):
    rows = [(r8.cleaned[row], r8.labels[row]) for row in range(0, len(r8), 19)]
    file, out = tmp_path / "news.csv", tmp_path / "out.csv"
    file.write_text("\n".join(["text,label", *map(",".join, rows), "oil price rises,Unknown"]))
    assert main(["text", str(file), "--json", "--epochs", "30", "-o", str(out)]) == 0
    result = json.loads(capsys.readouterr().out)
    test = [row for row in csv.DictReader(io.StringIO(out.read_text("utf-8-sig"))) if row["split"] == "test"]
    expected = balanced_accuracy_score(*([row[key] for row in test] for key in ("label", "prediction")))
    assert (result["metric"], result["unlabelled"], r8.metric) == ("balanced_accuracy", 1, "accuracy")
    assert result["scores"]["test"] == pytest.approx(expected)
    assert expected > 0.6
