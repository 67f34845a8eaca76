"""x"""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache

from leakgauge.model.metrics.languages import LanguageShares
from leakgauge.text.languages import PROFILES

SUPPORTED = tuple(code for code, profile in PROFILES.items() if profile.supported)
UNDETERMINED = "und"
"""ISO 639's code, here for prose in a language that no folder describes."""

# A word of prose stands between spaces or punctuation. The parts of `user.name`, `a=b` and `/usr/bin` do not.
_WORD = re.compile(r"(?<![^\s(\"'’“„«¿¡*])[^\W\d_]++(?=[.,;:!?)\"”“»…*]{0,4}+(?:\s|$)|['’])")
_CODE_SIGN = re.compile(r"[=_{}\[\]<>\\;]|\w\(")
_NOT_LATIN = re.compile(r"[^\W\d_\x00-\u036f\u1e00-\u1eff]")
_ASCII_LETTER = re.compile(r"[A-Za-z]")
_PASSAGE = re.compile(r"(?s).{120,600}?(?:[.!?]\s|[。\n]|\Z)|.{1,600}\S{0,40}")

_FEWEST_WORDS = 2
_FEWEST_WORDS_OF_UNKNOWN_PROSE = 8
_FEWEST_LETTERS = 16
_MIN_FREQUENT_SHARE = 0.15
# A word scores 1, and up to 1 more the fewer languages share it. One word, said twice, stays below this.
_MIN_SCORE = 2.9
# Where a few short words fit two languages, the supported one is far more likely.
_SUPPORTED_BONUS = 0.75
_MAX_TYPICAL_SHARE_OF_UNKNOWN_PROSE = 0.2
_MAX_FOREIGN_SHARE = 0.15
_MAX_CODE_SIGNS_PER_WORD = 0.4
# One character of these scripts says as much as a few letters.
_LETTERS_PER_CHARACTER = {"CJK": 3, "HANGUL": 3, "HIRAGANA": 2, "KATAKANA": 2}

_SPEAKERS = {
    word: [code for code, other in PROFILES.items() if word in other.frequent_words]
    for profile in PROFILES.values()
    for word in profile.frequent_words
}
_LETTERS = {code: frozenset(f"abcdefghijklmnopqrstuvwxyz{profile.letters}") for code, profile in PROFILES.items()}


def identify_language(text: str) -> str | None:
    """The ISO 639 code of most of the text. None if it is too short to tell, or is no prose, as code and numbers."""
    counts = count_languages(text)
    return max(counts, key=counts.__getitem__, default=None)


def count_languages(text: str) -> Counter[str]:
    """The characters in each language, passage by passage. A heading or a table counts towards the main language."""
    counts = Counter[str]()
    for passage in _passages(text):
        if language := _identify_passage(passage):
            counts[language] += len(passage)
    for language, _ in counts.most_common(1):
        counts[language] += len(text) - counts.total()
    return counts


def _passages(text: str) -> Iterator[str]:
    """A short end stays with the passage before it."""
    start = 0
    for passage in _PASSAGE.finditer(text):
        if len(text) - passage.end() < 60:
            break
        yield text[start : passage.end()]
        start = passage.end()
    yield text[start:]


def _identify_passage(passage: str) -> str | None:
    if not passage.isascii():
        passage = unicodedata.normalize("NFC", passage)
        scripts = Counter(map(_script, _NOT_LATIN.findall(passage)))
        size = sum(count * _LETTERS_PER_CHARACTER.get(script, 1) for script, count in scripts.items())
        if size >= _FEWEST_LETTERS and size > len(_ASCII_LETTER.findall(passage)):
            return _by_script(passage, scripts)
    words = _WORD.findall(passage)
    if len(words) < _FEWEST_WORDS or len(_CODE_SIGN.findall(passage)) > _MAX_CODE_SIGNS_PER_WORD * len(words):
        return None
    return _by_words(words)


def _by_script(passage: str, scripts: Counter[str]) -> str:
    script = scripts.most_common(1)[0][0]
    if script == "CJK" and scripts["HIRAGANA"]:  # Japanese is written with both
        script = "HIRAGANA"
    writers = [code for code, profile in PROFILES.items() if script in profile.scripts]
    if len(writers) > 1:
        return _by_words(_WORD.findall(passage)) or UNDETERMINED
    return writers[0] if writers else UNDETERMINED


def _by_words(words: Sequence[str]) -> str | None:
    # Names say nothing of the language around them.
    plain = [word for word in words if word.islower()]
    accented = [word for word in plain if not word.isascii()]
    hits, scores = Counter[str](), dict[str, float]()
    for word, count in Counter(
        word.lower() for word in words if len(word) > 1 or word.islower() or word == "I"
    ).items():
        for code in (speakers := _SPEAKERS.get(word, ())):
            hits[code] += count
            scores[code] = scores.get(code, 0) + count**0.5 * (1 + 1 / len(speakers))

    def foreign_words(code: str) -> int:
        return sum(not _LETTERS[code].issuperset(word) for word in accented)

    if scores:
        best = max(scores, key=lambda code: scores[code] - foreign_words(code) + _SUPPORTED_BONUS * (code in SUPPORTED))
        is_spelt_so = best not in SUPPORTED or foreign_words(best) <= max(_MAX_FOREIGN_SHARE * len(plain), 1)
        is_frequent = hits[best] >= max(_MIN_FREQUENT_SHARE * len(plain), 2)
        if is_spelt_so and is_frequent and scores[best] > _MIN_SCORE:
            return best
    return UNDETERMINED if _is_unknown_prose(plain, hits) else None


def _is_unknown_prose(plain: Sequence[str], hits: Counter[str]) -> bool:
    def could_be(code: str) -> bool:
        typical = hits[code] + sum(word.endswith(PROFILES[code].word_endings) for word in plain)
        foreign = sum(not _LETTERS[code].issuperset(word) for word in plain)
        return typical > _MAX_TYPICAL_SHARE_OF_UNKNOWN_PROSE * len(plain) and foreign <= _MAX_FOREIGN_SHARE * len(plain)

    return len(set(plain)) >= _FEWEST_WORDS_OF_UNKNOWN_PROSE and not any(map(could_be, SUPPORTED))


@lru_cache(maxsize=8192)
def _script(character: str) -> str:
    return unicodedata.name(character, "").partition(" ")[0]


_NO_LANGUAGE = ""


def count_characters(text: str) -> Mapping[str, int]:
    """By language, and adding up to the text's length."""
    return count_languages(text) or {_NO_LANGUAGE: len(text)}


def language_shares(characters: Mapping[str, int]) -> LanguageShares:
    total = sum(characters.values())
    largest_first = sorted(characters.keys() - {_NO_LANGUAGE}, key=lambda code: (-characters[code], code))
    return LanguageShares(
        languages={code: characters[code] / total for code in largest_first},
        unsupported_languages=[code for code in largest_first if code not in SUPPORTED],
    )
