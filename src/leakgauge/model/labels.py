"""The label tree, how other tools' names resolve to it, and the scope of a run."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from leakgauge.model.label_names import NAMES_AFTER_A_COUNTRY, OTHER_NAMES
from leakgauge.model.policies import STANDARD, Policy

OTHER = "other"

TREE: dict[str, tuple[str, ...]] = {
    "person": ("first_name", "last_name"),
    "organization": (),
    "location": ("street_address", "city", "state", "country", "postcode", "coordinates"),
    "date": ("date_of_birth", "time"),
    "email": (),
    "phone_number": ("fax_number",),
    "url": (),
    "username": (),
    "identifier": (
        *("ssn", "national_id", "passport_number", "driver_license", "tax_id", "license_number", "license_plate"),
        *("medical_record_number", "health_plan_number", "case_number", "customer_id", "employee_id", "device_id"),
        *("account_number", "routing_number", "iban", "credit_card", "crypto_wallet", "ip_address", "mac_address"),
    ),
    "credential": ("password", "api_key", "pin"),
    "demographic": ("age", "occupation", "nationality", "gender", "religion", "education", "political_view"),
    "amount": (),
    OTHER: (),
}
PARENT = {child: parent for parent, children in TREE.items() for child in children}
LABELS = (*TREE, *PARENT)
_DIRECT = frozenset(
    ("person", "street_address", "email", "phone_number", "username", "url", "identifier", "credential")
)


def _spelling(name: str) -> str:
    return re.sub(r"[\W_]+", "", name.casefold())


_BY_SPELLING = {_spelling(label): label for label in LABELS} | {
    _spelling(name): label for label, names in OTHER_NAMES.items() for name in names.split()
}


def _document_spelling(name: str) -> str:
    return re.sub(r"(number|num)?(v\d)?$", "", _spelling(name))


_AFTER_A_COUNTRY = {
    _document_spelling(name): label
    for label, names in NAMES_AFTER_A_COUNTRY.items()
    for name in (label, *names.split(), *OTHER_NAMES[label].split())
}
# With no separator the rest has to be long, or KEVIN would be Kenya's VIN.
_COUNTRY_PREFIX = re.compile(r"\s*[a-z]{2}(?:[\W_]+|(?=[a-z]{7}))(.+)", re.IGNORECASE)


def resolve(name: str, aliases: Mapping[str, str] | None = None) -> str | None:
    """The tree's label for any known name, or None. The user's own aliases come first."""
    for alias, target in (aliases or {}).items():
        if _spelling(alias) == _spelling(name):
            return canonical(target)
    if label := _BY_SPELLING.get(_spelling(name)):
        return label
    prefixed = _COUNTRY_PREFIX.fullmatch(name)
    return _AFTER_A_COUNTRY.get(_document_spelling(prefixed[1])) if prefixed else None


def canonical(name: str, aliases: Mapping[str, str] | None = None) -> str:
    """Like `resolve`, but an unknown name stays, in lower snake case, as a label of the user's own."""
    return resolve(name, aliases) or re.sub(r"[\W_]+", "_", name.casefold()).strip("_")


def root(label: str) -> str:
    return PARENT.get(label, label)


def is_direct(label: str) -> bool:
    """Whether a value with this label names or reaches someone by itself. Every other label is indirect."""
    return label in _DIRECT or root(label) in _DIRECT


def includes(wanted: str, label: str) -> bool:
    """Whether `label` is `wanted` or one of its children."""
    return wanted in (label, PARENT.get(label))


@dataclass(frozen=True)
class Scope:
    """The canonical labels that a run asks for; None is every label of its policy."""

    labels: tuple[str, ...] | None = None
    policy: Policy = STANDARD
    public_people: tuple[str, ...] = field(default=(), repr=False)
    """The user's additions to the widely known people."""

    @property
    def named(self) -> tuple[str, ...]:
        """The labels that the run knows besides those of the tree."""
        return (*(self.labels or ()), *self.policy.facts)

    @property
    def splits_names(self) -> bool:
        return not set(TREE["person"]).isdisjoint(self.labels or ())

    def admits(self, label: str) -> bool:
        """A wanted label's children count, and so does its parent: an `identifier` may be the wanted `ssn`."""
        fact = self.policy.own_name(label)
        if self.labels is None:
            return fact not in self.policy.keeps
        return fact in self.labels or any(includes(one, label) or includes(label, one) for one in self.labels)

    def distractions(self, labels: Iterable[str]) -> list[str]:
        """Those of a model's labels whose probability says nothing for hiding a word, where most labels stay."""
        if not self.policy.spares_public:
            return []
        return [one for one in labels if not self.admits(one) or (self.labels is None and one in ("location", OTHER))]

    def out_of_reach(self, findable: Iterable[str]) -> list[str]:
        """The wanted labels that a finder of these labels could never report."""
        found = set(findable)
        return [one for one in self.labels or () if not any(map(Scope((one,), self.policy).admits, found))]
