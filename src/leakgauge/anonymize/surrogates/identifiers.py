"""Numbers, codes and wallets. A surrogate passes the checksums that its value passes."""

import hashlib
import re
import string
from collections.abc import Callable
from importlib import import_module
from random import Random

from stdnum import bitcoin, iban, luhn

from leakgauge.anonymize.surrogates.attempt import Attempt
from leakgauge.anonymize.surrogates.characters import HEX_DIGITS, alphanumerics, fill_template, match_case, scramble
from leakgauge.anonymize.surrogates.contacts import IP_ADDRESS, MAC_ADDRESS, ip_address, mac_address

_Check = Callable[[str], bool]
# By the lengths they have; python-stdnum would pad a shorter number with zeros and pass it.
_SCHEMES = {
    "iban": range(15, 35),
    "luhn": range(9, 20),
    "us.rtn": (9,),
    "us.itin": (9,),
    "gb.nhs": (10,),
    "es.dni": (9,),
    "es.nie": (9,),
    "nl.bsn": (9,),
    "au.tfn": (9,),
    "au.abn": (11,),
    "pl.pesel": (11,),
    "br.cpf": (11,),
    "de.idnr": (11,),
    "in_.aadhaar": (12,),
    "fr.nir": (15,),
    "it.codicefiscale": (16,),
}
_CHECKS: list[tuple[_Check, frozenset[int]]] = [
    (import_module(f"stdnum.{name}").is_valid, frozenset(lengths)) for name, lengths in _SCHEMES.items()
]
LONG_CODE = 13
"""From this length on, a code passes no checksum by chance, and two random ones do not meet."""
_TRIES = 2000
_SSN = re.compile(r"\d{3}-\d{2}-\d{4}")
_ALREADY_MASKED = re.compile(r"[Xx]{2,}(?:[ -][Xx]{2,})*")
_SYMBOLS = "!#$%&*+?@"
_BASE58 = "123456789ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnopqrstuvwxyz"
_BASE32 = "qpzry9x8gf2tvdw0s3jn54khce6mua7l"


def identifier(value: str, attempt: Attempt) -> str:
    """Goes by the value's format, so that it gets one surrogate whichever label a detector gave it."""
    if MAC_ADDRESS.fullmatch(value):
        return mac_address(value, attempt)
    if IP_ADDRESS.fullmatch(value):
        return ip_address(value, attempt)
    return ssn(value, attempt) if _SSN.fullmatch(value) else _code(value, attempt)


def ssn(value: str, attempt: Attempt) -> str:
    """Areas from 900 are never issued, and with a group under 50 the number is no taxpayer's ITIN either."""
    if not re.fullmatch(r"\d{9}", alphanumerics(value)):
        return _code(value, attempt)
    random = attempt.random(value)
    return fill_template(f"{random.randint(900, 999)}{random.randint(1, 49):02}{random.randint(1, 9999):04}", value)


def credential(value: str, attempt: Attempt) -> str:
    """A password's symbols are part of the secret."""
    random = attempt.random(value)
    return "".join(
        random.choice(_SYMBOLS) if one in string.punctuation and one not in "-_.=" else one
        for one in scramble(value, random)
    )


def keeps_checksums(value: str, surrogate: str) -> bool:
    """Whether the surrogate for a card or an IBAN is still one."""
    old, new = alphanumerics(value).upper(), alphanumerics(surrogate).upper()
    return len(old) < LONG_CODE or all(check(new) for check in checks_passed(old)[:1])


def checks_passed(code: str) -> list[_Check]:
    if not code.isascii():
        return []
    passed = [check for check, lengths in _CHECKS if len(code) in lengths and check(code)]
    return passed[:2]


def _code(value: str, attempt: Attempt) -> str:
    random = attempt.random(value)
    if (masked := _ALREADY_MASKED.match(value)) and masked.end() < len(value):
        return masked[0] + scramble(value[masked.end() :], random)
    code = alphanumerics(value).upper()
    is_iban = code.isascii() and iban.is_valid(code, check_country=False)
    checks = checks_passed(code)
    if not (checks or is_iban) or len(code) != len(alphanumerics(value)):
        return scramble(value, random)
    # Two schemes may exclude each other but for a few numbers; the first then has to do.
    for wanted in (checks, checks[:1]):
        for _ in range(_TRIES):
            candidate = _iban_like(code, random) if is_iban else _code_like(code, random)
            if all(check(candidate) for check in wanted):
                return fill_template(candidate, value)
    return fill_template(candidate, value)


def _iban_like(code: str, random: Random) -> str:
    account = "".join(random.choice(string.digits if one.isdigit() else string.ascii_uppercase) for one in code[4:])
    return f"{code[:2]}{iban.calc_check_digits(f'{code[:2]}00{account}')}{account}"


def _code_like(code: str, random: Random) -> str:
    is_card = len(code) >= 13 and luhn.is_valid(code)
    network_digits = (1 if code[0] == "4" else 4 if code.startswith("6011") else 2) if is_card else 0
    return code[:network_digits] + scramble(code, random)[network_digits:]


def crypto_wallet(value: str, attempt: Attempt) -> str:
    random = attempt.random(value)
    if value.startswith("0x"):  # in lower case, an Ethereum address carries no checksum
        return "0x" + "".join(random.choices(HEX_DIGITS, k=len(value) - 2))
    if value.lower().startswith("bc1"):
        return match_case(_bech32(random), value)
    if value[0] in "13" and 26 <= len(value) <= 35:
        return _base58(b"\x00" if value[0] == "1" else b"\x05", random)
    return scramble(value, random)


def _base58(version: bytes, random: Random) -> str:
    payload = version + bytes([random.randrange(1, 256)]) + random.randbytes(19)
    number = int.from_bytes(payload + hashlib.sha256(hashlib.sha256(payload).digest()).digest()[:4])
    address = ""
    while number:
        number, digit = divmod(number, 58)
        address = _BASE58[digit] + address
    return address if any(version) else "1" + address


def _bech32(random: Random) -> str:
    data = [0, *random.choices(range(32), k=32)]
    checksum = bitcoin.bech32_checksum([3, 3, 0, 2, 3, *data, 0, 0, 0, 0, 0, 0]) ^ 1  # 3 3 0 2 3 spells "bc"
    data += [checksum >> shift & 31 for shift in range(25, -1, -5)]
    return "bc1" + "".join(_BASE32[digit] for digit in data)
