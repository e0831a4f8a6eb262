"""Node attributes: any sequence as a column of numbers or of text, and a column as classes."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from itertools import count
from numbers import Real
from typing import Any
from unicodedata import normalize

import numpy as np

from gcncore.common import vocabulary
from gcncore.common.arrays import Column, Floats, Integers, frozen

_UNKNOWN = {
    *("na", "n/a", "n.a.", "#n/a", "<na>", "nan", "null", "?", "??", "-", "--", "–", "—"),
    *("unknown", "unk", "unlabelled", "unlabeled", "missing", "not known", "tbd"),
    *("\\n", ".", "(blank)", "(null)", "undefined", "not available", "k.a.", "unbekannt", "#nv"),
}
_DEGREES = {"low", "mild", "minor", "slight", "light", "some", "partial", "moderate", "medium", "basic"}
YES = {
    *("1", "true", "yes", "y", "t", "ja", "oui", "sí", "si", "sì", "sim", "да", "是"),
    *("wahr", "vrai", "verdadero", "verdadeiro", "vero", "waar", "истина"),
}
NO = {
    *("0", "false", "no", "n", "f", "nein", "nee", "nej", "non", "não", "нет", "否"),
    *("falsch", "faux", "falso", "onwaar", "ложь"),
}
MANY_VALUES = 50
"""Numbers with more different values than this are a quantity."""
INTERVAL = r"^\([^,]+,[^,]+\]$|^\[[^,]+,[^,]+\)$"
"""A band such as (20, 40], as pandas and R cut them. It is one value, and no list."""
_GAP_CODES = (-99, -999, -9999)
_SENTINELS = (-1, -8, -9, -100, *_GAP_CODES)


@dataclass(frozen=True, eq=False)
class Classes:
    """A class for each node: `names[codes[i]]`, with code −1 where a node has none."""

    codes: Integers
    names: tuple[str, ...]


def as_text(value: object) -> str:
    """A cell or an id as text.

    >>> [as_text(value) for value in (1.0, 2.5, "007", None, float("nan"))]
    ['1', '2.5', '007', '', '']
    """
    if isinstance(value, float | np.floating):
        return "" if np.isnan(value) else str(value).removesuffix(".0")
    return "" if value is None else str(value)


def as_column(values: Iterable[Any]) -> Column:
    """Read-only float64 if every value is a number or None, else text. Text is never parsed."""
    if isinstance(values, np.ndarray) and values.dtype.kind == "f":
        return frozen(values.astype(np.float64))
    cells = values.tolist() if isinstance(values, np.ndarray) and values.dtype == object else list(values)
    if set(map(type, cells)) == {str}:
        return frozen(np.array(cells, dtype=object))
    if all(cell is None or _fits_a_float(cell) for cell in cells):
        return frozen(np.array(cells, dtype=np.float64))
    return frozen(np.array([as_text(cell) for cell in cells], dtype=object))


def is_numeric(column: Column) -> bool:
    return column.dtype.kind == "f"


def classes_of(column: Column) -> Classes:
    """The distinct values of a column in natural order.

    >>> classes = classes_of(as_column(["c10", "", "c2", "c10"]))
    >>> classes.names, classes.codes.tolist()
    (('c2', 'c10'), [1, -1, 0, 1])
    """
    if is_numeric(column):
        values = np.unique(column[~np.isnan(column)])
        codes = np.where(np.isnan(column), -1, np.searchsorted(values, column))
        return Classes(frozen(codes), tuple(as_text(value) for value in values))
    names = sorted(set(column.tolist()) - {""}, key=natural_order)
    code_of = {name: code for code, name in enumerate(names)} | {"": -1}
    return Classes(frozen(np.fromiter(map(code_of.get, column.tolist()), np.int64)), tuple(names))


def natural_order(text: str) -> tuple[str, str]:
    """A sort key that puts "c2" before "c10"."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), text.casefold()), text


def _fits_a_float(cell: object) -> bool:
    if isinstance(cell, int | np.integer):
        return not isinstance(cell, bool) and abs(int(cell)) <= 2**53
    return isinstance(cell, Real)


def is_free_text(column: Column) -> bool:
    """Whether a long column has another text in nearly every row. It is quick to tell."""
    return not is_numeric(column) and len(set(column.tolist())) > max(0.9 * len(column), 1000)


def unknown_marks(column: Column) -> tuple[str, ...]:
    """The values in a column that stand for "unknown". −1 does beside two or more numbers from 0 up.

    `None` is a class beside a single other, beside degrees such as Mild, or where blanks mark the unknown.

    >>> [unknown_marks(as_column(cells)) for cells in (["a", "N/A", "?"], [-1, 0, 1], [-1, 1])]
    [('?', 'N/A'), ('-1',), ()]
    """
    if is_numeric(column):
        return _sentinels(np.unique(column[~np.isnan(column)]))
    given = {cell.strip() for cell in set(column.tolist())}
    cells = given - {""}
    marks = {cell for cell in cells if cell.casefold() in _UNKNOWN}
    if len(cells) > 2 and all(re.fullmatch("[A-Z]{2}", cell) for cell in cells):
        marks.discard("NA")  # among codes it is North America, or Namibia
    if "+" in cells:
        marks -= {"-", "–"}
    numbers = _parsed(rest := cells - marks - {"None"})
    graded = not _DEGREES.isdisjoint(map(str.casefold, rest))
    only_blanks = "" in given and not marks and numbers is None
    if len(rest) > 1 and not graded and not only_blanks:
        marks |= cells & {"None"}
    if numbers is not None:
        return (*sorted(marks), *_sentinels(np.unique([*numbers.values()])))
    among_words = len(rest) > 2 and not any(_parsed([cell]) for cell in rest - {"-1"})
    return tuple(sorted(marks | (rest & {"-1"}) if among_words else marks))


