"""Cuts a JSON array, or a run of objects, into its items without holding the file in memory.

ijson and json.JSONDecoder.raw_decode cannot find the end of an invalid item, so one would cost all the items after it.
"""

import re
from collections.abc import Iterator
from itertools import accumulate
from typing import IO

from leakgauge.errors import InputError
from leakgauge.model import limits

_TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+"?|[\[\]{}]', re.DOTALL)
_REST_OF_STRING = re.compile(r'(?:[^"\\]++|\\.)*+("?)', re.DOTALL)
_PUNCTUATION = re.compile(r'["\[\]{},]')
_DEPTH_CHANGE = {"[": 1, "{": 1, "]": -1, "}": -1}
_CHUNK = 2**16


def nesting_depth(source: str) -> int:
    """Stops counting once past the limit."""
    deepest = 0
    for depth in accumulate(_DEPTH_CHANGE.get(token[0], 0) for token in _TOKEN.finditer(source)):
        deepest = max(deepest, depth)
        if deepest > limits.NESTING:
            break
    return deepest


class _Item:
    """The source of the item being read. Past the limit, only its size is kept."""

    def __init__(self) -> None:
        self._pieces: list[str] = []
        self._size = 0
        self.number = 1

    def add(self, piece: str) -> None:
        self._size += len(piece)
        if piece and self._size <= limits.ROW_CHARACTERS:
            self._pieces.append(piece)

    def take(self) -> Iterator[str | None]:
        source = "".join(self._pieces) if self._size <= limits.ROW_CHARACTERS else None
        self._pieces, self._size = [], 0
        if source is None or source.strip(" \t\r\n\x1a"):
            self.number += 1
            yield source


def split_values(text: IO[str], name: str) -> Iterator[str | None]:
    """The source of each item, or None for one over the limit. Whether it is valid is for the parser to say."""
    item = _Item()
    depth = 0
    in_array = False
    for piece, mark in _split_at_punctuation(text):
        item.add(piece)
        if depth == 0 and (mark in (",", "]") or (mark == "[" and not in_array)):
            in_array = mark == "[" or (in_array and mark == ",")
            yield from item.take()
            continue
        item.add(mark)
        depth = max(0, depth + _DEPTH_CHANGE.get(mark, 0))
        if depth == 0 and mark == "}":
            yield from item.take()
        if depth > 1000 * limits.NESTING:
            raise InputError(f"{name} is nested deeper than the limit of {limits.NESTING} levels.")
    if depth or in_array:  # nobody can tell how many records are missing
        raise InputError(f"{name} is cut off at item {item.number}, or a quote or a bracket there is not closed.")
    yield from item.take()


def _split_at_punctuation(text: IO[str]) -> Iterator[tuple[str, str]]:
    """Each bracket and comma outside strings, after the text that leads up to it."""
    in_string = False
    carried = ""
    while more := text.read(_CHUNK):
        chunk, carried = carried + more, ""
        start = position = 0
        while position < len(chunk):
            if in_string and (rest := _REST_OF_STRING.match(chunk, position)):
                position, in_string = rest.end(), not rest[1]
                if in_string:  # a closing backslash belongs with the next chunk
                    chunk, carried = chunk[:position], chunk[position:]
            elif not (mark := _PUNCTUATION.search(chunk, position)):
                break
            elif mark[0] == '"':
                position, in_string = mark.end(), True
            else:
                yield chunk[start : mark.start()], mark[0]
                start = position = mark.end()
        yield chunk[start:], ""
