"""One try at a surrogate, and the word-by-word replacement that most kinds build on."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

import regex

from leakgauge.anonymize.surrogates.characters import keyed_random, match_case, scramble
from leakgauge.anonymize.surrogates.leak_check import compact
from leakgauge.anonymize.surrogates.locales import Locale
from leakgauge.anonymize.surrogates.name_map import WORD, NameMap

_PIECE = regex.compile(rf"(?P<ordinal>\d{{1,9}})(?i:st|nd|rd|th)\b|(?P<number>\p{{N}}+)|{WORD}", regex.V1)
_ATTEMPTS_KEEPING_GENERIC = 4


def ordinal_suffix(number: int) -> str:
    return "th" if 11 <= number % 100 <= 13 else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")


@dataclass(frozen=True, repr=False)
class Attempt:
    key: bytes
    names: NameMap
    number: int
    """Rises while the record's other values rule the surrogate out."""

    @property
    def locale(self) -> Locale:
        return self.names.locale

    def random(self, value: str) -> Random:
        """The same for a value however it is spaced, punctuated or capitalized."""
        return keyed_random(self.key, "value", compact(value), self.number)

    def pick(self, options: Sequence[str], value: str) -> str:
        return match_case(self.random(value).choice(options), value)

    def replace_words(self, value: str, generic: frozenset[str] = frozenset()) -> str:
        """Replace each number and word. `generic` words stay unless that has failed: "High Court" has no others."""
        random, locale = self.random(value), self.locale

        def replace(piece: regex.Match[str]) -> str:
            word, lower = piece[0], piece[0].lower()
            if digits := piece["ordinal"]:
                number = int(scramble(digits, random))
                return f"{number}{match_case(ordinal_suffix(number), word)}"
            if piece["number"]:
                is_round = len(word) > 1 and not word.strip("0")  # the zeros of 5,000.00
                return word if is_round and self.number < _ATTEMPTS_KEEPING_GENERIC else scramble(word, random)
            if lower in locale.number_words:
                return match_case(random.choice(locale.number_words[lower]), word)
            if lower in locale.words.connectives and word != value and len(word) + word.islower() > 1:
                return word
            if lower in generic:
                if self.number < _ATTEMPTS_KEEPING_GENERIC or random.random() < 0.5:
                    return word
                if lower in locale.related_words:
                    return match_case(random.choice(locale.related_words[lower]), word)
            if ending := next((one for one in locale.street_endings if one in generic and lower[3:].endswith(one)), ""):
                return self.names.surrogate_for(word[: -len(ending)]) + word[-len(ending) :]
            return scramble(word, random) if len(word) < 3 and word.isascii() else self.names.surrogate_for(word)

        return _PIECE.sub(replace, value)
