"""The language that a record's surrogates are written in."""

from collections.abc import Iterable
from functools import cache, cached_property
from importlib import import_module

from leakgauge.text.languages import ENGLISH, LANGUAGES, PROFILES, with_english
from leakgauge.text.languages.identify import identify_language
from leakgauge.text.languages.vocabulary import Vocabulary, with_trait, without_trait
from leakgauge.text.name_words import SAFE_PARTICLES, SAFE_TITLES
from leakgauge.text.search import Needles


class Locale:
    """English ignores what the other folders list, so that a change to them leaves its surrogates as they are."""

    def __init__(self, code: str | None) -> None:
        """A record whose language cannot be told is treated as English, but any language's months are read in it."""
        self.code = code
        self.is_english = code in (None, "en")
        self.profile = PROFILES[code or "en"]
        self.own = Vocabulary() if self.is_english else LANGUAGES[code or "en"]
        self.words = with_english(code or "en")
        """The English ones, then its own."""
        self.number_words = _rows_by_word(self.words.number_words)
        self.related_words = _rows_by_word(self.words.related_words)
        self.measure_words = self.words.measure_words.union(*self.words.related_words)
        self.street_endings = sorted({ending.rstrip(".") for ending in self.own.street_endings}, key=len, reverse=True)
        self.place_words = self.words.place_words.union(self.street_endings)

    @cached_property
    def kept_titles(self) -> frozenset[str]:
        if self.is_english:
            return SAFE_TITLES & {*ENGLISH.titles, *ENGLISH.foreign_name_words}
        courtesy = with_trait(self.own.titles, "courtesy") & without_trait(self.own.titles, "role")
        return SAFE_TITLES | courtesy

    @cached_property
    def kept_particles(self) -> frozenset[str]:
        if self.is_english:
            return SAFE_PARTICLES & (ENGLISH.name_connectives | ENGLISH.foreign_name_words)
        return SAFE_PARTICLES | frozenset(self.own.particles)

    def faker_list(self, provider: str, *names: str) -> tuple[str, ...]:
        """The first of these lists that Faker has for the language, sorted. Empty for English."""
        return _faker_list(provider, self.profile.faker_locales[0], names) if self.profile.faker_locales else ()


@cache
def locale_for(code: str | None) -> Locale:
    return Locale(code)


def locale_of(text: str, values: Iterable[str]) -> Locale:
    """By the words around the values: a French address does not make an English sentence French."""
    rest = list(text)
    for _, start, end in Needles(set(values) - {""}).find_in(text):
        rest[start:end] = " " * (end - start)
    code = identify_language("".join(rest))
    return locale_for(code if code in PROFILES else None)


def _rows_by_word(rows: tuple[tuple[str, ...], ...]) -> dict[str, tuple[str, ...]]:
    return {word: row for row in rows for word in row}


@cache
def _faker_list(provider: str, locale: str, names: tuple[str, ...]) -> tuple[str, ...]:
    try:
        local = import_module(f"faker.providers.{provider}.{locale}").Provider
    except ModuleNotFoundError:
        return ()
    english = import_module(f"faker.providers.{provider}").Provider  # a locale inherits what it lacks from this one
    own = (getattr(local, name, None) for name in names if getattr(local, name, None) != getattr(english, name, None))
    listed = next((one for one in own if isinstance(one, tuple | list)), ())
    return tuple(sorted({item for item in listed if isinstance(item, str) and not {*",/()"} & {*item}}))
