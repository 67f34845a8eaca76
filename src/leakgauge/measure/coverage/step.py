"""The filter step: which of the judge's values the output does not hide, and the evidence for the estimate."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

from leakgauge.detect.known.spans import is_hidden
from leakgauge.detect.reviewed import Corrections
from leakgauge.measure.calibration import bundled_calibration
from leakgauge.measure.coverage.fields import measure_coverage_in_fields
from leakgauge.measure.coverage.findings import measure_coverage
from leakgauge.measure.coverage.weighing import RecordWeighing
from leakgauge.model.labels import Scope
from leakgauge.model.outcomes import Candidate, Coverage, Evidence, Outcome
from leakgauge.model.spans import SpanIndex
from leakgauge.text.normalization import fold

_PLACEHOLDER = re.compile(r"\[(?:REDACTED_)?(?P<label>[A-Z_]{1,40}?)(?:_\d{1,3})?\]")
_AGE_BAND = re.compile(r"\b(?:90\+|0-9\b|([1-8])0-\1[9]\b)")


@dataclass(frozen=True, repr=False)
class LeakFilter:
    scope: Scope
    allowed: frozenset[str]
    """The folded values of the allow list, which are no leaks."""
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
        weighing = RecordWeighing(outcome, self.scope, self.allowed)
        evidence = weighing.evidence(coverage.leaks, bundled_calibration(), by_bundled_judge=self.by_bundled_judge)
        doubts = self.corrections.places_in(text).without_harmless(evidence.doubts)
        return replace(coverage, evidence=replace(evidence, doubts=tuple(doubts)))

    def find_leaks(self, outcome: Outcome, rewritten: str | None) -> Coverage:
        """`rewritten` is the new text, if the document was rewritten."""
        body, listed = outcome.document.body, (*(outcome.candidates or ()), *_exposed_known_values(outcome))
        candidates = [one for one in listed if not (self.allowed and fold(one.value) in self.allowed)]
        if rewritten is not None:
            rewritten = _without_placeholders(rewritten, outcome)
            rewritten = _AGE_BAND.sub("[]", rewritten) if self.generalizes else rewritten
        if body.is_structured:
            return measure_coverage_in_fields(body, outcome.entities, candidates, self.matching, rewritten, self.scope)
        return measure_coverage(body.text, outcome.entities, candidates, self.matching, rewritten, self.scope)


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
