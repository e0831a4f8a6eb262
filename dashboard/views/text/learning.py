"""The documents' embedding as it trains, beside the accuracy and the baselines', and the words' classes."""

from dataclasses import replace
from functools import partial

import numpy as np

from dashboard.charts import learning
from dashboard.charts import text as charts
from dashboard.runtime import cache
from dashboard.views.text.neighbourhood import chosen_key
from dashboard.views.text.runner import VIEW, Study
from dashboard.widgets import chart, controls, stage, text
from gcncore.common.arrays import Column, Floats
from gcncore.common.messages import Progress
from gcncore.graph import Graph
from gcncore.spectral.projection import project
from gcncore.tasks.metrics import METRICS, no_better
from gcncore.text.baselines import unit_tf_idf
from gcncore.text.graph import TextGraph, shortened
from gcncore.text.run import TextRun
from gcncore.visual.scene import Colouring, Mark, Panel, Scene, Timeline

STAGE = "text embedding"
AXES = ("principal plane, axis 1", "axis 2")
TEXT_GCN = r"Z = \hat A\, \sigma(\hat A\, I\, W_1)\, W_2"
BERT_GCN = (
    r"Z = \hat A\, \sigma\big(\hat A \left[\begin{smallmatrix} X \\ 0 \end{smallmatrix}\right] W_1\big)\, W_2"
)
STRENGTH = r"\mathrm{strength}(w, c) = Z_{wc} - \operatorname{mean}_k Z_{wk}"
_CLASSES_AT_ONCE = 8
SHARE = 0.97
"""Of the page's height, under the line on how training stands."""
_MOST_MARKED = 600
_MOST_NAMED = 130
"""The stage prints the names of so few nodes, and texts would hide the picture, so these get numbers."""


def show(study: Study) -> None:
    formula = TEXT_GCN if study.config.encoder is None else BERT_GCN
    train = len(study.text_graph.corpus.train)

    def draw(result: TextRun | None) -> None:
        pictures(study, result)
        before = f"Only {train:,} documents show their labels; the words must carry them on."
        text.explain(formula, _sentence(result) if result else before)

    study.watch(draw)


def pictures(study: Study, result: TextRun | None) -> None:
    """The documents and the curves of a run, or with none their TF-IDF and the split."""
    text_graph, live = study.text_graph, study.experiment.job is not None
    graph, start = documents(text_graph)
    on = {"node": partial(open_document, text_graph)}
    left, right = stage.beside()
    if result is None:
        with left:
            stage.show(scene(text_graph, graph, start, "Before training: TF-IDF"), STAGE, share=SHARE, on=on)
        with right:
            split = learning.split(text_graph.corpus, "documents")
            chart.show(split, "text split", share=SHARE)
        return
    run = result.run
    assert run.frames is not None
    assert run.frame_epochs is not None
    assert run.frame_predictions is not None
    frames = slice(-1, None) if live else slice(None)
    labels = tuple(f"epoch {epoch}" for epoch in run.frame_epochs)
    timeline = None if live else Timeline(labels, len(labels) - 1)
    positions, predictions = run.frames[frames, 1], run.frame_predictions[frames]
    with left:
        picture = scene(text_graph, graph, positions, "Documents in the hidden layer", predictions, timeline)
        stage.show(picture, STAGE, share=SHARE, on=on)
    with right:
        follows = None if live else (STAGE, run.frame_epochs)
        curves = learning.score(run, alone=True)
        scores = study.scores(result)
        chart.show(curves, "text accuracy", share=0.58 if scores else SHARE, follows=follows)
        if scores:
            bars = charts.comparison(scores, result.config.title, run.metric)
            chart.show(bars, "text comparison", share=0.39)


def documents(text_graph: TextGraph) -> tuple[Graph, Floats]:
    """The documents alone, and the principal plane of their TF-IDF."""

    def work(_: Progress) -> tuple[Graph, Floats]:
        graph = text_graph.graph.subgraph(np.arange(count := len(text_graph.corpus)))
        if count <= _MOST_NAMED:
            graph = replace(graph, names=tuple(str(number + 1) for number in range(count)))
        return graph, project(unit_tf_idf(text_graph))

    return cache.computed(("documents", text_graph.content_digest), work, "Placing the documents")


def scene(
    text_graph: TextGraph,
    graph: Graph,
    positions: Floats,
    title: str,
    predictions: Column | None = None,
    timeline: Timeline | None = None,
) -> Scene:
    """A document with no label takes the colour of its prediction."""
    classes = text_graph.corpus.classes
    codes, marks = classes.codes, []
    if predictions is not None:
        if len(codes) <= _MOST_MARKED:
            marks.append(Mark("wrong", "cross", (predictions != codes) & (codes >= 0)))
        if len(text_graph.corpus.unlabelled):
            marks.append(Mark("no label: predicted", "ring", (codes < 0) & ~text_graph.corpus.empty))
            codes = np.where((codes < 0) & ~text_graph.corpus.empty, predictions, codes)
    colouring = Colouring("classes", "label", codes, classes.names)
    panel = Panel(colouring, title, positions, refit=True, axes=AXES, marks=tuple(marks))
    layout = positions[-1] if positions.ndim == 3 else positions
    return Scene(graph, layout, (panel,), timeline, description="The embedding of the documents")


def open_document(text_graph: TextGraph, node: int) -> None:
    controls.put(chosen_key(text_graph), node + 1)
    controls.put(VIEW, "neighbourhood")


def _sentence(result: TextRun) -> str:
    run, test, measure = result.run, result.score("test"), METRICS[result.run.metric].title
    if test is None:
        poor = no_better({"that": (train := run.scores["train"])}, run.baselines["train"], run.metric)
        return f"Training {measure} is {train:.0%}.{poor} No labelled document is kept for a test."
    mixed = "" if result.by_encoder is None else f", mixed with the encoder's head at λ = {result.mix:g}"
    published = " Published: TextGCN 97.07%, SGC 97.2%." if result.text_graph.corpus.cleaned else ""
    return (
        f"Test {measure} is {test:.1%} on {len(run.test):,} documents, at epoch {run.best_epoch}{mixed}."
        f"{no_better({'that': test}, run.baselines['test'], run.metric)}{published} "
        "Click a document to read it."
    )


def show_words(study: Study) -> None:
    """The words that each class has made its own."""
    count = len(study.text_graph.corpus.classes.names)
    pages = {
        at: f"Classes {at + 1} to {min(at + _CLASSES_AT_ONCE, count)}"
        for at in range(0, count, _CLASSES_AT_ONCE)
    }
    first = (
        controls.select("Classes", "text.classes", pages, label_visibility="collapsed")
        if count > _CLASSES_AT_ONCE
        else 0
    )

    def draw(result: TextRun | None) -> None:
        if result is None:
            pictures(study, None)
            text.explain(STRENGTH, "Words are nodes too, so a trained GCN gives each of them a class.")
            return
        strongest = list(result.strongest_words(10 if count <= 4 else 6).items())
        shown = dict(strongest[first : first + _CLASSES_AT_ONCE])
        chart.show(charts.strongest_words(shown, first), "text words", share=0.97 if len(pages) == 1 else 0.9)
        example = next(
            (
                f" “{shortened(found[0][0], 30)}” speaks most for {shortened(name, 30)}."
                for name, found in shown.items()
                if found
            ),
            "",
        )
        text.explain(
            STRENGTH, f"No word was given a label: each learns its class from its documents.{example}"
        )

    study.watch(draw)
