"""The user's allow list: values and patterns that stay in the text, and are no leaks."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate

from leakgauge.detect.custom import OwnPattern, ValueList
from leakgauge.detect.settings import AllowedPattern
from leakgauge.model.document import Document
from leakgauge.model.labels import OTHER, root
from leakgauge.model.spans import Span, SpanIndex
from leakgauge.text.normalization import fold, is_word_edge
from leakgauge.text.view import NormalizedView

_JOINT = re.compile(r"(?<=\w)[ .,:/-]?(?=\w)")


class Matches:
    """Where the patterns match in one text. Two that overlap do not add up to a longer one."""

    def __init__(self, spans: Iterable[Span] = (), personal: Iterable[Span] = ()) -> None:
        """As with a plain value, what is known to be `personal` is allowed only by a match of exactly that."""
        places = {(one.start, one.end) for one in spans}
        self._starts = sorted(start for start, _ in places)
        self._reach = list(accumulate((end for _, end in sorted(places)), max))
        self._personal = SpanIndex(one for one in personal if (one.start, one.end) not in places)

    def __bool__(self) -> bool:
        return bool(self._starts)

    def holds(self, span: Span) -> bool:
        begun = bisect_right(self._starts, span.start)
        return begun > 0 and span.end <= self._reach[begun - 1] and not self._personal.touching(span)


class AllowedPlaces:
    """In one view."""

    def __init__(self, text: str, values: SpanIndex, matches: Matches) -> None:
        self._text, self._values, self._matches = text, values, matches

    def __bool__(self) -> bool:
        return bool(self._values or self._matches)

    def drop_from(self, spans: Sequence[Span], cores: Sequence[Span] = ()) -> list[Span]:
        """`cores` gives for each span the part that has to be allowed, where that is not all of it."""
        cores = cores or spans
        # A model may find one value in pieces, such as the groups of a number. A match has to hold them all.
        runs = _joined(self._text, cores) if self._matches else ()
        matched = {piece for pieces, whole in runs if self._matches.holds(whole) for piece in pieces}
        return [
            one for one, core in zip(spans, cores, strict=True) if not (core in matched or self._values.holds(core))
        ]


class AllowList:
    def __init__(self, items: Sequence[str | AllowedPattern] = ()) -> None:
        values = [one for one in items if isinstance(one, str)]
        self._folded, self._values = set(map(fold, values)), ValueList([(OTHER, values)])
        self._patterns = [OwnPattern("allow", one.pattern) for one in items if isinstance(one, AllowedPattern)]

    def lists(self, value: str) -> bool:
        """As a plain value."""
        return bool(self._folded) and fold(value) in self._folded

    def places(self, original: str, view: NormalizedView) -> AllowedPlaces:
        return AllowedPlaces(view.text, SpanIndex(self._values.find(view)), Matches(self._find(original, view)))

    def matches(self, document: Document) -> Matches:
        """In the offsets of its text. The patterns read what its body says, as they do in the detector."""
        if not self._patterns:
            return Matches()
        body, view = document.body, NormalizedView(document.body.text)
        found = (body.to_source(view.to_original(one)) for one in self._find(body.text, view))
        return Matches(found, [*(one.span for one in document.known if one.certain), *document.marked])

    def _find(self, original: str, view: NormalizedView) -> Iterator[Span]:
        found = (span for pattern in self._patterns for span in pattern.find(original, view))
        return (one for one in found if is_word_edge(view.lower, one.start) and is_word_edge(view.lower, one.end))


def _joined(text: str, spans: Iterable[Span]) -> list[tuple[list[Span], Span]]:
    """Each run of spans of one kind that overlap or read as one value, with its extent."""
    runs: list[tuple[list[Span], Span]] = []
    for span in sorted(spans, key=lambda one: (root(one.label), one.start)):
        pieces, whole = [], Span(span.start, span.end, root(span.label))
        if runs and (last := runs[-1][1]).label == whole.label:
            joint = _JOINT.match(text, last.end)
            if span.start <= (joint.end() if joint else last.end - 1):
                pieces, whole = runs.pop()[0], Span(last.start, max(last.end, span.end), whole.label)
        pieces.append(span)
        runs.append((pieces, whole))
    return runs
