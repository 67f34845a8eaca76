"""Values from Faker's locales. None depends on today's date."""

import re
import unicodedata
from collections.abc import Callable
from functools import cache
from random import Random

from faker import Faker
from faker.providers.geo import Provider as Geography

_ENGLISH = ("en_US", "en_US", "en_US", "en_GB", "en_GB", "en_CA", "en_AU", "en_NZ", "en_IE", "en_IN")
_PLACES = (
    *("de_DE", "de_AT", "de_CH", "fr_FR", "fr_CA", "fr_CH", "es_ES", "es_MX", "es_CO", "es_AR", "it_IT", "nl_NL"),
    *("nl_BE", "pt_BR", "pt_PT", "pl_PL", "cs_CZ", "sv_SE", "no_NO", "da_DK", "fi_FI", "ro_RO", "hu_HU", "hr_HR"),
    *("id_ID", "sl_SI", "sk_SK"),
)
_NAMES = (*_PLACES, "tr_TR", "tr_TR", "en_IN", "en_PK", "en_NG", "en_KE", "yo_NG", "zu_ZA", "vi_VN", "lt_LT", "et_EE")
_REAL_CITIES = [place[2] for place in Geography.land_coords if re.fullmatch(r"[\w .'-]+", place[2])]
_REGIONS = ("en_US", "en_US", "en_US", "en_CA", "en_AU", "en_IN", "en_GB", "de_DE", "es_ES", "es_MX", "pt_BR", "nl_NL")
_BANKS = ("en_GB", "de_DE", "fr_FR", "es_ES", "it_IT", "nl_NL", "pl_PL", "pt_PT", "de_CH", "no_NO", "en_IE", "tr_TR")

# For each slot, Faker's method and the locales to draw from.
_METHODS = {
    "fake.first_name": ("first_name", _ENGLISH * 3 + _NAMES),
    "fake.last_name": ("last_name", _ENGLISH * 3 + _NAMES),
    "fake.company": ("company", _ENGLISH * 4 + _PLACES),
    "fake.city": ("city", _ENGLISH * 2 + _PLACES),
    "fake.street": ("street_name", _ENGLISH * 2 + _PLACES),
    "fake.street_address": ("street_address", _ENGLISH * 2 + _PLACES),
    "fake.state": ("administrative_unit", _REGIONS),
    "fake.state_code": ("state_abbr", ("en_US",)),
    "fake.country": ("country", ("en_US",)),
    "fake.postcode": ("postcode", _ENGLISH * 3 + _PLACES),
    "fake.phone": ("phone_number", _ENGLISH * 2 + _PLACES),
    "fake.job": ("job", ("en_US",)),
    "fake.iban": ("iban", _BANKS),
    "fake.swift": ("swift", _BANKS),
    "fake.card": ("credit_card_number", ("en_US",)),
    "fake.plate": ("license_plate", ("en_US", "en_US", "en_GB", "en_CA", "de_DE", "fr_FR", "es_ES", "nl_NL", "pt_BR")),
    "fake.password": ("password", ("en_US",)),
    "fake.word": ("word", ("en_US",)),
    "fake.foreign_word": ("word", ("de_DE", "fr_FR", "es_ES", "it_IT", "nl_BE", "pl_PL", "da_DK", "la")),
    "fake.slogan": ("catch_phrase", ("en_US",)),
    "fake.jargon": ("bs", ("en_US",)),
    "fake.colour": ("color_name", ("en_US",)),
    "fake.mime_type": ("mime_type", ("en_US",)),
    "fake.file_name": ("file_name", ("en_US",)),
}


@cache
def _faker(locale: str) -> Faker:
    faker = Faker(locale, use_weighting=False)  # unweighted, rare names come up as often as common ones
    for provider in faker.providers:
        # Some locales build these from sets, whose order differs in each process.
        for name in ("cities", "first_names", "last_names"):
            if isinstance(values := getattr(provider, name, None), list | tuple):
                setattr(provider, name, tuple(sorted(values)))
    return faker


class Fakes:
    def __init__(self, random: Random) -> None:
        self._random = random
        self.slots: dict[str, Callable[[], str]] = {
            **{slot: self._sampler(*how) for slot, how in _METHODS.items()},
            **{f"fake.{part}": self._sampler("word", ("en_US",), part) for part in ("noun", "verb", "adjective")},
            "fake.romanized_first": self._sampler("first_romanized_name", ("ja_JP", "zh_CN")),
            "fake.romanized_last": self._sampler("last_romanized_name", ("ja_JP", "zh_CN")),
            "fake.real_city": lambda: random.choice(_REAL_CITIES),
            "fake.coined_name": self._blended_name,
            "fake.ascii_first": lambda: _ascii(self.slots["fake.first_name"]()),
            "fake.ascii_last": lambda: _ascii(self.slots["fake.last_name"]()),
        }

    def local(self, method: str, locale: str) -> str:
        return self._sampler(method, (locale,))()

    def _sampler(self, method: str, locales: tuple[str, ...], part_of_speech: str = "") -> Callable[[], str]:
        arguments = {"part_of_speech": part_of_speech} if part_of_speech else {}

        def draw() -> str:
            faker = _faker(self._random.choice(locales))
            faker.random = self._random  # type: ignore[attr-defined]
            return " ".join(getattr(faker, method)(**arguments).split())

        return draw

    def _blended_name(self) -> str:
        """Half of one name and half of another: no list holds every name that the model will meet."""
        head, tail = self.slots["fake.first_name"](), self.slots["fake.last_name"]()
        return head[: len(head) // 2 + 1] + tail[len(tail) // 2 :].lower()


def _ascii(name: str) -> str:
    letters = unicodedata.normalize("NFKD", name.lower())
    return "".join(letter for letter in letters if letter.isascii() and letter.isalpha()) or "kim"
