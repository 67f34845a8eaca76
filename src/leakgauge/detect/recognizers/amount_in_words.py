"""A sum that is written twice, in figures and in words, with one of the two in brackets."""

import re
from collections.abc import Iterator, Sequence

from leakgauge.detect.recognizers.amount import CURRENCY
from leakgauge.model.spans import Span
from leakgauge.text.languages import ALL_LANGUAGES
from leakgauge.text.patterns import LIKELY
from leakgauge.text.view import NormalizedView

_BRACKETS = re.compile(r"\((?:[^\W\d][\w .]{1,16}: ?)?([^()]{3,240}+)\)")
_WORD = re.compile(r"[^\W\d_]+")
_CURRENCY = re.compile(CURRENCY)
_FIGURES_BEFORE = re.compile(rf"(?P<figures>\d(?:[\d.,']| (?=\d{{3}})){{0,24}})(?:[-–/]{{1,2}})?(?: ?{CURRENCY})?\s?\Z")
_ONLY_FIGURES = re.compile(rf"(?:{CURRENCY} ?)?\d[\d.,' ]{{0,24}}-?(?:{CURRENCY})?")
_BETWEEN_WORDS = re.compile(r"[\s,-]{0,3}(?:\d\d/100 )?")
_PARTS = ALL_LANGUAGES.number_parts | ALL_LANGUAGES.magnitudes
_OTHER_WORDS = ALL_LANGUAGES.sum_words | ALL_LANGUAGES.currencies
_ALL_PARTS = _PARTS | _OTHER_WORDS
_LONGEST_PART = max(map(len, _ALL_PARTS))
_LONGEST_SUM = 200


class AmountInWords:
    labels = ()

    def find(self, view: NormalizedView) -> Iterator[Span]:
        if not view.most_digits or "(" not in view.text:
            return
        for brackets in _BRACKETS.finditer(view.text):
            if _ONLY_FIGURES.fullmatch(brackets[1]):
                yield from _words_before(view, brackets)
            else:
                yield from _words_inside(view, brackets)


def _words_inside(view: NormalizedView, brackets: re.Match[str]) -> Iterator[Span]:
    if not (number := _FIGURES_BEFORE.search(view.text, max(brackets.start() - 40, 0), brackets.start())):
        return
    words = _WORD.findall(view.lower, *brackets.span(1))
    if (
        3 * sum(map(_is_part_of_sum, words)) > 2 * len(words)
        and _has_a_number(words)
        and _has_currency(view.text, number.start(), brackets.end())
    ):
        yield Span(number.start(), number.start() + len(number["figures"].rstrip(".,")), "amount", LIKELY)
        yield Span(*brackets.span(1), "amount", LIKELY)


def _words_before(view: NormalizedView, brackets: re.Match[str]) -> Iterator[Span]:
    if not _CURRENCY.search(brackets[1]):
        return
    words: list[re.Match[str]] = []
    start = brackets.start()
    for word in reversed(list(_WORD.finditer(view.lower, max(start - _LONGEST_SUM, 0), start))):
        if not _BETWEEN_WORDS.fullmatch(view.lower, word.end(), start) or not _is_part_of_sum(word[0]):
            break
        words.append(word)
        start = word.start()
    while words and words[-1][0] in _OTHER_WORDS:
        words.pop()
    if words:
        yield Span(words[-1].start(), words[0].end(), "amount", LIKELY)


def _has_currency(text: str, start: int, end: int) -> bool:
    """Inside, or directly before or after."""
    nearby = _CURRENCY.finditer(text, max(start - 8, 0), end + 16)
    return any(found.end() >= start - 1 and found.start() <= end + 1 for found in nearby)


def _has_a_number(words: Sequence[str]) -> bool:
    return any(word not in _OTHER_WORDS and _is_part_of_sum(word) for word in words)


def _is_part_of_sum(word: str) -> bool:
    """German, Dutch and Italian write a whole number as one word: ventitremila."""
    ends = {0}
    for start in range(len(word)):
        if start in ends:
            stops = range(start + 1, min(start + _LONGEST_PART, len(word)) + 1)
            ends.update(stop for stop in stops if word[start:stop] in _ALL_PARTS)
    return len(word) in ends
