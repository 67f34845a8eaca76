"""The words that labels are made of, and the names that they are not."""

import functools

import regex

from leakgauge.model.labels import resolve

# Kinds of things, never a thing itself. The one-word labels that `resolve` knows count too.
_KINDS = """
    access account action activity agency airport animal appearance area artist attribute author bank belief biometric
    birth blood body brand building business car cardinal category chemical client clinical color colour condition
    contact contract court credit currency customer data debit department designation device diagnosis disease document
    dosage driver drug duration employee employer entity ethnicity event expiry facility family finance financial first
    food frequency full gene health holiday home identification identity individual info information institution
    insurance international invoice item key kind label last law legal licence license medical medication medicine
    member model national no nr num number of office order ordinal orientation origin party payment people percent
    percentage personal phi pii plan plate policy political postal prefix pressure price private procedure project
    pronoun protein race record ref reference region registration relation relationship relative role room routing
    salary school security sensitive serial service sexual skill social species staff status suffix symptom tag tax
    team term test ticket title tracking transaction treatment type unit user value vehicle work year
    adresse apellido calle cidade ciudad datum direccion edad endereco fecha hopital lieu lugar nom nombre nome ort
    pais persona personne pessoa prenom rua rue stadt strasse territorio ville
"""
# Roles and traits. They stand in the text beside their values, and some are family names too.
_ROLES = """
    accused agent applicant attorney buyer candidate caller child claimant clerk colleague counsel defendant doctor
    expert father friend guardian height judge kin landlord lawyer manager mother nurse officer owner parent partner
    patient plaintiff prosecutor recipient representative respondent seller sender spouse student suspect teacher tenant
    victim weight witness
"""
_STREETS = "alley ave avenue blvd boulevard calle lane rd road rua rue square st strasse street"
_WORD = regex.compile(r"\p{Lu}+(?!\p{Ll})|\p{Lu}?[\p{Ll}\p{Lo}\p{Lm}\p{M}]+")
_LABEL_WORDS = frozenset((_KINDS + _ROLES).split())


def words_of(label: str) -> list[str]:
    """In lower case, split at separators, digits and capitals. A possessive ending is no word."""
    return [word.casefold() for word in _WORD.findall(regex.sub(r"(?i)['\u2019]s\b", "", label))]


def is_label_word(word: str) -> bool:
    return any(one in _LABEL_WORDS or resolve(one) for one in (word, word.removesuffix("s")))


def is_street_word(word: str) -> bool:
    return word in _STREETS.split()


def is_personal_name(word: str) -> bool:
    return len(word) > 2 and not is_label_word(word) and word in _personal_names()


@functools.cache
def _personal_names() -> frozenset[str]:
    from faker.providers.person import en, en_US

    return frozenset(name.casefold() for name in (*en.Provider.first_names, *en_US.Provider.last_names))
