"""Addresses, towns, states, countries and coordinates."""

import re
from collections.abc import Sequence

from faker.providers.address.en_US import Provider as Addresses

from leakgauge.anonymize.surrogates.attempt import Attempt
from leakgauge.anonymize.surrogates.characters import match_case, scramble, script_of
from leakgauge.anonymize.surrogates.names import surnames
from leakgauge.text.regions import is_zip_of, zip_prefixes

_COUNTRIES = tuple(name for name in Addresses.countries if re.fullmatch(r"[A-Z][a-z]+( [A-Z][a-z]+)?", name))
_COUNTRY_CODES = {2: tuple(Addresses.alpha_2_country_codes), 3: tuple(Addresses.alpha_3_country_codes)}
_KNOWN_COUNTRIES = {name.lower() for name in Addresses.countries} | {
    *("america", "britain", "england", "great britain", "iran", "russia", "scotland", "south korea", "syria"),
    *("türkiye", "u.k.", "u.s.", "u.s.a.", "uk", "united states", "us", "usa", "wales"),
}
_KNOWN_STATES = {name.lower() for name in Addresses.states}
_PART = re.compile(r"[^,;\s](?:[^,;\n]*[^,;\s])?")
_STATE_AND_ZIP = re.compile(r"(.*?) ?\b([A-Z]{2}) (\d{5}(?:-\d{4})?)")
_POSTCODE_AND_TOWN = re.compile(r"((?:[A-Z]{1,2}-)?\d{4,5}(?:-\d{3}| ?[A-Z]{2})?) (\D+)")
# What Faker's locales call them.
_CITY_LISTS = ("cities", "city_names")
_STATE_LISTS = ("regions", "states", "provinces", "distritos")
_POSTCODE = re.compile(r"(?=.*\d)[A-Z\d]{2,5}(?:[ -]?[A-Z\d]{2,4})?")


def location(value: str, attempt: Attempt) -> str:
    """Part by part, so that the town of an address gets the surrogate that it gets alone."""
    return _PART.sub(lambda part: _location_part(part[0], attempt), value)


def street_address(value: str, attempt: Attempt) -> str:
    return (
        location(value, attempt)
        if _PART.fullmatch(value) is None
        else attempt.replace_words(value, attempt.locale.place_words)
    )


def city(value: str, attempt: Attempt) -> str:
    if cities := _in_script_of(value, attempt.locale.own.cities or attempt.locale.faker_list("address", *_CITY_LISTS)):
        return attempt.pick(cities, value)
    if script_of(value[0]) != "LATIN":
        return attempt.replace_words(value)
    random = attempt.random(value)
    return match_case(random.choice(surnames()) + random.choice(Addresses.city_suffixes), value)


def state(value: str, attempt: Attempt) -> str:
    if len(value) > 3 and (states := _local_states(value, attempt)):
        return attempt.pick(states, value)
    return attempt.pick(Addresses.states_abbr if len(value) <= 3 else Addresses.states, value)


def country(value: str, attempt: Attempt) -> str:
    if not (len(value) <= 3 and value.isascii()) and (countries := _local_countries(value, attempt)):
        return attempt.pick(countries, value)
    return attempt.pick(_COUNTRY_CODES.get(len(value), _COUNTRIES) if value.isascii() else _COUNTRIES, value)


def postcode(value: str, attempt: Attempt) -> str:
    return scramble(value, attempt.random(value))


def zip_code_in(us_state: str, code: str) -> str:
    """With the first two digits of that state, if it is one."""
    prefixes = zip_prefixes(us_state)
    return f"{prefixes[int(code[:2]) % len(prefixes)]:02}{code[2:]}" if prefixes else code


def coordinates(value: str, attempt: Attempt) -> str:
    random = attempt.random(value)
    # In range for a latitude, minutes and seconds; three digits can only be a longitude.
    ranges = {1: (1, 9), 2: (10, 59), 3: (100, 179)}

    def replace(number: re.Match[str]) -> str:
        whole, fraction = number[1], number[2] or ""
        new = str(random.randint(*ranges[len(whole)])) if len(whole) in ranges else scramble(whole, random)
        return new + scramble(fraction, random)

    if re.search(r"[^\W\d_]{2}", re.sub(r"(?i)\b(?:lat|lon|lng|deg)[a-z]*", "", value)):
        return attempt.replace_words(value)
    return re.sub(r"(\d+)(\.\d+)?", replace, value)


def _location_part(part: str, attempt: Attempt) -> str:
    lower = part.lower()
    if lower.removeprefix("the ") in _KNOWN_COUNTRIES or part in _local_countries(part, attempt):
        return country(part, attempt)
    if lower in _KNOWN_STATES or part in Addresses.states_abbr:
        return state(part, attempt)
    if not attempt.locale.is_english and (found := _POSTCODE_AND_TOWN.fullmatch(part)):
        return f"{postcode(found[1], attempt)} {city(found[2], attempt)}"
    if _POSTCODE.fullmatch(part):
        return postcode(part, attempt)
    if found := _STATE_AND_ZIP.fullmatch(part):
        new_state, new_code = state(found[2], attempt), postcode(found[3], attempt)
        if is_zip_of(found[2], found[3]):
            new_code = zip_code_in(new_state, new_code)
        return f"{location(found[1], attempt)} {new_state} {new_code}".lstrip()
    # Detectors take clinics and courts for places.
    generic = attempt.locale.place_words | attempt.locale.words.organization_words
    is_street = lower.endswith(tuple(attempt.locale.street_endings))
    if is_street or re.search(r"\d", part) or generic.intersection(re.findall(r"\w{2,}", lower)):
        return attempt.replace_words(part, generic)
    return city(part, attempt)


def _local_states(value: str, attempt: Attempt) -> Sequence[str]:
    return _in_script_of(value, attempt.locale.faker_list("address", *_STATE_LISTS))


def _local_countries(value: str, attempt: Attempt) -> Sequence[str]:
    return _in_script_of(value, attempt.locale.faker_list("address", "countries"))


def _in_script_of(value: str, names: Sequence[str]) -> Sequence[str]:
    return names if names and script_of(names[len(names) // 2][0]) == script_of(value[0]) else ()
