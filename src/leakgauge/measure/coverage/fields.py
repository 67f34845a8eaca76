"""The filter on a structured text. It compares decoded values, and the format's own words expose nothing."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from leakgauge.measure.coverage.findings import measure_coverage
from leakgauge.model.body import Body
from leakgauge.model.json_body import read_body
from leakgauge.model.labels import Scope
from leakgauge.model.outcomes import Candidate, Coverage, Finding
from leakgauge.model.spans import Span, SpanIndex
from leakgauge.text.fields.guard import FormatGuard
from leakgauge.text.normalization import FoldedText, fold, trim_punctuation
from leakgauge.text.search import ground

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
    in_the_format = {
        value.folded
        for value in (ground(FoldedText.of(guard.body.text), candidates) if candidates else ())
        if value.occurrences and not any(guard.admit(Span(*at, value.candidate.label) for at in value.occurrences))
    }
    return [one for one in candidates if in_the_format.isdisjoint([fold(one.value), trim_punctuation(fold(one.value))])]


def _in_the_source(guard: FormatGuard, finding: Finding, masks: SpanIndex, *, is_rewritten: bool) -> Finding:
    if finding.verdict != "leaked":
        return finding
    places = [Span(*place, finding.label) for place in finding.occurrences]
    exposed = [part for part in guard.admit(places, found_elsewhere=True) if not masks.holds(part)]
    if not exposed and not is_rewritten:
        return replace(finding, verdict="exact", occurrences=())
    sources = map(guard.body.to_source, exposed or places)
    return replace(finding, occurrences=tuple((place.start, place.end) for place in sources))
