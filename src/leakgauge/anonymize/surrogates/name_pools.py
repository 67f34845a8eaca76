"""Faker's names, sorted by what they can stand in for."""

from dataclasses import dataclass
from functools import cache
from importlib import import_module
from typing import Any

import regex

from leakgauge.anonymize.surrogates.characters import script_of
from leakgauge.text.languages import ENGLISH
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
