"""Mends the edges of a model's spans, and settles them against the recognizers'."""

import re
from collections.abc import Iterable, Iterator, Sequence

from leakgauge.core.labels import PARENT, Scope, includes, root
from leakgauge.core.overlaps import Cover
from leakgauge.core.records import Span
from leakgauge.text.shape import LETTER, LIKELY, UPPER, any_of

_LINE = re.compile(r"[^\n\r\t|]+")
_CORE = re.compile(r"[^\W_](?:.*[^\W_])?", re.DOTALL)
_POSSESSIVE = re.compile(r"'[sS]\Z")
_REACH = 64

# How a value may go on to the left (read backwards) and to the right of what the model saw of it.
_CODE = re.compile(r"(?:[-_/.]?[A-Za-z0-9]+)*")
_HANDLE = re.compile(r"(?:[-.]?\w+)*", re.ASCII)
_NAME = re.compile(rf"(?:-[{UPPER}][{LETTER}]+)*")
_NAME_BACKWARDS = re.compile(rf"(?:-[{LETTER}]+[{UPPER}]\b|'[OD]\b)*")
_PLACE_PREFIXES = "New North South East West Upper Lower Lake Port Fort Mount Saint San Santa"
_PLACE_BACKWARDS = re.compile(rf"{_NAME_BACKWARDS.pattern}(?: {any_of(_PLACE_PREFIXES[::-1])}\b)?")
_GROWTH = {
    "identifier": (_CODE, _CODE),
    "credential": (_HANDLE, _HANDLE),
    "username": (_HANDLE, _HANDLE),
    "person": (_NAME_BACKWARDS, _NAME),
    "organization": (_NAME_BACKWARDS, _NAME),
    "location": (_PLACE_BACKWARDS, _NAME),
}
# A recognizer knows to the character where these end.
_EXACT = frozenset(("email", "url", "ip_address", "mac_address", "iban", "credit_card", "crypto_wallet"))


def mend(text: str, spans: Iterable[Span]) -> Iterator[Span]:
    """No span crosses a line or a cell, ends in a possessive, or covers only part of a code or a double name."""
    for span in spans:
        for line in _LINE.finditer(text, span.start, span.end):
            start, end = line.span()
            if line.span() != (span.start, span.end):
                start, end = end - len(line[0].lstrip()), start + len(line[0].rstrip())
            if root(span.label) == "person" and _POSSESSIVE.search(text, start, end):
                end -= 2
            if not _CORE.search(text, start, end):
                continue
            if growth := _GROWTH.get(root(span.label)):
                start -= _length(growth[0], text[max(start - _REACH, 0) : start][::-1])
                end += _length(growth[1], text[end : end + _REACH])
            yield Span(start, end, span.label, span.score)


def defer(text: str, guesses: Iterable[Span], sure: Cover, scope: Scope) -> Iterator[Span]:
    """Where a recognizer is sure of a value, the model's span takes on its label or makes room for it."""
    for guess in guesses:
        known = sure.touching(guess)
        if not known:
            yield guess
        elif all(span.label in _EXACT and scope.admits(span.label) for span in known):
            yield from _around(text, guess, known)
        else:
            yield Span(guess.start, guess.end, _label(guess, known[0], scope), guess.score)


def drop_unnamed(spans: Sequence[Span], ruled: Iterable[Span]) -> list[Span]:
    """A bare `identifier` is in every identifier's scope, so it goes where a recognizer can tell what the value is."""
    if all(span.label != "identifier" for span in spans):
        return list(spans)
    named = Cover(span for span in ruled if span.label != "identifier" and span.score >= LIKELY)
    return [span for span in spans if span.label != "identifier" or not named.holds(span)]


def _around(text: str, guess: Span, known: list[Span]) -> Iterator[Span]:
    starts, ends = [guess.start, *(span.end for span in known)], [*(span.start for span in known), guess.end]
    for start, end in zip(starts, ends, strict=True):
        if (rest := _CORE.search(text, start, max(start, end))) and rest[0].lower() != "mailto":
            yield Span(*rest.span(), guess.label, guess.score)


def _label(guess: Span, known: Span, scope: Scope) -> str:
    shared = min(guess.end, known.end) - max(guess.start, known.start)
    if 2 * shared < guess.end - guess.start or includes(known.label, guess.label):
        return guess.label
    # A disagreement must not take a value out of the scope; learning which child it is may.
    return known.label if scope.admits(known.label) or PARENT.get(known.label) == guess.label else guess.label


def _length(pattern: re.Pattern[str], text: str) -> int:
    match = pattern.match(text)
    return match.end() if match else 0
