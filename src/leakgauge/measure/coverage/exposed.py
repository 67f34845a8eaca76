"""The parts of a place that are left unmasked and can still identify."""

from collections.abc import Iterator, Sequence

import regex

from leakgauge.model.spans import Span
from leakgauge.text.languages import ALL_LANGUAGES
from leakgauge.text.name_words import TITLES
from leakgauge.text.search import Occurrence

_WORD = regex.compile(r"[\p{L}\p{N}][\p{L}\p{N}\p{M}]*")
_UNMASKED = regex.compile(b"\0+")
_GAP = 3  # enough to reach past the ". " of "Dr. "


class Masks:
    def __init__(self, text: str, spans: Sequence[Span]) -> None:
        self._text = text
        self._masked = bytearray(len(text))
        for span in spans:
            self._masked[span.start : span.end] = b"\1" * (span.end - span.start)

    def exposed(self, start: int, end: int) -> Iterator[Occurrence]:
        """Each unmasked stretch from its first word to its last, but for titles before a mask and function words."""
        for stretch in _UNMASKED.finditer(self._masked, start, end):
            words = list(_WORD.finditer(self._text, *stretch.span()))
            if words:
                first, last = words[0].start(), words[-1].end()
                titles = TITLES if any(self._masked[last : last + _GAP]) else ()
                says_nothing = all(word[0] in ALL_LANGUAGES.stop_words or word[0].lower() in titles for word in words)
                if not (says_nothing and self.beside(first, last)):
                    yield first, last

    def beside(self, start: int, end: int) -> bool:
        return any(self._masked[max(start - _GAP, 0) : start]) or any(self._masked[end : end + _GAP])
