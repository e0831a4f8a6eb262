"""The picture of a run as it trains or replays, which other tabs also show until their run is ready."""

from dataclasses import replace

from dashboard.charts import learning
from dashboard.runtime import results
from dashboard.runtime.experiment import Experiment, watch
from dashboard.runtime.shown import facts
from dashboard.views import task as tasks
from dashboard.views.train import summary
from dashboard.views.train.bench import SHARE, Bench
from dashboard.widgets import chart, stage, text
from gcncore.models.run import Run
from gcncore.tasks.config import COMMUNITIES
from gcncore.tasks.metrics import METRICS, against_majority, homophily, no_better
from gcncore.visual import replay


def ready(bench: Bench, training: Experiment[Run]) -> Run | None:
    """The run for a tab to take apart. Until there is one, this draws the training or an invitation."""
    bench.buttons(training)
    if training.job or (run := training.value) is None:
        watch(training, draw=lambda: draw(bench, training, replay.Look()))
        return None
    bench.report(training)
    return run


def draw(bench: Bench, training: Experiment[Run], look: replay.Look) -> None:
    bench.report(training)
    if (run := training.value) is None:
        invite(bench)
    else:
        _draw_run(bench, run, look, live=training.job is not None)


def draw_preview(bench: Bench, preview: Experiment[Run], look: replay.Look) -> None:
    """The labels until the run has ended, and then its replay, which plays by itself."""
    if preview.job or (run := preview.value) is None:
        preview.report("Training a preview…", bench.bar)
        invite(bench)
    else:
        preview.report("A preview. Press Start to train it live and keep it.", bench.bar)
        _draw_run(bench, run, look, playing=True)


def _draw_run(
    bench: Bench, run: Run, look: replay.Look, *, live: bool = False, playing: bool = False
) -> None:
    setup = bench.setup
    scene = replay.scene(setup.graph, results.layout(setup.graph), run, look, live=live)
    if playing and scene.timeline:
        scene = replace(scene, timeline=replace(scene.timeline, start=0, playing=True))
    left, right = stage.beside()
    with left:
        stage.show(
            scene, "train", share=SHARE, on={"node": setup.click} if setup.clicks and not live else None
        )
    by_epoch = not live and not look.by_layer
    follows = ("train", run.frame_epochs) if by_epoch and run.frame_epochs is not None else None
    mlp = bench.mlp_beside(run)
    with right:
        chart.show(learning.loss(run), "loss", share=0.44 * SHARE, follows=follows)
        chart.show(learning.score(run, mlp), "accuracy", share=0.56 * SHARE, follows=follows)
    facts(metric=METRICS[run.metric].title, score=run.scores["test"], baseline=run.baselines["test"], mlp=mlp)
    facts(labels=len(run.train), train_score=run.scores["train"])
    if run.values is None:
        facts(accuracy=run.test_accuracy, train_accuracy=run.train_accuracy)
    text.explain(run.formula, result(run) + _misleading_edges(setup, run, mlp))


def invite(bench: Bench, action: str = "Press Start.") -> None:
    """The labels on the graph, beside the task. An example's needs no more than its split."""
    setup, task = bench.setup, bench.task
    own = task is not None and (setup.config.preparation == "table" or task.values is not None)
    left, right = stage.beside(1 if own else 1.45)
    with left:
        tasks.show_labels(setup, task, "train", share=SHARE)
    nodes = "ringed nodes" if task and replay.training_marks(setup.graph, task) else "chosen nodes"
    if task and own:
        with right:
            summary.show(setup.graph, task, SHARE)
        words = (
            f"The {len(task.train):,} {nodes} train the model, which is scored by "
            f"{METRICS[task.metric].title}. Correct the target, features or split in the sidebar. {action}"
        )
    elif task:
        with right:
            chart.show(learning.split(task), "split", share=SHARE)
        words = (
            f"Only the {len(task.train):,} {nodes} show the model their labels; the edges must carry "
            f"them to the other {setup.graph.node_count - len(task.train):,}. {action}"
        )
    elif setup.clicks:
        words = f"Click nodes of at least two classes. {action}"
    else:
        words = "There is nothing to train on yet."
    text.explain(setup.config.architecture.formula, words)


def result(run: Run) -> str:
    metric, fit, score = METRICS[run.metric], run.scores["train"] or 0, run.scores["test"]
    if score is None:
        poor = no_better({"that": fit}, run.baselines["train"], run.metric)
        return (
            f"Training {metric.title} is {metric.text(fit, digits=0)}.{poor} No labelled node is left for a "
            "test, so judge the colours by eye."
        )
    chosen = "chosen on validation" if len(run.validation) else "the last"
    detected = (
        " The labels are detected communities, not true classes." if run.config.labels == COMMUNITIES else ""
    )
    return (
        f"{f'{run.title}: test' if run.config.module else 'Test'} {metric.title} is {metric.text(score)} at "
        f"epoch {run.best_epoch} ({chosen}), from {len(run.train):,} labels."
        f"{against_majority(score, run.baselines['test'], run.metric)}{detected}"
    )


def _misleading_edges(setup: tasks.Setup, run: Run, mlp: float | None) -> str:
    if not run.finished or mlp is None or mlp <= max(run.scores["test"] or 0, run.baselines["test"] or 0):
        return ""
    beaten = f"the MLP, which ignores them, gets {METRICS[run.metric].text(mlp)}."
    mixed = homophily(setup.graph, run.classes) if run.values is None else None
    if mixed is None or mixed.share >= 0.5:
        return f" The edges may not help: {beaten}" if run.config.preparation == "table" else ""
    return f" Only {mixed.share:.0%} of edges stay within a class, and {beaten}"
