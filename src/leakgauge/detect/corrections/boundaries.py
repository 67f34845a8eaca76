"""Moves the start and the end of a model's span to those of the whole value."""

import re
from collections.abc import Iterable, Iterator, Sequence

from leakgauge.model.labels import root
from leakgauge.model.spans import Span
from leakgauge.text.languages import ALL_LANGUAGES
from leakgauge.text.patterns import LETTER, UPPER, any_of
from leakgauge.text.view import NormalizedView

# A line, a cell, or a string of JSON or of code.
_LINE = re.compile(r"""(?:[^\n\r\t|"']++|["'](?![,:] ?["'])(?<!["'][,:].)(?<!["'][,:] .))++""")
_WITHOUT_OUTER_PUNCTUATION = re.compile(r"[^\W_](?:.*[^\W_])?", re.DOTALL)
_POSSESSIVE = re.compile(r"'[sS]\Z")
_LONGEST_CONTINUATION = 64

# How a value may go on to the left (read backwards) and to the right of what the model saw of it.
_CODE = re.compile(r"(?:[-_/.]?[A-Za-z0-9]+)*")
_HANDLE = re.compile(r"(?:[-.]?\w+)*", re.ASCII)
_NAME = re.compile(rf"(?:-[{UPPER}][{LETTER}]+)*")
_NAME_BACKWARDS = re.compile(rf"(?:-[{LETTER}]+[{UPPER}]\b|'[OD]\b)*")
_PLACE_PREFIXES_BACKWARDS = [prefix.title()[::-1] for prefix in ALL_LANGUAGES.place_prefixes]
_PLACE_BACKWARDS = re.compile(rf"{_NAME_BACKWARDS.pattern}(?: {any_of(_PLACE_PREFIXES_BACKWARDS)}\b)?")
_CONTINUATIONS = {
    "identifier": (_CODE, _CODE),
    "credential": (_HANDLE, _HANDLE),
    "username": (_HANDLE, _HANDLE),
    "person": (_NAME_BACKWARDS, _NAME),
    "organization": (_NAME_BACKWARDS, _NAME),
    "location": (_PLACE_BACKWARDS, _NAME),
}


def fix_boundaries(view: NormalizedView, spans: Iterable[Span]) -> Iterator[Span]:
    """No span crosses a line, a cell or a string, ends in a possessive, or holds half a code or a double name."""
    text = view.text
    for span in spans:
        for line in _LINE.finditer(text, span.start, span.end):
            start, end = line.span()
            if line.span() != (span.start, span.end):
                start, end = end - len(line[0].lstrip()), start + len(line[0].rstrip())
            if root(span.label) == "person" and _POSSESSIVE.search(text, start, end):
                end -= 2
            if not _WITHOUT_OUTER_PUNCTUATION.search(text, start, end):
                continue
            if continuation := _CONTINUATIONS.get(root(span.label)):
                start -= _match_length(continuation[0], text[max(start - _LONGEST_CONTINUATION, 0) : start][::-1])
                end += _match_length(continuation[1], text[end : end + _LONGEST_CONTINUATION])
            yield Span(start, end, span.label, span.score)


def parts_outside(text: str, span: Span, others: Sequence[Span]) -> Iterator[Span]:
    """What is left of a span around the sorted, disjoint ones that overlap it, without the punctuation at its ends."""
    starts = [span.start, *(other.end for other in others)]
    ends = [*(other.start for other in others), span.end]
    for start, end in zip(starts, ends, strict=True):
        if rest := _WITHOUT_OUTER_PUNCTUATION.search(text, start, max(start, end)):
            yield Span(*rest.span(), span.label, span.score)


def _match_length(pattern: re.Pattern[str], text: str) -> int:
    match = pattern.match(text)
    return match.end() if match else 0
