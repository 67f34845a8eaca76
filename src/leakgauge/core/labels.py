"""The label tree, other tools' names for its nodes, and the scope of a run."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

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

# NeMo Anonymizer, Presidio, TAB, CoNLL, OntoNotes, WNUT, ai4privacy and HIPAA. Case and separators do not count.
_OTHER_NAMES = {
    "person": "per name full_name person_name patient doctor nickname",
    "first_name": "given_name middle_name forename",
    "last_name": "surname family_name",
    "organization": "org organisation organization_name company company_name corporation group hospital university "
    "court_name",
    "location": "loc gpe fac place place_name geographic_location county landmark",
    "street_address": "address street building_num building_number secondary_address",
    "city": "town",
    "state": "province",
    "postcode": "zip zip_code postal_code",
    "coordinates": "coordinate geo_coordinate",
    "date": "date_time",
    "date_of_birth": "dob birth_date",
    "email": "email_address mail",
    "phone_number": "phone telephone telephone_num tel mobile cell_phone contact_number",
    "fax_number": "fax",
    "url": "domain_name website",
    "username": "handle",
    "identifier": "code id id_num unique_id unique_identifier biometric_identifier",
    "ssn": "us_ssn social_security_number social_num",
    "national_id": "id_card id_card_num uk_nino es_nif es_nie in_aadhaar pl_pesel sg_nric_fin it_identity_card",
    "passport_number": "passport passport_id passport_num us_passport it_passport in_passport",
    "driver_license": "driver_license_num drivers_license us_driver_license it_driver_license",
    "tax_id": "tax_num us_itin in_pan au_tfn au_abn it_fiscal_code it_vat_code",
    "license_number": "certificate_license_number medical_license",
    "license_plate": "license_plate_num vehicle_identifier vin",
    "medical_record_number": "mrn uk_nhs",
    "health_plan_number": "health_plan_beneficiary_number au_medicare",
    "device_id": "device_identifier imei",
    "account_number": "account_num us_bank_number bank_account",
    "routing_number": "bank_routing_number swift_bic bic",
    "iban": "iban_code",
    "credit_card": "card credit_debit_card credit_card_number",
    "crypto_wallet": "crypto",
    "ip_address": "ip ipv4 ipv6",
    "mac_address": "mac",
    "credential": "secret",
    "api_key": "security_token token http_cookie",
    "pin": "cvv",
    "demographic": "dem nrp norp race_ethnicity sexuality language employment_status blood_type",
    "occupation": "job job_title profession",
    "gender": "sex",
    "religion": "religious_belief",
    "education": "education_level degree field_of_study",
    "amount": "quantity money monetary_amount",
    OTHER: "misc product creative_work",
}


def _spelling(name: str) -> str:
    return re.sub(r"[\W_]+", "", name.casefold())


_BY_SPELLING = {_spelling(label): label for label in LABELS} | {
    _spelling(name): label for label, names in _OTHER_NAMES.items() for name in names.split()
}


def resolve(name: str, aliases: Mapping[str, str] | None = None) -> str | None:
    """The tree's label for any known name, or None. The user's own aliases come first."""
    for alias, target in (aliases or {}).items():
        if _spelling(alias) == _spelling(name):
            return canonical(target)
    return _BY_SPELLING.get(_spelling(name))


def canonical(name: str, aliases: Mapping[str, str] | None = None) -> str:
    """Like `resolve`, but an unknown name stays, in lower snake case, as a label of the user's own."""
    return resolve(name, aliases) or re.sub(r"[\W_]+", "_", name.casefold()).strip("_")


def root(label: str) -> str:
    return PARENT.get(label, label)


def includes(wanted: str, label: str) -> bool:
    """Whether `label` is `wanted` or one of its children."""
    return wanted in (label, PARENT.get(label))


@dataclass(frozen=True)
class Scope:
    """The canonical labels that a run asks for; None is every label."""

    labels: tuple[str, ...] | None = None

    def admits(self, label: str) -> bool:
        """A span known only by the parent of a wanted label is admitted: it may be the wanted kind."""
        return self.labels is None or any(includes(one, label) or includes(label, one) for one in self.labels)

    def out_of_reach(self, findable: Iterable[str]) -> list[str]:
        """The wanted labels that a finder of these labels could never report."""
        found = set(findable)
        return [one for one in self.labels or () if not any(map(Scope((one,)).admits, found))]
