"""A corpus from a table of text, label and split."""

import csv
import io
import re
import unicodedata
import zlib
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from lzma import LZMAError
from os import PathLike
from pathlib import PurePosixPath

import numpy as np

from gcncore.common.arrays import Integers
from gcncore.common.messages import counted, some
from gcncore.common.vocabulary import called, names_an_id, plain
from gcncore.graph.columns import as_column, unknown_marks
from gcncore.io.cells import Cells, is_blank, matches, texts
from gcncore.io.contents import Grid
from gcncore.io.formats.archives import COMPRESSIONS
from gcncore.io.formats.delimited import lines_of, split_rows
from gcncore.io.options import ReadOptions, Upload
from gcncore.io.reading import load
from gcncore.io.source import Source, quoted
from gcncore.tasks.splits import PART_WORDS, TRAIN
from gcncore.text import limits
from gcncore.text.corpus import Corpus, make_corpus

COLUMNS = {
    "text": ("text", "texts", "sentence", "content", "body", "review", "message", "document"),
    "label": ("label", "labels", "class", "category", "topic", "sentiment"),
    "split": ("split",),
}
"""{role: the names that it may have, the best first}."""
ROLES = ("text", "label", "id")
"""Those whose column a user can choose."""
_LINES_ABOVE = 40


def read_corpus(
    path: str | PathLike[str], encoding: str | None = None, columns: Mapping[str, str] | None = None
) -> Corpus:
    return import_corpus(load(path), encoding, columns)


def header_of(file: Upload) -> tuple[list[str], dict[str, str]]:
    """The names of a file's columns, and {role: column} where a name suggests one."""
    header = _grid(_unpacked(Source(file.name, file.data, ReadOptions())), None).row(0)
    return header, {role: found[0] for role in ROLES if (found := _named(header, role, {}))}


def import_corpus(
    file: Upload, encoding: str | None = None, columns: Mapping[str, str] | None = None
) -> Corpus:
    """The corpus in a delimited file, compressed or not. Its `notes` list whatever was assumed.

    `columns` is {"text", "label" or "id": a column's name}, where the usual names do not serve.

    >>> file = Upload("a.csv", b"no,wish,team\\n7,Refund me,billing\\n8,It is late,delivery")
    >>> import_corpus(file, columns={"text": "wish", "label": "team", "id": "no"}).ids
    ('7', '8')
    """
    source, chosen = _unpacked(Source(file.name, file.data, ReadOptions(encoding=encoding))), columns or {}
    grid = _grid(source, chosen)
    header, body = grid.row(0), grid[1:]
    limits.DOCUMENTS.check(len(body), source.name)
    _check_widths(body, len(header))
    cells = {role: texts(body.column(place)) for role, place in _places(source, header, grid, chosen).items()}
    if empty := [row for row, text in enumerate(cells["text"]) if not text]:
        source.notes.append(
            f"{counted(len(empty), 'row has', 'rows have')} an empty text, from line {body.lines[empty[0]]}. "
            "Such a row stays in the table of predictions, but is not trained on, tested or predicted."
        )
    labels = _labels(source, cells["label"])
    parts = _parts(body, cells["split"], labels) if any(cells.get("split", ())) else None
    title = PurePosixPath(source.name).stem or "Corpus"
    return make_corpus(cells["text"], labels, parts, title=title, ids=cells.get("id"), notes=source.notes)


def _unpacked(source: Source) -> Source:
    for magic, opener in COMPRESSIONS.items():
        if re.match(magic, source.data):
            try:
                with opener(io.BytesIO(source.data)) as stream:
                    data = stream.read(limits.BYTES.most + 1)
            except (OSError, EOFError, zlib.error, LZMAError) as error:
                raise source.error("The compressed file is damaged or cut short. Pack it again.") from error
            source = replace(source, name=re.sub(r"(?i)\.(gz|bz2|xz)$", "", source.name), data=data)
            break
    limits.BYTES.check(len(source.data), source.name)
    if source.data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"PAR1")):
        raise source.error("A corpus cannot be a workbook, a zip or Parquet. Save the table as CSV.")
    if not source.data.strip():
        raise source.error("The file is empty. Give it a header, 'text,label', and a document a row.")
    return source


def _grid(source: Source, chosen: Mapping[str, str] | None) -> Grid:
    """The rows from the header on. A text may start with #, so there are no comments below the header."""
    import pyarrow.compute as pc

    lines = lines_of(source)
    skip = ~matches(lines, r"\S")
    start, separator = _header(source, lines, np.flatnonzero(~skip)[:_LINES_ABOVE], chosen)
    if above := np.count_nonzero(~skip[:start]):
        source.notes.append(f"Skipped {counted(int(above), 'line')} above the header.")
    skip[:start] = True
    all_quoted = separator == "\t" and matches(lines[start : start + 1], r'^("[^"]*"\s*)+$')[0]
    if all_quoted:
        source.notes.append("The header is in quotes, so quotes were taken to enclose cells.")
    if separator != "\t" or all_quoted:
        csv.field_size_limit(max(csv.field_size_limit(), limits.BYTES.most))
        return split_rows(source, lines, skip, separator)[0]
    rows = pc.split_pattern(lines.filter(~skip), separator)
    cells = pc.utf8_trim_whitespace(rows.flatten())
    return Grid.of(source, cells, np.diff(rows.offsets), np.flatnonzero(~skip) + 1)


