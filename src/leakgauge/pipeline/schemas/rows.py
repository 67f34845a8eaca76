"""Between the frames' rows and the objects that steps work with."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import astuple

from leakgauge.model.document import Anonymized, Cell, Document, Edit, GoldSpan, KnownMention, Trait
from leakgauge.model.json_values import from_json, to_json
from leakgauge.model.outcomes import (
    Candidate,
    Coverage,
    Evidence,
    Failure,
    Finding,
    InvalidDetection,
    Outcome,
    Suspicion,
)
from leakgauge.model.spans import Span
from leakgauge.pipeline.schemas.batch import Batch, Row, Rows
from leakgauge.pipeline.schemas.frames import SCHEMAS
from leakgauge.pipeline.schemas.surrogate_rows import SURROGATE_STEPS, read_surrogates

_EVIDENCE = list(SCHEMAS["evidence"].columns)[1:]
RATINGS = ("privacy", "meaning", "style")
REPLACED_FRAMES = ("anonymized", "edited", "edits", "replaced_cells")


def record_rows(document: Document) -> Rows:
    key, labelled = document.key, document.gold is not None
    return {
        "records": [
            (key, document.row, document.id, document.text, document.column, labelled, to_json(dict(document.extra)))
        ],
        "gold": [(key, span.start, span.end, span.label, span.needs_masking) for span in document.gold or ()],
        "failures": [(key, "load", document.error, False)] if document.error else [],
        "marked": [_scored_row(key, span) for span in document.marked],
        "cells": [(key, *_cell_row(cell)) for cell in document.cells],
        "known": [(key, one.start, one.end, one.certain, *_cell_row(one.cell)) for one in document.known],
        "subjects": [] if document.subject is None else [(key, document.subject, document.subject_row)],
        "templates": [] if document.template is None else [(key, document.template)],
    }


def _cell_row(cell: Cell) -> Row:
    return cell.column, cell.label, cell.value, int(cell.traits)


def _cell(column: str, label: str, value: str, traits: int) -> Cell:
    return Cell(column, label, value, Trait(traits))


def failure_rows(failure: Failure) -> Rows:
    return {"failures": [astuple(failure)]}


def span_rows(document: Document, spans: Iterable[Span]) -> list[Row]:
    return [
        (document.key, one.start, one.end, one.label, one.score, document.text[one.start : one.end]) for one in spans
    ]


def detection_rows(document: Document, spans: Iterable[Span]) -> Rows:
    return {"detected": [(document.key,)], "spans": span_rows(document, spans)}


def unaided_rows(key: int, checked: Iterable[tuple[Span, bool]]) -> Rows:
    return {"unaided": [(key, span.start, span.end, span.label, found) for span, found in checked]}


def near_miss_rows(key: int, spans: Iterable[Span]) -> Rows:
    return {"scored": [(key,)], "near_misses": [_scored_row(key, span) for span in spans]}


def suspicion_rows(key: int, suspicions: Iterable[Suspicion], *, second_opinion: bool) -> Rows:
    rows = [(*_scored_row(key, one.span), one.source) for one in suspicions]
    return {"examined": [(key, second_opinion)], "suspicions": rows}


def evidence_rows(key: int, one: Evidence) -> Rows:
    return {
        "evidence": [(key, *(getattr(one, name) for name in _EVIDENCE))],
        "doubts": [_scored_row(key, span) for span in one.doubts],
        "left_by_policy": [(key, label) for label in one.left_by_policy],
    }


def _scored_row(key: int, span: Span) -> Row:
    return key, span.start, span.end, span.label, span.score


def anonymized_rows(key: int, text: str, *, rewritten: bool = False, review: bool = False, repairs: int = 0) -> Rows:
    return {"anonymized": [(key, text, rewritten, review, repairs)]}


def replaced_rows(key: int, output: Anonymized, *, rewritten: bool = False, repairs: int = 0) -> Rows:
    return {
        **anonymized_rows(key, output.text, rewritten=rewritten, repairs=repairs),
        "edited": [] if output.edits is None else [(key,)],
        "edits": [(key, one.start, one.end, one.label, one.text) for one in output.edits or ()],
        "replaced_cells": [(key, *cell) for cell in output.cells.items()],
    }


def coverage_rows(key: int, coverage: Coverage) -> Rows:
    numbered = list(enumerate(coverage.findings))
    return {
        "coverage": [(key, coverage.n_final, coverage.entity_coverage, coverage.verified_coverage)],
        "findings": [(key, number, one.value, one.label, one.reasoning, one.verdict) for number, one in numbered],
        "leaks": [(key, number, *place) for number, one in numbered for place in one.occurrences],
    }


def read_outcomes(batch: Batch) -> list[Outcome]:
    """Join whichever frames the batch has, on the records' keys."""
    failed, spans, repairs, unaided = map(batch.by_key, ("failures", "spans", "repairs", "unaided"))
    edited, edits, cells = batch.keys("edited"), batch.by_key("edits"), batch.by_key("replaced_cells")
    anonymized, judged, candidates = map(batch.by_key, ("anonymized", "judged", "candidates"))
    coverage, findings, leaks = map(batch.by_key, ("coverage", "findings", "leaks"))
    checked, objections, ratings = map(batch.by_key, ("checked", "objections", "ratings"))
    detected, personal_cells = batch.keys("detected"), batch.by_key("personal_cells")
    near_misses, suspicions, evidence = _read_near_misses(batch), _read_suspicions(batch), _read_evidence(batch)
    with_second_opinion = {key for key, second_opinion in batch.rows("examined") if second_opinion}
    surrogates = read_surrogates(batch)
    outcomes = []
    for document in _read_records(batch):
        key = document.key
        failures = tuple(Failure(key, *one) for one in failed.get(key, ()) if one[0] not in SURROGATE_STEPS)
        entities = _spans(spans.get(key, ()))
        output, rewritten, review, n_repairs = anonymized.get(key, [(None, False, False, 0)])[0]
        measured = None
        if key in coverage and output is not None:
            measured = _coverage(coverage[key][0][0], findings.get(key, ()), leaks.get(key, ()))
        outcomes.append(
            Outcome(
                document=document,
                entities=entities,
                anonymized_text=output,
                coverage=measured,
                failures=failures,
                rewritten=rewritten,
                needs_human_review=review or bool(rewritten and measured and measured.leaks),
                repaired_spans=_spans(repairs.get(key, ())),
                repairs=n_repairs,
                objections=_objections(entities, objections.get(key, ())) if key in checked else None,
                ratings=dict(zip(RATINGS, ratings[key][0], strict=True)) if key in ratings else None,
                candidates=tuple(Candidate(*one) for one in candidates.get(key, ()))
                if judged.get(key) == [(True,)]
                else None,
                detected=key in detected,
                personal_cells=tuple(personal_cells.get(key, ())),
                near_misses=near_misses.get(key),
                suspicions=suspicions.get(key),
                second_opinion=key in with_second_opinion,
                evidence=evidence.get(key) if measured else None,
                edits=tuple(Edit(*one) for one in edits.get(key, ())) if key in edited and not rewritten else None,
                cells=dict(cells.get(key, ())),
                unaided=tuple((Span(*row[:3]), row[3]) for row in unaided.get(key, ())),
                surrogates=surrogates.get(key),
            )
        )
    return outcomes


