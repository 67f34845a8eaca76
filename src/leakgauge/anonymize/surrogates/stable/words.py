"""The surrogate for one word of a name. The word alone decides, so a name, its parts and its e-mail address agree."""

import re
import string
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache

from leakgauge.anonymize.surrogates.characters import keyed_random, match_case, script_of
from leakgauge.anonymize.surrogates.name_pools import listed_names, pool_for, surnames
from leakgauge.anonymize.surrogates.stable.permutation import permute_code, permute_number, successors
from leakgauge.text.languages import ENGLISH
from leakgauge.text.normalization import fold

# The first to list a word says whether it is a given name. "en" lists many surnames as given names.
_LOCALES = (
    *("en_US", "en_GB", "en_NZ", "es_ES", "fr_FR", "de_DE", "it_IT", "pt_BR", "nl_NL", "nl_BE", "sv_SE", "pl_PL"),
    *("tr_TR", "en_IN", "en"),
)
_HEAD = re.compile(r"[A-Z][hlrt]?[aeiou]{0,2}(?<=[aeiouAEIOU])[b-df-hk-np-tv]{1,2}(?=[aeiouy])")
_LINKS = ("a", "al", "an", "ar", "e", "el", "en", "er", "ers", "es", "et", "i", "in", "ing", "ings", "is", "o", "or")
_ENDINGS = (
    *("bank", "beck", "berg", "borne", "bridge", "brook", "burn", "bury", "by", "combe", "cott", "court", "croft"),
    *("dale", "den", "don", "feld", "field", "ford", "gate", "grave", "hall", "ham", "holm", "holt", "house", "hurst"),
    *("lake", "land", "ley", "low", "man", "mark", "mere", "mont", "more", "ridge", "shaw", "stead", "stone", "thorpe"),
    *("ton", "vale", "ville", "wall", "ward", "way", "well", "wick", "win", "wood", "worth"),
)
_SHORTEST_JOINED_SURNAME = 4


@dataclass(frozen=True)
class _LatinNames:
    given: list[list[str]]
    """In groups that can stand in for each other: by gender, by whether they are surnames too, and by being English."""
    is_given: frozenset[str]
    surname_numbers: dict[str, int]
    heads: list[str]


def surrogate_word(key: bytes, word: str) -> str:
    return match_case(_surrogate(key, fold(word) or word), word)


def split_joined(word: str) -> list[str]:
    """The names in "jgross" and "noravance"."""
    names, lower = _latin_names(), word.lower()
    if len(lower) == len(word) and lower not in names.is_given and lower not in names.surname_numbers:
        for at in range(1, min(len(word) - _SHORTEST_JOINED_SURNAME, 12) + 1):
            head, tail = lower[:at], lower[at:]
            if (at == 1 or head in names.is_given) and (tail in names.surname_numbers or tail in names.is_given):
                return [word[:at], word[at:]]
    return [word]


@lru_cache(maxsize=4096)
def _surrogate(key: bytes, folded: str) -> str:
    script = script_of(folded[0])
    if script == "LATIN" and len(folded) > 1:
        return _given_names(key).get(folded) or _made_up_surname(key, folded)
    if script == "LATIN" and not folded.isascii():  # an initial gets a plain letter
        return permute_code(key, string.ascii_lowercase[ord(folded) % 26])
    pool = pool_for(folded, ()) if len(folded) > 1 or script == "CJK" else ()
    if script == "CYRILLIC":  # Петров and Петрова
        pool = tuple(name for name in pool if name.endswith(("а", "я")) == folded.endswith(("а", "я"))) or pool
    if len(pool) < 2:
        return permute_code(key, folded)
    if listed := _followers(key, pool).get(folded):
        return listed
    return keyed_random(key, "word", folded).choice(_given_name_characters() if script == "CJK" else pool)


def _made_up_surname(key: bytes, folded: str) -> str:
    """Faker's few thousand would merge the people of a large table, and be the real names of some."""
    names = _latin_names()
    size = len(names.heads) * len(_LINKS) * len(_ENDINGS)
    number = names.surname_numbers.get(folded)
    if number is None:
        number = keyed_random(key, "word", folded).randrange(len(names.surname_numbers), size)
    number, ending = divmod(permute_number(key, "surname", number, size), len(_ENDINGS))
    head, link = divmod(number, len(_LINKS))
    return names.heads[head] + _LINKS[link] + _ENDINGS[ending]


@lru_cache(maxsize=4)
def _given_names(key: bytes) -> dict[str, str]:
    groups = (successors(key, group) for group in _latin_names().given if len(group) > 1)
    return {fold(name): follower for group in groups for name, follower in group.items()}


@lru_cache(maxsize=32)
def _followers(key: bytes, pool: tuple[str, ...]) -> dict[str, str]:
    names = list({fold(name): name for name in pool}.values())
    return {fold(name): follower for name, follower in successors(key, names).items()}


@cache
def _given_name_characters() -> list[str]:
    characters = set().union(*(listed_names(locale, "first_names") for locale in ("zh_CN", "ja_JP")))
    return sorted(characters - listed_names("zh_CN", "last_names"))


@cache
def _latin_names() -> _LatinNames:
    english = {name.lower() for name in surnames()}
    groups: dict[object, list[str]] = defaultdict(list)
    given: set[str] = set()
    family: set[str] = set()
    for locale in _LOCALES:
        for name, gender in _given_in(locale):
            folded = fold(name)
            if folded not in given and (locale == _LOCALES[0] or not (folded in family or folded in english)):
                given.add(folded)
                groups[gender, folded in english, locale.startswith("en") and locale != "en_IN"].append(name)
        family.update(map(fold, listed_names(locale, "last_names")))
    heads = {found[0] for name in listed_names("en", "last_names").union(surnames()) if (found := _HEAD.match(name))}
    heads |= {found[0] for group in groups.values() for name in group if (found := _HEAD.match(name))}
    real = given | family | ENGLISH.ordinary_words  # "Willington" would show a Will
    return _LatinNames(
        list(groups.values()),
        frozenset(given),
        {name: number for number, name in enumerate(sorted(family))},
        sorted(head for head in heads if len(head) > 2 and head.lower() not in real),
    )


def _given_in(locale: str) -> Iterator[tuple[str, tuple[bool, bool]]]:
    female, male = listed_names(locale, "first_names_female"), listed_names(locale, "first_names_male")
    return ((name, (name in female, name in male)) for name in sorted(female | male) if name.istitle())
