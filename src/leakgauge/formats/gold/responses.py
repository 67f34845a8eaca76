"""Turns the responses of Azure AI Language and Amazon Comprehend into one row for each document."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import chain

from leakgauge.errors import InputError
from leakgauge.formats import names
from leakgauge.formats.table import Row

_FAILED = "reports a failure"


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
