"""International bank account numbers, which end where their country's length says."""

import re
from collections.abc import Iterator

from leakgauge.model.spans import Span
from leakgauge.text.patterns import LIKELY, SURE
from leakgauge.text.view import NormalizedView

_OPENING = re.compile(r"\b[a-z]{2}\d\d(?=(?:[\s.-]{0,2}[a-z0-9]){11})", re.ASCII)
_GROUP = re.compile(r"[\s.-]{0,2}([a-z0-9]{1,30})\b", re.ASCII)
_GROUPS_OF_FOUR = re.compile(r"[a-z]{2}\d\d[ -][a-z0-9]{4}(?:[ -](?=[a-z]{0,3}\d)[a-z0-9]{4}\b){2,6}(?:[ -]\d{1,3}\b)?")
_SHORTEST, _LONGEST = 15, 34


class Iban:
    labels = ("iban",)

    def find(self, view: NormalizedView) -> Iterator[Span]:
        if view.most_digits < 8:
            return
        for stretch in view.around_numbers(8, 12):
            for opening in _OPENING.finditer(view.lower, *stretch):
                if end := _valid_end(view.lower, opening):
                    yield Span(opening.start(), end, "iban", SURE)
                elif mistyped := _GROUPS_OF_FOUR.match(view.lower, opening.start()):
                    yield Span(*mistyped.span(), "iban", LIKELY)


def _valid_end(text: str, opening: re.Match[str]) -> int | None:
    from stdnum import iban
    from stdnum.iso7064 import mod_97_10

    number, end = opening[0], opening.end()
    while (group := _GROUP.match(text, end)) and len(number := number + group[1]) <= _LONGEST:
        end = group.end()
        # The checksum alone is the cheap part of the check.
        if len(number) >= _SHORTEST and mod_97_10.is_valid(number[4:] + number[:4]) and iban.is_valid(number, False):
            return end
    return None
