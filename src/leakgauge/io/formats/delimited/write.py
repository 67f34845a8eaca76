"""Writes CSV and TSV in which no cell can run as a formula."""

import csv
import re
from collections.abc import Iterable
from itertools import chain
from typing import IO

from leakgauge.io.formats.text_output import as_text_stream
from leakgauge.io.tables.layout import Layout
from leakgauge.io.tables.values import cell_text

# Apostrophes that were there before get one more, so that ours can be told from them.
_FORMULA = re.compile(r"'*[\s\x00-\x1f\ufeff]*[=+\-@＝＋－＠]")
_NUMBER_OR_DASH = re.compile(r"[+-][0-9]+(?:[.,][0-9]+)*(?:[eE][+-]?[0-9]+)?%?|-")


def _escape_formula(text: str) -> str:
    """A spreadsheet takes a cell that starts with an apostrophe as text."""
    return f"'{text}" if _FORMULA.match(text) else text


def escape_unless_number(cell: str) -> str:
    return cell if _NUMBER_OR_DASH.fullmatch(cell) else _escape_formula(cell)


def unescape_formula(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def write_delimited(stream: IO[bytes], layout: Layout, rows: Iterable[list[object]]) -> None:
    is_text = [column in layout.text_columns for column in layout.columns]
    with as_text_stream(stream, "utf-8-sig" if layout.byte_order_mark else "utf-8") as file:
        writer = csv.writer(file, delimiter=layout.delimiter)
        for row in chain([layout.columns], rows):
            writer.writerow(
                cell if layout.is_restored else _escape_formula(cell) if free_text else escape_unless_number(cell)
                for cell, free_text in zip(map(cell_text, row), is_text, strict=True)
            )
