"""Reads the numbers up to 199 that a language writes out."""

import re
from functools import cache

from leakgauge.text.languages import LANGUAGES, PROFILES
from leakgauge.text.normalization import fold
from leakgauge.text.patterns import any_of

_VALUES = (*range(20), *range(20, 101, 10))
_GAP = re.compile("[-_ ]")


class Numerals:
    def __init__(self, code: str) -> None:
        language = LANGUAGES[code]
        spellings = {
            fold(spelling): value
            for row in language.numerals
            for value, listed in zip(_VALUES, row, strict=True)
            for spelling in listed.split("/")
        }
        self._values = {_GAP.sub("", spelling): value for spelling, value in spellings.items()}

        def between(low: int, high: int) -> str:
            return any_of([word for word, value in spellings.items() if low <= value <= high]).replace("_", "[- ]?")

        link = rf"[- ]?(?:{any_of(language.number_links)}[- ]?)?"
        tens = rf"(?P<tens>{between(20, 90)})"
        # French counts on to 19: quatre-vingt-douze.
        compound = (
            rf"(?:(?P<units>{between(1, 9)}){link})?{tens}"
            if PROFILES[code].units_before_tens
            else rf"{tens}(?:{link}(?P<units>{between(1, 19)}))?"
        )
        below_hundred = rf"(?:{compound}|(?P<small>{between(0, 19)}))"
        self.pattern = rf"(?=\w)(?P<hundred>{between(100, 100)})?(?:(?(hundred){link}){below_hundred})?(?<=\w)"
        """Matches a number in folded text."""
        self._whole = re.compile(self.pattern)

    def read(self, folded: str) -> int | None:
        if folded.isdecimal():
            return int(folded) if len(folded) <= 3 else None
        found = self._whole.fullmatch(folded)
        if found is None:
            return None
        parts = {name: self._values[_GAP.sub("", word)] for name, word in found.groupdict().items() if word}
        return None if parts.get("units", 0) > 9 and parts["tens"] not in (60, 80) else sum(parts.values())


@cache
def numerals_of(code: str) -> Numerals:
    return Numerals(code)
