"""A value found once is masked wherever its record mentions it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from leakgauge.model.labels import root
from leakgauge.model.spans import Span, SpanIndex
from leakgauge.text.languages import ALL_LANGUAGES
from leakgauge.text.name_words import NOT_NAME_PARTS, common_words
from leakgauge.text.normalization import lower_same_length
from leakgauge.text.patterns import CERTAIN, any_of
from leakgauge.text.search import Needles
from leakgauge.text.view import NormalizedView

_WORD = re.compile(r"[^\W\d_]{3,}")
_SHORTEST, _LONGEST = 3, 200
_SHORTEST_NUMBER = 4
_SPACED_SCRIPT = re.compile(r"[^\W_\u0e00-\u0eff\u2e80-\ud7ff]")
# A span with a lower score is too uncertain to be searched for elsewhere.
_MIN_SCORE = 0.5
# A few searches cost less than an automaton of all values; many would not be linear.
_MANY_VALUES = 16
_SHORTEST_JOINED = 4
_PATH_SIGN = re.compile(r"^[_/\\]|_$")
_MAY_BE_ANY_WORD = ("credential", "username", "identifier")
_NOUN = re.compile(rf"\b(?i:{any_of(ALL_LANGUAGES.noun_markers)}) ([^\W\d_]++)")


class Value(NamedTuple):
    spelling: str
    label: str
    score: float


class Values:
    """Values by their spelling, ready to be looked for. Of those that share one, the surest counts, then the first."""

    def __init__(self, values: Iterable[Value]) -> None:
        self._by_spelling: dict[str, Value] = {}
        for one in sorted(values, key=lambda one: -one.score):
            self._by_spelling.setdefault(lower_same_length(one.spelling), one)
        self._needles = Needles(self._by_spelling) if len(self._by_spelling) >= _MANY_VALUES else None

    def find_in(self, view: NormalizedView, fewest: int = 1) -> list[tuple[Value, int, int]]:
        """Each place of each value. One that stands fewer than `fewest` times may be left out."""
        needles = self._needles or Needles(one for one in self._by_spelling if view.lower.count(one) >= fewest)
        return [(self._by_spelling[spelling], start, end) for spelling, start, end in needles.find_in(view.lower)]


def find_mentions(view: NormalizedView, spans: Sequence[Span], known: Sequence[Value] = ()) -> Iterator[Span]:
    """Further mentions of the spans' values, and of each word of a name, as whole words in any letter case.

    `known` holds the values of another part of the record.
    """
    places = Values([*values_of(view, spans), *known]).find_in(view, fewest=1 if known else 2)
    return mentions_at(view, places, spans)


def mentions_at(
    view: NormalizedView, places: Sequence[tuple[Value, int, int]], spans: Sequence[Span]
) -> Iterator[Span]:
    """Those of the places that mean their value and lie in none of the spans."""
    if not places:
        return
    found, nouns = SpanIndex(spans), set(_NOUN.findall(view.text))
    for source, start, end in places:
        mention = Span(start, end, source.label, source.score)
        if found.holds(mention) or not _means_the_same(view.text, mention, source, nouns):
            continue
        if _is_whole_word(view.text, start, end) or _is_joined_name(view.text, mention):
            yield mention


def values_of(view: NormalizedView, spans: Iterable[Span]) -> Iterator[Value]:
    for span in spans:
        if span.score >= _MIN_SCORE:
            parts = _values_to_search(view, span)
            yield from (Value(view.text[part.start : part.end], part.label, part.score) for part in parts)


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


def _is_joined_name(text: str, mention: Span) -> bool:
    """File names and code mark a word's edge by a capital alone: TobiasWrenfield, TWrenfield, WrenfieldCV."""
    spelling, following = text[mention.start : mention.end], text[mention.end : mention.end + 1]
    is_name = root(mention.label) == "person" and len(spelling) >= _SHORTEST_JOINED and spelling.istitle()
    return is_name and not following.islower() and spelling.lower() not in common_words()


def _means_the_same(text: str, mention: Span, source: Value, nouns: set[str]) -> bool:
    """The name "Will" is not the word "will", nor "WHO" "who". Nor does one unsure "pipe" make names of the others.

    `nouns` holds the words that follow a determiner somewhere in the text.
    """
    spelling, is_sure = text[mention.start : mention.end], source.score >= CERTAIN
    is_in_a_path = _PATH_SIGN.search(text[max(mention.start - 1, 0) : mention.end + 1]) is not None
    if not spelling.islower() or (is_sure and is_in_a_path and source.label == "person"):
        return True
    if spelling in ALL_LANGUAGES.ordinary_words or (source.spelling.isupper() and len(spelling) <= 4):
        return False
    if not is_sure:
        return spelling not in nouns and spelling not in common_words()
    return root(source.label) in _MAY_BE_ANY_WORD or spelling not in nouns or spelling not in common_words()
