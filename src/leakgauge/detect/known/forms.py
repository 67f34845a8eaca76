"""The ways to write a value that is no name: as a whole or in part, a day in any layout, a phone in any grouping."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

import phonenumbers

from leakgauge.detect.known.names import is_name_here
from leakgauge.detect.known.tokens import Key, Match, Stretch, Tokens, is_unspaced
from leakgauge.model.labels import root
from leakgauge.text.languages import ALL_LANGUAGES as WORDS
from leakgauge.text.patterns import any_of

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


_MONTHS = defaultdict(set[int], {"sept": {9}})
for _row in (*WORDS.months, *WORDS.short_months):
    for _number, _name in enumerate(_row, 1):
        _MONTHS[_name].add(_number)

_MONTH_NAME = rf"(?<![^\W\d_])(?P<name>{any_of(_MONTHS)})(?![^\W\d_])"
_DAY = rf"(?P<day>\d\d?)(?!\d)(?:{any_of(WORDS.day_suffixes)})?"
_GAP = rf"(?:\.?,? {any_of({*WORDS.day_month_links, *WORDS.month_year_links, 'the'})} |[ ,./'-]{{0,3}})"
_YEAR = r"(?P<year>\d{4}|\d\d(?![:.]\d))(?!\d)"
_ANY_YEAR = "*"
_DATE_FORMS = [
    re.compile(rf"(?<!\d)(?:{form})", re.IGNORECASE)
    for form in (
        r"(?P<year>\d{4})(?:[-/.年년] ?| )(?P<month>\d\d?)(?:[-/.月월] ?| )(?P<day>\d\d?)(?!\d)[日일]?",
        r"(?P<either>\d\d?)(?:[-/.] ?| )(?P<other>\d\d?)(?:[-/.] ?| )(?P<year>\d{4}|\d\d)(?!\d)",
        r"(?P<year>\d{4}|\d\d)(?P<month>\d\d)(?P<day>\d\d)(?!\d)",
        r"(?P<either>\d\d)(?P<other>\d\d)(?P<year>\d{4}|\d\d)(?!\d)",
        rf"(?P<year>\d{{4}})[-/ ]{_MONTH_NAME}[-/ ]{_DAY}",
        rf"{_DAY}{_GAP}{_MONTH_NAME}(?:{_GAP}{_YEAR})?",
    )
] + [re.compile(rf"{_MONTH_NAME}{_GAP}{_DAY}(?:{_GAP}{_YEAR})?", re.IGNORECASE)]


class _Day(NamedTuple):
    year: str
    """Of two or four digits, or empty."""
    month: int
    day: int

    def key(self, year: str) -> str:
        return f"{self.month}/{self.day}/{year[-2:]}"

    def agrees_with(self, other: "_Day") -> bool:
        return self[1:] == other[1:] and (self.year.endswith(other.year) or other.year.endswith(self.year))


class DateForms:
    def __init__(self, value: str) -> None:
        """03/07/1984 may be either of two days, so both are looked for."""
        self._readings = [reading for _, _, reading in _read_dates(value)]

    def keys(self) -> set[Key]:
        with_year = {Key(one.key(one.year or _ANY_YEAR), one.year) for one in self._readings}
        return with_year | {Key(one.key("")) for one in self._readings}

    def find(self, text: Tokens) -> Iterator[Match]:
        for start, end, reading in _read_dates(text.text):
            if any(map(reading.agrees_with, self._readings)):
                yield Match(start, end, True)


def date_keys(text: Tokens) -> set[str]:
    return {one.key(year) for _, _, one in _read_dates(text.text) for year in (one.year, _ANY_YEAR)}


@lru_cache(maxsize=4)  # a text is read once, however many dates are known
def _read_dates(text: str) -> list[tuple[int, int, _Day]]:
    if not re.search(r"\d", text):
        return []
    matches = [match for form in _DATE_FORMS for match in form.finditer(text)]
    with_year = {offset for match in matches if match["year"] for offset in range(*match.span())}
    # The "7 March" of "2019 7 March" is no date of its own.
    whole = (match for match in matches if match["year"] or not with_year.issuperset(range(*match.span())))
    return [(*match.span(), reading) for match in whole for reading in _readings(match.groupdict(""))]


def _readings(fields: dict[str, str]) -> list[_Day]:
    if "either" in fields:
        pair = int(fields["either"]), int(fields["other"])
        days = {pair, pair[::-1]}
    else:
        months = _MONTHS.get(fields["name"].lower(), set()) if "name" in fields else {int(fields["month"])}
        days = {(month, int(fields["day"])) for month in months}
    return [_Day(fields["year"], month, day) for month, day in days if 1 <= month <= 12 and 1 <= day <= 31]


_PHONE = re.compile(r"\d(?:[ ()./-]{0,3}\d)*")
_PREFIX = re.compile(r"(?:(?:\+|(?<!\d)00) ?\d{1,3}[ .-]{0,3}(?:\(0\) ?|\(?0?)|(?<!\d)(?:1[ .-]?)?\(?0?)$")
_LONGEST_PREFIX = 14
_FEWEST_DIGITS, _MOST_DIGITS = 7, 10


class PhoneForms:
    def __init__(self, value: str) -> None:
        self._readings = {_national_digits(one) for one in (value, *_with_lost_plus(value))} - {""}

    def keys(self) -> set[Key]:
        return {Key(f"#{digits[-_FEWEST_DIGITS:]}", digits) for digits in self._readings}

    def find(self, text: Tokens) -> Iterator[Match]:
        for number in _PHONE.finditer(text.text):
            places = [number.start() + offset for offset, one in enumerate(number[0]) if one.isdigit()]
            written = "".join(text.text[place] for place in places)
            for found in (found for digits in sorted(self._readings) for found in re.finditer(digits, written)):
                start, end = places[found.start()], places[found.end() - 1] + 1
                if not text.text[end : end + 1].isdigit() and (start := _with_prefix(text.text, start)) >= 0:
                    yield Match(start, end, True)


def phone_keys(text: Tokens) -> set[str]:
    keys = set()
    for number in _PHONE.finditer(text.text):
        digits = ""
        for group in re.findall(r"\d+", number[0]):
            digits = (digits + group)[-_FEWEST_DIGITS:]
            keys.add(f"#{digits}")
    return keys


def _with_lost_plus(value: str) -> Iterator[str]:
    """A phone number that was stored as a number has its country code without the plus."""
    if re.fullmatch(r"[1-9][0-9]{9,14}", value):
        with suppress(phonenumbers.NumberParseException):
            if phonenumbers.is_valid_number(phonenumbers.parse(f"+{value}")):
                yield f"+{value}"


def _national_digits(value: str) -> str:
    """Empty for a number too short to be told from others."""
    digits = re.sub(r"\D", "", max(_PHONE.findall(value), key=len, default=""))
    if "+" in value or digits.startswith("00"):
        try:
            digits = str(phonenumbers.parse(f"+{digits.removeprefix('00')}").national_number)
        except phonenumbers.NumberParseException:
            return ""
    digits = digits.lstrip("0")[-_MOST_DIGITS:]
    return digits if len(digits) >= _FEWEST_DIGITS else ""


def _with_prefix(text: str, start: int) -> int:
    """Where the number begins, or -1 if these are only the last digits of a much longer one."""
    first = start
    while first and start - first <= 5 and text[first - 1].isdigit():
        first -= 1
    if start - first > 5:
        return -1
    prefix = _PREFIX.search(text, max(first - _LONGEST_PREFIX, 0), first)
    return prefix.start() if prefix else first
