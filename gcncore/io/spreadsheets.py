"""Tables for spreadsheets, in which text stays text."""

import io
import re
from collections.abc import Iterable, Sequence
from math import isfinite
from typing import Any

from gcncore.columns import as_text
from gcncore.errors import InputError
from gcncore.io.escape import escape

_needs_quotes = re.compile(r'[",;\t\r\n]').search


def csv_cell(value: Any) -> str:
    if not isinstance(value, str):
        return as_text(value)
    text = escape(value)
    return '"' + text.replace('"', '""') + '"' if _needs_quotes(text) else text


def csv_bytes(lines: Iterable[str]) -> bytes:
    """UTF-8, with the byte-order mark that Excel needs if any character is not plain ASCII."""
    text = "\n".join(lines) + "\n"
    return text.encode("utf-8-sig" if re.search(r"[^ -~\t\n]", text) else "ascii")


def csv_table(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> bytes:
    return csv_bytes(",".join(map(csv_cell, row)) for part in ([header], rows) for row in part)


def xlsx_table(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> bytes:
    import xlsxwriter

    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        sheet = book.add_worksheet("Nodes")
        sheet.freeze_panes(1, 1)
        for number, row in enumerate(row for part in ([header], rows) for row in part):
            if any(_write(sheet, number, column, value) for column, value in enumerate(row)):
                raise InputError(
                    "A sheet holds 1,048,576 rows, 16,384 columns and 32,767 letters a cell. Use CSV."
                )
    return file.getvalue()


def _write(sheet: Any, row: int, column: int, value: Any) -> Any:
    """Write one cell, and return XlsxWriter's error code."""
    if not isinstance(value, str) and isfinite(value):
        return sheet.write_number(row, column, value)
    text = as_text(value)
    if text.startswith("<r>") and text.endswith("</r>"):  # XlsxWriter would take this for its own XML
        return sheet.write_rich_string(row, column, text[0], text[1], text[2:])
    return sheet.write_string(row, column, text) if text else 0
