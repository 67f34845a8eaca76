"""The review page and the Label Studio files, from one pass over `records.jsonl`."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path

from leakgauge.model.labels import LABELS, Scope
from leakgauge.model.metrics.run import RunMetrics
from leakgauge.model.policies import POLICIES
from leakgauge.report.cards import describe_card
from leakgauge.report.label_studio import LabelStudioExport
from leakgauge.report.render import write_page
from leakgauge.report.worst import STATES, WorstRecords

REVIEW = "review.html"
TASKS = "label_studio.json"
LABELLING_CONFIG = "label_studio.xml"
_encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


def write_private_reports(records: Path, metrics: RunMetrics) -> None:
    """They hold the records' text, and are written beside `records`."""
    worst, export = WorstRecords(), LabelStudioExport(offered_labels(metrics))
    with records.open("rb") as lines, records.with_name(TASKS).open("w", encoding="utf-8", newline="\n") as tasks:
        tasks.write("[\n")
        offset, comma = 0, ""
        for raw in lines:
            line = json.loads(raw)
            worst.add(line, offset, len(raw))
            offset += len(raw)
            if line["text"].strip():
                tasks.write(f"{comma}{_encode(export.task(line))}\n")
                comma = ","
        tasks.write("]\n")
    records.with_name(LABELLING_CONFIG).write_text(export.config(), encoding="utf-8")
    offsets = worst.offsets()
    write_page(
        records.with_name(REVIEW),
        "review.html.j2",
        style=("marks.css", "review.css"),
        script=("marks.js", "review.js"),
        metrics=metrics,
        states=STATES,
        totals=worst.totals,
        kept=len(offsets),
        cards=_cards(records, offsets),
    )


def _cards(records: Path, offsets: Iterable[int]) -> Iterator[dict[str, object]]:
    with records.open("rb") as lines:
        for offset in offsets:
            lines.seek(offset)
            yield describe_card(json.loads(lines.readline()))


def offered_labels(metrics: RunMetrics) -> list[str]:
    """Those that the run was to hide."""
    scope = Scope(policy=POLICIES[metrics.setup.policy])
    return metrics.setup.labels or list(filter(scope.admits, (*LABELS, *scope.named)))
