"""The parts of a place that are left unmasked and can still identify."""

from collections.abc import Iterator, Sequence

import regex

from leakgauge.core.records import Span
from leakgauge.text.languages import ALL_LANGUAGES
from leakgauge.text.name_words import TITLES
from leakgauge.text.search import Occurrence

_WORD = regex.compile(r"[\p{L}\p{N}][\p{L}\p{N}\p{M}]*")
_UNMASKED = regex.compile(b"\0+")
_GAP = 2  # as in "Dr. " and "Smith, "


class Masks:
    def __init__(self, text: str, spans: Sequence[Span]) -> None:
        self._text = text
        self._masked = bytearray(len(text))
        for span in spans:
            self._masked[span.start : span.end] = b"\1" * (span.end - span.start)

    def exposed(self, start: int, end: int) -> Iterator[Occurrence]:
        """Each unmasked stretch from its first word to its last, unless it is a title or function word by a mask."""
        for stretch in _UNMASKED.finditer(self._masked, start, end):
            words = list(_WORD.finditer(self._text, *stretch.span()))
            if words:
                place = words[0].start(), words[-1].end()
                if not (self.beside(*place) and all(_says_nothing(word[0]) for word in words)):
                    yield place

    def beside(self, start: int, end: int) -> bool:
        return any(self._masked[max(start - _GAP, 0) : start]) or any(self._masked[end : end + _GAP])


def _says_nothing(word: str) -> bool:
    return word in ALL_LANGUAGES.stop_words or word.lower() in TITLES
