"""`gcncore text CORPUS`."""

import os
import time
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean, stdev
from typing import TYPE_CHECKING, Any

from gcncore.cli.outputs import check_output
from gcncore.cli.scores import metric_facts, score_lines
from gcncore.cli.terminal import add_json_argument, aligned, percent, remark, report, showing_progress, tell
from gcncore.cli.training import device_facts
from gcncore.common.messages import InputError, Progress, counted, some
from gcncore.io.atomic import write_atomically
from gcncore.models.config import SEEDS
from gcncore.tasks.splits import PARTS
from gcncore.text.corpus import EXAMPLES, Corpus, example_corpus
from gcncore.text.graph import TextGraph, build_graph
from gcncore.text.reading import ROLES, read_corpus
from gcncore.text.settings import DEFAULT_ENCODER, INSTALL, TextConfig, encoders_installed

if TYPE_CHECKING:
    from gcncore.text.run import TextRun


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "corpus",
        metavar="CORPUS",
        help=f"a table with the columns text, label and maybe split, or an example: {', '.join(EXAMPLES)}",
    )
    add("--encoding", metavar="NAME", help="the file's encoding, if it is guessed wrongly")
    for role in ROLES:
        add(f"--{role}-column", metavar="NAME", help=f"the column of the {role}s, if its name does not say")
    add("--min-count", type=int, metavar="N", help="drop rarer words (default 5, or 1 in a small corpus)")
    add("--keep-stop-words", action="store_true", help="keep English stop words")
    add("--encoder", metavar="NAME", help=f"train BertGCN on a folder or a model such as {DEFAULT_ENCODER}")
    add("--joint", action="store_true", help="train the encoder too, through a memory bank")
    add(
        "--mix", type=float, metavar="X", help="λ, the graph's share, from 0 to 1 (default: see docs/text.md)"
    )
    add("--epochs", type=int, metavar="N", help="at most this many (default 200, or 5 joint ones)")
    add("--seed", type=int, default=0, metavar="N", help="the first seed (default 0)")
    add("--seeds", type=int, default=1, metavar="N", help="runs, from --seed up (default 1)")
    add("--device", default="auto", metavar="NAME", help="auto (the default), cpu, cuda or cuda:N")
    add("--no-baselines", action="store_true", help="leave out logistic regression and SGC")
    add("-o", "--output", metavar="OUT.csv", help="save every row with the first seed's prediction")
    add_json_argument(parser)


def run(arguments: Namespace) -> None:
    given = {name: getattr(arguments, name) for name in ("encoder", "joint", "mix", "epochs")}
    seeds = range(arguments.seed, arguments.seed + int(SEEDS.checked(arguments.seeds)))
    configs = [TextConfig(**given, seed=seed) for seed in seeds]
    if arguments.encoder is not None and not encoders_installed():
        raise InputError(INSTALL)
    if arguments.output is not None:
        check_output(arguments.output, ["csv"], [Path(arguments.corpus)])
    with showing_progress() as progress:
        corpus, start = _corpus(arguments, progress), time.perf_counter()
        text_graph = build_graph(corpus, arguments.min_count, arguments.keep_stop_words, progress)
        result = _graph_facts(text_graph)
        result["graph_seconds"] = time.perf_counter() - start
    tell(*result["notes"])
    result |= device_facts(arguments.device) | {"model": configs[0].title, "encoder": arguments.encoder}
    runs: list[dict[str, Any]] = []
    with showing_progress() as progress:
        for trained in _runs(text_graph, configs, arguments.device, progress):
            if not runs:
                words = trained.strongest_words().items()
                result["strongest_words"] = {name: [word for word, _ in found] for name, found in words}
                if arguments.output is not None:
                    write_atomically(arguments.output, trained.predictions_csv())
            runs.append(_run_facts(trained))
        result["baselines"] = {} if arguments.no_baselines else _baselines(text_graph, progress)
    if arguments.output is not None:
        tell(f"Wrote {arguments.output}")
    result |= _means(runs, corpus.metric) | metric_facts(corpus, runs) | {"seeds": len(runs), "runs": runs}
    report(arguments, result, _lines(result, corpus, arguments))


def _corpus(arguments: Namespace, progress: Progress) -> Corpus:
    """A file comes before an example of the same name."""
    name = arguments.corpus
    if name.casefold() in EXAMPLES and not os.path.isfile(name):  # noqa: PTH113
        return example_corpus(name, progress)
    if not os.path.lexists(name):
        raise InputError(f"There is no file or example called {name!r}. The examples are {some(EXAMPLES)}.")
    given = {role: getattr(arguments, f"{role}_column") for role in ROLES}
    return read_corpus(name, arguments.encoding, {role: x for role, x in given.items() if x is not None})


