"""Columns of text in Arrow arrays, and the numbers in them as people write them."""

import re
from collections.abc import Iterable
from contextlib import suppress
from importlib import import_module
from typing import Any

import numpy as np

from gcncore.common.arrays import Booleans, Bytes, Floats, Integers
from gcncore.graph.columns import as_text

Cells = Any
"""A pyarrow array of text, or of float64 from a binary file. Null marks a cell that is not there at all."""
_PLAIN = r"[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?"
_SPACED = "[ '’\u00a0\u202f]"
_FORTRAN = r"[-+]?(?:\d+\.\d*|\.\d+)[dD][-+]?\d+"
_NUMBER = re.compile(rf"[-+−]?[.,]?\d+(?:[.,]\d*|{_SPACED}\d{{3}})*(?:[eE][-+]?\d+)?|{_FORTRAN}")
_GROUPED = r"^[-+]?[1-9]\d{{0,2}}(\{group}\d{{3}})+(\{mark}\d*)?$"
_EITHER = r"^[-+]?[1-9]\d{0,2}[.,]\d{3}$"
_CURRENCY = r"(?:[A-Z]{0,2}\p{Sc}|USD|EUR|GBP|CHF|JPY|CNY|CAD|AUD|INR|SEK|NOK|DKK|PLN|kr\.?|zł|元)"
_UNIT = rf" ?{_CURRENCY} ?| ?%\B"
_NEGATIVE = r"^\( ?([\d.,][\d.,' ’]*?) ?\)$|^([\d.,][\d.,' ’]*?) ?-$"
"""As accountants write it: (5) or 5-."""


