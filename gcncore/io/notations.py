"""Lines that are typed, pasted or printed by a program, rewritten as the rows of a table."""

import re

from gcncore import limits
from gcncore.io.cells import Cells, cells_of, substitute, texts
from gcncore.io.source import Source, quoted

_NAME = r"[^,;\t|]+"
_ARROW = r" *(?:<?-+>|-{2,}|[→↔]) *| +[-–—] +"
_PAIR = r"(?:\w++ ?-+>? ?\w++|\d++ \d++|\(\w++, ?\w++\))"
_DICTIONARY = r"[ ,;\t]\{('.*)?\}$"
_REWRITES = (
    # (what every line looks like, what to replace, with what)
    (r"[(\[][^()\[\]]+[)\]],?", r"^\s*[(\[]|[)\]],?\s*$", ""),  # (a, b)
    (r"'[^']+' *[,;\t] *'[^']+'[^']*", r"^\s*'([^']+)' *([,;\t]) *'([^']+)'", r'"\1"\2"\3"'),
    (r'"[^"]+[,;][^"]+"', r'^\s*"|"\s*$', ""),  # Excel saves a table that it opened as one column
    (rf"{_NAME}，{_NAME}", "，", "\t"),
    (rf"(?!\S+ +\S+ +\S+ +[\d.]+$){_NAME}?(?:{_ARROW}){_NAME}", rf"^(.+?)(?:{_ARROW})", "\\1\t"),
    (r"[^-,;|\s]+-[^-,;|\s]+", "-", "\t"),
)


def as_lines(lines: Cells) -> Cells:
    """Edges that were typed on one line, such as `a-b, b-c, c-d`, each on its own."""
    text = "\n".join(texts(lines)).strip() if len(lines) <= 2 and lines.nbytes < 100_000 else ""
    typed = re.fullmatch(rf"(?:{_PAIR}[,;] *){{2,}}{_PAIR}", text)
    return cells_of(re.findall(_PAIR, text)) if typed else lines


def as_rows(source: Source, lines: Cells, sample: list[str]) -> tuple[Cells, list[str]]:
    """The lines of a graph's file and a sample of them, with a separator in place of any other notation."""
    starts = [line[:1000].strip() for line in sample]
    if any(re.search(_DICTIONARY, line) for line in starts[:2]):
        _check_networkx(source, starts)
        steps = [(r"\{(?:.*, )?'weight': (?:np\.\w+\()?'?([^,)}']*).*\}$", r"\1"), (_DICTIONARY, "")]
    elif starts and all(re.fullmatch(r"[^:,;\t]+:([ \t].*)?", line) for line in starts):  # a: b, c
        source.found["format"] = "adjacency-list"
        mark = r":(\s|$)|[,;]" if re.search("[,;]", "".join(starts)) else r":(\s|$)|\s+"
        steps = [(mark, "\t")]
    else:
        fitting = (step for every, *step in _REWRITES if all(re.fullmatch(every, line) for line in starts))
        steps = [(old, new) for old, new in fitting][: bool(starts)]
    for old, new in steps:
        limits.CELLS.check(source.data.count(b" "), source.name)
        lines, sample = substitute(lines, old, new), texts(substitute(cells_of(sample), old, new))
    return lines, sample


def _check_networkx(source: Source, starts: list[str]) -> None:
    """NetworkX writes `a b {'weight': 2}`, and does not quote names."""
    for line in starts:
        ends = re.sub(_DICTIONARY, "", line)
        if ends != line and line[len(ends)] == " " and len(ends.split()) != 2:
            raise source.error(
                f"{quoted(ends)} is not two names with a space between them. "
                "Save the graph with write_edgelist(G, path, delimiter=';'), or as GraphML."
            )
