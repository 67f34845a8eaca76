"""Writes JSON and JSON Lines."""

from collections.abc import Iterable
from typing import IO

from leakgauge.formats.encodings import as_text_stream
from leakgauge.formats.table import Layout
from leakgauge.formats.values import json_line


def _json_object(layout: Layout, row: list[object]) -> str:
    return json_line(row[0] if layout.nested else dict(zip(layout.columns, row, strict=True))).rstrip()


def write_json_lines(stream: IO[bytes], layout: Layout, rows: Iterable[list[object]]) -> None:
    with as_text_stream(stream) as file:
        file.writelines(f"{_json_object(layout, row)}\n" for row in rows)


def write_json(stream: IO[bytes], layout: Layout, rows: Iterable[list[object]]) -> None:
    if not layout.is_array:
        write_json_lines(stream, layout, rows)
        return
    with as_text_stream(stream) as file:
        file.write("[")
        file.writelines(f"{',' if index else ''}\n  {_json_object(layout, row)}" for index, row in enumerate(rows))
        file.write("\n]\n")
