"""Matching by position: at every occurrence of a value, what lies outside the replaced spans is exposed."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import accumulate

import regex

from leakgauge.model.labels import root
from leakgauge.model.outcomes import Verdict
from leakgauge.model.spans import Span
from leakgauge.text.languages import ALL_LANGUAGES
from leakgauge.text.name_words import TITLES
from leakgauge.text.normalization import fold, words
from leakgauge.text.search import GroundedValue, Occurrence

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
        self._all_words = [0, *accumulate(exposed)]
        for stopword in _STOPWORD.finditer(text):
            exposed[stopword.start() : stopword.end()] = bytes(len(stopword[0]))
        for name in (span for span in spans if root(span.label) == "person"):
            if titles := _TITLES_BEFORE.match(text, 0, name.start):
                exposed[titles.start() : titles.end()] = bytes(len(titles[0]))
        self._content_words = [0, *accumulate(exposed)]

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
