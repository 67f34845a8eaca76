"""Presidio's names for our labels, and which values a client's `entities` ask for."""

import re
from collections.abc import Iterable, Sequence

from leakgauge.model.labels import OTHER, TREE, canonical, includes, root
from leakgauge.model.policies import Policy

_TYPES = {
    **dict.fromkeys(TREE["person"], "PERSON"),
    **dict.fromkeys(TREE["location"], "LOCATION"),
    **dict.fromkeys(("date", *TREE["date"]), "DATE_TIME"),
    **dict.fromkeys(("demographic", "nationality", "religion", "political_view"), "NRP"),
    "email": "EMAIL_ADDRESS",
    "fax_number": "PHONE_NUMBER",
    "identifier": "ID",
    "ssn": "US_SSN",
    "passport_number": "US_PASSPORT",
    "driver_license": "US_DRIVER_LICENSE",
    "license_number": "MEDICAL_LICENSE",
    "account_number": "US_BANK_NUMBER",
    "routing_number": "ABA_ROUTING_NUMBER",
    "iban": "IBAN_CODE",
    "crypto_wallet": "CRYPTO",
}

# A code is often given the label of another kind of code, and a URL may hold any of them.
_CODES = frozenset(("identifier", "phone_number", "url", "username", "credential", OTHER))
# Loose on purpose. They keep an order number from being reported as a card, for which a gateway may block a request.
_SHAPES = {
    label: re.compile(rf"(?<![^\W_])(?<!\d[ -])(?:{shape})(?![ -]?\d)", re.IGNORECASE)
    for label, shape in {
        "credit_card": r"\d(?:[ .-]?\d){11,18}",
        "ssn": r"\d{3}[ .-]?\d\d[ .-]?\d{4}",
        "phone_number": r"\d(?:[ ().-]{0,2}\d){6,14}",
        "iban": r"[a-z]{2}\d\d(?:[ -]?[a-z\d]){11,30}",
        "ip_address": r"\d{1,3}(?:\.\d{1,3}){3}|(?:[a-f\d]{0,4}:){2,7}[a-f\d]{1,4}",
        "mac_address": r"[a-f\d]{2}(?:[:.-]?[a-f\d]{2}){5}",
        "crypto_wallet": r"(?:0x|bc1|[13])[a-z\d]{25,90}",
        "email": r"\w{1,64}(?:@|%40)[\w-]{1,63}\.[a-z]",
    }.items()
}


def entity_type(label: str) -> str:
    """Where Presidio has no name of its own, it is the label in capitals."""
    return _TYPES.get(label, label.upper())


class Wanted:
    """The types that a request lists. An empty list asks for all."""

    def __init__(self, names: Sequence[str], policy: Policy) -> None:
        self._policy = policy
        self._labels = {name: policy.own_name(canonical(name)) for name in names}

    def includes_any(self, labels: Iterable[str]) -> bool:
        return any(label in self._labels.values() or self.type_of(label, "") for label in labels)

    def type_of(self, label: str, value: str) -> str | None:
        """The listed type that fits the value best, or None if it is not asked for."""
        if not self._labels or entity_type(label) in self._labels:
            return entity_type(label)
        label = self._policy.own_name(label)
        fits = {name: fit for name, wanted in self._labels.items() if (fit := _fit(name, wanted, label, value))}
        return max(fits, key=fits.__getitem__, default=None)


def _fit(name: str, wanted: str, label: str, value: str) -> int:
    """The higher, the surer that a value with this label is of the wanted kind. With 0 it is not."""
    if name == "NRP":  # narrower than `demographic`, which has ages and jobs too
        return 0
    if includes(wanted, label):
        return 4 if wanted == label else 3
    if wanted in _SHAPES:
        # Most numbers have the shape of a phone number, so one of a known kind is not taken for it.
        is_code = (label if wanted == "phone_number" else root(label)) in _CODES
        return 2 if is_code and _SHAPES[wanted].search(value) else 0
    is_coarser = includes(label, wanted) or (label == "street_address" and root(wanted) == "location")
    return 1 if is_coarser else 0
