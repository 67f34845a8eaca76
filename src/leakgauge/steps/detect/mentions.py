"""A value found once is masked wherever its record mentions it."""

import re
from collections.abc import Iterator, Sequence

from leakgauge.core.labels import root
from leakgauge.core.overlaps import SpanIndex
from leakgauge.core.records import Span
from leakgauge.text.languages import ALL_LANGUAGES
from leakgauge.text.name_words import (
    NOT_NAME_PARTS,
)
from leakgauge.text.search import Needles
from leakgauge.text.view import NormalizedView

_WORD = re.compile(r"[^\W\d_]{3,}")
_SHORTEST, _LONGEST = 3, 200
_SHORTEST_NUMBER = 4
_SPACED_SCRIPT = re.compile(r"[^\W_\u0e00-\u0eff\u2e80-\ud7ff]")
# A span with a lower score is too uncertain to be searched for elsewhere.
_MIN_SCORE = 0.5


def find_mentions(view: NormalizedView, spans: Sequence[Span]) -> Iterator[Span]:
    """Further mentions of the spans' values, and of each word of a name, as whole words in any letter case."""
    sources: dict[str, Span] = {}
    for span in sorted(spans, key=lambda span: -span.score):
        if span.score >= _MIN_SCORE:
            for source in _values_to_search(view, span):
                sources.setdefault(view.lower[source.start : source.end], source)
    # A few searches cost less than an automaton; many would not be linear.
    if len(sources) < 16:
        sources = {value: source for value, source in sources.items() if view.lower.count(value) > 1}
    if not sources:
        return
    found = SpanIndex(spans)
    for value, start, end in Needles(sources).find_in(view.lower):
        source = sources[value]
        mention = Span(start, end, source.label, source.score)
        if not found.holds(mention) and _is_whole_word(view.text, start, end) and _case_agrees(view, mention, source):
            yield mention


def _values_to_search(view: NormalizedView, span: Span) -> Iterator[Span]:
    value = view.lower[span.start : span.end]
    shortest = _SHORTEST_NUMBER if value.isdigit() else _SHORTEST if _SPACED_SCRIPT.match(value) else 2
    if shortest <= len(value) <= _LONGEST and value not in NOT_NAME_PARTS:
        yield span
        if root(span.label) == "person":
            for word in _WORD.finditer(view.lower, span.start, span.end):
                if word[0] not in NOT_NAME_PARTS:
                    yield Span(*word.span(), span.label, span.score)
        elif span.label == "username" and value.startswith("@") and len(value) > _SHORTEST:
            yield Span(span.start + 1, span.end, span.label, span.score)


def _is_whole_word(text: str, start: int, end: int) -> bool:
    return not _continues_word(text[start], text[max(start - 2, 0) : start][::-1]) and not _continues_word(
        text[end - 1], text[end : end + 2]
    )


def _continues_word(edge: str, adjacent: str) -> bool:
    """A word ends at a digit, as in vance92; a number does not end at a decimal point."""
    if not _SPACED_SCRIPT.match(edge):
        return False
    if edge.isdigit():
        return adjacent[:1].isdigit() or (adjacent[:1] in ".," and adjacent[1:].isdigit())
    return adjacent[:1].isalpha() and _SPACED_SCRIPT.match(adjacent) is not None


def _case_agrees(view: NormalizedView, mention: Span, source: Span) -> bool:
    """The name "Will" does not match the word "will", nor does "WHO" match "who"."""
    spelling, original = view.text[mention.start : mention.end], view.text[source.start : source.end]
    if spelling.lower() in ALL_LANGUAGES.ordinary_words:
        return not spelling.islower()
    return not (spelling.islower() and original.isupper() and len(original) <= 4)
