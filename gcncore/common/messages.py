"""What the user is told: errors, progress, and counts and lists in words."""

from collections.abc import Callable, Iterable, Mapping
from itertools import islice
from typing import TypeVar


class InputError(ValueError):
    """A file, graph or setting that cannot be used. The message names the cause and the way out.

    >>> issubclass(InputError, ValueError)
    True
    """


class Diverged(InputError):
    """A training whose loss is no longer a number."""


Progress = Callable[[float, str], None]
"""Called with the share done (0 to 1) and a few words. It stops the work by raising."""


def silent(share: float, message: str) -> None:
    """The default `Progress`: report to nobody."""


Entry = TypeVar("Entry")


def counted(number: int, noun: str, plural: str = "") -> str:
    """A count with its noun.

    >>> counted(1, "node"), counted(2708, "node"), counted(3, "class", "classes")
    ('1 node', '2,708 nodes', '3 classes')
    """
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def some(items: Iterable[str], most: int = 5) -> str:
    """The first few items, quoted.

    >>> some("abc", most=2)
    "'a', 'b', …"
    """
    first = [repr(item) for item in islice(items, most + 1)]
    return ", ".join(first if len(first) <= most else [*first[:most], "…"])


def look_up(table: Mapping[str, Entry], name: str, noun: str) -> Entry:
    """A table's entry, or an error that lists the choices."""
    if name not in table:
        choices = f"Choose from {some(table, most=30)}." if table else "There are none to choose from."
        raise InputError(f"There is no {noun} called {name!r}. {choices}")
    return table[name]
