"""What is masked and what is in doubt, in a line of `records.jsonl` from any release."""

from collections.abc import Mapping
from typing import Any, cast

from leakgauge.model.spans import Span, SpanIndex, resolve_overlaps
from leakgauge.report.lines import RecordLine

_UNCALIBRATED_FLAG = 0.4
_LIKELY = 0.25


def is_shared(line: RecordLine) -> bool:
    """A record that failed or was withheld is not in the anonymized file, and so leaks nothing."""
    return line["anonymized_text"] is not None and not line["needs_human_review"]


def masks_of(line: RecordLine) -> list[Span]:
    """Of a rewritten record, what was hidden before the rewrite."""
    entries = (*line["entities"], *line["repaired_entities"])
    return resolve_overlaps(Span(one["start"], one["end"], one["label"], one["score"]) for one in entries)


def doubts_of(line: RecordLine) -> list[Span]:
    """The places that may still leak, scored by their probability. A run without doubts has only the judge's flags."""
    listed = cast("Mapping[str, Any]", line).get("doubts") or ()
    doubts = [Span(one["start"], one["end"], one["label"], one["probability"]) for one in listed]
    doubts += [
        Span(place["start"], place["end"], leak["label"], _UNCALIBRATED_FLAG)
        for leak in cast("list[Mapping[str, Any]]", line["leaked_entities"] or ())
        if leak.get("probability") is None
        for place in leak["occurrences"]
    ]
    if not line["repaired_entities"]:
        return doubts
    masks = SpanIndex(masks_of(line))
    return [one for one in doubts if not masks.holds(one)]


def flags_of(line: RecordLine) -> list[Span]:
    """The doubts that are worth showing."""
    leaks = line["leaked_entities"] or ()
    flagged = SpanIndex(Span(place["start"], place["end"], "") for leak in leaks for place in leak["occurrences"])
    return resolve_overlaps(one for one in doubts_of(line) if one.score >= _LIKELY or flagged.touching(one))
