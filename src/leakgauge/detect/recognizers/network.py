"""IP and MAC addresses."""

import ipaddress

from leakgauge.text.patterns import LIKELY, SURE, PatternRecognizer


def _identifies_a_host(value: str) -> bool:
    """Loopback, "any" and netmasks are the same on every machine."""
    try:
        address = ipaddress.ip_address(value)
    except ValueError:
        return False
    return not (address.is_loopback or address.is_unspecified or value.startswith("255."))


def _is_ipv4(value: str) -> bool:
    return _identifies_a_host(".".join(str(int(part)) for part in value.split(".")))


def _is_ipv6(value: str) -> bool:
    """Slices such as a[1::2] and names such as Face::add parse as addresses too."""
    return len(value) > 6 and any(map(str.isdigit, value)) and _identifies_a_host(value)


_HEX = "[0-9A-Fa-f]"
_IPV4 = r"\d{1,3}(?:\.\d{1,3}){3}"

NETWORK = (
    PatternRecognizer(
        "ip_address", rf"(?<![^\W_])(?<!\d\.){_IPV4}(?![^\W_]|\.\d)", LIKELY, "ip host client addr", _is_ipv4, 4
    ),
    PatternRecognizer(
        "ip_address",
        rf"(?<!\w)(?:{_HEX}{{1,4}}|:(?=:))(?::{_HEX}{{0,4}}){{1,6}}:(?:{_IPV4}|{_HEX}{{1,4}}|(?<=::))(?!\w)",
        SURE,
        check=_is_ipv6,
        substrings=(":",),
    ),
    PatternRecognizer(
        "mac_address",  # of up to 20 bytes, as InfiniBand's are
        rf"(?<!\w)(?<!\b{_HEX}{{2}}[:-])(?:{_HEX}{{2}}([:-])(?:{_HEX}{{2}}\1){{4}}{_HEX}{{2}}(?:\1{_HEX}{{2}}){{0,14}}"
        rf"|{_HEX}{{4}}\.{_HEX}{{4}}\.{_HEX}{{4}})(?!\w|[:.-]{_HEX}{{2}})",
        SURE,
        min_digits=2,
    ),
)
