"""What the commands that train have in common: their options, their device and their cluster."""

from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from collections.abc import Callable, Collection, Iterable, Iterator
from concurrent.futures import Executor
from contextlib import contextmanager
from dataclasses import fields
from typing import Any

from gcncore.cli.corrections import choice, listed
from gcncore.cli.terminal import tell
from gcncore.common.limits import Parameter
from gcncore.common.messages import InputError, counted
from gcncore.graph.value import PREPARATIONS
from gcncore.models.catalog import MODELS, REMEDIES
from gcncore.models.config import PARAMETERS, SWITCHES, TrainConfig, seed_range
from gcncore.propagation.messages import ACTIVATIONS
from gcncore.propagation.operators import PROPAGATIONS
from gcncore.tasks.config import COMMUNITIES, FEATURES, RANDOM, TARGETS, TASK_PARAMETERS
from gcncore.tasks.metrics import METRICS
from gcncore.tasks.target import NoTarget


def add_training_arguments(parser: ArgumentParser, seeds: int, without: Collection[str] = ()) -> None:
    """`without` names the numeric settings that a command decides in another way."""
    add = parser.add_argument_group("training", "What is not given follows the model's paper.").add_argument
    add("--model", **choice(MODELS, "the model (default gcn)"))
    add("--propagation", **choice(PROPAGATIONS, "the GCN's operator"))
    add("--remedy", dest="remedies", action="append", **choice(REMEDIES, "a help at depth (may be repeated)"))
    add("--activation", **choice(ACTIVATIONS, "the function between layers"))
    add("--seeds", type=int, default=seeds, metavar="N", help=f"runs, from --seed up (default {seeds})")
    add("--device", default="auto", metavar="NAME", help="auto (the default), cpu, cuda or cuda:N")
    for name, label in SWITCHES.items():
        add(_flag(name), action=BooleanOptionalAction, help=f"{label[0].lower()}{label[1:]}")
    _add_numbers(add, (each for each in PARAMETERS.values() if each.name not in without))
    add_task_arguments(parser)


def add_task_arguments(parser: ArgumentParser) -> None:
    task = parser.add_argument_group("what is learned")
    labels = task.add_mutually_exclusive_group().add_argument
    labels("--labels", metavar="ATTRIBUTE", help="the column to learn (default: the graph's own labels)")
    labels("--communities", action="store_true", help="learn communities detected from the edges")
    add = task.add_argument
    add("--target-kind", **choice(TARGETS, "whether the labels are classes or a quantity", "KIND"))
    add("--unlabelled", type=listed, metavar="A,B", help="marks for no label, in place of NA, ? and so on")
    add("--balanced", action=BooleanOptionalAction, help="count rare classes as much as common ones")
    add("--features", **choice(FEATURES, "what the network is told of each node", "KIND"))
    add("--keep", type=listed, metavar="A,B", help="columns to use even if a rule leaves them out")
    add("--leave-out", type=listed, metavar="A,B", help="columns not to use")
    add("--categories", type=listed, metavar="A,B", help="columns of numbers that are codes for categories")
    add("--split", metavar="NAME", help=f"which of the graph's splits to use, or {RANDOM!r}")
    add("--train-nodes", type=listed, metavar="A,B,C", help="the ids of the nodes to train on")
    _add_numbers(add, TASK_PARAMETERS.values())
    add("--preparation", **choice(PREPARATIONS, "the defaults (paper for an example, else table)"))


def _add_numbers(add: Callable[..., object], parameters: Iterable[Parameter]) -> None:
    for each in parameters:
        whole = isinstance(each.default, int)
        help = f"{each.label[0].lower()}{each.label[1:]}, from {each.low:,} to {each.high:,}"
        add(_flag(each.name), type=int if whole else float, metavar="N" if whole else "X", help=help)


def training_config(arguments: Namespace) -> TrainConfig:
    """The settings that were given, checked. One that the model has no use for gets a remark."""
    values = {each.name: getattr(arguments, each.name, None) for each in fields(TrainConfig)}
    given = {name: value for name, value in values.items() if value is not None}
    if arguments.communities:
        given["labels"] = COMMUNITIES
    config = TrainConfig(**given)
    seed_range(config, arguments.seeds)
    resolved = config.resolved()
    for name in (name for name in given if getattr(resolved, name) is None):
        tell(f"{_flag(name)} has no effect on this model with these remedies.")
    return config


def device_facts(name: str) -> dict[str, str]:
    """{"device": "cpu" or "cuda", "device_name": the same with the card's name}. This loads torch."""
    from gcncore.nn.devices import choose_device, describe

    device = choose_device(name)
    return {"device": device.type, "device_name": describe(device)}


@contextmanager
def naming_label_flags() -> Iterator[None]:
    """Where the library asks for other labels, say how the command line gives them."""
    try:
        yield
    except NoTarget as error:
        raise InputError(f"{error.cause} The flags are --labels ATTRIBUTE and --communities.") from error


def score_text(metric: str, value: float | None, spread: float | None, seeds: int) -> str:
    return "no nodes" if value is None else METRICS[metric].text(value, spread if seeds > 1 else None)


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")


CONNECT_SECONDS = 10.0


@contextmanager
def cluster_executor(address: str) -> Iterator[Executor]:
    """The workers of the scheduler at an address. Leaving cancels whatever they have not finished."""
    try:
        from distributed import Client, KilledWorker
    except ImportError as error:
        raise InputError(
            "--scheduler needs Dask. Install gcncore with its extra, 'gcncore[cluster]'."
        ) from error
    if not address.strip():  # Dask would start a cluster of its own
        raise InputError("--scheduler needs an address, such as tcp://127.0.0.1:8786.")
    try:
        client: Any = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise InputError(
            f"No Dask scheduler answers at {address!r} ({error}). Give the address that it prints."
        ) from error
    with client:
        workers = len(client.nthreads())
        tell(f"The cluster has {counted(workers, 'worker')}." + ("" if workers else " Waiting for one."))
        try:
            yield client.get_executor(pure=False)
        except KilledWorker as error:
            raise InputError(
                "Several workers died on the same run. Give them more memory, or use a smaller model."
            ) from error
