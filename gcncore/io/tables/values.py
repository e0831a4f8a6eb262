"""What the cells of a node table hold: numbers with gaps, lists of numbers, or one-hot classes."""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping

import numpy as np

from gcncore.common import limits
from gcncore.common import vocabulary as words
from gcncore.common.arrays import Booleans, Column, Floats
from gcncore.common.messages import counted, some
from gcncore.graph.columns import INTERVAL
from gcncore.graph.vectors import Block, block_of
from gcncore.io.cells import (
    Cells,
    currencies,
    find,
    has_fractions,
    is_blank,
    matches,
    pc,
    plain_numbers,
    substitute,
    texts,
)
from gcncore.io.contents import Table
from gcncore.io.source import quoted

_GAP = (
    r"(?i)^(|na|nan|n/a|n\.a\.|<na>|null|nil|none|unknown|missing|unlabell?ed|\.|\?+|[-–—]+"
    r"|#(n/a|div/0!|name\?|null!|num!|ref!|value!))$"
)
_ACCOUNTING_ZERO = r"^(\p{Sc} *[-–—]+|[-–—]+ *\p{Sc})$"
_ENTRY = r"(?:[-+]?(?:(?:0|[1-9]\d*)(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?|(?i:nan|na|none|null))"
_LIST = rf"^(?:{_ENTRY}(?:[,;|\s]+{_ENTRY})*)?$"
_WRAPPING = r"np\.\w+|^(?:array|tensor|c)\(|,\s*dtype=[\w.]+|[\[\](){}'\"]"
_MEASUREMENT = r"^[-+−]?\d[\d.,' ]*?([\pL°][\pL°/²³]{0,7})$"
_FLAGS = {"true": True, "yes": True, "x": True, "false": False, "no": False, "": False}
_MEMBER = re.compile(r"(.+?)(?:[_=:. -]+(.+)|(\d+))")


def numeric_columns(table: Table, text: Collection[str] = (), *, exact: bool = False) -> dict[str, Floats]:
    """The columns of numbers and gaps. If the table is `exact`, no word stands for a gap."""
    found = {}
    for name, cells in table.columns.items():
        if cells.type != "string":
            found[name] = plain_numbers(cells)
        elif name not in text and (values := _numbers(table, name, exact)) is not None:
            found[name] = values
    return found


def _numbers(table: Table, name: str, exact: bool) -> Floats | None:
    """Codes like 007, and whole numbers too long for a float, are text."""
    if not exact and (unit := _unit(table.columns[name])):
        bare = table.updated({name: substitute(table.columns[name], f" *{re.escape(unit)}$", "")})
        if bare.share_of_numbers(name) > 0.5 and (values := _numbers(bare, name, exact)) is not None:
            table.source.note(f"Read {name!r} as numbers, without the unit {unit!r}.")
            return values
        return None
    cells = table.columns[name]
    start = table.updated({name: cells[:200].unique()})
    if not start.share_of_numbers(name) and len(start.columns[name]) > 50:
        return None  # lists or prose, which need not be read to the end
    values, doubts = table.parsed(name)
    if matches(cells.filter(values == np.floor(values)).unique(), r"^0\d+$|^\d{17,}$").any():
        return None
    if doubts and _lists_classes(table, name):
        return None
    strays = cells.filter(gaps := np.isnan(values)).unique()
    if (zeros := matches(strays, _ACCOUNTING_ZERO)).any():
        dashes = find(cells, strays.filter(zeros)) >= 0
        values, gaps, strays = np.where(dashes, 0, values), gaps & ~dashes, strays.filter(~zeros)
    strays = strays.filter(~matches(strays, "^(NaN)?$" if exact or gaps.all() else _GAP))
    if len(strays):
        odd, known = find(cells, strays) >= 0, values[~gaps]
        measured = len(np.unique(known)) > (5 if has_fractions(known) else 20)
        if exact or not measured or len(strays) > 3 + len(known) / 100 or odd.sum() > len(known):
            if odd.sum() < len(known) / 2:
                value = quoted(table.cell(name, int(odd.argmax())))
                table.source.note(f"Kept the column {name!r} as text, because it holds {value}.")
            return None
        listed, count = some(cell[:30] for cell in texts(strays[:6])), counted(int(odd.sum()), "cell")
        table.source.note(f"Took {listed} for gaps among the numbers of {name!r} ({count}).")
    table.source.notes.extend(doubts)
    return values


def _unit(cells: Cells) -> str:
    """What follows the number in every measurement, as in 61.2 kg. A few different ones are categories."""
    if not matches(cells[:200], r"^[-+−]?\d.*\D$").any():  # the class of all letters is slow to compile
        return ""
    measured = (kinds := cells.unique()).filter(matches(kinds, _MEASUREMENT))
    units = texts(substitute(measured, _MEASUREMENT, r"\1").unique())
    return units[0] if len(units) == 1 and len(measured) > 10 and not currencies(measured) else ""


def _lists_classes(table: Table, name: str) -> bool:
    """Whether "1,3" is two classes and not 1.3: both also stand alone, and no cell says "1,1"."""
    cells = table.columns[name]
    if len(kinds := cells.unique()) > 2000 or not matches(kinds, ",").any():
        return False
    lists = [cell.split(",") for cell in texts(kinds) if "," in cell]
    alone, named = set(texts(kinds)), words.plain(name) in words.LABEL and words.plain(name) != "target"
    if table.source.options.decimal or not all(len({*each}) == len(each) for each in lists):
        return False
    if named:
        return all(re.fullmatch(r"0|[1-9]\d?", part) for each in lists for part in each)
    return len({each[-1] for each in lists}) > 1 and all(alone.issuperset(each) for each in lists)


