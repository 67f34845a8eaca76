"""The detect step."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from leakgauge.config.detection import DetectorSettings
from leakgauge.core.outcomes import Outcome
from leakgauge.core.records import JSON_COLUMN, Record, Span
from leakgauge.io.records.typed_paths import typed_places, with_typed_places, without_typed_places
from leakgauge.runtime.context import Context
from leakgauge.runtime.llm.chat import Chat
from leakgauge.runtime.llm.lister import LlmLister
from leakgauge.runtime.llm.lister_prompt import ListerPrompt
from leakgauge.runtime.schemas.batch import Rows
from leakgauge.runtime.schemas.rows import detection_rows, near_miss_rows, unaided_rows
from leakgauge.runtime.step import Step, is_readable
from leakgauge.steps.detect import DetectionPipeline
from leakgauge.steps.detect.llm import locate_values
from leakgauge.steps.detect.marked import with_marked
from leakgauge.text.exemptions import scope_fingerprint
from leakgauge.text.json_text.document import parse_json
from leakgauge.text.known.in_json import decoded_record
from leakgauge.text.known.recall import check_masks
from leakgauge.text.known.spans import with_known_values
from leakgauge.text.normalization import fold


def _fingerprint(context: Context) -> object:
    settings, llm = context.settings, context.model_identity("entity_detector")
    own = settings.model_dump(mode="json", include=set(DetectorSettings.model_fields))
    detector = DetectionPipeline(settings, context.detector_plugin).identity
    corrections = context.corrections.fingerprint()
    return [own, scope_fingerprint(settings.scope), detector, llm and [llm, settings.data_summary], corrections]


def _detect(context: Context, outcomes: Sequence[Outcome]) -> Iterator[Rows]:
    proposed: dict[int, list[Span]] = {outcome.record.key: [] for outcome in outcomes}
    if context.settings.roles.entity_detector:
        proposed = {}
        yield from _ask_llm(context, outcomes, proposed)
    records = [outcome.record for outcome in outcomes if outcome.record.key in proposed]
    detector = DetectionPipeline(context.settings, context.detector_plugin)
    nested = all(record.column == JSON_COLUMN for record in records)
    found = detector.examine([one.text for one in records], [proposed[one.key] for one in records], nested=nested)
    for record, detection in zip(records, found, strict=True):
        spans: Sequence[Span] = detection.spans
        typed = typed_places(record)
        if record.known:
            sought = _without_allowed(without_typed_places(record, typed), context.settings)
            yield unaided_rows(record.key, check_masks(sought, spans, context.settings.scope))
            spans = _with_known_values(sought, spans)
        spans = with_marked(record, spans, context.settings.allow)
        yield detection_rows(record, with_typed_places(context.corrections.correct(record.text, spans), typed))
        if detector.is_bundled:  # another model's scores mean something else to the estimate's calibration
            yield near_miss_rows(record.key, detection.near_misses)


def _with_known_values(record: Record, spans: Sequence[Span]) -> list[Span]:
    if not (document := parse_json(record.text)):
        return with_known_values(record.text, spans, record.known)
    joined = with_known_values(document.decoded, document.clip(spans), decoded_record(document, record).known)
    return list(map(document.to_source, joined))


def _without_allowed(record: Record, settings: DetectorSettings) -> Record:
    allowed = set(map(fold, settings.allow))
    if not allowed:
        return record
    return replace(
        record, known=tuple(one for one in record.known if fold(record.text[one.start : one.end]) not in allowed)
    )


def _ask_llm(context: Context, outcomes: Sequence[Outcome], proposed: dict[int, list[Span]]) -> list[Rows]:
    """Fill in `proposed`, and return the failures."""
    settings = context.settings
    chat = Chat(context, "entity_detector")
    lister = LlmLister(chat, ListerPrompt(settings.scope, settings.data_summary, strict=False), settings.label_aliases)

    def propose(outcome: Outcome) -> Rows:
        document = parse_json(outcome.record.text)
        text = document.decoded if document else outcome.record.text
        values = [replace(value, label=context.shareable_label(value.label)) for value in lister.find(text)]
        spans = locate_values(text, values)
        proposed[outcome.record.key] = list(map(document.to_source, spans)) if document else spans
        return {}

    return chat.for_each_record("detect", outcomes, propose)


DETECT = Step("detect", ("detected", "spans", "unaided", "scored", "near_misses"), is_readable, _fingerprint, _detect)
