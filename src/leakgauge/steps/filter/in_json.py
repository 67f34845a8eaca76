"""The filter on a JSON text. It compares decoded values, and the format's own words expose nothing."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from leakgauge.core.labels import Scope
from leakgauge.core.outcomes import Candidate, Coverage, Finding
from leakgauge.core.overlaps import SpanIndex
from leakgauge.core.records import Span
from leakgauge.steps.filter.coverage import measure_coverage
from leakgauge.text.grounding import ground
from leakgauge.text.json_text.document import JsonText, decoded
from leakgauge.text.json_text.escapes import unescape
from leakgauge.text.json_text.guard import FormatGuard
from leakgauge.text.normalization import FoldedText, fold, trim_punctuation

_MOST_ESCAPINGS = 3


def measure_json_coverage(
    document: JsonText,
    spans: Sequence[Span],
    candidates: Sequence[Candidate],
    matching: Literal["position", "value"],
    rewritten: str | None,
    scope: Scope,
) -> Coverage:
    guard, text = FormatGuard(document), document.decoded
    masks = document.clip(spans)
    listed = _outside_the_format(guard, [_decoded(one, text) for one in candidates])
    coverage = measure_coverage(text, masks, listed, matching, rewritten and decoded(rewritten), scope)
    is_by_position = rewritten is None and matching == "position"
    index = SpanIndex(masks if is_by_position else ())
    findings = tuple(_in_the_source(guard, one, index, is_rewritten=rewritten is not None) for one in coverage.findings)
    return replace(coverage, findings=findings)


def _decoded(candidate: Candidate, text: str) -> Candidate:
    """A judge that was given the source quotes a value with its escapes."""
    spellings = (unescape(candidate.value, depth) for depth in range(_MOST_ESCAPINGS + 1))
    return replace(candidate, value=next((one for one in spellings if one in text), candidate.value))


def _outside_the_format(guard: FormatGuard, candidates: Sequence[Candidate]) -> list[Candidate]:
    """The others are neither leaks nor evidence of coverage."""
    in_the_format = {
        value.folded
        for value in (ground(FoldedText.of(guard.document.decoded), candidates) if candidates else ())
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
    sources = map(guard.document.to_source, exposed or places)
    return replace(finding, occurrences=tuple((place.start, place.end) for place in sources))
