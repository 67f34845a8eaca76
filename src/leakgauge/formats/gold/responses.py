"""Turns the responses of Presidio, Azure AI Language and Amazon Comprehend into one row for each document."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import chain

from leakgauge.errors import InputError
from leakgauge.formats import names
from leakgauge.formats.files import InputFile
from leakgauge.formats.gold.tools import PRESIDIO
from leakgauge.formats.table import Row

_FAILED = "reports a failure"
# An empty list, or one of results. In a list of records, another list would open before the first result.
_REPLY = re.compile(r'^\[[\s\[]*+(?:\]|\{[^\[\]]*?"entity_type"\s*:)', re.MULTILINE)
_NEXT_VALUE = re.compile(r"\S")
_NEXT_LINE_AT_THE_MARGIN = re.compile(r"(?<=\n)[^\s\]}]")


def number_documents(rows: Iterable[Row], name: str) -> Iterator[tuple[int, Row]]:
    """Each row with the number of the record that it is for, should it have no id."""
    source_file = None
    for number, row in enumerate(chain.from_iterable(map(_documents, rows)), 1):
        file, line = row.cells.get("File"), row.cells.get("Line")
        if not isinstance(file, str) or "id" in row.cells:
            yield number, row
        elif type(line) is not int:  # a Comprehend job with a document in each file
            yield number, replace(row, cells={**row.cells, "id": file})
        elif (source_file := source_file or file) == file:  # with one on each line, counted from 0, in any order
            yield line + 1, row
        else:
            raise InputError(f"{name} holds the spans of several files by line; give each line its record's id.")


def _documents(row: Row) -> list[Row]:
    if "ResultList" in row.cells:  # Comprehend's batch call
        found = _results(row, row.cells, "ResultList", "ErrorList")
        return sorted(found, key=lambda one: index if type(index := one.cells.get("Index")) is int else 0) or [row]
    tasks = _objects(names.cell(row.cells, "tasks.items")) or [row.cells]  # an Azure job, or a single call
    replies = [results if isinstance(results := task.get("results"), dict) else task for task in tasks]
    found = [one for reply in replies if "documents" in reply for one in _results(row, reply, "documents", "errors")]
    return found if any("entities" in one.cells or one.problem for one in found) else [row]


def _results(row: Row, reply: Mapping[str, object], done: str, failed: str) -> list[Row]:
    rows = [Row(row.place, one) for one in _objects(reply.get(done))]
    return rows + [Row(row.place, one, _FAILED) for one in _objects(reply.get(failed))]


def _objects(value: object) -> list[Mapping[str, object]]:
    return [one for one in value if isinstance(one, dict)] if isinstance(value, list) else []


def holds_replies(file: InputFile) -> bool:
    """Those of Presidio's /analyze: a bare list of results for each text, or a list of such lists."""
    return file.suffix in (".json", ".jsonl", ".ndjson", ".jsonlines") and bool(_REPLY.search(file.head()))


def read_replies(file: InputFile) -> Iterator[Row]:
    """A row for each text. An error or a broken reply keeps its place, since only that says whose the others are."""
    with file.open_text() as text:
        values = _values(text.read())
    for value in values:
        for reply in value if isinstance(value, list) and any(isinstance(one, list) for one in value) else [value]:
            if isinstance(reply, list) and not any(isinstance(item, dict) and "id" in item for item in reply):
                yield Row("The reply", {PRESIDIO.column: reply})
            else:
                yield Row("The reply", problem="is not a list of one text's results")


def _values(source: str) -> Iterator[object]:
    """None for each that is not valid JSON."""
    decoder, found = json.JSONDecoder(), _NEXT_VALUE.search(source)
    while found:
        try:
            value, end = decoder.raw_decode(source, found.start())
        except (ValueError, RecursionError):
            value, end = None, 0
        if isinstance(value, list | dict):
            yield value
            found = _NEXT_VALUE.search(source, end)
        else:
            yield None
            found = _NEXT_LINE_AT_THE_MARGIN.search(source, found.end())