def numbers_of(column: Column, marks: Collection[str] | None = None) -> Floats | None:
    """A column as numbers, with NaN for a blank or one of the `marks`; or None if it holds other text.

    Without `marks`, words for "unknown" are gaps, and every number counts.

    >>> numbers_of(as_column(["1.5", "?", ""])).tolist(), numbers_of(as_column(["1", "one"]))
    ([1.5, nan, nan], None)
    """
    if is_numeric(column):
        gaps = ~np.isfinite(column) | np.isin(column, [*(_parsed(marks or ()) or {}).values()])
        return np.where(gaps, np.nan, column)
    unknown = _UNKNOWN | {"none"} if marks is None else {_spelling(mark) for mark in marks}
    if _parsed(cell for cell in column[:5] if cell.strip() and _spelling(cell) not in unknown) is None:
        return None
    numbers = _parsed(
        cell for cell in set(column.tolist()) if cell.strip() and _spelling(cell) not in unknown
    )
    return np.array([numbers.get(cell, np.nan) for cell in column]) if numbers else None


def measurements_of(column: Column) -> Floats | None:
    """A feature's `numbers_of`, in which a code like −999 far below the rest is a gap too.

    >>> measurements_of(as_column([31, -999, 58, -1])).tolist()
    [31.0, nan, 58.0, -1.0]
    """
    numbers = numbers_of(column)
    if numbers is None or not (coded := np.isin(numbers, _GAP_CODES)).any():
        return numbers
    rest = numbers[~coded & ~np.isnan(numbers)]
    return np.where(coded & (numbers < 3 * rest.min(initial=0)), np.nan, numbers)


def is_quantity(name: str, column: Column, marks: Collection[str] | None = None) -> bool:
    """Whether a column holds numbers with fractions, or many different ones under a name unlike `class`."""
    numbers = numbers_of(column, unknown_marks(column) if marks is None else marks)
    if numbers is None:
        return False
    values = np.unique(numbers[~np.isnan(numbers)])
    coded = vocabulary.plain(name) in ("class", "classlabel", *vocabulary.GROUPING)
    return bool((values % 1).any() or (len(values) > MANY_VALUES and not coded))


def tidy_classes(column: Column, marks: Collection[str] | None = None) -> Classes:
    """A column's classes as people type them: case and stray spaces split none, and `marks` are no class.

    The marks are by default the `unknown_marks`. A class goes by its commonest spelling.

    >>> classes = tidy_classes(as_column(["oak", " Oak", "NA", "elm", "oak"]))
    >>> classes.names, classes.codes.tolist()
    (('elm', 'oak'), [1, 1, -1, 0, 1])
    """
    if is_numeric(column):
        numbers = numbers_of(column, unknown_marks(column) if marks is None else marks)
        return classes_of(column if numbers is None else numbers)
    code_of = defaultdict[str, int](count().__next__)
    codes = np.fromiter(map(code_of.__getitem__, column.tolist()), np.int64, len(column))
    commonest = np.argsort(-np.bincount(codes), kind="stable")
    cells = np.array([*code_of], dtype=object)[commonest]
    marks = unknown_marks(cells) if marks is None else marks
    if (meant := numbers_of(cells, marks)) is None:
        names = dict.fromkeys(["", *map(_spelling, marks)], "")
        if (spellings := set(map(_spelling, cells)) - names.keys()) <= YES | NO:
            for answer in (YES & spellings, NO & spellings):
                names |= dict.fromkeys(
                    answer, next((cell.strip() for cell in cells if _spelling(cell) in answer), "")
                )
        meant = np.array(
            [names.setdefault(_spelling(cell), " ".join(cell.split())) for cell in cells], object
        )
    classes = classes_of(meant)
    return Classes(frozen(classes.codes[np.argsort(commonest)][codes]), classes.names)


def _spelling(cell: str) -> str:
    return " ".join(normalize("NFKC", cell).casefold().split())


def _sentinels(values: Floats) -> tuple[str, ...]:
    """Of some distinct numbers: codes like −999 far below the rest, and −1 if the rest are from 0 up."""
    codes, rest = values[np.isin(values, _SENTINELS)], values[~np.isin(values, _SENTINELS)]
    if len(rest) < 2:
        return ()
    return tuple(as_text(code) for code in codes if rest[0] >= 0 or code < min(-1, 3 * rest[0]))


def _parsed(cells: Iterable[str]) -> dict[str, float] | None:
    """None unless every cell is a number. Codes like 007 are not."""
    numbers = {}
    for cell in cells:
        if not re.fullmatch(r"\s*[-+]?((0|[1-9]\d{0,14})(\.\d*)?|\.\d+)([eE][-+]?\d{1,2})?\s*", cell):
            return None
        numbers[cell] = float(cell)
    return numbers
