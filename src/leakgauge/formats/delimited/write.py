"""Writes CSV and TSV in which no cell can run as a formula."""

import csv
from collections.abc import Iterable
from itertools import chain
from typing import IO

from leakgauge.formats.encodings import as_text_stream
from leakgauge.formats.table import Layout
from leakgauge.formats.values import cell_text, escape_formula, escape_unless_number


def write_delimited(stream: IO[bytes], layout: Layout, rows: Iterable[list[object]]) -> None:
    is_text = [column in layout.text_columns for column in layout.columns]
    with as_text_stream(stream, "utf-8-sig" if layout.byte_order_mark else "utf-8") as file:
        writer = csv.writer(file, delimiter=layout.delimiter)
        for row in chain([layout.columns], rows):
            writer.writerow(
                cell if layout.is_restored else escape_formula(cell) if free_text else escape_unless_number(cell)
                for cell, free_text in zip(map(cell_text, row), is_text, strict=True)
            )
