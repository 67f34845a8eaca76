"""The filter step: which of the judge's values the output does not hide, and the evidence for the estimate."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from leakgauge.detect.allow import AllowList, Matches
from leakgauge.detect.known.spans import is_hidden
from leakgauge.detect.reviewed import Corrections
from leakgauge.measure.calibration import bundled_calibration
from leakgauge.measure.filter.findings import measure_coverage
from leakgauge.measure.filter.weighing import RecordWeighing
from leakgauge.model.body import Body
from leakgauge.model.json_body import read_body
from leakgauge.model.labels import Scope
from leakgauge.model.outcomes import Candidate, Coverage, Evidence, Finding, Outcome
from leakgauge.model.spans import Span, SpanIndex
from leakgauge.text.fields.guard import FormatGuard
from leakgauge.text.normalization import FoldedText, fold, trim_punctuation
from leakgauge.text.search import ground

_PLACEHOLDER = re.compile(r"\[(?:REDACTED_)?(?P<label>[A-Z_]{1,40}?)(?:_\d{1,3})?\]")
_AGE_BAND = re.compile(r"\b(?:90\+|0-9\b|([1-8])0-\1[9]\b)")


@dataclass(frozen=True, repr=False)
class LeakFilter:
    scope: Scope
    allow: AllowList
    matching: Literal["position", "value"]
    corrections: Corrections
    generalizes: bool
    reveals_values: bool
    by_bundled_judge: bool
    """No other judge has listed values."""

    def filter(self, outcome: Outcome) -> Coverage:
        text = outcome.document.text
        coverage = self.find_leaks(outcome, outcome.anonymized_text if outcome.rewritten else None)
        coverage = self.corrections.unflag(text, coverage)
        if self.reveals_values:
            return replace(coverage, evidence=Evidence(reveals_values=True))
        if outcome.suspicions is None or outcome.rewritten:
            return coverage
        matches = self.allow.matches(outcome.document)
        weighing = RecordWeighing(
            outcome, self.scope, lambda span: self.allow.lists(text[span.start : span.end]) or matches.holds(span)
        )
        evidence = weighing.evidence(coverage.leaks, bundled_calibration(), by_bundled_judge=self.by_bundled_judge)
        doubts = self.corrections.places_in(text).without_harmless(evidence.doubts)
        return replace(coverage, evidence=replace(evidence, doubts=tuple(doubts)))

    def find_leaks(self, outcome: Outcome, rewritten: str | None) -> Coverage:
        """`rewritten` is the new text, if the document was rewritten."""
        body, listed = outcome.document.body, (*(outcome.candidates or ()), *_exposed_known_values(outcome))
        candidates = [one for one in listed if not self.allow.lists(one.value)]
        if matches := self.allow.matches(outcome.document):
            candidates = _outside_matches(body, candidates, matches)
        if rewritten is not None:
            rewritten = _without_placeholders(rewritten, outcome)
            rewritten = _AGE_BAND.sub("[]", rewritten) if self.generalizes else rewritten
        if body.is_structured:
            found = measure_coverage_in_fields(body, outcome.entities, candidates, self.matching, rewritten, self.scope)
        else:
            found = measure_coverage(body.text, outcome.entities, candidates, self.matching, rewritten, self.scope)
        # Nothing tells which of a value's places a rewrite has kept.
        return _with_places_outside(found, matches) if matches and rewritten is None else found


def _outside_matches(body: Body, candidates: Sequence[Candidate], matches: Matches) -> list[Candidate]:
    """A value that stands only inside matches is neither a leak nor evidence of coverage."""
    return _without_values(
        body.text, candidates, lambda places: all(matches.holds(body.to_source(one)) for one in places)
    )


def _with_places_outside(coverage: Coverage, matches: Matches) -> Coverage:
    """A value that is masked wherever it is not allowed is covered."""
    findings = []
    for one in coverage.findings:
        left = tuple(place for place in one.occurrences if not matches.holds(Span(*place, one.label)))
        findings.append(
            replace(one, occurrences=left, verdict="exact" if one.occurrences and not left else one.verdict)
        )
    return replace(coverage, findings=tuple(findings))


def _without_values(text: str, candidates: Sequence[Candidate], goes: Callable[[list[Span]], bool]) -> list[Candidate]:
    """`goes` is given all the places of a value that the text holds."""
    gone = {
        value.folded
        for value in (ground(FoldedText.of(text), candidates) if candidates else ())
        if value.occurrences and goes([Span(*at, value.candidate.label) for at in value.occurrences])
    }
    return [one for one in candidates if gone.isdisjoint([fold(one.value), trim_punctuation(fold(one.value))])]


def _exposed_known_values(outcome: Outcome) -> Iterator[Candidate]:
    """What an audited tool has left of them is a leak whatever the judge saw."""
    text, masks = outcome.document.text, SpanIndex(outcome.entities if outcome.document.known else ())
    for span, found in (*outcome.unaided, *((one.span, False) for one in outcome.document.typed)):
        if not (found or is_hidden(text, span, masks)):
            yield Candidate(text[span.start : span.end], span.label, "A typed column holds this value.")


def _without_placeholders(text: str, outcome: Outcome) -> str:
    """Otherwise the 2 of [PERSON_2] would match an age of 2."""
    labels = {span.label.upper() for span in outcome.entities}
    return _PLACEHOLDER.sub(lambda match: "[]" if match["label"] in labels else match[0], text)


_MOST_ESCAPINGS = 3


def measure_coverage_in_fields(
    body: Body,
    spans: Sequence[Span],
    candidates: Sequence[Candidate],
    matching: Literal["position", "value"],
    rewritten: str | None,
    scope: Scope,
) -> Coverage:
    guard, text = FormatGuard(body), body.text
    masks = body.clip(spans)
    listed = _outside_the_format(guard, [_decoded(one, body) for one in candidates])
    coverage = measure_coverage(text, masks, listed, matching, rewritten and read_body(rewritten).text, scope)
    is_by_position = rewritten is None and matching == "position"
    index = SpanIndex(masks if is_by_position else ())
    findings = tuple(_in_the_source(guard, one, index, is_rewritten=rewritten is not None) for one in coverage.findings)
    return replace(coverage, findings=findings)


def _decoded(candidate: Candidate, body: Body) -> Candidate:
    """A judge that was given the source quotes a value with its escapes."""
    spellings = (body.unescape(candidate.value, depth) for depth in range(_MOST_ESCAPINGS + 1))
    return replace(candidate, value=next((one for one in spellings if one in body.text), candidate.value))


def _outside_the_format(guard: FormatGuard, candidates: Sequence[Candidate]) -> list[Candidate]:
    """The others are neither leaks nor evidence of coverage."""
    return _without_values(guard.body.text, candidates, lambda places: not any(guard.admit(places)))


def _in_the_source(guard: FormatGuard, finding: Finding, masks: SpanIndex, *, is_rewritten: bool) -> Finding:
    if finding.verdict != "leaked":
        return finding
    places = [Span(*place, finding.label) for place in finding.occurrences]
    exposed = [part for part in guard.admit(places, found_elsewhere=True) if not masks.holds(part)]
    if not exposed and not is_rewritten:
        return replace(finding, verdict="exact", occurrences=())
    sources = map(guard.body.to_source, exposed or places)
    return replace(finding, occurrences=tuple((place.start, place.end) for place in sources))
