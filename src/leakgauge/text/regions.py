"""Tells a state or a country from a smaller place, and a ZIP code from a foreign postcode. The names are Faker's."""

import re
from collections.abc import Iterable
from functools import cache
from importlib import import_module
from typing import Any

from leakgauge.text.normalization import fold, words

_Name = tuple[str, ...]

_LOCALES = ("en_US", "de_DE", "es_ES", "fr_FR", "it_IT", "nl_NL", "pt_PT")
_UNITED_STATES = ("america", "u.s.", "u.s.a.", "united states", "united states of america", "us", "usa")
_SHORT_NAMES = (
    *("britain", "england", "great britain", "iran", "north korea", "northern ireland", "russia", "scotland"),
    *("south korea", "syria", "türkiye", "u.k.", "uk", "wales"),
)
_ALSO_TOWNS = ("new york", "washington", "lebanon", "luxembourg", "mexico", "panama", "kuwait", "berlin", "hamburg")
_ALSO_PEOPLE = (
    *("alberta", "america", "chad", "england", "france", "georgia", "india", "ireland", "israel", "jordan"),
    *("kenya", "mali", "montana", "virginia"),
)
_PLACE_CUE = re.compile(
    r"(?i)\b(?:across|aus|born|country|en|from|in|left|near|of|state|visit(?:ed|ing|s)?|(?:back|moved?|moving|"
    r"relocated|returned|travel\w*|trip|went) to):? $"
)
_AFTER_A_NAME = re.compile(r"\b(?!(?:Best|Cheers|Hello|Hi|Regards|Sincerely|Thanks),)([A-Z][\w.]*)(?:,|,? and|,? or) $")
_TOWN_CUE = re.compile(r"(?i)\b(?:city|county|town|township|village)(?: of|:) $")
_SMALLER_PLACE_FOLLOWS = re.compile(r"(?i) (?:ave|avenue|beach|city|county|parish|rd|road|street|township)\b")
_NEXT_NAME = re.compile(r", ([A-Z][a-z]+(?: [A-Z][a-z]+)?)\b|,? ([A-Z]{2})\b")
_LAST_OF_A_LIST = re.compile(r",? (?:and|or) ([A-Z]\w+)")
_LONGEST_NAME = 4
_SEPARATOR = re.compile(r",? (?:and|or) |, |/")
_ZIP = re.compile(r"([0-9]{5})(-[0-9]{4})?")
_ZIP_CUE = re.compile(r"(?i)\bzip(?:[ _-]?code)?(?: is| of)?\W{0,4}$")
_TOWN_FOLLOWS = re.compile(r",? (?!United States)[A-Z][^\W\dA-Z]")
_LOWER_CASE_SHORT_WORD = re.compile(r"\b[A-Za-z][a-z]\W*$")  # "in" and "or" are no states
# The three-digit areas with at most 20,000 people in the census of 2000 or in that of 2010.
_SPARSE = "036 059 063 102 202 203 204 205 369 556 692 753 772 790 821 823 830 831 878 879 884 890 893"
SPARSE_ZIP_AREAS = frozenset(_SPARSE.split())


def is_state_or_country(value: str, *, labelled_so: bool) -> bool:
    """A name that a well-known town has too, such as New York, counts only if it was `labelled_so`."""
    known = _regions() if labelled_so else _regions() - _names(_ALSO_TOWNS)
    if _name(value) in known:
        return True
    parts = _SEPARATOR.split(value)
    # In "Delaware, Ohio" the first is a town.
    is_town_and_state = len(parts) == 2 and "," in value and _name(parts[1]) in _states()
    return not is_town_and_state and all(_name(part) in known for part in parts)


