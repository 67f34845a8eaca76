"""JSON and JSON Lines."""

from leakgauge.formats.json.read import LINES_SUFFIXES, is_json, open_json
from leakgauge.formats.json.write import write_json, write_json_lines
from leakgauge.formats.table import Format

JSON = Format("json", (".json",), open_json, write=write_json)
JSON_LINES = Format("jsonl", LINES_SUFFIXES, open_json, is_json, write_json_lines)
