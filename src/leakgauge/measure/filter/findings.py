"""The filter for one record: drop invented candidates, merge duplicates, and check what the spans cover."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Literal

from leakgauge.measure.filter.matching import UnmaskedCounts, match_values
from leakgauge.model.labels import Scope
from leakgauge.model.outcomes import Candidate, Coverage, Finding, Verdict
from leakgauge.model.spans import Span
from leakgauge.text.exemptions import permitted_parts
from leakgauge.text.normalization import FoldedText, fold
from leakgauge.text.search import GroundedValue, Occurrence, ground, locate

_Result = tuple[GroundedValue, Verdict, Sequence[Occurrence]]


def measure_coverage(
    text: str,
    spans: Sequence[Span],
    candidates: Sequence[Candidate],
    matching: Literal["position", "value"] = "position",
    rewritten: str | None = None,
    scope: Scope | None = None,
) -> Coverage:
    """A verdict for each distinct candidate. `spans` are the final entities: sorted, and never overlapping.

    Give `rewritten` when the output is a new text, in which positions mean nothing. The part of a value that the
    policy of `scope` permits, such as a date's year, exposes nothing.
    """
    detected = {fold(text[span.start : span.end]) for span in spans}
    if not candidates and rewritten is None:
        return Coverage((), len(detected))
    original = FoldedText.of(text)
    distinct = ground(original, candidates)
    literal = [value for value in distinct if value.occurrences]
    permitted = list(_permitted_parts(text, literal, scope)) if scope else []

    if rewritten is not None:
        results = list(_match_in_rewrite(literal, _detections(original, spans), rewritten))
    elif matching == "value":
        results = list(_match_by_value(literal, detected | {fold(text[one.start : one.end]) for one in permitted}))
    else:
        results = list(_match_by_position(literal, UnmaskedCounts(text, spans, permitted)))

    results.sort(key=lambda result: (result[2] or result[0].occurrences)[0])
    leaked = {value.folded for value, verdict, _ in results if verdict == "leaked"}
    results += [(value, "invented", ()) for value in distinct if not value.occurrences]
    return Coverage(tuple(_finding(text, *result) for result in results), len(detected - leaked))


def _permitted_parts(text: str, values: Iterable[GroundedValue], scope: Scope) -> Iterator[Span]:
    for value in values if scope.policy.safe_harbor else ():
        for place in value.occurrences:
            for part in permitted_parts(scope, value.candidate.label, text, *place):
                yield Span(*part, value.candidate.label)


def _match_by_position(values: Iterable[GroundedValue], exposure: UnmaskedCounts) -> Iterator[_Result]:
    for value in values:
        exposed = exposure.exposed(value)
        yield value, "leaked" if exposed else exposure.covered_verdict(value), exposed


def _match_by_value(values: Sequence[GroundedValue], detected: Iterable[str]) -> Iterator[_Result]:
    verdicts = match_values([value.folded for value in values], detected)
    for value in values:
        verdict = verdicts[value.folded]
        yield value, verdict, value.occurrences if verdict == "leaked" else ()


def _match_in_rewrite(
    judged: Sequence[GroundedValue], detected: Sequence[GroundedValue], rewritten: str
) -> Iterator[_Result]:
    values = {value.folded: value for value in (*detected, *judged)}
    remaining = locate(FoldedText.of(rewritten), {folded: value.lower_case for folded, value in values.items()})
    yield from ((value, "leaked", value.occurrences) for folded, value in values.items() if folded in remaining)
    yield from ((value, "rewritten", ()) for value in judged if value.folded not in remaining)


def _detections(text: FoldedText, spans: Iterable[Span]) -> list[GroundedValue]:
    reasoning = "Detected in the original, and still in the rewritten text."
    found = ground(text, (Candidate(text.original[span.start : span.end], span.label, reasoning) for span in spans))
    return [value for value in found if value.occurrences]


def _finding(text: str, value: GroundedValue, verdict: Verdict, exposed: Sequence[Occurrence]) -> Finding:
    places = exposed or value.occurrences
    spelling = text[slice(*places[0])] if places else value.candidate.value
    return Finding(spelling, value.candidate.label, value.candidate.reasoning, verdict, tuple(exposed))
