"""When two values are the same one. Letter case tells only ids apart."""

import re
import string

from leakgauge.model.labels import LABELS, root
from leakgauge.text.normalization import fold

_CASELESS_BY_STANDARD = (
    *("ssn", "national_id", "passport_number", "driver_license", "tax_id", "license_plate", "iban"),
    *("ip_address", "mac_address"),
)
_NAMES_AN_ID = frozenset(("id", "key", "code", "ref", "reference", "number", "token"))
_HEXADECIMAL = re.compile(r"\{?(?:0x)?(?:[0-9a-f][:-]?){32,}\}?", re.IGNORECASE)
_NO_ID = re.compile(r"\s|.@")
_RUN = re.compile(r"[^\W_]+")


def identity(label: str, value: str) -> str:
    """What a pseudonym is derived from."""
    return value.strip() if has_telling_case(label, value.strip()) else fold(value)


def may_differ_by_case(label: str, value: str) -> bool:
    """Whether the same letters in another case may be somebody else's."""
    if value.lower() == value.upper() or _NO_ID.search(value) or _HEXADECIMAL.fullmatch(value):
        return False
    if label not in LABELS:
        return any(map(str.isdigit, value)) or not _NAMES_AN_ID.isdisjoint(label.split("_"))
    return root(label) in ("identifier", "credential", "username") and label not in _CASELESS_BY_STANDARD


def has_telling_case(label: str, value: str) -> bool:
    """Nobody writes Gv7qJ for GV7QJ. People do write their logins and passwords that way."""
    is_chosen = root(label) in ("credential", "username")
    return not is_chosen and may_differ_by_case(label, value) and any(map(_is_mixed, _RUN.findall(value)))


def _is_mixed(run: str) -> bool:
    word = run.rstrip(string.digits)
    return run not in (run.lower(), run.upper()) and not (word.isalpha() and word.istitle())


def as_integer(name: str) -> int | None:
    """None unless the number is written just so."""
    digits = name.removeprefix("-")
    return int(name) if digits.isdecimal() and len(digits) <= 20 and str(int(name)) == name else None
