"""Cuts a JSON text into what a model reads. Amid braces and keys, it is less precise on prose than on prose alone."""

from dataclasses import replace
from typing import NamedTuple

from leakgauge.core.records import Span
from leakgauge.text.json_text.document import JsonText, Leaf
from leakgauge.text.json_text.roles import key_of
from leakgauge.text.json_text.words import PROSE_KEYS, words_of

_LONGEST_FIELD = 120


class Piece(NamedTuple):
    start: int
    """In the decoded text."""
    text: str

    def to_whole(self, span: Span) -> Span:
        return replace(span, start=span.start + self.start, end=span.end + self.start)


def pieces_of(document: JsonText) -> list[Piece]:
    """Each string of prose, and the rest with blanks in their places, where a key is context for its value."""
    prose = list(filter(_is_prose, document.leaves))
    text, ends = document.decoded, [0, *(leaf.end for leaf in prose)]
    rest = "".join(text[end : leaf.start] + " " * len(leaf.value) for end, leaf in zip(ends, prose, strict=False))
    return [Piece(0, rest + text[ends[-1] :]), *(Piece(leaf.start, leaf.value) for leaf in prose)]


def _is_prose(leaf: Leaf) -> bool:
    if leaf.kind != "string":
        return False
    if len(leaf.value) > _LONGEST_FIELD:
        return True
    key, holder = key_of(leaf)
    is_turn = key == "value" and holder is not None and "from" in holder.members
    return is_turn or not PROSE_KEYS.isdisjoint(words_of(key)[-1:])
