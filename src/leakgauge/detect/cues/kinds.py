"""The kinds of value that a phrase can announce. Each language lists its phrases under these names."""

from dataclasses import dataclass

from leakgauge.detect.cues import values
from leakgauge.detect.cues.values import ValueFormat


@dataclass(frozen=True)
class Cue:
    label: str
    value_format: ValueFormat


# Where cues share a phrase, the first whose format fits the value wins.
CUES = {
    "ssn": Cue("ssn", values.CODE),
    "national_id": Cue("national_id", values.CODE),
    "passport_number": Cue("passport_number", values.CODE),
    "driver_license": Cue("driver_license", values.CODE),
    "tax_id": Cue("tax_id", values.CODE),
    "license_number": Cue("license_number", values.CODE),
    "license_plate": Cue("license_plate", values.PLATE),
    "vehicle_id": Cue("license_plate", values.CODE),
    "medical_record_number": Cue("medical_record_number", values.CODE),
    "health_plan_number": Cue("health_plan_number", values.CODE),
    "case_number": Cue("case_number", values.CODE),
    "customer_id": Cue("customer_id", values.CODE),
    "employee_id": Cue("employee_id", values.CODE),
    "device_id": Cue("device_id", values.CODE),
    "account_number": Cue("account_number", values.CODE),
    "routing_number": Cue("routing_number", values.CODE),
    "sort_code": Cue("routing_number", values.SORT_CODE),
    "iban": Cue("iban", values.CODE),
    "credit_card": Cue("credit_card", values.CODE),
    "identifier": Cue("identifier", values.CODE),
    "phone_number": Cue("phone_number", values.PHONE),
    "fax_number": Cue("fax_number", values.PHONE),
    "password": Cue("password", values.PASSWORD),
    "api_key": Cue("api_key", values.TOKEN),
    "pin": Cue("pin", values.PIN),
    "username": Cue("username", values.USERNAME),
    "login": Cue("username", values.UNMISTAKABLE_USERNAME),
    "date_of_birth": Cue("date_of_birth", values.DATE),
    "expiry": Cue("date", values.EXPIRY),
    "postcode": Cue("postcode", values.POSTCODE),
    "coordinates": Cue("coordinates", values.DEGREES),
    "age": Cue("age", values.AGE),
    "first_name": Cue("first_name", values.NAME),
    "last_name": Cue("last_name", values.NAME),
    "person": Cue("person", values.NAME),
    "person_role": Cue("person", values.FULL_NAME),
    "street_address": Cue("street_address", values.ADDRESS),
    "city": Cue("city", values.WORDS),
    "location": Cue("location", values.WORDS),
    "country": Cue("country", values.WORDS),
    "organization": Cue("organization", values.WORDS),
    "occupation": Cue("occupation", values.WORDS),
    "nationality": Cue("nationality", values.WORDS),
    "gender": Cue("gender", values.WORDS),
    "religion": Cue("religion", values.WORDS),
    "political_view": Cue("political_view", values.WORDS),
    "demographic": Cue("demographic", values.WORDS),
}
