"""The review page and the Label Studio files, from one pass over `records.jsonl`."""

import heapq
import json
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice, pairwise, zip_longest
from pathlib import Path

from leakgauge.measure.metrics import RunMetrics
from leakgauge.model.labels import LABELS, OTHER, Scope
from leakgauge.model.policies import POLICIES
from leakgauge.model.spans import Span
from leakgauge.report.lines import LeakEntry, RecordLine, SpanEntry, read_line_at, read_placed_lines
from leakgauge.report.needless import NeedlessValues
from leakgauge.report.passages import (
    MarkedText,
    Piece,
    Stretch,
    align_output,
    direction_of,
    display_text,
    split_passages,
    stretches,
)
from leakgauge.report.places import STATES, leaks_of, masks_of, states_of
from leakgauge.report.templating import render, write_page
from leakgauge.storage.run_folder import ALLOW_LIST
from leakgauge.text.wording import counted

REVIEW = "review.html"
TASKS = "label_studio.json"
LABELLING_CONFIG = "label_studio.xml"
_encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode
MOST_RECORDS = 5_000
MOST_BYTES = 10_000_000
# One huge record must not crowd out all the others, nor itself.
_MOST_BYTES_EACH = MOST_BYTES // 4
_SEVERITY = {state: -place for place, state in enumerate(STATES)}
_Entry = tuple[int, int, int, int]
_LONGEST_NOTE = 500
_MOST_LISTED = 200
_SNIPPET_CONTEXT = 45


def write_private_reports(records: Path, metrics: RunMetrics) -> None:
    """They hold the records' text, and are written beside `records`."""
    worst, needless, export = WorstRecords(), NeedlessValues(), LabelStudioExport(offered_labels(metrics))
    with records.with_name(TASKS).open("w", encoding="utf-8", newline="\n") as tasks:
        tasks.write("[\n")
        comma = ""
        for offset, size, line in read_placed_lines(records):
            worst.add(line, offset, size)
            needless.add(line)
            if line["text"].strip():
                tasks.write(f"{comma}{_encode(export.task(line))}\n")
                comma = ","
        tasks.write("]\n")
    records.with_name(LABELLING_CONFIG).write_text(export.config(), encoding="utf-8")
    needless.write(records.with_name(ALLOW_LIST))
    _write_page(records, metrics, worst, lambda line: line)


def write_review_page(records: Path, metrics: RunMetrics, as_shared: Callable[[RecordLine], RecordLine]) -> None:
    """Again, after a review has corrected some lines."""
    worst = WorstRecords()
    for offset, size, line in read_placed_lines(records):
        worst.add(as_shared(line), offset, size)
    _write_page(records, metrics, worst, as_shared)
    records.with_name(REVIEW).chmod(0o600)


def _write_page(
    records: Path, metrics: RunMetrics, worst: "WorstRecords", as_shared: Callable[[RecordLine], RecordLine]
) -> None:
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
        cards=(describe_card(as_shared(read_line_at(records, offset))) for offset in offsets),
    )


def offered_labels(metrics: RunMetrics) -> list[str]:
    """Those that the run was to hide."""
    scope = Scope(policy=POLICIES[metrics.setup.policy])
    return metrics.setup.labels or list(filter(scope.admits, (*LABELS, *scope.named)))


class WorstRecords:
    """Picks the worst records in one pass, keeping only where each lies in `records.jsonl`."""

    def __init__(self, most_records: int = MOST_RECORDS, most_bytes: int = MOST_BYTES) -> None:
        self.totals: Counter[str] = Counter()
        self._most_records, self._bytes_left = most_records, most_bytes
        self._kept: list[_Entry] = []
        self._worst_dropped: _Entry | None = None

    def add(self, line: RecordLine, offset: int, size: int) -> None:
        states, size = states_of(line), min(size, _MOST_BYTES_EACH)
        for state in states:
            self.totals[state] += 1
        entry = (_SEVERITY[states[0]], len(leaks_of(line)), -offset, size)
        # Once a record is dropped, no less severe one may be kept, even if it is small enough to fit.
        if self._worst_dropped and entry < self._worst_dropped:
            return
        heapq.heappush(self._kept, entry)
        self._bytes_left -= size
        while len(self._kept) > self._most_records or self._bytes_left < 0:
            self._worst_dropped = heapq.heappop(self._kept)
            self._bytes_left += self._worst_dropped[-1]

    def offsets(self) -> list[int]:
        """Worst first, and equals in input order."""
        return [-negated for _, _, negated, _ in sorted(self._kept, reverse=True)]


