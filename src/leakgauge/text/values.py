"""When two values are the same one, and when a value only marks a missing one."""

import re
import string

from leakgauge.model.labels import LABELS, root
from leakgauge.text.languages import ALL_LANGUAGES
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


_MARKER = re.compile(
    r"NULL|null|NaN|NaT|\\{1,2}N|-{1,3}|[–—?.]|0000-00-00(?: 00:00:00)?"
    r"|(?i:#?n/a|n\.a\.|unknown|undefined|not (?:available|applicable|provided)|[(<\[](?:null|none|na|blank)[)>\]])"
)
_ALSO_WORDS = frozenset(("NA", "None", "NONE", "none", "nan", "NAN", "NIL", "nil"))
"""A surname in capitals, Namibia, or somebody's religion."""
_NEVER_WORDS = ("date", "phone_number", "email", "url", "postcode", "coordinates", "age", "amount")


def is_marker(value: str) -> bool:
    """What exports write for a missing value, under any label. Some markers are names too, so in doubt it is none."""
    return bool(_MARKER.fullmatch(value))


def is_missing(label: str, value: str) -> bool:
    if label in _NEVER_WORDS or root(label) in _NEVER_WORDS:
        return is_marker(value) or value.lower() in ALL_LANGUAGES.empty_values
    return is_marker(value) or (root(label) == "identifier" and may_be_missing(value))


def may_be_missing(value: str) -> bool:
    return value in _ALSO_WORDS
