"""A record's result as JSON: a line of `records.jsonl`, and a row of the Python API's frame."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NotRequired, TypedDict

from leakgauge.measure.filter.weighing import Masks
from leakgauge.model.document import Cell, Document, KnownMention, Trait
from leakgauge.model.json_values import from_json
from leakgauge.model.outcomes import RULES_STEP, Finding, Outcome, Surrogates
from leakgauge.model.spans import Span, SpanIndex


class SpanEntry(TypedDict):
    start: int
    end: int
    label: str
    value: str
    score: float


class InvalidSpanEntry(SpanEntry):
    problem: str
    reasoning: str


class LeakEntry(TypedDict):
    value: str
    label: str
    reasoning: str
    occurrences: list[dict[str, int]]
    exposed: str
    probability: float | None


class WeighedEntry(TypedDict):
    start: int
    end: int
    label: str
    probability: float


class CellEntry(TypedDict):
    column: str
    label: str
    value: str
    traits: NotRequired[int]


class ReplacedCellEntry(CellEntry):
    replacement: str | None


class KnownMentionEntry(TypedDict):
    start: int
    end: int
    cell: CellEntry
    certain: bool
    found_unaided: bool | None
    """None where it is not counted: it may be an ordinary word, or lies outside the run's scope."""


class SurrogateFaultEntry(TypedDict):
    label: str
    value: str
    surrogate: str
    check: str
    reasoning: str


class RecordLine(TypedDict):
    id: str
    row: int
    column: str
    text: str
    anonymized_text: str | None
    error: str | None
    entities: list[SpanEntry]
    entity_coverage: float | None
    verified_coverage: float | None
    leaked_entities: list[LeakEntry] | None
    doubts: list[WeighedEntry] | None
    masks: list[WeighedEntry] | None
    """With the share of each that needed masking. None where nothing weighed them."""
    rewritten: bool
    needs_human_review: bool
    repairs: int
    repaired_entities: list[SpanEntry]
    ratings: Mapping[str, int] | None
    anonymized_id: NotRequired[str]
    """What is published in place of an id that would give something away."""
    kept: NotRequired[Mapping[str, object]]
    """Of a nested row, by path, the values that are null in its texts."""
    subject: NotRequired[str | None]
    cells: NotRequired[list[ReplacedCellEntry]]
    known_values: NotRequired[list[KnownMentionEntry]]
    surrogate_faults: NotRequired[list[SurrogateFaultEntry] | None]
    """None where the rules could not be applied."""
    detection_valid: NotRequired[bool | None]
    detection_invalid_entities: NotRequired[list[InvalidSpanEntry] | None]


def read_lines(records: Path) -> Iterator[RecordLine]:
    return (line for _, _, line in read_placed_lines(records))


def read_placed_lines(records: Path) -> Iterator[tuple[int, int, RecordLine]]:
    """Each with its offset and its size, in bytes."""
    offset = 0
    with records.open("rb") as lines:
        for raw in lines:
            yield offset, len(raw), parse_line(raw)
            offset += len(raw)


def read_line_at(records: Path, offset: int) -> RecordLine:
    with records.open("rb") as lines:
        lines.seek(offset)
        return parse_line(lines.readline())


def parse_line(raw: bytes) -> RecordLine:
    return _upgrade(from_json(raw))


def _upgrade(stored: Any) -> RecordLine:
    """In a line without `doubts`, the leaks have no probability."""
    line: RecordLine = stored
    line.setdefault("masks", None)
    if "doubts" not in stored:
        line["doubts"] = None
        for leak in line["leaked_entities"] or ():
            leak.update({"exposed": leak["value"], "probability": None})
    return line


