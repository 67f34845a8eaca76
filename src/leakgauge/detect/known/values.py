"""Any value as a whole, and those of its parts that people write alone."""

import re
from collections.abc import Iterator

from leakgauge.detect.known.base import Key, Match
from leakgauge.detect.known.tokens import Stretch, Tokens, is_unspaced
from leakgauge.detect.known.words import is_name_here
from leakgauge.model.labels import root
from leakgauge.text.languages import ALL_LANGUAGES as WORDS

_SHORTEST = 3
_CODE = re.compile(r"\D*0*(\d{5,})|0+(\d{4,})")
_ROMAN_NUMERAL = re.compile("[IVX]+")
_COMMON_NOUNS = ("demographic", "amount")


class ValueForms:
    def __init__(self, label: str, value: str) -> None:
        self._whole = Tokens(value)
        self._parts = [Tokens(part) for part in _parts(label, value) if len(part) >= _SHORTEST and part != value]
        self._is_name = root(label) not in _COMMON_NOUNS
        self._is_email = label == "email"
        self._is_code = root(label) in ("identifier", "credential", "username")

    def keys(self) -> set[Key]:
        whole = {Key(one, f"whole {self._whole.text}") for one in self._whole.spellings}
        return whole | {Key(one, part.text) for part in self._parts for one in part.spellings}

    def find(self, text: Tokens) -> Iterator[Match]:
        for stretch in text.find(self._whole):
            yield Match(*self._with_punctuation(text, stretch), self._is_certain(text, stretch))
        for stretch in (stretch for part in self._parts for stretch in text.find(part)):
            start, end = text.span(stretch)
            if not (self._is_email and " " in text.text[start:end]):
                yield Match(start, end, self._is_certain(text, stretch))

    def _with_punctuation(self, text: Tokens, stretch: Stretch) -> tuple[int, int]:
        """The @ of a handle and the full stop of "Inc." belong to the value, if it is written with them."""
        start, end = text.span(stretch)
        opening, closing = self._whole.gap_before(0), self._whole.gap_before(len(self._whole.all))
        return (
            start - len(opening) * text.text.endswith(opening, 0, start),
            end + len(closing) * text.text.startswith(closing, end),
        )

    def _is_certain(self, text: Tokens, stretch: Stretch) -> bool:
        """A very short value, such as an age, stands in many texts by chance. Capitals set a code such as NJ apart."""
        tokens = text.all[stretch.first : stretch.last + 1]
        length = sum(len(token.written) for token in tokens)
        if length < _SHORTEST - is_unspaced(tokens[0].written):
            written = text.text[slice(*text.span(stretch))]
            is_code = length > 1 and written.isupper() and not _ROMAN_NUMERAL.fullmatch(written)
            return is_code and written in self._whole.text and not text.text.isupper()
        if len(tokens) > 1 or not self._is_name:
            return True
        if tokens[0].plain.isdigit():
            return self._is_code or length > _SHORTEST
        return is_name_here(text, stretch.first, self._whole.text)


def _parts(label: str, value: str) -> Iterator[str]:
    if label == "email":
        local_part = value.rpartition("@")[0].rpartition("<")[2]
        yield from (part for part in {local_part, local_part.partition("+")[0]} if part.lower() not in WORDS.mailboxes)
    elif label == "url":
        yield re.sub(r"(?i)^(?:[a-z]+://)?(?:www\.)?", "", value)
    elif root(label) == "location":
        yield from map(str.strip, re.split(r"[,\n]", value))
    elif label == "organization":
        name, _, kind = value.rpartition(" ")
        if Tokens(kind).letters in WORDS.legal_forms:
            yield name.rstrip(", ")
    elif root(label) == "identifier" and (code := _CODE.fullmatch(value)):
        yield code[1] or code[2]
