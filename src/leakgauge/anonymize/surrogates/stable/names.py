"""People's names, the forms that they are written in, and e-mail addresses."""

import base64
import hmac
from collections.abc import Callable, Iterable
from functools import partial

import regex
from rapidfuzz import fuzz, process

from leakgauge.anonymize.surrogates.characters import match_case
from leakgauge.anonymize.surrogates.leak_check import LeakCheck
from leakgauge.anonymize.surrogates.locales import Locale, locale_for
from leakgauge.anonymize.surrogates.name_map import WORD, NameMap, identifying_words
from leakgauge.anonymize.surrogates.network import DOMAINS
from leakgauge.anonymize.surrogates.stable.forms import spellings, without_accents
from leakgauge.anonymize.surrogates.stable.permutation import permute_code
from leakgauge.anonymize.surrogates.stable.words import split_joined, surrogate_word
from leakgauge.text.name_words import SAFE_PARTICLES, SAFE_SUFFIXES, SAFE_TITLES
from leakgauge.text.normalization import fold

_PIECE = regex.compile(rf"\p{{N}}+|{WORD}", regex.V1)
_HANDLE_PIECE = regex.compile(r"\p{N}+|\p{L}[\p{L}\p{M}]*")
_FILLERS = SAFE_TITLES | SAFE_PARTICLES | SAFE_SUFFIXES
_CLOSE_SPELLING = 80


class StableNames(NameMap):
    """For the generators of organizations and places, whose words may be a person's."""

    def __init__(self, key: bytes, locale: Locale) -> None:
        super().__init__(key, LeakCheck(()), (), locale)

    def surrogate_for(self, word: str) -> str:
        return surrogate_word(self._key, word)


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
            return _in_case_of(found, word)
        if word.lower() in _FILLERS and word != form:
            return word
        if initials := _initials(word, abbreviated, partial(surrogate_word, key)):
            return initials
        return (
            _joined(key, word, own, surrogates)
            or _part_of_a_word(key, word, own)
            or _in_case_of(_closest(word, surrogates), word)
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


def _in_case_of(surrogate: str, word: str) -> str:
    return match_case(surrogate.capitalize(), word)


def _initials(word: str, names: list[str], surrogate_of: Callable[[str], str]) -> str | None:
    """Of "W" and of "WS"."""
    if len(word) > 1 and not (word.isupper() and len(word) <= len(names)):
        return None
    left, initials = list(names), ""
    for letter in word:
        name = next((one for one in left if without_accents(fold(one))[:1] == without_accents(fold(letter))), None)
        if name is None:
            return None
        left.remove(name)
        initials += surrogate_of(name)[0]
    return match_case(initials, word)


def _joined(key: bytes, word: str, names: list[str], surrogates: dict[str, str]) -> str | None:
    """Of "WillSummer" and of "wsummer"."""

    def follow(part: str) -> str | None:
        if fold(part) in surrogates:
            return _in_case_of(surrogates[fold(part)], part)
        return _initials(part, names, partial(surrogate_word, key)) if len(part) == 1 else None

    parts = ((follow(word[:at]), follow(word[at:])) for at in range(1, min(len(word), 30)))
    return next((head + tail for head, tail in parts if head and tail), None)


def _closest(word: str, surrogates: dict[str, str]) -> str:
    found = process.extractOne(fold(word), list(surrogates), scorer=fuzz.ratio, score_cutoff=_CLOSE_SPELLING)
    return surrogates[found[0]] if found else ""


def _part_of_a_word(key: bytes, word: str, names: list[str]) -> str | None:
    """A Korean name is one word, of which the given name is the end."""
    whole = next((name for name in names if name.endswith(word) and not name.isascii() and not name.istitle()), None)
    return whole and surrogate_word(key, whole)[-len(word) :]
