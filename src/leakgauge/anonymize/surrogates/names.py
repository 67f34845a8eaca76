"""Names of people and organizations, and the accounts that are made from names, drawn from Faker's lists."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from itertools import count
from typing import Any

import regex

from leakgauge.anonymize.mentions import EarlierTurns
from leakgauge.anonymize.surrogates.attempt import Attempt, LeakCheck
from leakgauge.anonymize.surrogates.characters import WORD, keyed_random, match_case, scramble, script_of
from leakgauge.anonymize.surrogates.locales import Locale
from leakgauge.text.languages import ALL_LANGUAGES, ENGLISH
from leakgauge.text.name_words import COURTESY_TITLES, SAFE_SUFFIXES, TITLE_IN_NAME, common_words
from leakgauge.text.normalization import fold

_LOCALES = {
    "LATIN": ("en_US", "en_GB", "en_NZ"),
    "CYRILLIC": ("ru_RU",),
    "GREEK": ("el_GR",),
    "ARABIC": ("ar_AA",),
    "HEBREW": ("he_IL",),
    "ARMENIAN": ("hy_AM",),
    "GEORGIAN": ("ka_GE",),
    "THAI": ("th_TH",),
    "DEVANAGARI": ("hi_IN",),
    "CJK": ("zh_CN",),
    "HANGUL": ("ko_KR",),
}
# Only to tell given names, and their gender, from surnames.
_MORE_LATIN_LOCALES = ("en", "en_IN", "es_ES", "fr_FR", "de_DE", "it_IT", "pt_BR", "pl_PL", "tr_TR", "sv_SE")
_ONE_WORD = regex.compile(r"\p{Han}|\p{Hangul}+|[[\p{L}\p{M}]--\p{Han}]{3,}", regex.V1)
_WORD = regex.compile(WORD, regex.V1)
_DIGITS = regex.compile(r"\p{N}+")
_TITLE_IN_NAME = regex.compile(rf"\b{TITLE_IN_NAME}")
_HANDLE_PIECE = regex.compile(r"\p{Lu}?[\p{Ll}\p{M}]+|[\p{L}\p{M}]+|\p{N}+")
_ACRONYM = regex.compile(r"[A-Z]{2,4}")
_VOWELS = "aeiouyаеёиоуыэюяαεηιουω"
_FIRST_SYLLABLE = regex.compile(rf"(?i)[^{_VOWELS}]*+[{_VOWELS}]++[^{_VOWELS}]++(?=[{_VOWELS}])")
_SHORTEST_MADE_UP = 8


@dataclass(frozen=True)
class _NamePools:
    surnames: tuple[str, ...]
    by_name: dict[str, tuple[str, ...]]


def surnames() -> tuple[str, ...]:
    return _pools("LATIN", _LOCALES["LATIN"]).surnames


def pool_for(folded_word: str, record_locales: tuple[str, ...]) -> tuple[str, ...]:
    """Names like this one; none for a script without a list.

    The word alone decides, not its place in a name, or "Vance" would part from "Nora Vance".
    """
    script = script_of(folded_word[0])
    locales = record_locales if script in _scripts_of(record_locales) else _LOCALES.get(script)
    if not locales:
        return ()
    pools = _pools(script, locales)
    return pools.by_name.get(folded_word, pools.surnames)


def is_made_up(word: str) -> bool:
    """Long and on no list, so that hardly anybody has this name."""
    if len(word) < _SHORTEST_MADE_UP or (lower := word.lower()) in common_words():
        return False
    return not any(lower in _listed(script) for script in _LOCALES.keys() & {script_of(word[0])})


@cache
def _listed(script: str) -> set[str]:
    locales = _LOCALES[script] + (_MORE_LATIN_LOCALES if script == "LATIN" else ())
    kinds = ("first_names_female", "first_names_male", "last_names")
    return {name.lower() for locale in locales for kind in kinds for name in listed_names(locale, kind)}


def _blend(first: str, second: str) -> str:
    """Jennifer and Carolina give Jennolina."""
    head, skipped = _FIRST_SYLLABLE.match(first), _FIRST_SYLLABLE.match(second)
    return head[0] + second[skipped.end() :].lower() if head and skipped else ""


@cache
def _scripts_of(locales: tuple[str, ...]) -> set[str]:
    """Of the scripts that have a list, the one that these locales' surnames are in."""
    return {script_of(max(_provider(locale).last_names)[0]) for locale in locales} & _LOCALES.keys()


