"""The detect step."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from leakgauge.detect.detector import DetectionPipeline
from leakgauge.detect.known.in_json import decoded_record
from leakgauge.detect.known.recall import check_masks
from leakgauge.detect.known.spans import with_known_values
from leakgauge.detect.llm import locate_values
from leakgauge.detect.marked import with_marked
from leakgauge.detect.settings import DetectorSettings
from leakgauge.formats.records.typed_paths import typed_places, with_typed_places, without_typed_places
from leakgauge.llm.chat import Chat
from leakgauge.llm.lister import ListerPrompt, LlmLister
from leakgauge.model.document import JSON_COLUMN, Document
from leakgauge.model.json_body import parse_json
from leakgauge.model.outcomes import Outcome
from leakgauge.model.spans import Span
from leakgauge.pipeline.context import Context
from leakgauge.pipeline.schemas.batch import Rows
from leakgauge.pipeline.schemas.rows import detection_rows, near_miss_rows, unaided_rows
from leakgauge.pipeline.step import Step, is_readable
from leakgauge.text.exemptions import scope_fingerprint
from leakgauge.text.normalization import fold


def _fingerprint(context: Context) -> object:
    settings, llm = context.settings, context.model_identity("entity_detector")
    own = settings.model_dump(mode="json", include=set(DetectorSettings.model_fields))
    detector = DetectionPipeline(settings, context.detector_plugin).identity
    corrections = context.corrections.fingerprint()
    return [own, scope_fingerprint(settings.scope), detector, llm and [llm, settings.data_summary], corrections]


def _detect(context: Context, outcomes: Sequence[Outcome]) -> Iterator[Rows]:
    proposed: dict[int, list[Span]] = {outcome.document.key: [] for outcome in outcomes}
    if context.settings.roles.entity_detector:
        proposed = {}
        yield from _ask_llm(context, outcomes, proposed)
    documents = [outcome.document for outcome in outcomes if outcome.document.key in proposed]
    detector = DetectionPipeline(context.settings, context.detector_plugin)
    nested = all(document.column == JSON_COLUMN for document in documents)
    found = detector.examine([one.text for one in documents], [proposed[one.key] for one in documents], nested=nested)
    for document, detection in zip(documents, found, strict=True):
        spans: Sequence[Span] = detection.spans
        typed = typed_places(document)
        if document.known:
            sought = _without_allowed(without_typed_places(document, typed), context.settings)
            yield unaided_rows(document.key, check_masks(sought, spans, context.settings.scope))
            spans = _with_known_values(sought, spans)
        spans = with_marked(document, spans, context.settings.allow)
        yield detection_rows(document, with_typed_places(context.corrections.correct(document.text, spans), typed))
        if detector.is_bundled:  # another model's scores mean something else to the estimate's calibration
            yield near_miss_rows(document.key, detection.near_misses)


def _with_known_values(document: Document, spans: Sequence[Span]) -> list[Span]:
    if not (body := parse_json(document.text)):
        return with_known_values(document.text, spans, document.known)
    joined = with_known_values(body.text, body.clip(spans), decoded_record(body, document).known)
    return list(map(body.to_source, joined))


def _without_allowed(document: Document, settings: DetectorSettings) -> Document:
    allowed = set(map(fold, settings.allow))
    if not allowed:
        return document
    return replace(
        document, known=tuple(one for one in document.known if fold(document.text[one.start : one.end]) not in allowed)
    )


def _ask_llm(context: Context, outcomes: Sequence[Outcome], proposed: dict[int, list[Span]]) -> list[Rows]:
    """Fill in `proposed`, and return the failures."""
    settings = context.settings
    chat = Chat(context, "entity_detector")
    lister = LlmLister(chat, ListerPrompt(settings.scope, settings.data_summary, strict=False), settings.label_aliases)

    def propose(outcome: Outcome) -> Rows:
        body = parse_json(outcome.document.text)
        text = body.text if body else outcome.document.text
        values = [replace(value, label=context.shareable_label(value.label)) for value in lister.find(text)]
        spans = locate_values(text, values)
        proposed[outcome.document.key] = list(map(body.to_source, spans)) if body else spans
        return {}

    return chat.for_each_record("detect", outcomes, propose)


DETECT = Step("detect", ("detected", "spans", "unaided", "scored", "near_misses"), is_readable, _fingerprint, _detect)