def describe_card(line: RecordLine) -> dict[str, object]:
    """A record on the static review page: its leaks as snippets, then its passages beside their output."""
    text, leaks, masks = line["text"], leaks_of(line), masks_of(line)
    places = sorted(
        (Stretch(place["start"], place["end"], "leak", leak["label"]), leak["reasoning"])
        for leak in leaks
        for place in leak["occurrences"]
    )
    layers = [[place for place, _ in places], stretches(masks, "entity")]
    # A replaced span is hidden even inside a leak, so it is drawn on top. After a rewrite it may have leaked.
    original = MarkedText(text, [mark for layer in layers[:: -1 if line["rewritten"] else 1] for mark in layer])
    passages = split_passages(text, masks)
    sides = [original.pieces(*one) for one in passages], _output_rows(line, masks, passages)
    return {
        "id": _note(line["id"]),
        "row": line["row"],
        "column": _note(line["column"]),
        "states": states_of(line),
        "error": line["error"] and _note(line["error"]),
        "direction": direction_of(text),
        "rows": [[before or [], after or []] for before, after in zip_longest(*sides)],
        "entity_labels": _labels(line["entities"]),
        "leak_labels": _labels(leaks),
        "leak_count": len(leaks),
        "leaks": list(islice(_snippets(original, passages, places, leaks), _MOST_LISTED)),
        "unlisted": max(len(places) - _MOST_LISTED, 0),
        "objections": [
            [_note(objection[part]) for part in ("value", "problem", "reasoning")]
            for objection in (line.get("detection_invalid_entities") or [])[:_MOST_LISTED]
        ],
        "repairs": line["repairs"],
    }


def _output_rows(line: RecordLine, masks: Sequence[Span], passages: Sequence[tuple[int, int]]) -> list[list[Piece]]:
    """A rewrite follows no offset of the original, so it is cut into passages of its own."""
    output = line["anonymized_text"]
    if output is None:
        return [[["No output", "gap", ""]]]
    if not line["rewritten"] and (aligned := align_output(line["text"], masks, output)):
        cuts = [*(aligned.offset_of(start) for start, _ in passages), len(output)]
        return [aligned.pieces(*one) for one in pairwise(cuts)]
    whole = MarkedText(output)
    return [whole.pieces(*one) for one in split_passages(output)]


def _snippets(
    original: MarkedText,
    passages: Sequence[tuple[int, int]],
    places: Sequence[tuple[Stretch, str]],
    leaks: Sequence[LeakEntry],
) -> Iterator[dict[str, object]]:
    """`place` is the number of the row, and of the piece in it."""
    for leak in leaks:
        if not leak["occurrences"]:
            yield {"pieces": [[_note(leak["value"]), "leak", _note(leak["label"])]], "why": _note(leak["reasoning"])}
    starts = [start for start, _ in passages]
    for place, reasoning in places:
        start = next((one.start for one in original.between(*place[:2]) if one.kind == "leak"), place.start)
        row = bisect_right(starts, start) - 1
        yield {
            "pieces": original.snippet(place.start, min(place.end, place.start + _LONGEST_NOTE), _SNIPPET_CONTEXT),
            "why": _note(reasoning),
            "place": [row, len(original.between(starts[row], start + 1)) - 1],
        }


def _labels(spans: Sequence[SpanEntry | LeakEntry]) -> list[str]:
    return [_note(label) for label in sorted({span["label"] for span in spans})]


def _note(text: str) -> str:
    rest = f" [{counted(len(text) - _LONGEST_NOTE, 'character')} left out]" if len(text) > _LONGEST_NOTE else ""
    return display_text(text[:_LONGEST_NOTE]) + rest


class LabelStudioExport:
    """Makes the tasks, and then a labelling config that offers every label they use.

    Label Studio's Text tag counts code points, as we do.
    """

    def __init__(self, scope: Iterable[str] | None) -> None:
        self._offered = dict.fromkeys(scope or LABELS)

    def task(self, line: RecordLine) -> dict[str, object]:
        """Label Studio numbers tasks itself, so the record's id goes in `data`, which it hands back untouched."""
        data: dict[str, object] = {"text": line["text"], "id": line["id"], "row": line["row"], "column": line["column"]}
        data["state"] = states_of(line)[0]
        data["leaks"] = None if line["leaked_entities"] is None else len(leaks_of(line))
        if line["anonymized_text"] is None:  # an empty prediction would claim that there is nothing to find
            return {"data": data, "predictions": []}
        regions = [
            {
                "id": f"r{number}",
                "from_name": "label",
                "to_name": "text",
                "type": "labels",
                "value": {"start": start, "end": end, "text": line["text"][start:end], "labels": [label]},
            }
            for number, ((start, end), label) in enumerate(sorted(self._spans(line).items()))
        ]
        return {"data": data, "predictions": [{"model_version": "leakgauge", "result": regions}]}

    def config(self) -> str:
        return render("label_studio.xml.j2", labels=self._offered) + "\n"

    def _spans(self, line: RecordLine) -> dict[tuple[int, int], str]:
        spans = {(one["start"], one["end"]): one["label"] for one in line["entities"]}
        self._offered |= dict.fromkeys(spans.values())
        for leak in line["leaked_entities"] or ():
            # An LLM may make up a label for each record.
            label = leak["label"] if leak["label"] in self._offered or leak["label"] in LABELS else OTHER
            self._offered[label] = None
            for place in leak["occurrences"]:
                spans.setdefault((place["start"], place["end"]), label)
        return spans
