"""Which function makes the surrogate for which label."""

from collections.abc import Callable

from leakgauge.core.labels import root
from leakgauge.strategies.surrogates import identifiers, network, people, phones, places, traits, wallets
from leakgauge.strategies.surrogates.draw import Draw
from leakgauge.text.languages import ENGLISH

Maker = Callable[[str, Draw], str]

_MAKERS: dict[str, Maker] = {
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
    "date": traits.amount,  # what cannot be shifted: "three weeks ago"
    "email": network.email,
    "url": network.url,
    "ip_address": network.ip_address,
    "mac_address": network.mac_address,
    "phone_number": phones.phone_number,
    "identifier": identifiers.identifier,
    "ssn": identifiers.ssn,
    "crypto_wallet": wallets.crypto_wallet,
    "credential": identifiers.credential,
    "demographic": traits.demographic,
    "age": traits.age,
    "occupation": traits.occupation,
    "nationality": traits.one_of(ENGLISH.nationalities),
    "gender": traits.one_of(ENGLISH.genders[0]),
    "religion": traits.one_of(ENGLISH.religions),
    "education": traits.one_of(ENGLISH.education),
    "political_view": traits.one_of(ENGLISH.political_views),
    "amount": traits.amount,
}


def maker_for(label: str) -> Maker:
    return _MAKERS.get(label) or _MAKERS.get(root(label), _anything)


def _anything(value: str, draw: Draw) -> str:
    is_code = any(map(str.isdigit, value)) and not any(len(word) > 3 and word.isalpha() for word in value.split())
    return identifiers.identifier(value, draw) if is_code else draw.reword(value)