def describe_outcome(outcome: Outcome, *, with_validity: bool) -> RecordLine:
    document, coverage = outcome.document, outcome.coverage
    line: RecordLine = {
        "id": document.id,
        "row": document.row,
        "column": document.column,
        "text": document.text,
        "anonymized_text": outcome.anonymized_text,
        "error": outcome.error,
        "entities": describe_spans(document.text, outcome.entities),
        "entity_coverage": coverage.entity_coverage if coverage else None,
        "verified_coverage": coverage.verified_coverage if coverage else None,
        "leaked_entities": _describe_leaks(outcome, coverage.leaks) if coverage else None,
        "doubts": [_describe_weighed(doubt) for doubt in outcome.evidence.doubts] if outcome.evidence else None,
        "masks": [_describe_weighed(mask) for mask in outcome.damage.masks] if outcome.damage else None,
        "rewritten": outcome.rewritten,
        "needs_human_review": outcome.needs_human_review,
        "repairs": outcome.repairs,
        "repaired_entities": describe_spans(document.text, outcome.repaired_spans),
        "ratings": outcome.ratings,
    }
    if document.is_nested:
        line["kept"] = document.extra
    if document.cells or document.subject is not None:
        line["subject"] = document.subject
        line["cells"] = [
            {**_describe_cell(one), "replacement": outcome.cells.get(one.column)} for one in document.cells
        ]
        line["known_values"] = _describe_known(outcome)
    if outcome.surrogates:
        line["surrogate_faults"] = _describe_faults(outcome.surrogates)
    if with_validity:
        invalid = _invalid_spans(outcome)
        line["detection_valid"] = None if invalid is None else not invalid
        line["detection_invalid_entities"] = invalid
    return line


def record_of(line: RecordLine) -> Document:
    """All that the strategies need to replace its spans again."""
    return Document(
        0,
        line["row"],
        line["id"],
        line["text"],
        line["column"],
        cells=tuple(map(_cell_of, line.get("cells", ()))),
        known=tuple(
            KnownMention(one["start"], one["end"], _cell_of(one["cell"]), one["certain"])
            for one in line.get("known_values", ())
        ),
        subject=line.get("subject"),
    )


def _describe_faults(surrogates: Surrogates) -> list[SurrogateFaultEntry] | None:
    if surrogates.failure and surrogates.failure[0] == RULES_STEP:
        return None
    return [
        {
            "label": one.pair.label,
            "value": one.pair.value,
            "surrogate": one.pair.surrogate,
            "check": one.check,
            "reasoning": one.reasoning,
        }
        for one in (*surrogates.checks, *(surrogates.verdicts or ()))
        if not one.passed
    ]


def _describe_cell(cell: Cell) -> CellEntry:
    entry: CellEntry = {"column": cell.column, "label": cell.label, "value": cell.value}
    return {**entry, "traits": int(cell.traits)} if cell.traits else entry


def _cell_of(entry: CellEntry) -> Cell:
    return Cell(entry["column"], entry["label"], entry["value"], Trait(entry.get("traits", 0)))


def _describe_known(outcome: Outcome) -> list[KnownMentionEntry]:
    found = {span.start: was_found for span, was_found in outcome.unaided}
    return [
        {
            "start": one.start,
            "end": one.end,
            "cell": _describe_cell(one.cell),
            "certain": one.certain,
            "found_unaided": found.get(one.start),
        }
        for one in outcome.document.known
    ]


def describe_spans(text: str, spans: Iterable[Span]) -> list[SpanEntry]:
    return [
        {
            "start": one.start,
            "end": one.end,
            "label": one.label,
            "value": text[one.start : one.end],
            "score": round(one.score, 4),
        }
        for one in spans
    ]


def _describe_leaks(outcome: Outcome, leaks: Sequence[Finding]) -> list[LeakEntry]:
    """`exposed` is of the first occurrence, and `probability` of the likeliest: None if no bundled model scored one."""
    if not leaks:
        return []
    text = outcome.document.text
    masks = Masks(text, () if outcome.rewritten else outcome.entities)
    doubts = SpanIndex(outcome.evidence.doubts if outcome.evidence else ())
    entries: list[LeakEntry] = []
    for leak in leaks:
        parts = [text[slice(*part)] for place in leak.occurrences[:1] for part in masks.exposed(*place)]
        scores = [doubt.score for place in leak.occurrences for doubt in doubts.touching(Span(*place, leak.label))]
        entries.append(
            {
                "value": leak.value,
                "label": leak.label,
                "reasoning": leak.reasoning,
                "occurrences": [{"start": start, "end": end} for start, end in leak.occurrences],
                "exposed": " … ".join(parts) or leak.value,
                "probability": round(max(scores), 4) if scores else None,
            }
        )
    return entries


def _describe_weighed(place: Span) -> WeighedEntry:
    return {"start": place.start, "end": place.end, "label": place.label, "probability": round(place.score, 4)}


def _invalid_spans(outcome: Outcome) -> list[InvalidSpanEntry] | None:
    if outcome.objections is None:
        return None
    spans = describe_spans(outcome.document.text, (objection.span for objection in outcome.objections))
    return [
        {**span, "problem": objection.problem, "reasoning": objection.reasoning}
        for span, objection in zip(spans, outcome.objections, strict=True)
    ]
