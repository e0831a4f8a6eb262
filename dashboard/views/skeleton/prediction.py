"""A motion with its joints lit by their part in the prediction, beside the confusion matrix."""

import numpy as np

from dashboard.charts import learning
from dashboard.charts import skeleton as charts
from dashboard.runtime import cache
from dashboard.views.skeleton.study import Study
from dashboard.widgets import chart, stage, text
from gcncore.common.arrays import digest
from gcncore.common.messages import Progress
from gcncore.skeleton import scenes
from gcncore.skeleton.run import Attribution, SkeletonRun
from gcncore.tasks.metrics import METRICS, no_better

_UNIT = r"\Gamma *_t \sigma\big(\textstyle\sum_k (\hat A_k \odot M_k) H W_k\big)"
_PART = r"(x - x_0) \cdot \textstyle\int_0^1 \nabla s\big(x_0 + \alpha (x - x_0)\big)\, d\alpha"


def show(study: Study) -> None:
    run = None if study.training.job else study.training.value
    found = _attribution(study, run) if run else None
    title = study.title
    if run and found:
        best = found.probabilities.argmax()
        title += f" → {run.classes.names[best]}, {found.probabilities[best]:.0%}"
    left, right = stage.beside(0.58)
    with left:
        stage.show(
            scenes.playing(study.body, study.motion, title, found.parts if found else None), "skeleton"
        )
    with right:
        study.watch(lambda: _chart(study, run))
    if run and found:
        text.explain(_PART, _verdict(study, run, found))
    else:
        next_step = "It is learning now." if study.training.job else "Press Train to see which joints decide."
        joints = study.body.graph.node_count
        text.explain(_UNIT, f"Each unit mixes the {joints} joints along bones, then along time. {next_step}")


def _chart(study: Study, run: SkeletonRun | None) -> None:
    training = study.training
    if training.job or training.stale:
        training.report()
    share = 0.9 if training.job or training.stale else 1
    if run:
        chart.show(charts.confusion(run), "skeleton.confusion", share=share)
    elif so_far := training.value:
        chart.show(charts.accuracy(so_far), "skeleton.curve", share=share)
    else:
        chart.show(learning.split(study.split, "sequences"), "skeleton.split", share=share)


def _attribution(study: Study, run: SkeletonRun) -> Attribution:
    def work(_: Progress) -> Attribution:
        from gcncore.nn.skeleton.network import attribute

        return attribute(study.sequences, run, study.number, "cpu")

    key = "attribution", run.graph_digest, run.config, digest(*run.weights.values()), study.number
    return cache.computed(key, work, "Tracing the prediction")


def _verdict(study: Study, run: SkeletonRun, found: Attribution) -> str:
    totals = found.parts.sum(axis=0)
    leading = [study.joint(v) for v in np.argsort(-totals)[:2] if totals[v] > 0]
    joints = f"Against the first pose held still, the class's score owes most to {' and '.join(leading)}."
    stopped = "" if run.finished else f", stopped at epoch {run.epochs}"
    if (test := run.scores["test"]) is None:
        score = f"No sequence is left for a test{stopped}, so the matrix shows no unseen ones."
    else:
        score = f"Test {METRICS[run.metric].title} is {test:.1%} on {len(run.test):,} sequences{stopped}."
        score += no_better({"that": test}, run.baselines["test"], run.metric)
    return f"{joints if leading else 'No movement adds to the score: the first pose decides.'} {score}"
