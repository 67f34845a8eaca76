"""The replies of Presidio's /analyze: a bare list of results for each text, or a list of such lists."""

import json
import re
from collections.abc import Iterator

from leakgauge.formats.files import InputFile
from leakgauge.formats.gold.mentions import GoldFormat
from leakgauge.formats.gold.span_lists import read_spans
from leakgauge.formats.table import Row

ANALYZER_RESULTS = GoldFormat("analyzer_results", read_spans, is_tool_output=True)
"""As /anonymize names them."""

# An empty list, or one of results. In a list of records, another list would open before the first result.
_REPLY = re.compile(r'^\[[\s\[]*+(?:\]|\{[^\[\]]*?"entity_type"\s*:)', re.MULTILINE)
_NEXT_VALUE = re.compile(r"\S")
_NEXT_LINE_AT_THE_MARGIN = re.compile(r"(?<=\n)[^\s\]}]")


def holds_replies(file: InputFile) -> bool:
    return file.suffix in (".json", ".jsonl", ".ndjson", ".jsonlines") and bool(_REPLY.search(file.head()))


def read_replies(file: InputFile) -> Iterator[Row]:
    """A row for each text. An error or a broken reply keeps its place, since only that says whose the others are."""
    with file.open_text() as text:
        values = _values(text.read())
    for value in values:
        for reply in value if isinstance(value, list) and any(isinstance(one, list) for one in value) else [value]:
            if isinstance(reply, list) and not any(isinstance(item, dict) and "id" in item for item in reply):
                yield Row("The reply", {ANALYZER_RESULTS.column: reply})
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
