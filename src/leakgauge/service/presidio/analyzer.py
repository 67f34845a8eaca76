"""Turns what detection found into the reply of Presidio's analyzer."""

from collections.abc import Iterator, Sequence

from leakgauge.model.outcomes import Outcome
from leakgauge.model.spans import Span, SpanIndex, resolve_overlaps
from leakgauge.service.presidio.entities import Wanted
from leakgauge.service.presidio.patterns import RequestPatterns
from leakgauge.service.presidio.protocol import AnalyzeRequest, AnalyzerResult, Explanation
from leakgauge.service.refusals import Invalid

RECOGNIZER = "LeakgaugeRecognizer"
WITHHELD = "WITHHELD"
"""The type of the one span that covers a failed text of a list."""
# Detection has already decided what to mask, and clients cut off at scores of up to 0.9.
_LOWEST_SCORE = 0.9


def analyze(request: AnalyzeRequest, wanted: Wanted, outcomes: Sequence[Outcome]) -> list[list[AnalyzerResult]]:
    try:
        patterns = RequestPatterns(request)
        return [
            _results(request, _spans(request, wanted, patterns, text, outcome))
            for text, outcome in zip(request.texts, outcomes, strict=True)
        ]
    except TimeoutError:
        raise Invalid("The request's patterns take too long on its text.") from None


def _spans(
    request: AnalyzeRequest, wanted: Wanted, patterns: RequestPatterns, text: str, outcome: Outcome
) -> list[Span]:
    """Disjoint, since clients splice at them. The label of each is its entity type."""
    if outcome.detection is None:
        return [Span(0, len(text), WITHHELD)]

    def counts(span: Span) -> bool:
        return span.score >= (request.score_threshold or 0) and not patterns.allows(text[span.start : span.end])

    own = list(filter(counts, patterns.find(text)))
    return _merge(list(filter(counts, _detected(outcome, wanted, patterns))), own)


def _detected(outcome: Outcome, wanted: Wanted, patterns: RequestPatterns) -> Iterator[Span]:
    """In JSON, a span stays within one key or value, and splits no escape."""
    body = outcome.document.body
    for span in body.clip(outcome.entities):
        value = body.text[span.start : span.end]
        if (name := wanted.type_of(span.label, value)) and not patterns.allows(value):
            score = round(_LOWEST_SCORE + (1 - _LOWEST_SCORE) * span.score, 6)
            yield body.to_source(Span(span.start, span.end, name, score))


def _merge(detected: Sequence[Span], own: Sequence[Span]) -> list[Span]:
    """A merged span has the best score of its parts, or a weak pattern would take a find below a client's threshold."""
    own_types = {(span.start, span.end): span.label for span in sorted(own, key=lambda span: span.score)}
    merged = resolve_overlaps([*detected, *own])
    index, scores = SpanIndex(merged), {span.start: span.score for span in merged}
    for part in (*detected, *own):
        for whole in index.touching(part):
            scores[whole.start] = max(scores[whole.start], part.score)
    return [
        Span(span.start, span.end, own_types.get((span.start, span.end), span.label), scores[span.start])
        for span in merged
    ]


def _results(request: AnalyzeRequest, spans: Sequence[Span]) -> list[AnalyzerResult]:
    results = [AnalyzerResult(start=one.start, end=one.end, entity_type=one.label, score=one.score) for one in spans]
    if request.return_decision_process:
        for one in results:
            one.analysis_explanation = Explanation(recognizer=RECOGNIZER, original_score=one.score, score=one.score)
    return results