class _Late:
    """A module that is imported on first use, so that `import gcncore` stays quick."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __getattr__(self, attribute: str) -> Any:
        return getattr(import_module(self._name), attribute)


pa, pc = _Late("pyarrow"), _Late("pyarrow.compute")


def cells_of(values: Iterable[Any]) -> Cells:
    if isinstance(values, np.ndarray) and values.dtype.kind in "iuf":
        return pa.array(values, pa.float64()) if values.dtype.kind == "f" else pa.array(values).cast("string")
    return pa.array(
        [cell if cell is None or type(cell) is str else as_text(cell) for cell in values], "string"
    )


def texts(cells: Cells) -> list[str]:
    return list(cells.cast("string").fill_null("").to_pylist())


def flags(array: Any) -> Booleans:
    return np.asarray(array.fill_null(False).to_numpy(zero_copy_only=False))


def matches(cells: Cells, pattern: str) -> Booleans:
    return flags(pc.match_substring_regex(cells.cast("string").fill_null(""), pattern))


def substitute(cells: Cells, pattern: str, replacement: str) -> Cells:
    return pc.replace_substring_regex(cells, pattern, replacement)


def is_blank(cells: Cells) -> Booleans:
    return ~flags(pc.not_equal(cells, "") if cells.type == "string" else cells.is_valid())


def filled_cells(cells: Cells) -> Cells:
    return cells.filter(~is_blank(cells))


def all_different(cells: Cells) -> bool:
    return len(cells.unique()) == len(cells)


def pick(cells: Cells, rows: Integers) -> Cells:
    """The cells at some rows, and null at −1."""
    return cells.take(pa.array(rows, mask=rows < 0))


def find(cells: Cells, among: Cells) -> Integers:
    """Where each cell first stands among others, or −1."""
    return np.asarray(pc.index_in(cells, among).fill_null(-1))


def joined(*parts: Cells) -> Cells:
    return pa.concat_arrays(parts)


def is_number(text: str) -> bool:
    """
    >>> [is_number(text) for text in ("-1e3", "0,5", "1 234.5", "NaN", "a1")]
    [True, True, True, False, False]
    """
    return len(text) < 100 and _NUMBER.fullmatch(text) is not None


def plain_numbers(cells: Cells) -> Floats:
    """The cells as numbers, with NaN for those that are blank or anything else."""
    if (values := _clean_numbers(cells)) is not None:
        return values
    if cells.type == "string":
        cells = pc.utf8_trim_whitespace(cells)
        readable = pc.match_substring_regex(cells, rf"^({_PLAIN}|{_FORTRAN}|[-+]?(?i:inf|infinity))$")
        cells = pc.replace_substring(pc.ascii_lower(pc.if_else(readable, cells, None)), "d", "e").cast(
            "float64"
        )
    return np.array(cells.to_numpy(zero_copy_only=False), dtype=float)


def _clean_numbers(cells: Cells) -> Floats | None:
    """The quick way, for a column that holds nothing but plain numbers and blanks."""
    with suppress(pa.ArrowInvalid):
        if cells.type == "string" and matches(cells[:200], f"^({_PLAIN})?$").all():
            return np.array(pc.if_else(is_blank(cells), None, cells).cast("float64"), dtype=float)
    return None


def local_numbers(cells: Cells, decimal: str | None, usual: str, seen: bool = False) -> tuple[Floats, str]:
    """Numbers as a spreadsheet shows them, and the mark if its choice is worth a note.

    Unless `decimal` is given, the cells decide. If all are like 1,234, the `usual` mark is taken,
    and if all are like 1.234, only if it is `seen` in other columns, or many stand beside the likes of 998.
    """
    if (decimal or usual) == "." and (values := _clean_numbers(cells)) is not None:
        return values, ""
    if cells.type != "string":
        return plain_numbers(cells), ""
    cells = cells.fill_null("")
    if not flags(pc.string_is_ascii(cells)).all():
        cells = pc.utf8_normalize(cells, "NFKC")  # full-width digits too
    # A column has many amounts but few shapes, such as $1,101.10, so the rules are put to the shapes.
    shaped = _with_digits(cells, np.minimum(digits := _digits(cells), ord("1"))).dictionary_encode()
    if usual == "," and matches(shaped.dictionary, r"^[-+]?1\d{0,2}$").any():
        seen = seen or matches(shaped.dictionary, _EITHER)[np.asarray(shaped.indices)].sum() >= 20
    shapes, mark = _as_plain(shaped.dictionary, decimal, usual, seen)
    values = plain_numbers(_with_digits(shapes.take(shaped.indices), digits))
    values[matches(shaped.dictionary, "%")[np.asarray(shaped.indices)]] /= 100
    return values, mark


def _as_plain(cells: Cells, decimal: str | None, usual: str, seen: bool) -> tuple[Cells, str]:
    """Numbers without units or grouping, and with a decimal point. Every digit is kept, in its order."""
    if (decimal or usual) == "." and not np.isnan(plain_numbers(filled_cells(cells))).any():
        return cells, ""
    cells = substitute(substitute(substitute(cells, "^[−–]", "-"), _UNIT, ""), _NEGATIVE, r"-\1\2")
    spaced = matches(cells, rf"^[-+]?\d{{1,3}}({_SPACED}\d{{3}})+([.,]\d*)?$")
    cells = pc.if_else(spaced, substitute(cells, _SPACED, ""), cells)
    either = matches(cells, _EITHER)
    commas = matches(cells, r"^[-+]?[\d.]*,\d+([eE][-+]?\d+)?$")
    points = matches(cells, r"^[-+]?[\d,]*\.\d+$|^[-+]?\d+(,\d{3}){2,}$")
    dotted = matches(cells, r"^[-+]?[1-9]\d{0,2}(\.\d{3}){2,}$").any() and not (points & ~either).any()
    unsure = usual if (commas & either).any() or (seen and either.any()) else "."
    mark = decimal or (
        "," if (commas & ~either).any() or dotted else "." if (points & ~either).any() else unsure
    )
    group = "." if mark == "," else ","
    grouped = matches(cells, _GROUPED.format(group=group, mark=mark))
    cells = pc.if_else(grouped, substitute(cells, rf"\{group}", ""), cells)
    doubtful = commas.any() or grouped.any() or (either.any() and not (points & ~either).any())
    return substitute(cells, ",", ".") if mark == "," else cells, mark if doubtful and not decimal else ""


def _text_bytes(cells: Cells) -> tuple[Bytes, Integers]:
    """The UTF-8 of cells that are all there, and where in it each begins and the last ends."""
    _, offsets, data = cells.buffers()
    bounds = np.frombuffer(offsets, np.int32)[cells.offset : cells.offset + len(cells) + 1]
    return np.frombuffer(data, np.uint8)[bounds[0] : bounds[-1]], bounds - bounds[0]


def _digits(cells: Cells) -> Bytes:
    text = _text_bytes(cells)[0]
    return text[text - ord("0") < 10]


def _with_digits(cells: Cells, digits: Bytes) -> Cells:
    """The cells with others in place of their digits."""
    text, bounds = _text_bytes(cells)
    text = text.copy()
    text[text - ord("0") < 10] = digits
    return pa.StringArray.from_buffers(len(cells), pa.py_buffer(bounds), pa.py_buffer(text))


def currencies(cells: Cells) -> list[str]:
    """The signs and codes of money in a column."""
    if cells.type != "string" or not matches(cells[:1000], _CURRENCY).any():
        return []
    signs = pc.utf8_trim(cells, "0123456789.,-−() \u00a0\u202f'").unique()
    return sorted(texts(signs.filter(matches(signs, f"^{_CURRENCY}$"))))


def has_fractions(values: Floats) -> bool:
    return bool((values[np.isfinite(values)] % 1).any())


def lookalikes(cells: Cells) -> list[str]:
    """Two of some distinct cells that differ only in case, kind of space, Unicode form or a final .0."""
    if not matches(cells, r"[^\x00-\x40\x5b-\x7e]|\.0$").any():
        return []
    folded = substitute(pc.utf8_lower(pc.utf8_normalize(cells, "NFKC")), r"\.0$", "")
    first = find(folded, folded)
    later = np.flatnonzero(first != np.arange(len(cells)))[:1]
    return texts(cells.take(np.r_[first[later], later]))


def share_memory_with_numpy() -> None:
    """Arrow's own allocator keeps what it frees, which near the limits is gigabytes that NumPy then lacks."""
    pa.set_memory_pool(pa.system_memory_pool())
