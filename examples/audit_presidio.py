"""Anonymize a file with Presidio, in the two forms that `leakgauge audit` takes.

Run it where presidio-analyzer and spaCy's en_core_web_lg are installed. It does not need leakgauge:

    python examples/audit_presidio.py src/leakgauge/sample/tickets.jsonl presidio

Then audit either the spans or the anonymized text:

    leakgauge audit sample --spans presidio/spans.jsonl --out out/spans
    leakgauge audit presidio/texts.jsonl --anonymized-column presidio --out out/text
"""

import json
import os
import sys
from pathlib import Path

os.environ["TLDEXTRACT_PUBLIC_SUFFIX_LIST_URLS"] = ""  # or Presidio fetches the list of domain suffixes

from presidio_analyzer import AnalyzerEngine


def with_placeholders(text, spans):
    pieces, position = [], 0
    for span in sorted(spans, key=lambda span: span["start"]):
        if span["start"] >= position:
            pieces.append(f"{text[position : span['start']]}<{span['label']}>")
        position = max(position, span["end"])
    return "".join(pieces) + text[position:]


def main(source, folder):
    analyzer = AnalyzerEngine()
    folder.mkdir(parents=True, exist_ok=True)
    with (
        source.open(encoding="utf-8") as lines,
        (folder / "spans.jsonl").open("w") as spans_file,
        (folder / "texts.jsonl").open("w") as texts_file,
    ):
        for record in map(json.loads, lines):
            found = analyzer.analyze(record["text"], language="en")
            spans = [{"start": one.start, "end": one.end, "label": one.entity_type} for one in found]
            print(json.dumps({"id": record["id"], "spans": spans}), file=spans_file)
            print(json.dumps(record | {"presidio": with_placeholders(record["text"], spans)}), file=texts_file)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