def may_name_a_town_or_person(value: str, before: str, after: str) -> bool:
    """For the name of a state or a country, as in "Lebanon, NH", "Ohio County" or "Georgia called"."""
    if _TOWN_CUE.search(before) or _SMALLER_PLACE_FOLLOWS.match(after):
        return True
    if len(value) > 2 and _state_follows(after):
        return True
    if _name(value) not in _names(_ALSO_PEOPLE) or _PLACE_CUE.search(before):
        return False
    previous = _AFTER_A_NAME.search(before)
    return not (previous and (before.endswith(", ") or _name(previous[1]) in _regions()))


def _state_follows(after: str) -> bool:
    following = _NEXT_NAME.match(after)
    if not following or (following[1] and _ends_a_list(after[following.end() :])):
        return False
    name = _name(following[1] or following[2])
    return name in _states() or name[:1] in _states()


def _ends_a_list(rest: str) -> bool:
    """In "Texas, Ohio and Utah", Texas is no town."""
    last = _LAST_OF_A_LIST.match(rest)
    return last is not None and _name(last[1]) in _regions()


def zip_area(value: str, text: str) -> str | None:
    """The first three digits of a ZIP code, or 000 where few people live.

    Many countries have postcodes of five digits, so it is None unless `text` shows the value to be a ZIP code.
    """
    code = _ZIP.fullmatch(value)
    if not code or not (code[2] or _is_used_as_zip(value, text)):
        return None
    return "000" if value[:3] in SPARSE_ZIP_AREAS else value[:3]


def zip_prefixes(state: str) -> range:
    """The first two digits of the ZIP codes of a US state, by its name or its abbreviation. Empty for anything else."""
    return _states().get(_name(state), range(0))


def is_zip_of(state: str, code: str) -> bool:
    return bool(_ZIP.fullmatch(code)) and int(code[:2]) in zip_prefixes(state)


def _is_used_as_zip(code: str, text: str) -> bool:
    for place in re.finditer(rf"(?<!\d){code}(?!\d)", text):
        before = text[max(place.start() - 40, 0) : place.start()]
        if _TOWN_FOLLOWS.match(text, place.end()):
            continue
        last_words = words(fold(before))
        has_state = any(int(code[:2]) in _states().get(name, ()) for name in (last_words[-2:], last_words[-1:]))
        if has_state and not _LOWER_CASE_SHORT_WORD.search(before):
            return True
        nearby = text[max(place.start() - 200, 0) : place.end() + 200]
        if _ZIP_CUE.search(before) and not _names_a_country(nearby):
            return True
    return False


def _names_a_country(text: str) -> bool:
    found = words(fold(text))
    phrases = (found[at : at + size] for at in range(len(found)) for size in range(1, _LONGEST_NAME + 1))
    return not _foreign_countries().isdisjoint(phrases)


@cache
def _states() -> dict[_Name, range]:
    """The name and the abbreviation of each US state, with the first two digits of its ZIP codes."""
    us = _addresses("en_US")
    codes = {
        _name(short): range(first // 1000, last // 1000 + 1) for short, (first, last) in us.states_postcode.items()
    }
    # Faker lists the names and the abbreviations in the same order.
    named = zip(us.states, (short for short in us.states_abbr if short != "DC"), strict=True)
    return codes | {_name(name): codes[_name(short)] for name, short in named}


@cache
def _foreign_countries() -> frozenset[_Name]:
    listed = (name for locale in _LOCALES for name in _addresses(locale).countries)
    return _names((*listed, *_SHORT_NAMES)) - _names(_UNITED_STATES)


@cache
def _regions() -> frozenset[_Name]:
    abroad = (*_addresses("en_CA").provinces, *_addresses("de_DE").states)
    return _foreign_countries().union(_states(), _names((*_UNITED_STATES, *abroad)))


def _addresses(locale: str) -> Any:
    return import_module(f"faker.providers.address.{locale}").Provider


def _names(listed: Iterable[str]) -> frozenset[_Name]:
    return frozenset(map(_name, listed))


def _name(value: str) -> _Name:
    return words(fold(value).removeprefix("the ").removeprefix("state of ").removesuffix(" state"))
