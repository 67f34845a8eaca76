"""What is masked, what leaks and what is in doubt, in a line of `records.jsonl`."""

from leakgauge.measure.figures.coverage import is_repaired
from leakgauge.model.spans import Span, SpanIndex, resolve_overlaps
from leakgauge.report.lines import LeakEntry, RecordLine

STATES = {
    "failed": "Failed",
    "unjudged": "Unjudged",
    "leaks": "With leaks",
    "withheld": "Withheld for review",
    "not_sampled": "Not sampled",
    "repaired": "Repaired",
    "no_leak": "No leak found",
}
"""Worst first."""
_UNCALIBRATED_FLAG = 0.4
_LIKELY = 0.25


def is_shared(line: RecordLine) -> bool:
    """A record that failed or was withheld is not in the anonymized file, and so leaks nothing."""
    return line["anonymized_text"] is not None and not line["needs_human_review"]


def masks_of(line: RecordLine) -> list[Span]:
    """Of a rewritten record, what was hidden before the rewrite."""
    entries = (*line["entities"], *line["repaired_entities"])
    return resolve_overlaps(Span(one["start"], one["end"], one["label"], one["score"]) for one in entries)


def leaks_of(line: RecordLine) -> list[LeakEntry]:
    """The judge's leaks that no repair has masked."""
    if not line["repaired_entities"]:
        return line["leaked_entities"] or []
    repaired = SpanIndex(Span(one["start"], one["end"], one["label"]) for one in line["repaired_entities"])
    return [
        leak
        for leak in line["leaked_entities"] or ()
        if not is_repaired(((place["start"], place["end"]) for place in leak["occurrences"]), repaired)
    ]


def states_of(line: RecordLine) -> list[str]:
    """Worst first. Only a withheld record has two."""
    if line["anonymized_text"] is None:
        return ["failed"]
    if line["leaked_entities"] is not None:
        state = "leaks" if leaks_of(line) else "repaired" if line["leaked_entities"] else "no_leak"
    elif line["error"]:
        state = "unjudged"
    else:
        state = "not_sampled"
    return sorted([state, "withheld"], key=list(STATES).index) if line["needs_human_review"] else [state]


def doubts_of(line: RecordLine) -> list[Span]:
    """The places that may still leak, scored by their probability. A run without doubts has only the judge's flags."""
    doubts = [Span(one["start"], one["end"], one["label"], one["probability"]) for one in line["doubts"] or ()]
    doubts += [
        Span(place["start"], place["end"], leak["label"], _UNCALIBRATED_FLAG)
        for leak in line["leaked_entities"] or ()
        if leak["probability"] is None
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
