"""The body as a graph: through time, in partitions and in Fourier modes."""

from functools import partial

import numpy as np
import streamlit as st

from dashboard.charts import skeleton as charts
from dashboard.runtime.shown import facts, shown
from dashboard.views.skeleton.study import Study
from dashboard.widgets import chart, controls, stage, text
from gcncore.common.limits import Parameter
from gcncore.common.messages import counted
from gcncore.skeleton import scenes
from gcncore.skeleton.body import FRAMES, PARTITIONS, clip, membership, rebuilding_errors, space_time_graph
from gcncore.skeleton.run import KERNEL, SkeletonRun
from gcncore.tasks.metrics import no_better


def show_space_time(study: Study) -> None:
    """The space-time graph, with all that one unit gathers for a clicked joint."""
    body, root, partition = study.body, study.root, study.partition
    scene = scenes.space_time(body, study.motion, study.title, root, partition)
    stage.show(scene, "skeleton.spacetime", on={"node": study.click})
    whole, seen = space_time_graph(body, FRAMES), np.count_nonzero(membership(body, partition)[root] >= 0)
    text.explain(
        r"I_{\text{frames}} \otimes A + P \otimes I_{\text{joints}}",
        f"Bones, and links from each joint to itself in the next of {FRAMES} frames, make "
        f"{whole.node_count:,} nodes and {whole.edge_count:,} edges. For {study.joint(root)}, one unit "
        f"gathers {counted(int(seen), 'joint')}, in {counted(len(PARTITIONS[partition].sets), 'set')}, over "
        f"{KERNEL} frames. Click another joint.",
    )
    study.watch()


def show_partitions(study: Study) -> None:
    """The three partitions around a clicked joint, and how well each learns."""
    runs = _finished(study)
    facts(**{f"{name}_accuracy": run.test_accuracy for name, run in runs.items()})
    importances = {name: run.importance(study.body) for name, run in runs.items()}
    left, right = stage.beside(2.1)
    with left:
        scene = scenes.partitioned(study.body, study.motion, study.root, importances)
        stage.show(scene, "skeleton.partitions", on={"node": study.click})
    with right:
        study.watch(partial(_comparison, study))
    caution = (
        f"One sequence is {100 / len(next(iter(runs.values())).judged):.1f} points and each bar is one seed, "
        "so a small gap means little."
        if len(runs) > 1
        else "Click another joint."
    )
    scores = {PARTITIONS[name].title: run.scores["test"] for name, run in runs.items()}
    poor = no_better(scores, study.split.baselines["test"], study.split.metric)
    text.explain(
        r"\textstyle\sum_k \hat A_k H W_k, \quad \sum_k \hat A_k = \hat A",
        f"Each set around {study.joint(study.root)} has its own weights; with one set, this is a "
        f"plain GCN.{poor} {caution}",
    )


def _finished(study: Study) -> dict[str, SkeletonRun]:
    return {name: kept.value for name, each in study.trainings.items() if each.done and (kept := each.kept)}


def _comparison(study: Study) -> None:
    missing = [each for each in study.trainings.values() if not each.done]

    def start() -> None:
        for each in missing:
            each.start()

    chart.show(charts.partitions(_finished(study)), "skeleton.comparison", share=0.88)
    if running := [each for each in study.trainings.values() if each.job]:
        running[0].report()
    elif missing:
        shown().start = start
        st.button("Compare all three", on_click=start, type="primary", width="stretch")


def show_modes(study: Study) -> None:
    """A motion rebuilt from the skeleton's lowest Fourier modes."""
    key, joints = "skeleton.modes", study.body.graph.node_count
    poses, movement = rebuilding_errors(study.body, clip(study.body, study.motion))
    left, right = stage.beside()
    with right:
        k = controls.number(Parameter("modes", "Modes kept", min(6, joints - 1), 1, joints), key)
        figure = charts.rebuilding(poses, movement, k)
        chart.show(figure, "skeleton.errors", share=0.84, on_click=lambda x, _: controls.put(key, int(x)))
    facts(modes=k, pose_error=poses[k - 1], movement_error=movement[k - 1])
    with left:
        stage.show(scenes.from_modes(study.body, study.motion, study.title, k), "skeleton.rebuilt")
    text.explain(
        rf"X \approx U_{{{k}}} U_{{{k}}}^\top X, \quad L = D - A",
        f"With {k} of the {joints} modes the error is {poses[k - 1]:.0%} of the poses and "
        f"{movement[k - 1]:.0%} of the movement. Low modes swing whole limbs; high ones bend single joints.",
    )
    study.watch()
