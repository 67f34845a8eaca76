"""The function that generates the surrogate for each label."""

from collections.abc import Callable

from leakgauge.anonymize.surrogates import demographics, identifiers, network, people, phones, places, wallets
from leakgauge.anonymize.surrogates.attempt import Attempt
from leakgauge.model.labels import root

Generate = Callable[[str, Attempt], str]

_GENERATORS: dict[str, Generate] = {
    "person": people.person,
    "organization": people.organization,
    "username": people.username,
    "location": places.location,
    "street_address": places.street_address,
    "city": places.city,
    "state": places.state,
    "country": places.country,
    "postcode": places.postcode,
    "coordinates": places.coordinates,
    "date": demographics.amount,  # what cannot be shifted: "three weeks ago"
    "email": network.email,
    "url": network.url,
    "ip_address": network.ip_address,
    "mac_address": network.mac_address,
    "phone_number": phones.phone_number,
    "identifier": identifiers.identifier,
    "ssn": identifiers.ssn,
    "crypto_wallet": wallets.crypto_wallet,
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
    is_code = any(map(str.isdigit, value)) and not any(len(word) > 3 and word.isalpha() for word in value.split())
    return identifiers.identifier(value, attempt) if is_code else attempt.replace_words(value)
