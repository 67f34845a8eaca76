"""What a reviewer decided about values, applied to any text."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from leakgauge.model.labels import root
from leakgauge.model.outcomes import Coverage
from leakgauge.model.spans import Span, SpanIndex, resolve_overlaps
from leakgauge.text.normalization import FoldedText, fold
from leakgauge.text.search import Needles, locate

_CONTEXT = 40


@dataclass(frozen=True)
class Correction:
    value: str = field(repr=False)
    label: str
    harmless: bool
    context: tuple[str, str] | None = field(repr=False)
    """The text before and after the one place where it holds. None where it holds for every occurrence."""


def context_of(text: str, start: int, end: int) -> tuple[str, str]:
    """It finds a place again in a later run, whatever has become of the record's id and of the rest of its text."""
    return text[max(start - _CONTEXT, 0) : start], text[end : end + _CONTEXT]


class Places(NamedTuple):
    """Where the corrections apply in one text."""

    text: str
    leaks: list[Span]
    harmless_here: list[Span]
    harmless_values: list[Span]

    def correct(self, masks: Sequence[Span]) -> list[Span]:
        """Sorted and disjoint, as `masks` are."""
        here, values = SpanIndex(self.harmless_here), SpanIndex(self.harmless_values)
        # "Paris" as a harmless value unmasks no part of "Paris Hilton", even where each part has its own mask.
        names = SpanIndex(one for one in masks if root(one.label) == "person" and not values.holds(one))
        kept = [
            one
            for one in masks
            if not values.holds(one) or names.touching(replace(one, start=one.start - 2, end=one.end + 2))
        ]
        return resolve_overlaps([*(part for one in kept for part in self._outside(one, here)), *self.leaks])

    def without_harmless(self, spans: Iterable[Span]) -> list[Span]:
        harmless = SpanIndex([*self.harmless_here, *self.harmless_values])
        leaks = SpanIndex(self.leaks)
        return [one for one in spans if leaks.touching(one) or not harmless.holds(one)]

    def unflag(self, coverage: Coverage) -> Coverage:
        """A leak goes when every place of it is harmless."""
        findings = []
        for finding in coverage.findings:
            left = self.without_harmless(Span(*place, finding.label) for place in finding.occurrences)
            if left or not finding.occurrences:
                findings.append(replace(finding, occurrences=tuple((one.start, one.end) for one in left)))
        return replace(coverage, findings=tuple(findings))

    def _outside(self, mask: Span, harmless: SpanIndex) -> Iterator[Span]:
        if not (cuts := harmless.touching(mask)):
            yield mask
            return
        starts, ends = [mask.start, *(cut.end for cut in cuts)], [*(cut.start for cut in cuts), mask.end]
        for start, end in zip(starts, ends, strict=True):
            part = self.text[start:end]
            if any(map(str.isalnum, part)):
                yield replace(mask, start=end - len(part.lstrip()), end=start + len(part.rstrip()))


class Corrections:
    """A decision about one place outranks one about a value. Of two about the same, the later holds."""

    def __init__(self, corrections: Iterable[Correction] = ()) -> None:
        latest = {(one.value if one.context else fold(one.value), one.context): one for one in corrections}
        self.all = tuple(one for (value, _), one in latest.items() if value)
        self._by_value = {value: one for (value, context), one in latest.items() if value and not context}
        self._is_lower_case = {value: one.value.islower() for value, one in self._by_value.items()}
        self._by_place: dict[str, list[Correction]] = defaultdict(list)
        for one in self.all:
            if one.context:
                self._by_place[one.value.join(one.context)].append(one)
        self._values, self._places = Needles(self._by_value), Needles(self._by_place)

    def __bool__(self) -> bool:
        return bool(self.all)

    def __reduce__(self) -> tuple[type["Corrections"], tuple[object]]:
        return Corrections, (self.all,)

    def fingerprint(self) -> object:
        return [[one.value, one.label, one.harmless, one.context] for one in self.all]

    def correct(self, text: str, masks: Sequence[Span]) -> Sequence[Span]:
        return self.places_in(text).correct(masks) if self else masks

    def leaks_in(self, text: str) -> list[Span]:
        return self.places_in(text).leaks if self else []

    def unflag(self, text: str, coverage: Coverage) -> Coverage:
        return self.places_in(text).unflag(coverage) if self and coverage.leaks else coverage

    def places_in(self, text: str) -> Places:
        here, values = list(self._find_places(text)), list(self._find_values(text))
        harmless_here = [span for span, one in here if one.harmless]
        overruled = SpanIndex(harmless_here)
        leaks = [span for span, one in here if not one.harmless]
        leaks += [span for span, one in values if not (one.harmless or overruled.holds(span))]
        return Places(text, leaks, harmless_here, [span for span, one in values if one.harmless])

    def _find_places(self, text: str) -> Iterator[tuple[Span, Correction]]:
        for needle, first, _ in self._places.find_in(text):
            for one in self._by_place[needle]:
                start = first + len(one.context[0] if one.context else "")
                if context_of(text, start, end := start + len(one.value)) == one.context:
                    yield Span(start, end, one.label), one

    def _find_values(self, text: str) -> Iterator[tuple[Span, Correction]]:
        found = locate(FoldedText.of(text), self._is_lower_case, self._values) if self._by_value else {}
        for value, places in found.items():
            one = self._by_value[value]
            yield from ((Span(*place, one.label), one) for place in places)
