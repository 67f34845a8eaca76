"""The filter step."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from leakgauge.detect.known.in_json import span_of
from leakgauge.detect.known.spans import is_hidden
from leakgauge.formats.records.typed_paths import typed_places
from leakgauge.measure.calibration import bundled_calibration
from leakgauge.measure.coverage.findings import measure_coverage
from leakgauge.measure.coverage.in_json import measure_json_coverage
from leakgauge.measure.coverage.weighing import RecordWeighing
from leakgauge.model.json_body import parse_json
from leakgauge.model.outcomes import Candidate, Coverage, Evidence, Outcome
from leakgauge.model.spans import SpanIndex
from leakgauge.pipeline.context import Context
from leakgauge.pipeline.schemas.batch import Rows
from leakgauge.pipeline.schemas.rows import coverage_rows, evidence_rows
from leakgauge.pipeline.step import Step, is_anonymized
from leakgauge.settings import AnonymizerConfig
from leakgauge.text.exemptions import scope_fingerprint
from leakgauge.text.normalization import fold

_PLACEHOLDER = re.compile(r"\[(?:REDACTED_)?(?P<label>[A-Z_]{1,40}?)(?:_\d{1,3})?\]")
_AGE_BAND = re.compile(r"\b(?:90\+|0-9\b|([1-8])0-\1[9]\b)")


def build_filter(settings: AnonymizerConfig) -> Callable[[Outcome, str | None], Coverage]:
    """The filter takes a record and, if it was rewritten, its new text. An allowed value is no leak."""
    allowed = {fold(value) for value in settings.allow}
    scope, generalizes = settings.scope, settings.generalizes

    def measure(outcome: Outcome, rewritten: str | None) -> Coverage:
        listed = (*(outcome.candidates or ()), *_exposed_known_values(outcome))
        candidates = [one for one in listed if not (allowed and fold(one.value) in allowed)]
        if rewritten is not None:
            rewritten = _without_placeholders(rewritten, outcome)
            rewritten = _AGE_BAND.sub("[]", rewritten) if generalizes else rewritten
        if body := parse_json(outcome.document.text):
            return measure_json_coverage(body, outcome.entities, candidates, settings.matching, rewritten, scope)
        return measure_coverage(
            outcome.document.text, outcome.entities, candidates, settings.matching, rewritten, scope
        )

    return measure


def _exposed_known_values(outcome: Outcome) -> Iterator[Candidate]:
    """What an audited tool has left of them is a leak whatever the judge saw."""
    text, masks = outcome.document.text, SpanIndex(outcome.entities if outcome.document.known else ())
    for span, found in (*outcome.unaided, *((span_of(one), False) for one in typed_places(outcome.document))):
        if not (found or is_hidden(text, span, masks)):
            yield Candidate(text[span.start : span.end], span.label, "A typed column holds this value.")


def _without_placeholders(text: str, outcome: Outcome) -> str:
    """Otherwise the 2 of [PERSON_2] would match an age of 2."""
    labels = {span.label.upper() for span in outcome.entities}
    return _PLACEHOLDER.sub(lambda match: "[]" if match["label"] in labels else match[0], text)


def filter_fingerprint(context: Context) -> object:
    """Of `build_filter` and the corrections. A rewrite depends on no more."""
    settings, corrections = context.settings, context.corrections.fingerprint()
    return [settings.matching, settings.allow, settings.generalizes, scope_fingerprint(settings.scope), corrections]


def _fingerprint(context: Context) -> object:
    weighing = [bundled_calibration().model_dump(), _only_bundled_judge(context), context.settings.reveals_values]
    return [filter_fingerprint(context), weighing]


def _only_bundled_judge(context: Context) -> bool:
    return bool(context.bundled_judge and context.bundled_judge.lists_leaks) and not context.settings.judges_by_llm


def _filter(context: Context, outcomes: Sequence[Outcome]) -> Iterator[Rows]:
    settings, alone = context.settings, _only_bundled_judge(context)
    measure, scope, allowed = build_filter(settings), settings.scope, frozenset(map(fold, settings.allow))
    for outcome in outcomes:
        key, text = outcome.document.key, outcome.document.text
        coverage = context.corrections.unflag(
            text, measure(outcome, outcome.anonymized_text if outcome.rewritten else None)
        )
        yield coverage_rows(key, coverage)
        if settings.reveals_values:
            yield evidence_rows(key, Evidence(reveals_values=True))
        elif outcome.suspicions is not None and not outcome.rewritten:
            weighing = RecordWeighing(outcome, scope, allowed)
            evidence = weighing.evidence(coverage.leaks, bundled_calibration(), by_bundled_judge=alone)
            doubts = context.corrections.places_in(text).without_harmless(evidence.doubts)
            yield evidence_rows(key, replace(evidence, doubts=tuple(doubts)))


def _can_be_filtered(outcome: Outcome) -> bool:
    return is_anonymized(outcome) and outcome.candidates is not None


_WRITES = ("coverage", "findings", "leaks", "evidence", "doubts", "left_by_policy")
FILTER = Step("filter", _WRITES, _can_be_filtered, _fingerprint, _filter)
