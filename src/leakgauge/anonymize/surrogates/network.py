"""Addresses on the internet, in the domains and ranges that are reserved for examples."""

import re

from leakgauge.anonymize.surrogates.attempt import Attempt
from leakgauge.anonymize.surrogates.characters import HEX_DIGITS, alphanumerics, fill_template, match_case, scramble
from leakgauge.anonymize.surrogates.name_pools import surnames
from leakgauge.anonymize.surrogates.people import username

DOMAINS = ("example.com", "example.org", "example.net")  # RFC 2606
_NETWORKS = ("192.0.2", "198.51.100", "203.0.113")  # RFC 5737
_URL = re.compile(r"((?:(?:https?|s?ftps?|wss?)://)?(?:www\.)?)([^/?#]*)(.*)", re.IGNORECASE | re.DOTALL)
_IPV4 = re.compile(r"(\d{1,3}(?:\.\d{1,3}){3})(/\d{1,2}|:\d{1,5})?")
MAC_ADDRESS = re.compile(r"[0-9a-f]{2}(?:[:-][0-9a-f]{2}){5}|[0-9a-f]{4}(?:\.[0-9a-f]{4}){2}", re.IGNORECASE)
IP_ADDRESS = re.compile(
    rf"{_IPV4.pattern}|(?=.*::|(?:\w+:){{7}})(?:[0-9a-f]{{0,4}}:){{2,7}}[0-9a-f]{{0,4}}", re.IGNORECASE
)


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
