"""The apostrophe that keeps a CSV cell from being taken as a formula or a comment, or losing its spaces."""

import re

from gcncore.io.cells import Cells, matches, substitute

_SPACE = "\t-\r\x1c- \x85\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000"
_START = f"'*[-=+@#%\ufeff{_SPACE}]"
_END = f"[{_SPACE}]'*"
_starts_badly, _ends_badly = re.compile(_START).match, re.compile(rf"{_END}\Z").search
_is_negative = re.compile(r"-[0-9]+(\.[0-9]+)?").fullmatch


def escape(text: str) -> str:
    """
    >>> [escape(text) for text in ("=1+1", "'=1+1", "a ", "-1", "'s-Hertogenbosch")]
    ["'=1+1", "''=1+1", "'a '", '-1', "'s-Hertogenbosch"]
    """
    if _ends_badly(text):
        return f"'{text}'"
    return f"'{text}" if _starts_badly(text) and not _is_negative(text) else text


def unescape(cells: Cells) -> tuple[Cells, int]:
    """The cells as they were before `escape`, and how many it had changed."""
    pattern = f"(?s)^'(?:(.*{_END})'|({_START}.*))$"
    count = int(matches(cells, pattern).sum())
    return substitute(cells, pattern, r"\1\2") if count else cells, count
