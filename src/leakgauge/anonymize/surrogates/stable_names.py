"""Stable surrogates for names. Each word alone decides, so a name, its parts and its e-mail address agree."""

import base64
import hmac
import re
import string
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache, lru_cache

import regex
from rapidfuzz import fuzz, process

from leakgauge.anonymize.surrogates.characters import (
    WORD,
    keyed_random,
    match_case,
    script_of,
    spellings,
    without_accents,
)
from leakgauge.anonymize.surrogates.contacts import DOMAINS
from leakgauge.anonymize.surrogates.locales import locale_for
from leakgauge.anonymize.surrogates.names import identifying_words, listed_names, pool_for, surnames
from leakgauge.anonymize.surrogates.permutation import permute_code, permute_number, successors
from leakgauge.text.languages import ENGLISH
from leakgauge.text.name_words import SAFE_PARTICLES, SAFE_SUFFIXES, SAFE_TITLES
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
_PIECE = regex.compile(rf"\p{{N}}+|{WORD}", regex.V1)
_HANDLE_PIECE = regex.compile(r"\p{N}+|\p{L}[\p{L}\p{M}]*")
_FILLERS = SAFE_TITLES | SAFE_PARTICLES | SAFE_SUFFIXES
_CLOSE_SPELLING = 80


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


def name_words(name: str) -> list[str]:
    return [word[0] for word in identifying_words(name, locale_for("en"))]


def person(key: bytes, name: str) -> str:
    replaced = {word.start() for word in identifying_words(name, locale_for("en"))}

    def replace(piece: regex.Match[str]) -> str:
        if piece[0].isnumeric() and not piece[0].isalpha():
            return permute_code(key, piece[0])
        return surrogate_word(key, piece[0]) if piece.start() in replaced else piece[0]

    return _PIECE.sub(replace, name)


def person_in_form(key: bytes, form: str, known: str) -> str:
    """Each word follows the known name's word that it is a spelling or the initial of."""
    own = name_words(known)
    surrogates = {spelling: surrogate_word(key, word) for word in own for spelling in spellings(word)}
    written = {spelling for piece in _PIECE.findall(form) for spelling in spellings(piece)}
    # In "S. Summer" for Sam Summer, the S is Sam's.
    abbreviated = sorted(own, key=lambda word: not written.isdisjoint(spellings(word)))

    def replace(piece: regex.Match[str]) -> str:
        word = piece[0]
        if not word[0].isalpha():
            return permute_code(key, word)
        if found := next((surrogates[one] for one in spellings(word) if one in surrogates), None):
            return _as_name_in_case_of(found, word)
        if word.lower() in _FILLERS and word != form:
            return word
        if initials := _initials(key, word, abbreviated):
            return initials
        return (
            _joined(key, word, own, surrogates)
            or _part_of_a_word(key, word, own)
            or _as_name_in_case_of(_closest(word, surrogates), word)
            or surrogate_word(key, word)
        )

    return _PIECE.sub(replace, form)


def full_name_for(name: str, others: Iterable[str]) -> str | None:
    """The "Nora Vance" among the others for "N. Vance"."""
    *first, last = [fold(word) for word in name_words(name)] or [""]
    initials = {word for word in first if len(word) == 1}
    for other in others if initials else ():
        *given, surname = [fold(word) for word in name_words(other)] or [""]
        if surname == last and initials & {word[0] for word in given if len(word) > 1}:
            return other
    return None


def email(key: bytes, address: str) -> str:
    """The local part follows the names in it. Ten keyed characters in the domain keep any two addresses apart."""
    local, at, domain = address.rpartition("@")
    digest = hmac.digest(key, ascii(("email", fold(address))).encode(), "sha256")
    host = f"{base64.b32encode(digest)[:10].decode().lower()}.{DOMAINS[digest[-1] % len(DOMAINS)]}"
    return f"{local_part(key, local if at else address)}@{host.upper() if at and domain.isupper() else host}"


def local_part(key: bytes, local: str) -> str:
    def replace(piece: regex.Match[str]) -> str:
        if not piece[0][0].isalpha():
            return permute_code(key, piece[0])
        new = "".join(surrogate_word(key, word) for word in split_joined(piece[0]))
        return without_accents(new) if piece[0].isascii() else new

    return _HANDLE_PIECE.sub(replace, local)


def _as_name_in_case_of(surrogate: str, word: str) -> str:
    return match_case(surrogate.capitalize(), word)


def _initials(key: bytes, word: str, names: list[str]) -> str | None:
    """Of "W" and of "WS"."""
    if len(word) > 1 and not (word.isupper() and len(word) <= len(names)):
        return None
    left, initials = list(names), ""
    for letter in word:
        name = next((one for one in left if without_accents(fold(one))[:1] == without_accents(fold(letter))), None)
        if name is None:
            return None
        left.remove(name)
        initials += surrogate_word(key, name)[0]
    return match_case(initials, word)


def _joined(key: bytes, word: str, names: list[str], surrogates: dict[str, str]) -> str | None:
    """Of "WillSummer" and of "wsummer"."""

    def follow(part: str) -> str | None:
        if fold(part) in surrogates:
            return _as_name_in_case_of(surrogates[fold(part)], part)
        return _initials(key, part, names) if len(part) == 1 else None

    parts = ((follow(word[:at]), follow(word[at:])) for at in range(1, min(len(word), 30)))
    return next((head + tail for head, tail in parts if head and tail), None)


def _closest(word: str, surrogates: dict[str, str]) -> str:
    found = process.extractOne(fold(word), list(surrogates), scorer=fuzz.ratio, score_cutoff=_CLOSE_SPELLING)
    return surrogates[found[0]] if found else ""


def _part_of_a_word(key: bytes, word: str, names: list[str]) -> str | None:
    """A Korean name is one word, of which the given name is the end."""
    whole = next((name for name in names if name.endswith(word) and not name.isascii() and not name.istitle()), None)
    return whole and surrogate_word(key, whole)[-len(word) :]
