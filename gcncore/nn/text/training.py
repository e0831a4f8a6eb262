"""Training on a corpus's graph: TextGCN, or BertGCN in one stage or two."""

from collections.abc import Callable
from dataclasses import replace
from itertools import chain

import numpy as np
import torch
from scipy.sparse import csr_array, eye_array

from gcncore.common.arrays import Floats
from gcncore.common.messages import Progress, silent
from gcncore.models.run import Run
from gcncore.nn.devices import choose_device, memory_explained
from gcncore.nn.recording import Recorder
from gcncore.nn.text.bert_gcn import BertGCN, JointTraining, MixedBertGCN
from gcncore.nn.text.encoder import Encoder
from gcncore.nn.training import Training
from gcncore.tasks.task import Task
from gcncore.text.baselines import fit_logistic, unit_tf_idf
from gcncore.text.graph import TextGraph
from gcncore.text.run import TextRun
from gcncore.text.settings import MIX, TextConfig

Watcher = Callable[[TextRun], None]


@memory_explained()
def train_text(
    text_graph: TextGraph,
    config: TextConfig | None = None,
    device: str = "auto",
    *,
    progress: Progress = silent,
    watcher: Watcher | None = None,
    encoder: Encoder | None = None,
) -> TextRun:
    """Train to the end. With a `watcher`, frames are recorded, and it is handed the run so far at each.

    An `encoder` that is already loaded for this corpus saves loading it again. Joint training changes it.
    """
    config = config or TextConfig()
    graph, corpus, stages, place = text_graph.graph, text_graph.corpus, config.stages(), choose_device(device)

    def task(features: csr_array) -> Task:
        return Task(**corpus.split_fields, features=features)

    def finish(training: Training, heads: Callable[[Run], tuple[Floats, Floats | None]]) -> TextRun:
        def result(run: Run) -> TextRun:
            return TextRun(text_graph, config, run, *heads(run))

        return _finish(training, text_graph, result, progress, watcher)

    if config.encoder is None:
        one_hot = task(eye_array(graph.node_count, format="csr"))
        return finish(
            Training(graph, stages[0], device, False, one_hot), lambda run: (run.probabilities, None)
        )

    progress(0, "Loading the encoder")
    encoder = encoder or Encoder(config.encoder, corpus.texts, place)
    vectors = encoder.vectors(progress)
    head = fit_logistic(vectors.astype(np.float64), corpus, progress, "the encoder's head")
    encoded = task(csr_array(vectors))
    network = BertGCN(graph, encoded, stages[0], place)
    training = Training(graph, stages[0], device, False, encoded, network)
    first = finish(training, lambda run: (run.probabilities, head.probabilities))
    if not config.joint:
        return first
    mix = MIX.default if config.mix is None else config.mix
    mixed = MixedBertGCN(graph, encoded, stages[1], place).start_from(first.run, head, mix)
    joint = JointTraining(graph, encoded, mixed, encoder, progress)
    return finish(joint, lambda _: joint.best_heads)


def _finish(
    training: Training,
    text_graph: TextGraph,
    result: Callable[[Run], TextRun],
    progress: Progress,
    watcher: Watcher | None,
) -> TextRun:
    """The frames are of the documents alone, or the many words would decide the plane that is shown."""
    network, most, D = training.network, training.most_epochs, len(text_graph.corpus)
    recorder = Recorder(unit_tf_idf(text_graph), network.layer_names(), most) if watcher else None

    def so_far() -> TextRun:
        run = training.run()
        return result(replace(run, **recorder.fields()) if recorder else run)

    for epoch in chain([0], training):
        if watcher and recorder and (epoch in recorder.epochs or training.finished):
            latest = training.run().epochs
            with torch.no_grad():
                recorder.keep(latest, (H[:D] for H in network.eval().layers()))
            watcher(so_far())
        progress(epoch / max(most, 1), f"Epoch {epoch} of at most {most}")
    return so_far()