def list_block(table: Table, name: str) -> Block | None:
    """The features in a column whose cells are lists of numbers, as programs print them."""
    cells = table.columns[name]
    start = cells.filter(~is_blank(cells))[:100]
    start = start.filter(~matches(start, _GAP))
    if not matches(start, r"^\[|\d\W*[,;|\s]\W*\d").any() or table.share_of_numbers(name) > 0.9:
        return None
    if matches(start, INTERVAL).any():
        return None
    if matches(start, r"^\+?\d+( \d{2,})* \d{3,}$").all() and len(pc.utf8_length(start).unique()) == 1:
        return None  # telephone or account numbers
    if (cut := matches(start, r"^(array\(|tensor\()?\[[^a-df-z]*\d\.?[,\s]+\.\.\.")).any():
        problem = f"The vectors in {name!r} were cut short when they were printed, as in"
        raise table.source.error(
            f"{problem} {quoted(start.filter(cut)[0].as_py())}. Save them with tolist()."
        )
    if not matches(_bare(start), _LIST).all() or _lists_classes(table, name):
        return None
    bare = _bare(pc.if_else(matches(cells, _GAP), "", cells))
    if not (listed := matches(bare, _LIST)).all():
        value = quoted(table.cell(name, int(listed.argmin())))
        table.source.note(f"Kept the column {name!r} as text, because it holds {value}.")
        return None
    limits.CELLS.check(pc.sum(pc.count_substring_regex(bare, r"[,;|\s]+")).as_py() or 0, table.source.name)
    lists = pc.ascii_split_whitespace(substitute(pc.if_else(is_blank(bare), None, bare), "[,;|]", " "))
    lengths = np.asarray(pc.list_value_length(lists).fill_null(0))
    if not lengths.any():
        return None
    if lengths[lengths > 0].min() == lengths.max():
        limits.CELLS.check(len(lengths) * int(lengths.max()), table.source.name)
    return block_of(name, lengths, plain_numbers(lists.flatten()))


def one_hot_cells(table: Table, name: str) -> Floats | None:
    """The classes, counted from 0, in a column of vectors like [0, 1, 0]."""
    if not matches(table.columns[name], r"^(\[[01., ]{5,}\])?$").all():
        return None
    if (block := list_block(table, name)) is None or len(block.places) < 2:
        return None
    X = np.nan_to_num(block.matrix.toarray())
    return np.where(X.any(axis=1), X.argmax(axis=1), np.nan) if X.sum(axis=1).max() == 1 else None


def _bare(cells: Cells) -> Cells:
    """Lists without their brackets. Where spaces or semicolons part the numbers, a comma is decimal."""
    cells = pc.utf8_trim(substitute(cells, _WRAPPING, ""), ",; \n")
    decimal = matches(cells, r"\d,\d+[;\s]+-?\d").any() and not matches(cells, r"\.|,\s|,\d+,").any()
    return substitute(cells, ",", ".") if decimal else cells


def one_hot_groups(columns: Mapping[str, Column]) -> dict[str, dict[str, str]]:
    """{stem: {column: class}} for flags like class_ash and class_elm, of which no node has two.

    Flags that share no stem may be one group too, whose stem is "". If the stem names a target, a node may
    have several.
    """
    stems = defaultdict[str, dict[str, str]](dict)
    raised = {name: found for name, column in columns.items() if (found := _flag(column)) is not None}
    for name in raised:
        if match := _MEMBER.fullmatch(name):
            stems[match[1]][name] = match[2] or match[3]
    stems[""] = {name: name for name in raised}
    return {
        stem: group for stem, group in stems.items() if _one_attribute([raised[name] for name in group], stem)
    }


def folded(columns: Mapping[str, Column], group: Mapping[str, str]) -> Column:
    """The class whose flag is raised, or a blank, or several as "ash;oak"."""
    classes = np.full(len(next(iter(columns.values()))), "", dtype=object)
    for name, value in group.items():
        classes[_flag(columns[name])] += f";{value}"
    return np.array([cell[1:] for cell in classes], dtype=object)


def _flag(column: Column) -> Booleans | None:
    if column.dtype.kind == "f":
        return np.asarray(column == 1) if ((column == 0) | (column == 1) | np.isnan(column)).all() else None
    meanings = {cell: _FLAGS.get(cell.casefold()) for cell in set(column[:100])}
    if None not in meanings.values():
        meanings = {cell: _FLAGS.get(cell.casefold()) for cell in set(column)}
    return None if None in meanings.values() else np.fromiter(map(meanings.get, column), bool)


def _one_attribute(raised: list[Booleans], stem: str) -> bool:
    """Rare flags are exclusive by chance, so unless their stem names a class, most nodes must have one."""
    if len(raised) < 2 or not (counts := np.sum(raised, axis=0)).any():
        return False
    usual = words.plain(stem) in words.GROUPING or counts.sum() >= max(len(counts) / 2, 10)
    return words.plain(stem) in words.TARGET or bool(usual and counts.max() == 1)