def _runs(
    text_graph: TextGraph, configs: list[TextConfig], device: str, progress: Progress
) -> Iterator["TextRun"]:
    from gcncore.nn.text.training import train_text

    for config in configs:

        def tagged(share: float, message: str, seed: int = config.seed) -> None:
            progress(share, f"Seed {seed}: {message}")

        yield train_text(text_graph, config, device, progress=tagged)


def _graph_facts(text_graph: TextGraph) -> dict[str, Any]:
    corpus = text_graph.corpus
    return {
        "documents": len(corpus),
        "unlabelled": len(corpus.unlabelled),
        "classes": corpus.classes.names,
        "words": len(text_graph.words),
        "document_word_edges": text_graph.document_word_edges,
        "word_word_edges": text_graph.word_word_edges,
        "majority_accuracy": corpus.majority_accuracy,
        "notes": (*corpus.notes, *text_graph.notes),
    }


def _run_facts(trained: "TextRun") -> dict[str, Any]:
    from gcncore.text.run import MIXES

    facts: dict[str, Any] = {f"{part}_accuracy": trained.accuracy(part) for part in PARTS}
    facts |= {key: getattr(trained.run, key) for key in ("epochs", "best_epoch", "seconds")}
    if trained.by_encoder is not None:
        curve = {part: trained.mix_curve(part) for part in PARTS[1:]}
        facts |= {"mix": trained.mix, "mix_curve": {"mix": MIXES.tolist(), **curve}}
        facts |= {
            "encoder_accuracy": trained.accuracy("test", 0),
            "graph_accuracy": trained.accuracy("test", 1),
        }
    return {"seed": trained.config.seed, "metrics": trained.metrics} | facts


def _baselines(text_graph: TextGraph, progress: Progress) -> dict[str, dict[str, Any]]:
    from gcncore.text.baselines import BASELINES, accuracy

    corpus = text_graph.corpus
    scores = {}
    for name, each in BASELINES.items() if len(corpus.test) else ():
        P, test = each.fit(text_graph, progress), corpus.test
        found = {"test_accuracy": accuracy(P, corpus, test), "test_score": corpus.score_of(P, test)}
        scores[name] = {"title": each.title, **found}
    return scores


def _means(runs: list[dict[str, Any]], metric: str) -> dict[str, Any]:
    means: dict[str, Any] = {"scores": {}, "spreads": {}}
    for name in (key.removesuffix("_accuracy") for key in runs[0] if key.endswith("_accuracy")):
        accuracies = [each[f"{name}_accuracy"] for each in runs]
        means[f"{name}_accuracy"], means[f"{name}_spread"] = _mean_and_spread(accuracies)
    for part in PARTS:
        scores = [each["metrics"].get(part, {}).get(metric) for each in runs]
        means["scores"][part], means["spreads"][part] = _mean_and_spread(scores)
    return means


def _mean_and_spread(values: list[Any]) -> tuple[float | None, float | None]:
    return (None, None) if None in values else (fmean(values), stdev(values) if len(values) > 1 else None)


def _lines(result: dict[str, Any], corpus: Corpus, arguments: Namespace) -> Iterator[str]:
    yield f"{result['model']} on {result['device_name']}, {counted(result['seeds'], 'seed')}."
    yield (
        f"{counted(result['documents'], 'document')}, {counted(result['words'], 'word')}, "
        f"{result['document_word_edges']:,} document–word and {result['word_word_edges']:,} word–word edges."
    )
    yield ""
    rivals = [(each["title"], percent(each["test_score"])) for each in result["baselines"].values()]
    if arguments.encoder is not None:
        curves = [each["mix_curve"]["test"] for each in result["runs"]]
        ends = {"Encoder alone (λ = 0)": 0, "GCN alone (λ = 1)": -1} if len(corpus.test) else {}
        alone = [
            (name, percent(*_mean_and_spread([each[end] for each in curves]))) for name, end in ends.items()
        ]
        rivals = [("λ", ", ".join(f"{each['mix']:g}" for each in result["runs"])), *alone, *rivals]
    yield from score_lines(result, corpus, rivals)
    yield from ("", "Strongest words")
    yield from aligned((name, " ".join(words)) for name, words in result["strongest_words"].items())
    if result["unlabelled"] and arguments.output is None:
        yield from remark(
            f"-o OUT.csv saves predictions for the {counted(result['unlabelled'], 'unlabelled row')}."
        )
