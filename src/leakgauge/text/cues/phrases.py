"""The words that announce each label. `_` joins the words of a phrase."""

from dataclasses import dataclass

from leakgauge.text.cues import values
from leakgauge.text.cues.values import ValueFormat


@dataclass(frozen=True)
class Cue:
    label: str
    value_format: ValueFormat
    anywhere: str = ""
    """Phrases that count in running text and as keys."""
    keys: str = ""
    """Phrases that count only as the key of a field, or as the end of one: `billing_city`."""
    whole_keys: str = ""
    """Phrases that count only as a whole key: `name`, but not `file_name`."""
    numbered: str = ""
    """Phrases that count only before `number`, `no.`, `id` or `#`."""


CUES = (
    Cue("ssn", values.CODE, "ssn social_security", numbered="ss social"),
    Cue(
        "national_id",
        values.CODE,
        "national_id national_identity national_identification national_insurance nino id_card identity_card nric "
        "social_insurance aadhaar aadhar pesel bsn dni nie curp personnummer cpr hetu personalausweis cnp cnic hkid "
        "emirates_id voter_id green_card sécurité_sociale residence_permit",
        keys="sin",
        numbered="ni sin identity personal pps citizen alien visa",
    ),
    Cue("passport_number", values.CODE, "passport passeport pasaporte reisepass passaporto passaporte paspoort"),
    Cue(
        "driver_license",
        values.CODE,
        "driver_license driver_licence driver_s_license driver_s_licence drivers_license drivers_licence "
        "driving_licence driving_license führerschein permis_de_conduire",
        keys="dl",
        numbered="dl",
    ),
    Cue(
        "tax_id",
        values.CODE,
        "tax_id tax_identification taxpayer itin utr tfn abn cpf cnpj nif gstin steuernummer steuer_id codice_fiscale",
        keys="tin ein vat",
        numbered="tax tax_file vat tin ein pan",
    ),
    Cue("license_number", values.CODE, "license licence npi dea", numbered="certificate certification permit bar"),
    Cue(
        "license_plate",
        values.PLATE,
        "plate number_plate vehicle_registration kennzeichen immatriculation matrícula targa kenteken",
    ),
    Cue("license_plate", values.CODE, "vin vehicle_identification vehicle_identifier", numbered="chassis vehicle"),
    Cue(
        "medical_record_number",
        values.CODE,
        "mrn medical_record med_rec nhs emr ehr",
        numbered="patient record chart hospital medical mr encounter accession",
    ),
    Cue(
        "health_plan_number",
        values.CODE,
        "health_plan medicare medicaid insurance insurance_policy hicn mbi",
        numbered="beneficiary subscriber plan health health_card ins",
    ),
    Cue("case_number", values.CODE, "case docket claim", numbered="application file matter complaint incident"),
    Cue(
        "customer_id",
        values.CODE,
        "customer membership kundennummer frequent_flyer",
        numbered="client member loyalty user cust guest",
    ),
    Cue("employee_id", values.CODE, "employee badge", numbered="staff emp personnel payroll worker"),
    Cue("device_id", values.CODE, "imei imsi iccid udid serial s_n", keys="sn", numbered="device"),
    Cue("account_number", values.CODE, "account acct a_c kontonummer compte cuenta", numbered="acc loan bank"),
    Cue("routing_number", values.CODE, "routing aba ifsc bsb swift bic", numbered="transit"),
    Cue("routing_number", values.SORT_CODE, "sort_code"),
    Cue("iban", values.CODE, "iban"),
    Cue("credit_card", values.CODE, "card visa mastercard amex", numbered="cc"),
    Cue(
        "identifier",
        values.CODE,
        "id identifier identification policy booking reservation ref reference",
        numbered="order invoice ticket tracking confirmation transaction student registration receipt prescription rx",
    ),
    Cue(
        "phone_number",
        values.PHONE,
        "phone telephone tel mobile mobil mob cell cellphone whatsapp landline telefon "
        "téléphone teléfono telefono msisdn",
        keys="ph",
        numbered="contact callback",
    ),
    Cue("fax_number", values.PHONE, "fax telefax facsimile"),
    Cue(
        "password",
        values.PASSWORD,
        "password passwd passphrase passcode pwd pw passwort kennwort mot_de_passe contraseña senha wachtwoord",
        keys="db_pass user_pass smtp_pass",
        whole_keys="pass",
    ),
    Cue(
        "api_key",
        values.TOKEN,
        "api_key access_key secret_key private_key license_key licence_key product_key token secret bearer "
        "authorization_basic session_id",
        keys="key auth authorization cookie session sessid jsessionid phpsessid sid signature credentials",
    ),
    Cue(
        "pin",
        values.PIN,
        "pin cvv cvc otp security_code verification_code access_code door_code gate_code one_time_code auth_code",
    ),
    Cue(
        "username",
        values.USERNAME,
        "username user_name screen_name nickname gamertag benutzername",
        keys="login_name user_id login_id",
    ),
    Cue("username", values.UNMISTAKABLE_USERNAME, "user login handle", whole_keys="skype telegram discord instagram"),
    Cue(
        "date_of_birth", values.DATE, "dob d_o_b date_of_birth birth_date birthday born geburtsdatum date_de_naissance"
    ),
    Cue("date", values.EXPIRY, "exp expires expiry expiry_date expiration expiration_date valid_thru"),
    Cue("postcode", values.POSTCODE, "zip zip_code post_code postal_code plz code_postal código_postal"),
    Cue("coordinates", values.DEGREES, "latitude longitude", keys="lat lon lng"),
    Cue("age", values.AGE, keys="patient_age customer_age user_age", whole_keys="age edad âge"),
    Cue("first_name", values.NAME, keys="first_name given_name forename middle_name fname vorname prénom"),
    Cue("last_name", values.NAME, keys="last_name surname family_name maiden_name lname nachname apellido apellidos"),
    Cue(
        "person",
        values.NAME,
        keys="full_name patient_name customer_name client_name employee_name contact_name applicant_name holder_name "
        "student_name legal_name passenger_name guest_name member_name cardholder account_holder next_of_kin",
    ),
    Cue(
        "person",
        values.FULL_NAME,
        keys="emergency_contact signed_by prepared_by reviewed_by approved_by reported_by",
        whole_keys="name nom nombre naam patient applicant author attn attention signed signature physician spouse "
        "guardian beneficiary tenant passenger witness assignee",
    ),
    Cue(
        "street_address",
        values.ADDRESS,
        keys="address addr street address_line adresse anschrift dirección indirizzo endereço ship_to",
    ),
    Cue("city", values.WORDS, keys="city town hometown ville stadt ciudad"),
    Cue("location", values.WORDS, keys="place_of_birth birth_place county"),
    Cue("country", values.WORDS, keys="country"),
    Cue("organization", values.WORDS, keys="employer company company_name employer_name"),
    Cue("occupation", values.WORDS, keys="occupation job_title profession"),
    Cue("nationality", values.WORDS, keys="nationality citizenship"),
    Cue("gender", values.WORDS, keys="gender sex"),
    Cue("religion", values.WORDS, keys="religion religious_belief"),
    Cue("political_view", values.WORDS, keys="political_view political_affiliation party_affiliation"),
    Cue("demographic", values.WORDS, keys="ethnicity sexual_orientation marital_status blood_type", whole_keys="race"),
)
