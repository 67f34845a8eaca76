"""What counts as personal under each policy. To add a policy, add an entry to `_POLICIES` at the end of this file.

All other code reads a policy's fields, and never its name. `text.exemptions` has the rules that read a value.
"""

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field

Example = tuple[str, dict[str, tuple[str, str]]]
"""For an LLM: a record, and for each value to list from it a label and a reason."""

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


def is_fact(label: str) -> bool:
    """Whether it is one of the `PERSONAL_FACTS`, under any of its names."""
    return label in PERSONAL_FACTS or label in _FACT_BY_NAME


@dataclass(frozen=True)
class Policy:
    name: str
    _: KW_ONLY
    help: str
    """What it hides, in a few words, for the help of `--policy`."""
    looks_for: str
    """What the verdict says was looked for."""
    requires: tuple[str, ...] = ()
    """A run warns of each of these labels that its detector or its judge does not know."""
    keeps: frozenset[str] = frozenset()
    """The labels whose values stay in the text, whatever they are. Any other label is in scope, known or not."""
    facts: tuple[str, ...] = ()
    """The labels outside the tree that it knows."""
    safe_harbor: bool = False
    """Whether a date, an age or a place is in scope depends on its value. The report then lists the categories."""
    spares_public: bool = False
    """Whether a widely known person, and a URL that points to nobody, stay."""
    masks_qualifiers: bool = False
    """Whether durations go, and the words that complete a value: "$900 a month"."""
    calibrated: bool = False
    """Whether the estimate was calibrated under it. If not, its interval is wider."""
    strategy: str | None = None
    """The name of its default strategy, if that is not the usual one."""
    listing_rules: str = ""
    """What an LLM that detects or judges is told. At `{unless}`, the types that the user names are excepted."""
    listing_examples: tuple[Example, ...] = field(default=(), hash=False)
    rewriting_rules: str = ""
    """What an LLM that rewrites is told."""

    @property
    def reads_values(self) -> bool:
        """Whether a label alone does not say if a value has to be hidden."""
        return self.safe_harbor or self.spares_public

    @property
    def hides_all_facts(self) -> bool:
        return PERSONAL_FACTS.keys() <= set(self.facts) - self.keeps

    def own_name(self, label: str) -> str:
        """`health` for `diagnosis`, if the policy knows that label."""
        fact = _FACT_BY_NAME.get(label)
        return fact if fact in self.facts else label


STANDARD = Policy(
    "standard",
    help="names, contact details, codes, places, organizations, dates, amounts and traits",
    looks_for="Names, contact details, codes, places, organizations, dates, amounts and traits such as age",
    calibrated=True,
)
"""The default."""

_POLICIES = (
    STANDARD,
    Policy(
        "direct",
        help="only what points to a private person",
        looks_for="What points to a private person, such as a name, an address, contact details, a birth date or a "
        "code",
        keeps=frozenset(
            (
                *("organization", "city", "state", "country", "date", "time", "amount", *PERSONAL_FACTS),
                *("demographic", "age", "occupation", "nationality", "gender", "religion", "education"),
                "political_view",
            )
        ),
        facts=tuple(PERSONAL_FACTS),
        spares_public=True,
        listing_rules="Only what points to a private person counts. Widely known people and fictional characters do "
        "not, unless the record treats such a name as a private person's. Nor do towns, countries, organizations, "
        "dates other than birth dates, ages, amounts, jobs, or a URL that points to nobody and holds no "
        "secret{unless}.",
        listing_examples=(("My aunt Ilse read Dickens in Leeds in 1990.", {"Ilse": ("person", "the writer's aunt")}),),
        rewriting_rules="Only what points to a private person counts. Keep widely known people, towns, countries, "
        "organizations, dates, ages, amounts and jobs as they are.",
    ),
    Policy(
        "strict",
        help="what `standard` does, and facts about a person",
        looks_for=f"{STANDARD.looks_for}, and what is said about a person, such as health, family or work",
        requires=(*PERSONAL_FACTS, "occupation", "education"),
        facts=tuple(PERSONAL_FACTS),
        masks_qualifiers=True,
        calibrated=True,
        listing_rules="What is said about a person counts too. "
        + " ".join(f"{label}: {meaning}." for label, meaning in PERSONAL_FACTS.items())
        + " Any job is an occupation, any schooling is education, and racial or ethnic origin is demographic.",
        listing_examples=(
            (
                "My husband drives a bus, and since my stroke we are behind on the rent.",
                {
                    "husband": ("relationship", "the writer is married"),
                    "drives a bus": ("occupation", "his job"),
                    "stroke": ("health", "the writer's illness"),
                    "behind on the rent": ("finance", "their debt"),
                },
            ),
        ),
        rewriting_rules="What is said about a person counts too: a job; schooling; "
        f"{'; '.join(PERSONAL_FACTS.values())}.",
    ),
    Policy(
        "hipaa",
        help="the identifiers on HIPAA's Safe Harbor list",
        looks_for="The identifiers that HIPAA's Safe Harbor lists, such as names, contact details, codes, towns and "
        "dates",
        requires=tuple(label for category in SAFE_HARBOR for label in category.labels),
        # A singular event may be the unique characteristic of category R.
        keeps=frozenset({*PERSONAL_FACTS, "amount"} - {"event"}),
        facts=tuple(PERSONAL_FACTS),
        safe_harbor=True,
        strategy="generalize",
        listing_rules="Follow HIPAA's Safe Harbor rule. Places smaller than a state count, and so do hospitals and "
        "employers, dates that give more than the year, years of birth, ages over 89, and every number or code that "
        "belongs to a person. States, countries, other years, younger ages and clinical content do not count{unless}.",
        listing_examples=(
            ("A man of 61 from Ohio has had asthma since 2015. His mother is 94.", {"94": ("age", "over 89")}),
        ),
        rewriting_rules="Follow HIPAA's Safe Harbor rule: leave no place smaller than a state, no more of a date than "
        "its year, and no age over 89. Keep states, countries, younger ages and all clinical content.",
    ),
)
POLICIES: Mapping[str, Policy] = {policy.name: policy for policy in _POLICIES}
