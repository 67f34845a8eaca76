"""The formats that are plain text, always in UTF-8."""

import csv
import gzip
import io
import json
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import IO

from leakgauge.io.layout import Layout
from leakgauge.results.lines import json_line

_FORMULA = re.compile(r"[\s\x00-\x1f\ufeff]*[=+\-@＝＋－＠]")
_NUMBER_OR_DASH = re.compile(r"[+-][0-9]+(?:[.,][0-9]+)*(?:[eE][+-]?[0-9]+)?%?|-")


@contextmanager
def _created(path: Path, encoding: str = "utf-8") -> Iterator[IO[str]]:
    with path.open("wb") as file:
        # No name and no time in the gzip header: the same run gives the same bytes.
        stream = gzip.GzipFile("", "wb", fileobj=file, mtime=0) if path.suffix == ".gz" else file
        with io.TextIOWrapper(stream, encoding, newline="") as text:
            yield text


def cell_text(value: object) -> str:
    if value is None:
        return ""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _inert(text: str) -> str:
    """A spreadsheet takes a cell that starts with an apostrophe as text."""
    return f"'{text}" if _FORMULA.match(text) else text


def write_delimited(path: Path, layout: Layout, rows: Iterable[list[object]]) -> None:
    is_text = [column in layout.text_columns for column in layout.columns]
    with _created(path, "utf-8-sig" if layout.byte_order_mark else "utf-8") as file:
        writer = csv.writer(file, delimiter=layout.delimiter)
        for row in chain([layout.columns], rows):
            writer.writerow(
                cell if not free_text and _NUMBER_OR_DASH.fullmatch(cell) else _inert(cell)
                for cell, free_text in zip(map(cell_text, row), is_text, strict=True)
            )


def _json_object(layout: Layout, row: list[object]) -> str:
    return json_line(dict(zip(layout.columns, row, strict=True))).rstrip()


def write_json_lines(path: Path, layout: Layout, rows: Iterable[list[object]]) -> None:
    with _created(path) as file:
        file.writelines(f"{_json_object(layout, row)}\n" for row in rows)


def write_json(path: Path, layout: Layout, rows: Iterable[list[object]]) -> None:
    with _created(path) as file:
        file.write("[")
        file.writelines(f"{',' if index else ''}\n  {_json_object(layout, row)}" for index, row in enumerate(rows))
        file.write("\n]\n")


def write_text(path: Path, layout: Layout, rows: Iterable[list[object]]) -> None:
    with _created(path) as file:
        file.writelines(cell_text(row[1]) for row in rows)


def write_texts(path: Path, layout: Layout, rows: Iterable[list[object]]) -> None:
    """A file for each record, named by its row number unless the ids were asked for."""
    path.mkdir(exist_ok=True)
    for row in rows:
        name = f"{row[0]:06}.txt" if layout.numbered else str(row[0])
        target = path.joinpath(*(step for step in name.split("/") if step != ".."))
        target.parent.mkdir(parents=True, exist_ok=True)
        while target.exists():  # x.txt and x.txt.gz have one id
            target = target.with_stem(f"{target.stem}_")
        write_text(target, layout, [row])
