"""The adopt step takes the place of detect and anonymize, for the output of another tool."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import cast

from leakgauge.anonymize.step import Replace, replace_in_each, replacement_fingerprint
from leakgauge.detect.known.recall import check_masks, check_rewrite
from leakgauge.errors import RecordError
from leakgauge.formats.records.typed_paths import typed_places, with_typed_places, without_typed_places
from leakgauge.measure.audit.outputs import Output
from leakgauge.measure.audit.recover import recover_spans
from leakgauge.measure.audit.unrelated import reason_to_reject
from leakgauge.model.document import JSON_COLUMN, Anonymized, Document
from leakgauge.model.labels import OTHER, canonical
from leakgauge.model.outcomes import Outcome
from leakgauge.model.spans import Span, resolve_overlaps
from leakgauge.pipeline.context import Context
from leakgauge.pipeline.schemas.batch import Rows
from leakgauge.pipeline.schemas.rows import REPLACED_FRAMES, detection_rows, replaced_rows, unaided_rows
from leakgauge.pipeline.step import Step, failed, is_readable
from leakgauge.settings import AnonymizerConfig
from leakgauge.text.exemptions import scope_fingerprint


def adopt_step(output: Output) -> Step:
    def fingerprint(context: Context) -> object:
        return [
            output.field,
            bool(output.column),
            context.settings.rewrites,
            replacement_fingerprint(context),
            scope_fingerprint(context.settings.scope),
        ]

    return Step(
        "adopt", ("detected", "spans", "unaided", *REPLACED_FRAMES), is_readable, fingerprint, partial(_adopt, output)
    )


def _adopt(output: Output, context: Context, outcomes: Sequence[Outcome]) -> Iterable[Rows]:
    def work(outcome: Outcome, replace: Replace) -> Rows:
        document = outcome.document
        try:
            if output.column:
                return _adopt_text(document, output, replace, context.settings)
            spans = _read_spans(document, output, context)
        except RecordError as error:
            return failed("adopt", outcome, error)
        typed = typed_places(document)
        unaided = check_masks(without_typed_places(document, typed), spans, context.settings.scope)
        masks = with_typed_places(spans, typed)
        return {
            **detection_rows(document, masks),
            **unaided_rows(document.key, unaided),
            **replaced_rows(document.key, replace(document, masks)),
        }

    return replace_in_each("adopt", context, outcomes, work)


def _adopt_text(document: Document, output: Output, replace: Replace, settings: AnonymizerConfig) -> Rows:
    text = output.text_of(document)
    if reason := document.extra.get(output.rejection_field) or reason_to_reject(document.text, text):
        raise RecordError(reason)
    spans = None if settings.rewrites else recover_spans(document.text, text)
    adopted = Anonymized(
        text, cells=replace(document, ()).cells if document.cells and document.column != JSON_COLUMN else {}
    )
    sought = without_typed_places(document, typed_places(document))
    unaided = (
        check_rewrite(sought, text, settings.scope) if spans is None else check_masks(sought, spans, settings.scope)
    )
    return {
        **detection_rows(document, spans or ()),
        **unaided_rows(document.key, unaided),
        **replaced_rows(document.key, adopted, rewritten=spans is None),
    }


def _read_spans(document: Document, output: Output, context: Context) -> list[Span]:
    if output.field not in document.extra:
        raise RecordError("the spans file has no line with this record's id")
    given = cast("list[tuple[int, int, str, float]] | None", document.extra[output.field])
    if given is None:
        raise RecordError("the record's line in the spans file cannot be read, or reports a failure")
    if not all(0 <= start <= end <= len(document.text) for start, end, *_ in given):
        raise RecordError("a span lies outside the text; offsets must count code points")
    aliases = context.settings.label_aliases
    return resolve_overlaps(
        Span(start, end, canonical(label, aliases) or OTHER, score if 0 <= score <= 1 else 1.0)
        for start, end, label, score in given
        if start < end
    )
