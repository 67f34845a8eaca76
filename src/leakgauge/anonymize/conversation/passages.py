"""Knows a masked text again, also amid other text, without keeping it."""

import hashlib
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from leakgauge.model.spans import Span

_EDGE = 8


class Passage(NamedTuple):
    digest: str
    length: int
    head: str
    """Empty where the text is too plain to be known amid other text."""
    tail: str

    @classmethod
    def of(cls, text: str, *, is_telling: bool) -> "Passage":
        return cls(digest_of(text), len(text), text[:_EDGE] if is_telling else "", text[-_EDGE:])


def find_passages(passages: Iterable[Passage], text: str) -> Iterator[Span]:
    for one in passages:
        start = text.find(one.head) if one.head or one.length == len(text) else -1
        while start >= 0:
            end = start + one.length
            is_found = text.endswith(one.tail, start, end) and digest_of(text[start:end]) == one.digest
            if is_found:
                yield Span(start, end, "")
            start = text.find(one.head, end if is_found else start + 1) if one.head else -1


def digest_of(text: str) -> str:
    return hashlib.blake2b(text.encode(errors="surrogatepass"), digest_size=16).hexdigest()
