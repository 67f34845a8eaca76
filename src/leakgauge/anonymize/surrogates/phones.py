"""Phone numbers: fictional ones where a country reserves some, else of the same country and length."""

import re
from collections.abc import Callable, Sequence
from random import Random

import phonenumbers

from leakgauge.anonymize.surrogates.attempt import Attempt
from leakgauge.anonymize.surrogates.characters import alphanumerics, fill_template, scramble

EXTENSION = re.compile(r"(?<=\d)[ ,]{0,2}(?:x|ext\.?|extension|#) ?(?=\d+$)", re.IGNORECASE)
_AREA_CODES = (
    *(201, 202, 203, 205, 206, 207, 208, 212, 213, 214, 215, 216, 217, 301, 302, 303, 304, 305, 307, 312, 313, 314),
    *(401, 402, 404, 405, 406, 408, 410, 412, 414, 415, 501, 502, 503, 504, 505, 512, 513, 515, 601, 602, 603, 605),
    *(608, 612, 614, 615, 617, 619, 701, 702, 703, 704, 713, 716, 718, 801, 802, 803, 804, 808, 901, 904, 907, 919),
)
# Ofcom's numbers for drama, by first digit.
_BRITISH = {"1": "1632960", "2": "2079460", "3": "3069990", "7": "7700900", "8": "8081570", "9": "9098790"}


def phone_number(value: str, attempt: Attempt) -> str:
    if extension := EXTENSION.search(value):
        number, digits = value[: extension.start()], value[extension.end() :]
        return phone_number(number, attempt) + extension[0] + scramble(digits, attempt.random(value))
    digits = alphanumerics(value)
    if not (digits.isascii() and digits.isdigit()):
        return scramble(value, attempt.random(value))
    international = value.lstrip("( ").startswith("+")
    regions = () if international or digits.startswith("00") else attempt.locale.profile.phone_regions
    if region := _region_of(digits, regions):
        return fill_template(_in_region(region, digits, attempt), value)
    country, prefix = dialling_prefix(digits, international=international)
    national = digits[len(prefix) :]
    random = attempt.random(national)
    return fill_template(
        prefix + (_fictional(country, prefix, national, random) or _plausible(country, national, random)), value
    )


def dialling_prefix(digits: str, *, international: bool) -> tuple[int | None, str]:
    """The country code if there is one, and all that is dialled before the national number."""
    exit_code = "00" if digits.startswith("00") else ""
    if international or exit_code:
        rest = digits[len(exit_code) :]
        for code in (rest[:1], rest[:2], rest[:3]):
            if code and code[0] != "0" and int(code) in phonenumbers.COUNTRY_CODE_TO_REGION_CODE:
                return int(code), exit_code + code + ("0" if rest[len(code) :].startswith("0") else "")
    if len(digits) == 11 and digits[0] == "1":
        return 1, "1"
    return None, "0" if digits.startswith("0") else ""


def _fictional(country: int | None, prefix: str, national: str, random: Random) -> str | None:
    if len(national) in (7, 10) and (country == 1 or not prefix):
        return f"{random.choice(_AREA_CODES)}55501{random.randrange(100):02}"[-len(national) :]
    if len(national) == 10 and (country == 44 or prefix == "0") and national[0] in _BRITISH:
        return f"{_BRITISH[national[0]]}{random.randrange(1000):03}"
    return None


def _region_of(digits: str, regions: Sequence[str]) -> str | None:
    return next((region for region in regions if _is_valid_in(region, digits)), None)


def _in_region(region: str, digits: str, attempt: Attempt) -> str:
    """With the digits that the same number gets behind its country code."""
    national = str(phonenumbers.parse(digits, region).national_number)
    prefix = digits[: max(len(digits) - len(national), 0)]
    national = digits[len(prefix) :]
    return prefix + _like(national, attempt.random(national), lambda new: _is_valid_in(region, prefix + new))


def _is_valid_in(region: str, digits: str) -> bool:
    try:
        return phonenumbers.is_valid_number(phonenumbers.parse(digits, region))
    except phonenumbers.NumberParseException:
        return False


def _plausible(country: int | None, national: str, random: Random) -> str:
    def will_do(candidate: str) -> bool:
        if not country or not 0 < len(candidate) < 15:
            return True
        return phonenumbers.is_valid_number(phonenumbers.PhoneNumber(country, int(candidate)))

    return _like(national, random, will_do)


def _like(national: str, random: Random, will_do: Callable[[str], bool]) -> str:
    # The first digit mostly tells a mobile from a landline.
    kept = national[:1] if len(national) > 6 else ""
    for _ in range(50):
        candidate = kept + scramble(national[len(kept) :], random)
        if will_do(candidate):
            break
    return candidate
