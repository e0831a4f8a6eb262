"""The scores of some seeds' runs, as every command that trains reports them."""

from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import Any

from gcncore.cli.terminal import aligned, percent, remark
from gcncore.cli.training import score_text
from gcncore.tasks.metrics import METRICS, no_better
from gcncore.tasks.splits import PARTS
from gcncore.tasks.task import Split

_MOST_RECALLS = 20


def metric_facts(split: Split, runs: Sequence[dict[str, Any]]) -> dict[str, Any]:
    return {"metric": split.metric, "metrics": _mean([each["metrics"] for each in runs])}


def score_lines(
    result: dict[str, Any], split: Split, rivals: Sequence[tuple[str, str]] = ()
) -> Iterator[str]:
    """The leading metric by part, then that of `rivals` and of a constant, then the test's other metrics."""
    metric, scores, baseline = split.metric, result["scores"], split.baselines["test"]
    lead, seeds = METRICS[metric], result["seeds"]
    rows = [
        (
            f"{part.capitalize()} {lead.title}",
            score_text(metric, scores[part], result["spreads"][part], seeds),
        )
        for part in PARTS
    ]
    rows += [*rivals, *([] if baseline is None else [(lead.constant.capitalize(), lead.text(baseline))])]
    test = dict(result["metrics"].get("test", {}))
    recalls = list(test.pop("recall", {}).items())[:_MOST_RECALLS]
    rows += [
        (f"Test {METRICS[name].title}", METRICS[name].text(test[name])) for name in test if name != metric
    ]
    yield from aligned([*rows, *((f"Test recall of {name!r}", percent(share)) for name, share in recalls)])
    yield from remark(no_better({"on the test, the model": scores["test"]}, baseline, metric))


def _mean(values: list[Any]) -> Any:
    """Over the seeds, of numbers or of dictionaries of them."""
    first = values[0]
    if isinstance(first, dict):
        return {key: _mean([each[key] for each in values]) for key in first}
    return fmean(values)
