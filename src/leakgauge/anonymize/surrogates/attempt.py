"""One try at a surrogate, and the check that it must pass."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from random import Random

import regex

from leakgauge.anonymize.surrogates.characters import WORD, compact, keyed_random, match_case, scramble
from leakgauge.anonymize.surrogates.locales import Locale
from leakgauge.text.normalization import FoldedText, fold, words
from leakgauge.text.search import Needles

_PIECE = regex.compile(rf"(?P<ordinal>\d{{1,9}})(?i:st|nd|rd|th)\b|(?P<number>\p{{N}}+)|{WORD}", regex.V1)
MOST_ATTEMPTS = 24
_ATTEMPTS_KEEPING_GENERIC = 4
# From this length on, a value counts however it is spaced and wherever it stands in a word.
_MIN_LENGTH_INSIDE_WORD = 7


def ordinal_suffix(number: int) -> str:
    return "th" if 11 <= number % 100 <= 13 else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")


@dataclass(frozen=True, repr=False)
class Attempt:
    key: bytes
    locale: Locale
    rename: Callable[[str], str]
    """Gives the surrogate for one word of a name."""
    number: int = 0
    """Rises while the record's other values rule the surrogate out."""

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
                return self.rename(word[: -len(ending)]) + word[-len(ending) :]
            return scramble(word, random) if len(word) < 3 and word.isascii() else self.rename(word)

        return _PIECE.sub(replace, value)


class LeakCheck:
    """What a surrogate must not be: a value of its record, or text that holds one."""

    def __init__(self, values: Iterable[str]) -> None:
        folded = {fold(value) for value in values} - {""}
        self.words = frozenset(word for value in folded for word in words(value))
        self._compact = {"".join(words(value)) or value for value in folded}
        # With an age of 12 in the record, the 12th of a month must still be a possible date.
        self._spelled = Needles(value for value in folded if words(value) and not (value.isdigit() and len(value) < 3))
        self._unspaced = Needles(value for value in self._compact if len(value) >= _MIN_LENGTH_INSIDE_WORD)

    def is_safe(self, surrogate: str) -> bool:
        text = FoldedText.of(surrogate)
        letters = "".join(words(text.folded)) or text.folded.strip()
        if not letters or letters in self._compact or any(self._unspaced.find_in(letters)):
            return False
        # "Johnson" would show a John, but "Lisa" does not show a Li.
        return not any(
            text.is_word_edge(start) and (len(value) > 2 or text.is_word_edge(end))
            for value, start, end in self._spelled.find_in(text.folded)
        )