def _read_records(batch: Batch) -> Iterator[Document]:
    gold, marked, cells, known = map(batch.by_key, ("gold", "marked", "cells", "known"))
    unreadable = {key: reason for key, step, reason, _ in batch.rows("failures") if step == "load"}
    subjects, templates = map(batch.by_key, ("subjects", "templates"))
    for key, row, record_id, text, column, labelled, extra in batch.rows("records"):
        subject, subject_row = subjects.get(key, [(None, 0)])[0]
        yield Document(
            key,
            row,
            record_id,
            text,
            column,
            gold=tuple(GoldSpan(*one) for one in gold.get(key, ())) if labelled else None,
            extra=from_json(extra),
            error=unreadable.get(key),
            marked=_spans(marked.get(key, ())),
            cells=tuple(_cell(*one) for one in cells.get(key, ())),
            known=tuple(KnownMention(start, end, _cell(*cell), sure) for start, end, sure, *cell in known.get(key, ())),
            subject=subject,
            subject_row=subject_row,
            template=templates.get(key, [(None,)])[0][0],
        )


def _read_near_misses(batch: Batch) -> dict[int, tuple[Span, ...]]:
    rows = batch.by_key("near_misses")
    return {key: _spans(rows.get(key, ())) for key in batch.keys("scored")}


def _read_suspicions(batch: Batch) -> dict[int, tuple[Suspicion, ...]]:
    rows = batch.by_key("suspicions")
    return {
        key: tuple(Suspicion(Span(*row[:4]), row[4]) for row in rows.get(key, ())) for key in batch.keys("examined")
    }


def _read_evidence(batch: Batch) -> dict[int, Evidence]:
    doubts, left = batch.by_key("doubts"), batch.by_key("left_by_policy")
    return {
        key: Evidence(
            doubts=_spans(doubts.get(key, ())),
            left_by_policy=tuple(label for (label,) in left.get(key, ())),
            **dict(zip(_EVIDENCE, values, strict=True)),
        )
        for key, *values in batch.rows("evidence")
    }


def _spans(rows: Sequence[Row]) -> tuple[Span, ...]:
    return tuple(Span(*row[:4]) for row in rows)


def _coverage(n_final: int, findings: Sequence[Row], leaks: Sequence[Row]) -> Coverage:
    places = defaultdict(list)
    for number, start, end in leaks:
        places[number].append((start, end))
    return Coverage(
        tuple(Finding(value, label, why, verdict, tuple(places[n])) for n, value, label, why, verdict in findings),
        n_final,
    )


def _objections(entities: Sequence[Span], rows: Sequence[Row]) -> tuple[InvalidDetection, ...]:
    by_start = {span.start: span for span in entities}
    return tuple(InvalidDetection(by_start[start], problem, reasoning) for start, problem, reasoning in rows)
