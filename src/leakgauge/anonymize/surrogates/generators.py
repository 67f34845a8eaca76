"""The function that generates the surrogate for each label. A person's comes from the record's `NameMap`."""

from collections.abc import Callable

from leakgauge.anonymize.surrogates import contacts, demographics, identifiers, names, places
from leakgauge.anonymize.surrogates.attempt import Attempt
from leakgauge.anonymize.surrogates.characters import has_prose
from leakgauge.model.labels import root

Generate = Callable[[str, Attempt], str]

_GENERATORS: dict[str, Generate] = {
    "organization": names.organization,
    "username": names.username,
    "location": places.location,
    "street_address": places.street_address,
    "city": places.city,
    "state": places.state,
    "country": places.country,
    "postcode": places.postcode,
    "coordinates": places.coordinates,
    "date": demographics.amount,  # what cannot be shifted: "three weeks ago"
    "email": contacts.email,
    "url": contacts.url,
    "ip_address": contacts.ip_address,
    "mac_address": contacts.mac_address,
    "phone_number": contacts.phone_number,
    "identifier": identifiers.identifier,
    "ssn": identifiers.ssn,
    "crypto_wallet": identifiers.crypto_wallet,
    "credential": identifiers.credential,
    "demographic": demographics.demographic,
    "age": demographics.age,
    "occupation": demographics.occupation,
    "nationality": demographics.one_of(lambda words: words.nationalities),
    "gender": demographics.one_of(lambda words: words.genders[0] if words.genders else ()),
    "religion": demographics.one_of(lambda words: words.religions),
    "education": demographics.one_of(lambda words: words.education),
    "political_view": demographics.one_of(lambda words: words.political_views),
    "amount": demographics.amount,
}


def generator_for(label: str) -> Generate:
    return _GENERATORS.get(label) or _GENERATORS.get(root(label), _for_other_label)


def _for_other_label(value: str, attempt: Attempt) -> str:
    is_code = any(map(str.isdigit, value)) and not has_prose(value)
    return identifiers.identifier(value, attempt) if is_code else attempt.replace_words(value)
