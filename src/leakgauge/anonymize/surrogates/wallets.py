"""Wallet addresses whose checksums hold."""

import hashlib
from random import Random

from stdnum import bitcoin

from leakgauge.anonymize.surrogates.attempt import Attempt
from leakgauge.anonymize.surrogates.characters import HEX_DIGITS, match_case, scramble

_BASE58 = "123456789ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnopqrstuvwxyz"
_BASE32 = "qpzry9x8gf2tvdw0s3jn54khce6mua7l"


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
