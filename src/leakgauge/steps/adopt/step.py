"""The adopt step takes the place of detect and anonymize, for the output of another tool."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import cast

from leakgauge.config.run import AnonymizerConfig
from leakgauge.core.labels import OTHER, canonical
from leakgauge.core.outcomes import Outcome
from leakgauge.core.overlaps import resolve_overlaps
from leakgauge.core.records import JSON_COLUMN, Anonymized, Record, Span
from leakgauge.errors import RecordError
from leakgauge.io.records.typed_paths import typed_places, with_typed_places, without_typed_places
from leakgauge.runtime.apply_strategies import Replace, replace_in_each, replacement_fingerprint
from leakgauge.runtime.context import Context
from leakgauge.runtime.schemas.batch import Rows
from leakgauge.runtime.schemas.rows import REPLACED_FRAMES, detection_rows, replaced_rows, unaided_rows
from leakgauge.runtime.step import Step, failed, is_readable
from leakgauge.steps.adopt.align import recover_spans
from leakgauge.steps.adopt.outputs import Output
from leakgauge.steps.adopt.unrelated import reason_to_reject
from leakgauge.text.exemptions import scope_fingerprint
from leakgauge.text.known.recall import check_masks, check_rewrite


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
        record = outcome.record
        try:
            if output.column:
                return _adopt_text(record, output, replace, context.settings)
            spans = _read_spans(record, output, context)
        except RecordError as error:
            return failed("adopt", outcome, error)
        typed = typed_places(record)
        unaided = check_masks(without_typed_places(record, typed), spans, context.settings.scope)
        masks = with_typed_places(spans, typed)
        return {
            **detection_rows(record, masks),
            **unaided_rows(record.key, unaided),
            **replaced_rows(record.key, replace(record, masks)),
        }

    return replace_in_each("adopt", context, outcomes, work)


def _adopt_text(record: Record, output: Output, replace: Replace, settings: AnonymizerConfig) -> Rows:
    text = output.text_of(record)
    if reason := record.extra.get(output.rejection_field) or reason_to_reject(record.text, text):
        raise RecordError(reason)
    spans = None if settings.rewrites else recover_spans(record.text, text)
    adopted = Anonymized(text, cells=replace(record, ()).cells if record.cells and record.column != JSON_COLUMN else {})
    sought = without_typed_places(record, typed_places(record))
    unaided = (
        check_rewrite(sought, text, settings.scope) if spans is None else check_masks(sought, spans, settings.scope)
    )
    return {
        **detection_rows(record, spans or ()),
        **unaided_rows(record.key, unaided),
        **replaced_rows(record.key, adopted, rewritten=spans is None),
    }


def _read_spans(record: Record, output: Output, context: Context) -> list[Span]:
    if output.field not in record.extra:
        raise RecordError("the spans file has no line with this record's id")
    given = cast("list[tuple[int, int, str, float]] | None", record.extra[output.field])
    if given is None:
        raise RecordError("the record's line in the spans file cannot be read, or reports a failure")
    if not all(0 <= start <= end <= len(record.text) for start, end, *_ in given):
        raise RecordError("a span lies outside the text; offsets must count code points")
    aliases = context.settings.label_aliases
    return resolve_overlaps(
        Span(start, end, canonical(label, aliases) or OTHER, score if 0 <= score <= 1 else 1.0)
        for start, end, label, score in given
        if start < end
    )
