"""BertGCN's two heads, and what mixing them by λ is worth."""

from functools import partial

import streamlit as st

from dashboard.charts import text as charts
from dashboard.runtime.experiment import watch
from dashboard.runtime.shown import facts
from dashboard.views.text import learning
from dashboard.views.text.runner import MODEL, Study
from dashboard.widgets import chart, controls, stage, text
from gcncore.tasks.metrics import METRICS, no_better
from gcncore.text.run import MIXES, TextRun
from gcncore.text.settings import INSTALL, encoders_installed
from gcncore.visual.scene import Timeline

FORMULA = r"P = \lambda \operatorname{softmax} Z + (1 - \lambda) \operatorname{softmax}(XW + b)"
STAGE = "text mixing"


def show(study: Study) -> None:
    text_graph = study.text_graph
    if study.config.encoder is None:
        _invite(study)
        return
    graph, _ = learning.documents(text_graph)

    def draw(result: TextRun | None) -> None:
        if result is None or study.experiment.job:
            learning.pictures(study, result)
            text.explain(FORMULA, "Once BertGCN is trained, this shows its score at each λ from 0 to 1.")
            return
        positions, predictions = result.mix_frames
        timeline = Timeline(
            tuple(f"λ = {mix:.2f}" for mix in MIXES), int(abs(MIXES - result.mix).argmin()), rate=6
        )
        left, right = stage.beside()
        with left:
            title = "The mixed probabilities"
            stage.show(
                learning.scene(text_graph, graph, positions, title, predictions, timeline),
                STAGE,
                share=learning.SHARE,
                on={"node": partial(learning.open_document, text_graph)},
            )
        with right:
            chart.show(charts.mixing(result), "text mix", share=learning.SHARE, follows=(STAGE, MIXES))
        text.explain(FORMULA, _sentence(result))

    study.watch(draw)


def _invite(study: Study) -> None:
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        if encoders_installed():
            st.button("Choose BertGCN", on_click=controls.put, args=(MODEL, "bertgcn"))
            st.text("TextGCN has no encoder to mix with.")
        else:
            st.text(INSTALL)
    learning.pictures(study, None)
    text.explain(FORMULA, "BertGCN starts documents from a pretrained encoder, and mixes two predictions.")
    watch(study.experiment)


def _sentence(result: TextRun) -> str:
    alone, mixed, graph = (result.score("test", mix) for mix in (0, None, 1))
    facts(encoder_accuracy=alone, graph_accuracy=graph)
    how = f"λ = {result.mix:g}, {'chosen on validation' if result.chooses_mix else 'as in the paper'}"
    if alone is None or mixed is None or graph is None:
        return f"Predictions use {how}. No labelled document is kept for a test."
    run, gained = result.run, round(100 * (mixed - alone), 1)
    verdict = f"adds {gained:g} points of {METRICS[run.metric].title}" if gained > 0 else "adds nothing here"
    scores = {"the encoder": alone, "the GCN": graph, "the mix": mixed}
    poor = no_better(scores, run.baselines["test"], run.metric)
    return (
        f"The encoder alone gets {alone:.1%}, the GCN {graph:.1%} and the mix {mixed:.1%} ({how}): "
        f"the graph {verdict}.{poor}"
    )
