"""The adopt step takes the place of detect and anonymize, for the output of another tool."""

from collections.abc import Mapping
from typing import cast

from leakgauge.anonymize.step import Replace
from leakgauge.detect.known.fields import with_typed_cells
from leakgauge.detect.known.spans import check_masks, check_rewrite
from leakgauge.detect.settings import DetectorSettings
from leakgauge.errors import RecordError
from leakgauge.measure.audit.outputs import Output
from leakgauge.measure.audit.recover import recover_spans
from leakgauge.measure.audit.unrelated import reason_to_reject
from leakgauge.model.document import Anonymized, Document
from leakgauge.model.labels import OTHER, Scope, canonical
from leakgauge.model.outcomes import Adoption, Detection, Outcome
from leakgauge.model.spans import Span, resolve_overlaps


def adopt(
    outcome: Outcome, replace_spans: Replace, output: Output, settings: DetectorSettings, *, as_rewrite: bool
) -> Adoption:
    document, scope = outcome.document, settings.scope
    if output.column:
        return _adopt_text(document, output, replace_spans, scope, as_rewrite=as_rewrite)
    spans = _read_spans(document, output, settings.label_aliases)
    masks = with_typed_cells(document, spans)
    return Adoption(Detection(masks, unaided=check_masks(document, spans, scope)), replace_spans(document, masks))


def _adopt_text(
    document: Document, output: Output, replace_spans: Replace, scope: Scope, *, as_rewrite: bool
) -> Adoption:
    text = output.text_of(document)
    if reason := document.extra.get(output.rejection_field) or reason_to_reject(document.text, text):
        raise RecordError(reason)
    spans = None if as_rewrite else recover_spans(document.text, text)
    cells = replace_spans(document, ()).cells if document.cells_beside_text else {}
    unaided = check_rewrite(document, text, scope) if spans is None else check_masks(document, spans, scope)
    return Adoption(
        Detection(tuple(spans or ()), unaided=unaided), Anonymized(text, cells=cells, rewritten=spans is None)
    )


def _read_spans(document: Document, output: Output, aliases: Mapping[str, str]) -> list[Span]:
    if output.field not in document.extra:
        raise RecordError("the spans file has no line with this record's id")
    given = cast("list[tuple[int, int, str, float]] | None", document.extra[output.field])
    if given is None:
        raise RecordError("the record's line in the spans file cannot be read, or reports a failure")
    if not all(0 <= start <= end <= len(document.text) for start, end, *_ in given):
        raise RecordError("a span lies outside the text; offsets must count code points")
    return resolve_overlaps(
        Span(start, end, canonical(label, aliases) or OTHER, score if 0 <= score <= 1 else 1.0)
        for start, end, label, score in given
        if start < end
    )
