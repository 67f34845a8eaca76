"""What counts as personal under each policy, label by label. `text.exemptions` has the rules that read a value."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

PolicyName = Literal["standard", "direct", "strict", "hipaa"]

# These stay out of the label tree: under `standard`, a label with one of these names is the user's own.
PERSONAL_FACTS: Mapping[str, str] = {
    "health": "a condition, treatment, disability or pregnancy, and genetic or biometric data",
    "relationship": "a partner or a relative, or marital status",
    "finance": "income, debts or wealth",
    "sexual_orientation": "sexual orientation or sex life",
    "belief": "a religious, philosophical or political conviction, or membership of a trade union",
    "appearance": "height, build, marks or other looks",
    "offence": "an offence, a charge or a sentence",
    "event": "a singular event in someone's life",
}
_OTHER_NAMES = {
    "health": "clinical condition diagnosis disability disease dosage drug health_condition medical_condition "
    "medication medicine procedure symptom treatment medical_biological_attribute medical_biological_structure "
    "medical_clinical_event medical_disease_disorder medical_family_history medical_history medical_medication "
    "medical_therapeutic_procedure",
    "relationship": "marital_status relationship_status",
    "finance": "financial income salary",
    "appearance": "physical_appearance",
    "offence": "crime criminal_record offense",
}
_FACT_BY_NAME = {name: label for label, names in _OTHER_NAMES.items() for name in names.split()}


@dataclass(frozen=True)
class SafeHarborCategory:
    """One of 45 CFR 164.514(b)(2)(i)(A) to (R)."""

    letter: str
    title: str
    labels: tuple[str, ...]
    """Empty for what cannot occur in text."""


SAFE_HARBOR = (
    SafeHarborCategory("A", "Names", ("person",)),
    SafeHarborCategory(
        "B", "Places smaller than a state", ("street_address", "city", "postcode", "coordinates", "organization")
    ),
    SafeHarborCategory("C", "Dates but for the year, and ages over 89", ("date", "age")),
    SafeHarborCategory("D", "Telephone numbers", ("phone_number",)),
    SafeHarborCategory("E", "Fax numbers", ("fax_number",)),
    SafeHarborCategory("F", "E-mail addresses", ("email",)),
    SafeHarborCategory("G", "Social security numbers", ("ssn",)),
    SafeHarborCategory("H", "Medical record numbers", ("medical_record_number",)),
    SafeHarborCategory("I", "Health plan beneficiary numbers", ("health_plan_number",)),
    SafeHarborCategory("J", "Account numbers", ("account_number", "iban", "credit_card", "customer_id")),
    SafeHarborCategory("K", "Certificate and licence numbers", ("license_number", "driver_license")),
    SafeHarborCategory("L", "Vehicle identifiers and licence plates", ("license_plate",)),
    SafeHarborCategory("M", "Device identifiers and serial numbers", ("device_id", "mac_address")),
    SafeHarborCategory("N", "URLs", ("url",)),
    SafeHarborCategory("O", "IP addresses", ("ip_address",)),
    SafeHarborCategory("P", "Biometric identifiers, such as finger and voice prints", ()),
    SafeHarborCategory("Q", "Full-face photographs and comparable images", ()),
    SafeHarborCategory(
        "R", "Any other unique identifying number, characteristic or code", ("identifier", "username", "credential")
    ),
)


@dataclass(frozen=True)
class Policy:
    name: PolicyName
    requires: tuple[str, ...] = ()
    """A run warns of each of these labels that its detector or its judge does not know."""
    keeps: frozenset[str] = frozenset()
    """The labels whose values stay in the text, whatever they are. Any other label is in scope, known or not."""
    facts: tuple[str, ...] = ()
    """The labels outside the tree that it knows."""
    safe_harbor: bool = False
    """Whether a date, an age or a place is in scope depends on its value."""
    spares_public: bool = False
    """Whether a widely known person, and a URL that points to nobody, stay."""

    @property
    def reads_values(self) -> bool:
        """Whether a label alone does not say if a value has to be hidden."""
        return self.safe_harbor or self.spares_public

    def own_name(self, label: str) -> str:
        """`health` for `diagnosis`, if the policy knows that label."""
        fact = _FACT_BY_NAME.get(label)
        return fact if fact in self.facts else label


STANDARD = Policy("standard")
DIRECT = Policy(
    "direct",
    keeps=frozenset(
        (
            *("organization", "city", "state", "country", "date", "time", "amount", *PERSONAL_FACTS),
            *("demographic", "age", "occupation", "nationality", "gender", "religion", "education", "political_view"),
        )
    ),
    facts=tuple(PERSONAL_FACTS),
    spares_public=True,
)
STRICT = Policy("strict", requires=(*PERSONAL_FACTS, "occupation", "education"), facts=tuple(PERSONAL_FACTS))
HIPAA = Policy(
    "hipaa",
    requires=tuple(label for category in SAFE_HARBOR for label in category.labels),
    # A singular event may be the unique characteristic of category R.
    keeps=frozenset({*PERSONAL_FACTS, "amount"} - {"event"}),
    facts=tuple(PERSONAL_FACTS),
    safe_harbor=True,
)
POLICIES: Mapping[str, Policy] = {policy.name: policy for policy in (STANDARD, DIRECT, STRICT, HIPAA)}