def _provider(locale: str) -> Any:
    return import_module(f"faker.providers.person.{locale}").Provider


def listed_names(locale: str, kind: str) -> set[str]:
    names = getattr(_provider(locale), kind, ())
    if locale == "ja_JP" or (locale, kind) == ("zh_CN", "first_names"):  # hardly one of these is one character
        names = "".join(names)
    return set(filter(_ONE_WORD.fullmatch, names))


@cache
def _pools(script: str, locales: tuple[str, ...]) -> _NamePools:
    def pool(names: set[str]) -> tuple[str, ...]:
        return tuple(sorted(name for name in names if name.lower() not in ENGLISH.ordinary_words))

    def union(kind: str) -> set[str]:
        return set().union(*(listed_names(locale, kind) for locale in locales))

    family = union("last_names")
    if script == "HANGUL":  # the surname and the given name are written as one word
        return _NamePools(pool({last + first for last in family for first in union("first_names")}), {})
    if script == "CJK":  # replaced character by character
        return _NamePools(pool(family), {})
    folded_family = set(map(fold, family))
    given = {kind: union(kind) for kind in ("first_names_female", "first_names_male")}
    plain = {kind: pool(names - family) for kind, names in given.items()}
    # James may be a given name or a surname, so its surrogate has to pass for both.
    also_surnames = {kind: pool(names & family) for kind, names in given.items()}
    by_name: dict[str, tuple[str, ...]] = {}
    for locale in dict.fromkeys(locales + _LOCALES[script] + (_MORE_LATIN_LOCALES if script == "LATIN" else ())):
        for kind in given:
            for name in map(fold, listed_names(locale, kind)):
                if name not in folded_family:
                    by_name.setdefault(name, plain[kind])
                elif locale == locales[0]:
                    by_name.setdefault(name, also_surnames[kind] if len(also_surnames[kind]) > 50 else plain[kind])
    return _NamePools(pool(family), {name: names for name, names in by_name.items() if names})


def identifying_words(name: str, locale: Locale) -> list[regex.Match[str]]:
    """The words of a person's name without titles, particles and suffixes, unless it has no others."""
    found = list(_WORD.finditer(name))
    in_titles = {at for title in _TITLE_IN_NAME.finditer(name) for at in range(*title.span())}

    def is_title(index: int) -> bool:
        """The same words are names in "Med Ali", "Signore, Anna" and "Anna Signore Rossi"."""
        word = found[index]
        lower = word[0].lower()
        if lower in ALL_LANGUAGES.title_parts:
            return not locale.is_english and word.start() in in_titles
        if lower in COURTESY_TITLES:
            before = found[index - 1][0] if index else ""
            follows_a_name = len(before) > 1 and not before.islower() and before.lower() not in locale.kept_titles
            if follows_a_name or name.startswith(",", word.end()):
                return False
        return lower in locale.kept_titles

    def is_filler(index: int, word: str) -> bool:
        lower = word.lower()
        return (
            (index < len(found) - 1 and is_title(index))
            or (lower in SAFE_SUFFIXES and index > 0)
            or (word in locale.kept_particles and 0 < index < len(found) - 1)
        )

    return [word for index, word in enumerate(found) if not is_filler(index, word[0])] or found


