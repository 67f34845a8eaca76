"""The frame that stands at each task's boundary, and its pandera schema. `key` names the document in all of them."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, get_args

import pandas as pd
from pandera.pandas import Check, Column, DataFrameSchema

from leakgauge.errors import StepError
from leakgauge.measure.linkage.step import Attack
from leakgauge.model.document import Anonymized, Document, apply_edits
from leakgauge.model.outcomes import (
    Adoption,
    Coverage,
    Damage,
    Detection,
    Failure,
    Judgement,
    Objections,
    Outcome,
    Problem,
    Ratings,
    Screening,
    Surrogates,
)
from leakgauge.model.spans import Span
from leakgauge.model.validation import validate_frame
from leakgauge.pipeline.step import Results

_TEXT, _FLAG = Column("string"), Column("bool")
_COUNT, _SHARE = Column("int64", Check.ge(0)), Column("float64", Check.in_range(0, 1))
_INSIDE = Check(lambda rows: rows["end"] <= rows["length"], name="offsets lie inside the text")


@dataclass(frozen=True)
class _Frame:
    name: str
    schema: DataFrameSchema
    rows: Callable[[Document, Any], Iterable[tuple[object, ...]]]
    """Of one document's result, without the key."""

    def validate(self, results: Iterable[tuple[Document, object]]) -> None:
        rows = [(document.key, *row) for document, result in results for row in self.rows(document, result)]
        columns = zip(self.schema.columns.items(), zip(*rows, strict=True), strict=True)
        if rows:
            frame = pd.DataFrame({name: pd.array(list(cells), one.dtype.type) for (name, one), cells in columns})
            validate_frame(self.name, frame, self.schema)


def _schema(*checks: Check, one_row_each: bool = False, **columns: Column) -> DataFrameSchema:
    return DataFrameSchema({"key": Column("int64", unique=one_row_each), **columns}, list(checks))


def _document_row(document: Document, _: None) -> Iterator[tuple[object, ...]]:
    ends = [one.end for places in (document.gold or (), document.marked, document.known) for one in places]
    yield document.row, document.id, len(document.text), max(ends, default=0)


def _span_rows(document: Document, spans: Iterable[Span]) -> Iterator[tuple[object, ...]]:
    return ((one.start, one.end, one.label, one.score, len(document.text)) for one in spans)


def _never_overlap(spans: pd.DataFrame) -> "pd.Series[bool]":
    return (spans["key"] != spans["key"].shift()) | (spans["start"] >= spans["end"].shift())


def _output_row(document: Document, output: Anonymized) -> Iterator[tuple[object, ...]]:
    yield output.text, output.edits is None or apply_edits(document.text, output.edits) == output.text, output.repairs


def _coverage_row(document: Document, coverage: Coverage) -> Iterator[tuple[object, ...]]:
    end = max((end for leak in coverage.leaks for _, end in leak.occurrences), default=0)
    yield coverage.n_final, coverage.entity_coverage, coverage.verified_coverage, len(document.text), end


_DOCUMENTS = _Frame(
    "records", _schema(_INSIDE, one_row_each=True, row=_COUNT, id=_TEXT, length=_COUNT, end=_COUNT), _document_row
)
_FRAMES: dict[type, _Frame] = {
    Detection: _Frame(
        "spans",
        _schema(
            Check(lambda spans: spans["start"] < spans["end"], name="spans are not empty"),
            Check(_never_overlap, name="spans do not overlap"),
            _INSIDE,
            start=_COUNT,
            end=_COUNT,
            label=_TEXT,
            score=_SHARE,
            length=_COUNT,
        ),
        lambda document, detection: _span_rows(document, detection.spans),
    ),
    Anonymized: _Frame(
        "anonymized",
        _schema(
            Check(lambda rows: rows["as_edited"], name="the edits give the text"),
            one_row_each=True,
            text=_TEXT,
            as_edited=_FLAG,
            repairs=_COUNT,
        ),
        _output_row,
    ),
    Judgement: _Frame(
        "candidates",
        _schema(value=_TEXT, label=_TEXT, reasoning=_TEXT),
        lambda _, judgement: ((one.value, one.label, one.reasoning) for one in judgement.candidates),
    ),
    Coverage: _Frame(
        "coverage",
        _schema(
            _INSIDE,
            one_row_each=True,
            n_final=_COUNT,
            entity_coverage=_SHARE,
            verified_coverage=Column("float64", Check.in_range(0, 1), nullable=True),
            length=_COUNT,
            end=_COUNT,
        ),
        _coverage_row,
    ),
    Damage: _Frame(
        "damage",
        _schema(_INSIDE, start=_COUNT, end=_COUNT, label=_TEXT, needed=_SHARE, length=_COUNT),
        lambda document, damage: _span_rows(document, damage.masks),
    ),
    Objections: _Frame(
        "objections",
        _schema(start=_COUNT, problem=Column("string", Check.isin(get_args(Problem)))),
        lambda _, objections: ((one.span.start, one.problem) for one in objections.invalid),
    ),
    Ratings: _Frame(
        "ratings",
        _schema(name=_TEXT, stars=Column("int64", Check.in_range(1, 5))),
        lambda _, ratings: ratings.stars.items(),
    ),
    Surrogates: _Frame(
        "surrogates",
        _schema(label=_TEXT, value=_TEXT, surrogate=_TEXT),
        lambda _, surrogates: ((one.label, one.value, one.surrogate) for one in surrogates.pairs),
    ),
    Screening: _Frame(
        "personal_cells", _schema(column=_TEXT, label=_TEXT), lambda _, screening: screening.personal_cells
    ),
}
_AT_RISK = DataFrameSchema({"row": Column("int64", Check.ge(0), unique=True), "lead": _SHARE})
_LINKAGE = DataFrameSchema(
    dict.fromkeys(("low", "rate", "high", "before", "chance"), _SHARE),
    Check(lambda rows: rows["rate"].between(rows["low"], rows["high"]), name="the interval holds the rate"),
)


def validate_attack(attack: Attack) -> None:
    if interval := attack.linkage.interval:
        shares = attack.linkage.to_dict() | {"low": interval[0], "high": interval[1]}
        validate_frame("linkage", pd.DataFrame([shares]), _LINKAGE)
    if rows := [{"row": row, "lead": person.lead} for person in attack.at_risk for row in person.rows]:
        validate_frame("at_risk", pd.DataFrame(rows), _AT_RISK)


def validate_documents(documents: Iterable[Document]) -> None:
    _DOCUMENTS.validate((document, None) for document in documents)


def validate_results(outcomes: Sequence[Outcome], results: Results) -> None:
    documents = {outcome.document.key: outcome.document for outcome in outcomes}
    if not documents.keys() >= results.keys():
        raise StepError("a result belongs to no record of its batch")
    by_kind: dict[type, list[tuple[Document, object]]] = defaultdict(list)
    for key, result in results.items():
        for part in (result.detection, result.anonymized) if isinstance(result, Adoption) else (result,):
            if not isinstance(part, Failure):
                by_kind[type(part)].append((documents[key], part))
    for kind, pairs in by_kind.items():
        _FRAMES[kind].validate(pairs)
