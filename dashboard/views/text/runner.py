"""The choice of model, and its training beside the baselines."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import PurePath

import streamlit as st

from dashboard.runtime.experiment import Experiment, buttons, watch
from dashboard.runtime.internals import Container
from dashboard.runtime.jobs import Job
from dashboard.runtime.shelf import Question
from dashboard.runtime.shown import facts
from dashboard.runtime.state import offstage_progress, session
from dashboard.views.task import DEVICES
from dashboard.widgets import controls, text
from gcncore.common.messages import InputError, counted
from gcncore.text.baselines import BASELINES
from gcncore.text.graph import TextGraph
from gcncore.text.run import TextRun
from gcncore.text.settings import DEFAULT_ENCODER, ENCODERS_VARIABLE, INSTALL, TextConfig, encoders_installed

VIEW, MODEL = "text.view", "text.model"
MOST_NODES_UNASKED = 2_000
"""TextGCN takes a second or two on such a graph, so it starts without a click."""
MOST_FOR_JOINT_ON_CPU = 1_000
Scores = dict[str, float | None]
"""{model: test score}."""


@dataclass(frozen=True, eq=False)
class Study:
    text_graph: TextGraph
    config: TextConfig
    experiment: Experiment[tuple[TextRun, Scores]]
    """A run, and the baselines once it has finished."""

    @property
    def result(self) -> TextRun | None:
        return value[0] if (value := self.experiment.value) else None

    def watch(self, draw: Callable[[TextRun | None], None]) -> None:
        """Draw the result under a line on how training stands, and again as it goes on."""
        experiment = self.experiment
        quick = self.config.encoder is None and self.text_graph.graph.node_count <= MOST_NODES_UNASKED
        if quick and not experiment.job:
            experiment.start_unasked()
            if experiment.job and not offstage_progress():  # the sidebar's buttons are drawn already
                st.rerun()

        def live() -> None:
            result, extent = self.result, ""
            if result and (run := result.run):
                extent = f"after {counted(run.epochs, 'epoch')}, {run.seconds:.1f} s on {run.device}"
            status = experiment.status(extent, "Not trained yet. Press Train.")
            experiment.report(f"{self.config.title}: {status}")
            draw(result)

        watch(experiment, draw=live)

    def scores(self, result: TextRun) -> dict[str, float]:
        """{model: test score} of all that has been fitted on this graph, but not with a rival encoder."""
        found: Scores = {}
        baselines: Scores = {}
        for other, its_baselines in _finished(self.text_graph):
            baselines |= its_baselines
            if self.config.encoder is None or other.config.encoder in (None, self.config.encoder):
                found[other.config.title] = other.score("test")
        found[result.config.title] = result.score("test")
        if result.by_encoder is not None:
            found["Encoder alone"] = result.score("test", 0)
        return {name: share for name, share in (found | baselines).items() if share is not None}


def encoders() -> dict[str, str]:
    """The default and those named at launch. Nothing that a visitor sends can add to them."""
    names = [DEFAULT_ENCODER, *os.environ.get(ENCODERS_VARIABLE, "").splitlines()]
    ends = {name: PurePath(name).name or name for name in names if name.strip()}
    return {name: end if [*ends.values()].count(end) == 1 else name for name, end in ends.items()}


def choose(text_graph: TextGraph, notices: Container) -> Study:
    config = _config()
    with controls.folded("Device"):
        device = controls.select("Device", "train.device", DEVICES, label_visibility="collapsed")
    baselines = next((scores for _, scores in _finished(text_graph)), {})
    question = Question("text", text_graph.content_digest, config, {})
    with notices:
        experiment = Experiment(
            "text", question, partial(_train, text_graph, config, device, baselines), device
        )
    study = Study(text_graph, config, experiment)
    facts(documents=len(text_graph.corpus), words=len(text_graph.words))
    if not experiment.job and (result := study.result):
        facts(test_accuracy=result.accuracy("test"), mix=result.mix)
    buttons("Train", experiment, then=_show_progress)
    return study


def _show_progress() -> None:
    if controls.get(VIEW, "neighbourhood") == "neighbourhood":
        controls.put(VIEW, "training")


def _config() -> TextConfig:
    models = {"textgcn": "TextGCN", "bertgcn": "BertGCN"}
    if controls.switch("Model", MODEL, models, label_visibility="collapsed") == "textgcn":
        return TextConfig()
    if not encoders_installed():
        text.notice(f"{INSTALL}. Until then, TextGCN is shown.")
        return TextConfig()
    encoder = controls.select("Encoder", "text.encoder", encoders())
    joint = controls.toggle("Train the encoder too", "text.joint", help="Jointly, through a memory bank")
    return TextConfig(encoder=encoder, joint=joint)


def _finished(text_graph: TextGraph) -> list[tuple[TextRun, Scores]]:
    alike = (each for each in session().shelf if each.question.kind == "text" and each.finished)
    return [each.value for each in alike if each.question.digest == text_graph.content_digest]


def _train(
    text_graph: TextGraph,
    config: TextConfig,
    device: str,
    baselines: Scores,
    job: Job[tuple[TextRun, Scores]],
) -> tuple[TextRun, Scores]:
    from gcncore.nn.devices import choose_device
    from gcncore.nn.text.training import train_text

    corpus = text_graph.corpus
    if config.joint and len(corpus) > MOST_FOR_JOINT_ON_CPU and choose_device(device).type == "cpu":
        raise InputError(
            f"Without a GPU this page trains the encoder on at most {MOST_FOR_JOINT_ON_CPU:,} documents. "
            "Leave the encoder frozen, or run `gcncore text` with --joint."
        )
    result = train_text(
        text_graph, config, device, progress=job, watcher=lambda so_far: job.hold((so_far, {}))
    )
    if len(corpus.test) and not baselines:
        fits = {each.title: each.fit(text_graph, job) for each in BASELINES.values()}
        baselines = {title: corpus.score_of(P, corpus.test) for title, P in fits.items()}
    return result, baselines