class NameMap:
    """A word gets the same surrogate in every record of a language, unless this record already uses it."""

    def __init__(
        self,
        key: bytes,
        leak_check: LeakCheck,
        people: Iterable[str],
        locale: Locale,
        earlier: EarlierTurns | None = None,
    ) -> None:
        self._earlier = earlier
        self.locale = locale
        self._key = key
        self._leak_check = leak_check
        self._chosen: dict[str, str] = {}
        self._in_use = set(leak_check.words)
        self._names_by_initial: dict[tuple[str, str], str] = {}
        for person in people:
            parts = [fold(word[0]) for word in identifying_words(person, locale)]
            for part in parts[:-1]:
                if len(part) > 1:
                    self._names_by_initial.setdefault((part[0], parts[-1]), part)

    def surrogate_for(self, word: str) -> str:
        folded = fold(word) or word
        if folded not in self._chosen and self._earlier and folded in self._earlier.names:
            self._choose(folded, self._earlier.names[folded])
        if folded not in self._chosen:
            self._choose(folded, next(name for name in self._candidates(folded) if self._is_free(name)))
        return match_case(self._chosen[folded], word)

    def attempt(self, number: int = 0) -> Attempt:
        return Attempt(self._key, self.locale, self.surrogate_for, number)

    def person(self, value: str, attempt: Attempt) -> str:
        """The N of "N. Vance" follows Nora, if the record also has "Nora Vance"."""
        random = attempt.random(value)
        found = identifying_words(value, self.locale)
        pieces, position = [], 0
        for word in found:
            if len(word[0]) > 1 or not word[0].isascii():
                surrogate = self.surrogate_for(word[0])
            else:
                in_full = self._names_by_initial.get((fold(word[0]), fold(found[-1][0])))
                name = self.surrogate_for(in_full) if in_full and not attempt.number else random.choice(surnames())
                surrogate = match_case(name[0], word[0])
            pieces += [value[position : word.start()], surrogate]
            position = word.end()
        return _DIGITS.sub(lambda digits: scramble(digits[0], random), "".join(pieces) + value[position:])

    def accept_proposal(self, name: str, surrogate: str) -> bool:
        """Take over an LLM's choice word by word. False if it goes against an earlier one or keeps a real name."""
        old = [fold(word[0]) for word in identifying_words(name, self.locale)]
        new = [word[0] for word in identifying_words(surrogate, self.locale)]
        if not new or any(len(word) > 1 and fold(word) in self._leak_check.words for word in new):
            return False
        pairs = (
            list(zip(old, new, strict=True)) if len(old) == len(new) else list(zip(old[-1:], new[-1:], strict=False))
        )
        if any(fold(self._chosen.get(word, other)) != fold(other) for word, other in pairs):
            return False
        for word, other in pairs:
            self._choose(word, other.title() if other.isupper() else other)
        return True

    def adopt(self, word: str, surrogate: str) -> None:
        """Give a word the surrogate that it has in a typed cell."""
        self._choose(fold(word) or word, surrogate)

    def _choose(self, folded: str, name: str) -> None:
        self._chosen[folded] = name
        self._in_use.add(fold(name))

    def _is_free(self, name: str) -> bool:
        if self._earlier and self._earlier.is_taken(name):
            return False
        return fold(name) not in self._in_use and self._leak_check.is_safe(name)

    def _candidates(self, folded: str) -> Iterator[str]:
        random = keyed_random(self._key, "word", folded)
        pool = pool_for(folded, self.locale.profile.faker_locales)
        if self._earlier and pool:  # a later turn, or the model, may bring up any real name
            yield from filter(is_made_up, (_blend(random.choice(pool), random.choice(pool)) for _ in range(100)))
        for _ in range(10):
            yield random.choice(pool) if pool else scramble(folded, random)
        # A long record can use up any list.
        for length in count(4):
            yield random.choice(pool or surnames())[:3] + random.choice(pool or surnames()).lower()
            yield scramble("x" * length, random)


def organization(value: str, attempt: Attempt) -> str:
    return (
        scramble(value, attempt.random(value))
        if _ACRONYM.fullmatch(value)
        else attempt.replace_words(value, attempt.locale.words.organization_words)
    )


def username(value: str, attempt: Attempt) -> str:
    """nora.vance and NoraVance follow the surrogate for Nora Vance."""
    random = attempt.random(value)

    def replace(piece: regex.Match[str]) -> str:
        is_name = len(piece[0]) > 1 and not piece[0].isnumeric()
        return attempt.rename(piece[0]) if is_name else scramble(piece[0], random)

    return _HANDLE_PIECE.sub(replace, value)