def _header(
    source: Source, lines: Cells, numbers: Integers, chosen: Mapping[str, str] | None
) -> tuple[int, str]:
    """The first line, and its separator, that names both columns. With no `chosen`, any two will do."""
    tries = [
        (number, mark, line[:10_000].split(mark))
        for number, line in zip(numbers.tolist(), texts(lines.take(numbers)), strict=True)
        for mark in "\t;,|"
    ]

    def lacking(names: list[str]) -> list[str]:
        given = chosen or {}
        return [given.get(role, role) for role in ("text", "label") if not _named(names, role, given)]

    number, mark, names = min(
        tries,
        key=lambda each: (len(lacking(each[2])), len(each[2]) < 2, each[0], -len(each[2])),
        default=(0, "", []),
    )
    if (missing := lacking(names)) and (chosen is not None or len(names) < 2):
        raise source.error(
            f"There is no column called {' or '.join(map(repr, missing))}: the header reads "
            f"{some(name.strip()[:30] for name in names)}. Choose the text and label columns, or begin "
            "with a row that names them text and label, parted by commas, semicolons or tabs.",
            number + 1,
        )
    return number, mark


def _named(header: list[str], role: str, chosen: Mapping[str, str]) -> list[str]:
    """The columns that could have a role, the best first. To choose "" is to have none."""
    if role in chosen:
        exact = [name for name in header if name == chosen[role]]
        return (exact or called(header, [plain(chosen[role])])) if chosen[role] else []
    free = [name for name in header if name not in chosen.values()]
    if role == "id":  # "no" or "number" is as often a count of the rows
        return sorted(filter(names_an_id, free), key=lambda name: not plain(name).endswith("id"))[:1]
    return called(free, COLUMNS[role])


def _places(source: Source, header: list[str], grid: Grid, chosen: Mapping[str, str]) -> dict[str, int]:
    places = {}
    for role in (*COLUMNS, "id"):
        wanted = chosen.get(role) or role
        if not (found := _named(header, role, chosen)):
            if role in ("text", "label") or chosen.get(role):
                raise source.error(f"There is no column called {wanted!r}. Add one.", grid.lines[0])
            continue
        if len(found) > 1 and plain(found[0]) == plain(found[1]):
            raise source.error(f"Two columns are called {wanted!r}. Rename one.", grid.lines[0])
        if plain(found[0]) != role and role not in chosen:
            source.notes.append(f"Took the column {quoted(found[0])} as the {role}.")
        places[role] = header.index(found[0])
    if places["text"] == places["label"]:
        raise source.error("The text and the label are the same column. Choose two.")
    return places


def _check_widths(body: Grid, width: int) -> None:
    """A text that has lost its quotes would shift the cells after it."""
    filled = np.r_[0, np.cumsum(~is_blank(body.cells))]
    long = filled[body.starts + body.widths] > filled[body.starts + np.minimum(body.widths, width)]
    if long.any():
        row = int(long.argmax())
        raise body.source.error(
            f"The row has {body.widths[row]} cells and the header {width}. "
            "Put quotes round a text that holds the separator or, if that is a tab, take it out of the text.",
            body.lines[row],
        )
    if (short := body.widths < width).any():
        body.source.notes.append(
            f"{counted(int(short.sum()), 'row has', 'rows have')} fewer cells than the header, from line "
            f"{body.lines[short][0]}. The missing ones count as blank."
        )


def _labels(source: Source, cells: list[str]) -> list[str]:
    """The spellings of one label are one class, under the commonest."""
    counts = Counter(cells)
    commonest: dict[str, str] = {}
    meant = {cell: commonest.setdefault(_spelling(cell), cell) for cell, _ in counts.most_common()}
    if gaps := unknown_marks(as_column(counts)):
        source.notes.append(f"Took {some(gaps)} to mean no label. Rename it if it is a class.")
    if merged := [cell for cell in counts if meant[cell] != cell and cell not in gaps]:
        source.notes.append(f"Merged labels that only spell a commoner one differently: {some(merged)}.")
    meant |= dict.fromkeys(gaps, "")
    return [meant[cell] for cell in cells]


def _spelling(label: str) -> str:
    """Without what letter case, spacing, Unicode's forms and a closing point add.

    >>> _spelling("World  News."), _spelling("２.0"), _spelling("2.5"), _spelling("...")
    ('world news', '2', '2.5', '...')
    """
    words = " ".join(unicodedata.normalize("NFKC", label).casefold().split())
    return re.sub(r"^(-?\d+)\.0+$", r"\1", re.sub(r"(?<=\w)\.$", "", words))


def _parts(body: Grid, cells: list[str], labels: list[str]) -> Integers:
    """An unlabelled row has no part, whatever it is marked."""
    words = [plain(_spelling(cell)) if label else "train" for cell, label in zip(cells, labels, strict=True)]
    for row, word in enumerate(words):
        if word and word not in PART_WORDS:
            problem = f"The split {quoted(cells[row])} is unknown. Use train, val or test."
            raise body.source.error(problem, body.lines[row])
    if unmarked := words.count(""):
        body.source.notes.append(f"Took {counted(unmarked, 'labelled row')} with no split for training.")
    return np.array([PART_WORDS.get(word, TRAIN) for word in words], dtype=int)
