"""The user's own patterns and lists."""

from collections.abc import Iterable, Iterator, Sequence

import regex

from leakgauge.detect.settings import DetectorSettings
from leakgauge.errors import RecordError
from leakgauge.model.labels import OTHER, canonical
from leakgauge.model.spans import Span
from leakgauge.text.normalization import FoldedText, fold
from leakgauge.text.search import Needles
from leakgauge.text.view import NormalizedView

# A pattern that backtracks without end fails its record, and does not hang the run.
_SECONDS = 5.0
_SECONDS_PER_CHARACTER = 1e-5


class CustomRules:
    def __init__(self, settings: DetectorSettings) -> None:
        aliases = settings.label_aliases
        self._patterns = [
            OwnPattern(canonical(name, aliases), pattern)
            for name, patterns in settings.patterns.items()
            for pattern in patterns
        ]
        denied = settings.deny if isinstance(settings.deny, dict) else {OTHER: settings.deny} if settings.deny else {}
        self._deny = ValueList((canonical(name, aliases), values) for name, values in denied.items())
        self.labels = {canonical(name, aliases) for name in (*settings.patterns, *denied)}

    def matches(self, original: str, view: NormalizedView) -> list[Span]:
        return [span for pattern in self._patterns for span in pattern.find(original, view)]

    def denied(self, view: NormalizedView) -> list[Span]:
        return self._deny.find(view)

    def asked_for(self, text: str) -> list[Span]:
        """What the patterns and the deny list find in a text."""
        if not self.labels:
            return []
        view = NormalizedView(text)
        return list(map(view.to_original, [*self.matches(text, view), *self.denied(view)]))


class OwnPattern:
    def __init__(self, label: str, pattern: str) -> None:
        self._label = label
        self._regex = regex.compile(pattern)

    def find(self, original: str, view: NormalizedView) -> Iterator[Span]:
        """The user may have written the pattern for the raw text, or for what a reader sees."""
        yield from self._matches(view.text)
        if original != view.text:
            yield from map(view.from_original, self._matches(original))

    def _matches(self, text: str) -> Iterator[Span]:
        try:
            matches = list(self._regex.finditer(text, timeout=_SECONDS + _SECONDS_PER_CHARACTER * len(text)))
        except TimeoutError:
            raise RecordError(f"a pattern of {self._label!r} takes too long on this record") from None
        for match in matches:
            start, end = match.span(0 if match.groupdict().get("value") is None else "value")
            if end > start:
                yield Span(start, end, self._label)


class ValueList:
    """Matches whole words, whatever their letter case, Unicode form or spacing."""

    def __init__(self, values_by_label: Iterable[tuple[str, Sequence[str]]]) -> None:
        self._labels = {
            folded: label
            for label, listed in values_by_label
            for value in listed
            if (folded := fold(NormalizedView(value).text))
        }
        self._needles = Needles(self._labels)

    def find(self, view: NormalizedView) -> list[Span]:
        if not self._labels:
            return []
        text = FoldedText.of(view.text)
        return [
            Span(text.starts[first], text.ends[stop - 1], self._labels[value])
            for value, first, stop in self._needles.find_in(text.folded)
            if text.is_word_edge(first) and text.is_word_edge(stop)
        ]
