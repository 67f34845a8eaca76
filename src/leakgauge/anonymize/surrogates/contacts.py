"""Phone numbers and addresses on the internet, in the ranges that are reserved for fiction where there are any."""

import re
from collections.abc import Callable, Sequence
from random import Random

import phonenumbers

from leakgauge.anonymize.surrogates.attempt import Attempt
from leakgauge.anonymize.surrogates.characters import HEX_DIGITS, alphanumerics, fill_template, match_case, scramble
from leakgauge.anonymize.surrogates.names import surnames, username

DOMAINS = ("example.com", "example.org", "example.net")  # RFC 2606
_NETWORKS = ("192.0.2", "198.51.100", "203.0.113")  # RFC 5737
_URL = re.compile(r"((?:(?:https?|s?ftps?|wss?)://)?(?:www\.)?)([^/?#]*)(.*)", re.IGNORECASE | re.DOTALL)
_IPV4 = re.compile(r"(\d{1,3}(?:\.\d{1,3}){3})(/\d{1,2}|:\d{1,5})?")
MAC_ADDRESS = re.compile(r"[0-9a-f]{2}(?:[:-][0-9a-f]{2}){5}|[0-9a-f]{4}(?:\.[0-9a-f]{4}){2}", re.IGNORECASE)
IP_ADDRESS = re.compile(
    rf"{_IPV4.pattern}|(?=.*::|(?:\w+:){{7}})(?:[0-9a-f]{{0,4}}:){{2,7}}[0-9a-f]{{0,4}}", re.IGNORECASE
)
_EXTENSION = re.compile(r"(?<=\d)[ ,]{0,2}(?:x|ext\.?|extension|#) ?(?=\d+$)", re.IGNORECASE)
_AREA_CODES = (
    *(201, 202, 203, 205, 206, 207, 208, 212, 213, 214, 215, 216, 217, 301, 302, 303, 304, 305, 307, 312, 313, 314),
    *(401, 402, 404, 405, 406, 408, 410, 412, 414, 415, 501, 502, 503, 504, 505, 512, 513, 515, 601, 602, 603, 605),
    *(608, 612, 614, 615, 617, 619, 701, 702, 703, 704, 713, 716, 718, 801, 802, 803, 804, 808, 901, 904, 907, 919),
)
_LONGEST_NATIONAL = 14
# Ofcom's numbers for drama, by first digit.
_BRITISH = {"1": "1632960", "2": "2079460", "3": "3069990", "7": "7700900", "8": "8081570", "9": "9098790"}


def email(value: str, attempt: Attempt) -> str:
    local, at, domain = value.rpartition("@")
    if not at:
        local, domain = value, DOMAINS[0]
    reserved = attempt.random(domain).choice(DOMAINS)
    return f"{username(local, attempt)}@{reserved.upper() if domain.isupper() else reserved}"


def url(value: str, attempt: Attempt) -> str:
    opening, host, rest = next(_URL.finditer(value)).groups()
    random = attempt.random(host)
    reserved = f"{random.choice(surnames()).lower()}.{random.choice(DOMAINS)}"
    # A percent escape would not stay one.
    return (
        opening
        + (reserved.upper() if host.isupper() else reserved)
        + scramble(rest.replace("%", ""), attempt.random(value))
    )


def ip_address(value: str, attempt: Attempt) -> str:
    if found := _IPV4.fullmatch(value):
        random = attempt.random(found[1].replace(".", "x"))
        # The three networks have 762 hosts; a log that fills them goes on in the benchmarking range of RFC 2544.
        network = (
            random.choice(_NETWORKS) if attempt.number < 4 else f"198.{random.randint(18, 19)}.{random.randrange(256)}"
        )
        return f"{network}.{random.randint(1, 254)}{found[2] or ''}"
    random = attempt.random(value)
    if value.count(":") < 2:
        return scramble(value, random)
    groups = [f"{random.randrange(0x1000, 0x10000):x}" for _ in range(6)]
    return match_case("2001:db8:" + ":".join(["", *groups[:3]] if "::" in value else groups), value)  # RFC 3849


def mac_address(value: str, attempt: Attempt) -> str:
    """Locally administered, so it is no manufacturer's."""
    length = len(alphanumerics(value))
    digits = ["0", "2", *attempt.random(value).choices(HEX_DIGITS, k=length)]
    address = fill_template(digits, value)
    return address.upper() if value.isupper() else address.lower()


def phone_number(value: str, attempt: Attempt) -> str:
    number, separator, extension = split_extension(value)
    if separator:
        return phone_number(number, attempt) + separator + scramble(extension, attempt.random(value))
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


def split_extension(value: str) -> tuple[str, str, str]:
    found = _EXTENSION.search(value)
    return (value[: found.start()], found[0], value[found.end() :]) if found else (value, "", "")


def is_valid_national(country: int | None, national: str) -> bool | None:
    """None where there is no plan to test it by."""
    if not country or not 0 < len(national) <= _LONGEST_NATIONAL:
        return None
    return phonenumbers.is_valid_number(phonenumbers.PhoneNumber(country, int(national)))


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
    return _like(national, random, lambda new: is_valid_national(country, new) is not False)


def _like(national: str, random: Random, will_do: Callable[[str], bool]) -> str:
    # The first digit mostly tells a mobile from a landline.
    kept = national[:1] if len(national) > 6 else ""
    for _ in range(50):
        candidate = kept + scramble(national[len(kept) :], random)
        if will_do(candidate):
            break
    return candidate
