"""Reads an age, or a length of time, in whole years, in digits or written out. What is not certain is None."""

import re
from collections.abc import Iterable, Iterator
from functools import cache

from leakgauge.text.languages import ALL_LANGUAGES, LANGUAGES, PROFILES
from leakgauge.text.normalization import fold, lower_same_length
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


TOP_AGE = 90
"""From here on, an age singles someone out."""
_OLDEST = 125

_TOKEN = re.compile(r"\d+|[^\W\d_]+|[+<>≤≥]")
_TOP_AGE_HINT = re.compile(rf"9\d|\d{{3}}|{any_of(ALL_LANGUAGES.top_age_stems | ALL_LANGUAGES.top_age_nouns)}")
_TOP_DIGITS = r"(?<![\d.,])(?P<digits>9\d|1[01]\d)(?:[.,]\d)?"
_LONGEST_NUMBER = 40


def read_age(value: str) -> int | None:
    folded = fold(value)
    years = _agreed(reader.age(folded) for reader in _readers())
    return years if years is not None and years <= _OLDEST else None


def read_duration(value: str) -> int | None:
    """Of "six weeks" or "2 years and 3 months", but not of "six weeks ago", which points at a day."""
    folded = fold(value)
    return _agreed(reader.duration(folded) for reader in _readers())


def may_hold_top_age(value: str) -> bool:
    """For a value that is not known to be an age, such as "93-year-old widow" or "born 1931"."""
    return bool(_TOP_AGE_HINT.search(fold(value)) or find_top_ages(value))


def find_top_ages(text: str) -> list[tuple[int, int]]:
    """The whole number of each age over 89 that its words announce, in digits or spelt out."""
    lower = lower_same_length(text)
    return sorted({place for reader in _readers() for place in reader.top_ages(lower)})


def _agreed(readings: Iterable[int | None]) -> int | None:
    """The one number that the languages read."""
    numbers = set(readings) - {None}
    return numbers.pop() if len(numbers) == 1 else None


class _Reader:
    """Reads one language."""

    def __init__(self, code: str) -> None:
        self._words = words = LANGUAGES[code]
        self._numerals = numerals_of(code)
        units = {1: words.year_units, 12: words.month_units, 52: words.week_units, 365: words.day_units}
        self._per_year = {fold(word): count for count, listed in units.items() for word in listed}
        self._joined_unit = re.compile(rf"(?<=[^\W\d_]{{3}})(?={any_of(words.year_units & words.years_of_age)}\b)")
        number = rf"\b(?:{_TOP_DIGITS}|{self._numerals.pattern})"
        self._number_at_end = re.compile(rf"(?P<number>{number})[- ]?\Z")
        self._number = re.compile(rf"(?P<number>{number})\b")
        announcing = any_of({*words.before_an_age, *words.before_a_top_age})
        decade = any_of([one for row in words.numerals for one in row[-2].split("/")[1:]])
        self._clue = re.compile(
            rf"(?P<years>{any_of(words.years_of_age)}\b)|\b(?:(?P<announcing>{announcing} )"
            rf"|{any_of(words.before_a_decade_of_age)}[- ](?P<decade>{decade})\b|{any_of(words.top_age_nouns)}\b)"
        )

    def age(self, folded: str) -> int | None:
        tokens = self._tokens(folded)
        units = {self._per_year[token] for token in tokens if token in self._per_year} or {1}
        rest = [token for token in tokens if token not in self._per_year and token not in self._words.around_an_age]
        number = self._numerals.read(" ".join(rest))
        return None if number is None or len(units) > 1 else number // units.pop()

    def duration(self, folded: str) -> int | None:
        for half in self._words.halves:
            folded = folded.replace(f" {half}", "")
        parts: list[int] = []
        count: list[str] = []
        for token in _TOKEN.findall(folded):
            if token not in self._per_year:
                count.append(token)
                continue
            is_linked = bool(parts and count and count[0] in self._words.number_links)
            if (number := self._numerals.read(" ".join(count[is_linked:]))) is None:
                return None
            parts.append(number // self._per_year[token])
            count = []
        return sum(parts) if parts and not count else None

    def top_ages(self, lower: str) -> Iterator[tuple[int, int]]:
        """Numbers are looked for only beside the few words that can make them an age."""
        for clue in self._clue.finditer(lower):
            if clue["years"]:
                found = self._number_at_end.search(lower, max(clue.start() - _LONGEST_NUMBER, 0), clue.start())
            elif clue["announcing"]:
                found = self._number.match(lower, clue.end())
            else:
                yield clue.span("decade" if clue["decade"] else 0)
                continue
            if found and (found["digits"] or (self._numerals.read(found["number"]) or 0) >= TOP_AGE):
                yield found.span("number")

    def _tokens(self, folded: str) -> list[str]:
        """The unit of "neunzigjährig" is a word of its own."""
        return _TOKEN.findall(self._joined_unit.sub(" ", folded))


@cache
def _readers() -> list[_Reader]:
    return [_Reader(code) for code, words in LANGUAGES.items() if words.numerals]
