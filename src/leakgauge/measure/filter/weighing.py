"""Sets the bundled models' scores against what was masked. The result is a record's evidence for the estimate."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence

import regex

from leakgauge.measure.calibration import Calibration, Signals
from leakgauge.model.labels import Scope, is_direct
from leakgauge.model.outcomes import Evidence, Finding, Outcome, Suspicion
from leakgauge.model.spans import Span, SpanIndex, resolve_overlaps
from leakgauge.text.exemptions import in_scope, permitted_parts
from leakgauge.text.languages import ALL_LANGUAGES
from leakgauge.text.name_words import TITLES
from leakgauge.text.search import Occurrence

_SURE = 0.2
"""The score from which the bundled judge lists a value."""


class RecordWeighing:
    def __init__(self, outcome: Outcome, scope: Scope, is_allowed: Callable[[Span], bool] = lambda _: False) -> None:
        text = self._text = outcome.document.text
        near_misses = [Suspicion(span, "detector") for span in outcome.near_misses or ()]
        suspicions = [*(outcome.suspicions or ()), *near_misses]
        self._with_detector = outcome.near_misses is not None or bool(
            outcome.judgement and outcome.judgement.second_opinion
        )
        self._other_scope = scope.labels is not None or not scope.policy.calibrated
        self._suspicions: list[Suspicion] = []
        self._outside = [one.span for one in suspicions if one.source == "policy"]
        for one in suspicions:
            span = one.span
            if one.source == "policy" or is_allowed(span):
                continue
            if in_scope(scope, span.label, text, span.start, span.end):
                self._suspicions.append(one)
            elif one.source == "judge" and span.score >= _SURE:
                self._outside.append(span)
        permitted = [
            Span(*part, one.span.label)
            for one in self._suspicions
            for part in permitted_parts(scope, one.span.label, text, one.span.start, one.span.end)
        ]
        self._masks = Masks(text, [*outcome.entities, *permitted])

    def doubts(self, leaks: Sequence[Finding] = ()) -> Iterator[tuple[Span, Signals]]:
        """`leaks` are the bundled judge's. It flags every mention of a value, also one that it scored low there."""
        judge = [*self._exposed("judge"), *self._unscored_mentions(leaks)]
        detector = self._exposed("detector")
        by_judge, by_detector = _BestScores(judge), _BestScores(detector)
        places = resolve_overlaps([*judge, *detector])
        mentions = Counter(map(self._value, places))
        for place in places:
            second = by_detector.within(place) if self._with_detector else None
            beside_mask = self._masks.beside(place.start, place.end)
            yield place, Signals(by_judge.within(place), second, beside_mask, place.label, mentions[self._value(place)])

    def hidden(self) -> list[Signals]:
        """The judge's spans that are masked entirely. One counts as far as it would be a leak, were it exposed."""
        spans = [one.span for one in self._suspicions if one.source == "judge" and not self._is_exposed(one.span)]
        mentions = Counter(map(self._value, spans))
        return [Signals(span.score, None, False, span.label, mentions[self._value(span)]) for span in spans]

    def evidence(self, leaks: Sequence[Finding], calibration: Calibration, *, by_bundled_judge: bool) -> Evidence:
        doubts = tuple(
            Span(place.start, place.end, place.label, calibration.probability(signals))
            for place, signals in self.doubts(leaks if by_bundled_judge else ())
        )
        hidden = self.hidden()
        counted = SpanIndex(one.span for one in self._suspicions if one.source == "judge" and one.span.score >= _SURE)
        places = (Span(*place, leak.label) for leak in leaks if not by_bundled_judge for place in leak.occurrences)
        flags = [is_direct(flag.label) for flag in resolve_overlaps(places) if not counted.touching(flag)]
        return Evidence(
            doubts,
            sum(calibration.probability(one) for one in hidden if one.direct),
            sum(calibration.probability(one) for one in hidden if not one.direct),
            flagged_direct=flags.count(True),
            flagged_indirect=flags.count(False),
            other_scope=self._other_scope,
            left_by_policy=tuple(span.label for span in self._outside if self._is_exposed(span)),
        )

    def _value(self, span: Span) -> str:
        return self._text[span.start : span.end].lower()

    def _is_exposed(self, span: Span) -> bool:
        return any(self._masks.exposed(span.start, span.end))

    def _exposed(self, source: str) -> list[Span]:
        spans = (one.span for one in self._suspicions if one.source == source)
        return [
            Span(*place, span.label, span.score)
            for span in spans
            for place in self._masks.exposed(span.start, span.end)
        ]

    def _unscored_mentions(self, leaks: Sequence[Finding]) -> Iterator[Span]:
        for leak in leaks:
            for mention in leak.occurrences:
                yield from (Span(*place, leak.label, 0) for place in self._masks.exposed(*mention))


class _BestScores:
    def __init__(self, spans: Sequence[Span]) -> None:
        self._by_start: dict[int, float] = {}
        for span in spans:
            self._by_start[span.start] = max(span.score, self._by_start.get(span.start, 0))

    def within(self, place: Span) -> float:
        return max(self._by_start.get(start, 0) for start in range(place.start, place.end))


_WORD = regex.compile(r"[\p{L}\p{N}][\p{L}\p{N}\p{M}]*")
_UNMASKED = regex.compile(b"\0+")
_GAP = 3  # enough to reach past the ". " of "Dr. "


class Masks:
    def __init__(self, text: str, spans: Sequence[Span]) -> None:
        self._text = text
        self._masked = bytearray(len(text))
        for span in spans:
            self._masked[span.start : span.end] = b"\1" * (span.end - span.start)

    def exposed(self, start: int, end: int) -> Iterator[Occurrence]:
        """Each unmasked stretch from its first word to its last, but for titles before a mask and function words."""
        for stretch in _UNMASKED.finditer(self._masked, start, end):
            words = list(_WORD.finditer(self._text, *stretch.span()))
            if words:
                first, last = words[0].start(), words[-1].end()
                titles = TITLES if any(self._masked[last : last + _GAP]) else ()
                says_nothing = all(word[0] in ALL_LANGUAGES.stop_words or word[0].lower() in titles for word in words)
                if not (says_nothing and self.beside(first, last)):
                    yield first, last

    def beside(self, start: int, end: int) -> bool:
        return any(self._masked[max(start - _GAP, 0) : start]) or any(self._masked[end : end + _GAP])
