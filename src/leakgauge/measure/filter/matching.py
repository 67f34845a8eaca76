"""Whether the masks cover a value: at each of its positions, or by the value alone as NeMo Anonymizer has it."""

from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterable, Sequence
from itertools import accumulate

import regex

from leakgauge.model.labels import root
from leakgauge.model.outcomes import Verdict
from leakgauge.model.spans import Span
from leakgauge.text.languages import ALL_LANGUAGES
from leakgauge.text.name_words import TITLES
from leakgauge.text.normalization import fold, words
from leakgauge.text.search import GroundedValue, Needles, Occurrence

_STOPWORD = regex.compile(r"\b\L<stopwords>\b", stopwords=ALL_LANGUAGES.stop_words)
_TITLES_BEFORE = regex.compile(r"(?ir)(?:\b\L<titles>\.? ?){1,4}", titles=TITLES)
_OPENING_ARTICLE = regex.compile(r"The\s")


class UnmaskedCounts:
    """Running counts of the unmasked letters and digits, so that an occurrence of any length costs one look-up."""

    def __init__(self, text: str, spans: Sequence[Span], permitted: Sequence[Span] = ()) -> None:
        self._text = text
        self._starts = [span.start for span in spans]
        self._ends = [span.end for span in spans]
        self._entity_words = {words(fold(text[span.start : span.end])) for span in spans}
        exposed = bytearray(map(str.isalnum, text))
        for span in (*spans, *permitted):
            exposed[span.start : span.end] = bytes(span.end - span.start)
        self._all_words = array("i", accumulate(exposed, initial=0))
        for stopword in _STOPWORD.finditer(text):
            exposed[stopword.start() : stopword.end()] = bytes(len(stopword[0]))
        for name in (span for span in spans if root(span.label) == "person"):
            if titles := _TITLES_BEFORE.match(text, 0, name.start):
                exposed[titles.start() : titles.end()] = bytes(len(titles[0]))
        self._content_words = array("i", accumulate(exposed, initial=0))

    def exposed(self, value: GroundedValue) -> list[Occurrence]:
        if ALL_LANGUAGES.stop_words.issuperset(words(value.folded)):
            # Nothing else is left of such a value, so its stopwords are what identifies.
            return [(start, end) for start, end in value.occurrences if self._all_words[end] > self._all_words[start]]
        return [(start, end) for start, end in value.occurrences if self._exposes_content_word(start, end)]

    def covered_verdict(self, value: GroundedValue) -> Verdict:
        if words(value.folded) in self._entity_words:
            return "exact"
        start, end = value.occurrences[0]
        spans_touched = bisect_left(self._starts, end) - bisect_right(self._ends, start)
        return "composite" if spans_touched > 1 else "subspan"

    def _exposes_content_word(self, start: int, end: int) -> bool:
        article = _OPENING_ARTICLE.match(self._text, start, end)
        return self._content_words[end] > self._content_words[article.end() if article else start]


def match_values(values: Collection[str], entities: Iterable[str]) -> dict[str, Verdict]:
    """The way in which the entities account for each value, or "leaked". Both are folded."""
    entity_words = {words(entity) for entity in entities}
    value_words = {value: words(value) for value in values}
    runs = Needles(_content_phrase(found) for found in value_words.values() if _content_words_of(found))
    inside = {run for run, _, _ in runs.find_in("\n".join(map(_content_phrase, entity_words)))}
    wholes = Needles("".join(found) for found in entity_words)

    def verdict(found: tuple[str, ...]) -> Verdict:
        if found in entity_words:
            return "exact"
        if _content_phrase(found) in inside:
            return "subspan"
        if _is_concatenation_of("".join(found), wholes) or _is_concatenation_of(
            "".join(_content_words_of(found)), wholes
        ):
            return "composite"
        return "leaked"

    return {value: verdict(found) for value, found in value_words.items()}


def _content_words_of(found: tuple[str, ...]) -> list[str]:
    return [word for word in found if word not in ALL_LANGUAGES.stop_words]


def _content_phrase(found: tuple[str, ...]) -> str:
    return f" {' '.join(_content_words_of(found))} "


def _is_concatenation_of(value: str, parts: Needles) -> bool:
    reached = {0}
    for _, start, end in parts.find_in(value):
        if start in reached:
            reached.add(end)
    return bool(value) and len(value) in reached
