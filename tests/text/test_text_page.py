import numpy as np
import pytest

from dashboard.lessons.lesson import View
from dashboard.lessons.rehearsal import rehearse
from dashboard.views.text import TABS
from gcncore.common.messages import silent
from gcncore.text.settings import DEFAULT_ENCODER
from tests.dashboard.visitor import Visitor

pytestmark = pytest.mark.slow


def upload(visitor, content, name="mine.csv"):
    visitor.app.get("file_uploader")[0].set_value((name, content.encode(), "text/csv"))
    return visitor.run()


def test_it_opens_on_a_document_whose_graph_can_be_sent_on(topics):
    visitor = Visitor("text")
    assert "telescope" in visitor.scenes[0]["names"]
    assert visitor.app.dataframe[0].value.iloc[0].tolist() == ["found", "1 × ln(106 / 2)", "3.97"]
    visitor.press("Use on the other pages")
    assert len(visitor.go("graph").scenes[0]["names"]) == topics.graph.node_count


def test_a_small_corpus_trains_unasked_beside_its_baselines():
    visitor = Visitor("text", settings={"text.view": "training"}).finish()
    assert len(visitor.scenes[0]["names"]) == 106
    assert len(visitor.scenes[0]["timeline"]["labels"]) > 10
    assert visitor.charts[1][0]["y"] == ["TextGCN", "TF-IDF and logistic regression", "SGC on the same graph"]
    assert f"{visitor.charts[1][0]['x'][0]:.1%} on 80 documents" in visitor.words
    assert len(visitor.set({"text.view": "words"}).charts[0]) == 4


def test_a_score_that_a_constant_matches_is_said_to_be_no_better():
    """No two texts share a word, so nothing can be learned of the test."""
    rows = [f"word{number},{'ab'[number < 5]}" for number in range(25)]
    visitor = upload(Visitor("text"), "\n".join(["text,label", *rows])).press("Train").finish()
    assert "no better than always naming one class, which gets 50.0%" in visitor.words


def test_train_goes_to_its_progress_and_a_document_then_has_its_prediction():
    visitor = Visitor("text").press("Train").finish()
    assert "TextGCN: Finished" in visitor.words
    visitor.set({"text.view": "neighbourhood"})
    assert "Document 1 (astronomy, train, predicted astronomy)" in visitor.words


@pytest.mark.parametrize("view", TABS)
def test_each_view_is_trained_with_no_browser(view):
    done = rehearse(View("text", settings={"text.view": view}, run=True), silent)
    assert done.facts["test_accuracy"] > 0.8
    assert done.slide.scenes or done.slide.charts
    assert not done.errors + done.ignored


def test_a_bad_upload_loses_nothing():
    visitor = upload(Visitor("text"), "text,label\n<b>goal</b>,a\nsoup,b\n,b\n")
    assert "Document 1 (a, train): <b>goal</b>" in visitor.words
    assert "no word in the graph" in visitor.set({"text.document@mine": 3}).words
    visitor.set({"text.document@mine": 1, "text.view": "training"}).finish()
    assert "No labelled document is kept for a test" in visitor.words
    upload(visitor, "text\ngoal\n")
    assert "no column called 'label'" in visitor.errors
    assert len(visitor.scenes[0]["names"]) == 3


def test_notes_stay_until_closed_and_a_corpus_with_no_graph_leaves_the_one_before():
    visitor = upload(Visitor("text"), "text,label\ngoal,a\nsoup,b\n,b\n").run()
    assert "1 row has an empty text" in visitor.app.info[0].value
    assert not visitor.press("Close").app.info
    assert "has no word left" in upload(visitor, "text,label\nthe,a\nof,b\n", "other.csv").errors
    assert "Document 1 (a, train): goal" in visitor.set({"text.source": "Yours: mine"}).words


def test_only_encoders_named_at_launch_are_offered(tiny_encoder, monkeypatch):
    settings = {"text.model": "bertgcn", "text.encoder": tiny_encoder, "text.view": "mixing"}
    monkeypatch.delenv("GCNCORE_ENCODERS", raising=False)
    assert Visitor("text", settings=settings).app.selectbox("text.encoder").value == DEFAULT_ENCODER
    monkeypatch.setenv("GCNCORE_ENCODERS", tiny_encoder)
    visitor = Visitor("text", settings=settings).press("Train").finish()
    np.testing.assert_allclose(visitor.charts[0][1]["x"], np.linspace(0, 1, 21))
    assert "The encoder alone gets" in visitor.words


def test_without_the_extra_the_page_says_how_to_install_it(monkeypatch):
    monkeypatch.setattr("gcncore.text.settings.find_spec", lambda _: None)
    assert 'pip install -e ".[encoders]"' in Visitor("text", settings={"text.model": "bertgcn"}).words


def test_columns_with_other_names_are_chosen_and_the_ids_come_back(monkeypatch):
    offered = {}
    monkeypatch.setattr(
        "dashboard.widgets.downloads.offer", lambda _, make, name, **__: offered.update(csv=make)
    )
    rows = [f"T-{n},{['goal', 'soup'][n % 2]} {n},{'ab'[n % 2]}" for n in range(8)]
    visitor = upload(Visitor("text"), "\n".join(["ticket_id,wish,team", *rows]))
    assert "Choose the text and the label" in visitor.errors
    visitor.set({"text.text column": "wish", "text.label column": "team"}).press("Train").finish()
    assert not visitor.errors
    assert offered["csv"]().decode("utf-8-sig").splitlines()[2].startswith("T-1,soup 1,b,")
