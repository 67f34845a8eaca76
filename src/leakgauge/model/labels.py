"""The label tree, how other tools' names resolve to it, and the scope of a run."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from leakgauge.model.policies import STANDARD, Policy

# Other tools' names for our labels, in any case and with any separators:
# NeMo Anonymizer, Presidio, AWS Comprehend, Azure AI Language, TAB, CoNLL, OntoNotes, WNUT, ai4privacy and HIPAA.
OTHER_NAMES = {
    "person": "per name full_name person_name patient doctor nickname",
    "first_name": "given_name middle_name forename",
    "last_name": "surname family_name",
    "organization": "org organisation organization_name company company_name corporation group hospital university "
    "court_name prison_detention_facility",
    "location": "loc gpe fac place place_name geographic_location county landmark",
    "street_address": "address street building_num building_number secondary_address",
    "city": "town",
    "state": "province",
    "postcode": "zip zip_code postal_code",
    "coordinates": "coordinate geo_coordinate eu_gps_coordinates",
    "date": "date_time credit_debit_expiry",
    "date_of_birth": "dob birth_date",
    "email": "email_address mail",
    "phone_number": "phone telephone telephone_num tel mobile cell_phone contact_number za_mobile_number "
    "za_telephone_number",
    "fax_number": "fax",
    "url": "domain_name website",
    "username": "handle",
    "identifier": "code id id_num unique_id unique_identifier biometric_identifier uuid",
    "ssn": "us_ssn social_security_number social_num ca_sin",
    "national_id": "id_card id_card_num uk_nino es_nif es_nie es_dni in_aadhaar pl_pesel sg_nric_fin kr_rrn kr_frn "
    "ng_nin ph_umid za_id_number th_tnin in_nrega br_national_id_rg hr_personal_identification_oib_number_v2 "
    "sk_personal_number lu_national_identification_number_natural no_identity_number za_identification_number "
    "be_national_number be_national_number_v2",
    "passport_number": "passport passport_id passport_num us_passport it_passport in_passport us_uk_passport_number",
    "driver_license": "driver_license_num drivers_license drivers_license_number driver_id",
    "tax_id": "tax_num us_itin in_pan in_gstin au_tfn au_abn au_acn it_vat_code kr_brn sg_uen br_cpf_number "
    "au_business_number au_company_number pl_regon_number lu_national_identification_number_non_natural",
    "license_number": "certificate_license_number medical_license drug_enforcement_agency_number us_npi de_lanr "
    "de_bsnr",
    "license_plate": "license_plate_num vehicle_identifier vehicle_identification_number vin de_kfz",
    "medical_record_number": "mrn uk_nhs uk_national_health_number uk_national_health_service_number",
    "health_plan_number": "health_plan_beneficiary_number au_medicare us_mbi ca_health_number",
    "case_number": "us_claim_number us_prescription_number us_prior_authorization_number us_referral_number",
    "device_id": "device_identifier imei",
    "account_number": "account_num us_bank_number bank_account bank_account_number "
    "au_bank_account_number ca_bank_account_number il_bank_account_number jp_bank_account_number "
    "nz_bank_account_number us_bank_account_number",
    "routing_number": "bank_routing bank_routing_number aba_routing_number swift_bic swift_code bic",
    "iban": "iban_code international_bank_account_number international_banking_account_number",
    "credit_card": "card credit_debit_card credit_card_number credit_debit_number eu_debit_card_number",
    "crypto_wallet": "crypto",
    "ip_address": "ip ipv4 ipv6",
    "mac_address": "mac",
    "credential": "secret sql_server_connection_string azure_iaas_database_connection_and_sql_string "
    "azure_iot_connection_string azure_redis_cache_string azure_service_bus_string azure_storage_account_generic",
    "password": "azure_publish_setting_password",
    "api_key": "security_token token http_cookie aws_access_key aws_secret_key azure_document_db_auth_key azure_sas "
    "azure_storage_account_key",
    "pin": "cvv credit_debit_cvv",
    "demographic": "dem nrp norp race_ethnicity sexuality language employment_status blood_type",
    "occupation": "job job_title profession person_type",
    "gender": "sex",
    "religion": "religious_belief",
    "education": "education_level degree field_of_study",
    "amount": "quantity money monetary_amount",
    "other": "misc product creative_work",
}

# What differs by country. After a two-letter code, each of these labels is known by its own name, by its names above
# and by these, with or without "number" at the end: UK_PASSPORT, FRDriversLicenseNumber.
NAMES_AFTER_A_COUNTRY = {
    "postcode": "plz",
    "ssn": "social_insurance social_welfare",
    "national_id": "identity_card national_identity national_id_card "
    "national_identification national_insurance national_registration_identity_card personal_code "
    "personal_identity personal_identity_code personal_identification personal_identification_code "
    "personal_numerical_code personal_public_service personnummer citizen_card citizens_service uniform_civil "
    "unique_identification unique_master_citizen unified_multi_purpose_id population_identification_code "
    "residence_card resident_certificate resident_identity_card resident_registration my_number_personal voter "
    "electoral_roll traffic_register",
    "passport_number": "passport_number_domestic passport_number_international",
    "driver_license": "driving_licence driving_license fuehrerschein",
    "tax_id": "tin vat vat_id value_added value_added_tax fiscal_code income_tax inland_revenue tax_file "
    "tax_identification individual_tax_identification individual_taxpayer_identification unique_taxpayer "
    "unique_taxpayer_reference permanent_account provider_tax_id company_registration "
    "legal_entity my_number_corporate handelsregister organisationsnummer",
    "license_plate": "vehicle_registration",
    "health_plan_number": "health_insurance health_insurance_member_id health_service european_health "
    "ministry_of_health medical_account personal_health_identification",
}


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

    def shareable(self, label: str) -> str:
        """A judge makes up labels of its own, and one of them may quote the record."""
        return label if label in LABELS or label in self.named else OTHER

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
