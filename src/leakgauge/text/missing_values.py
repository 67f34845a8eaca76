"""The markers that exports write for a missing value. Some are names too, and in doubt a value is no marker."""

import re

from leakgauge.model.labels import root
from leakgauge.text.languages import ALL_LANGUAGES

_MARKER = re.compile(
    r"NULL|null|NaN|NaT|\\{1,2}N|-{1,3}|[–—?.]|0000-00-00(?: 00:00:00)?"
    r"|(?i:#?n/a|n\.a\.|unknown|undefined|not (?:available|applicable|provided)|[(<\[](?:null|none|na|blank)[)>\]])"
)
_ALSO_WORDS = frozenset(("NA", "None", "NONE", "none", "nan", "NAN", "NIL", "nil"))
"""A surname in capitals, Namibia, or somebody's religion."""
_NEVER_WORDS = ("date", "phone_number", "email", "url", "postcode", "coordinates", "age", "amount")


def is_marker(value: str) -> bool:
    """Under any label."""
    return bool(_MARKER.fullmatch(value))


def is_missing(label: str, value: str) -> bool:
    if label in _NEVER_WORDS or root(label) in _NEVER_WORDS:
        return is_marker(value) or value.lower() in ALL_LANGUAGES.empty_values
    return is_marker(value) or (root(label) == "identifier" and may_be_missing(value))


def may_be_missing(value: str) -> bool:
    return value in _ALSO_WORDS
