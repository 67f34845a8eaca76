"""Surrogates that depend on nothing but the key, the label and the value, so that rows and tables join on them."""

import re
from collections.abc import Sequence
from functools import cache, partial

import regex

from leakgauge.anonymize.mentions import Mention
from leakgauge.anonymize.surrogates import stable_names
from leakgauge.anonymize.surrogates.attempt import MOST_ATTEMPTS, Attempt, LeakCheck
from leakgauge.anonymize.surrogates.characters import (
    alphanumerics,
    compact,
    fill_template,
    has_prose,
    match_case,
    spellings,
)
from leakgauge.anonymize.surrogates.contacts import IP_ADDRESS, MAC_ADDRESS
from leakgauge.anonymize.surrogates.demographics import close_age, top_age
from leakgauge.anonymize.surrogates.generators import generator_for
from leakgauge.anonymize.surrogates.identifiers import LONG_CODE, checks_passed
from leakgauge.anonymize.surrogates.locales import Locale, locale_for
from leakgauge.anonymize.surrogates.permutation import (
    permute_checked_code,
    permute_code,
    permute_ipv4_address,
    permute_phone_number,
    phone_in_form,
)
from leakgauge.anonymize.surrogates.shifts import Shift
from leakgauge.model.labels import LABELS, root
from leakgauge.text.languages import PROFILES
from leakgauge.text.normalization import fold

_WITH_CHECKSUMS = ("ssn", "national_id", "tax_id", "routing_number", "medical_record_number", "health_plan_number")
_EMAIL = re.compile(r"[^@\s]+@[^@\s]+\.\w+")
_ISO_DATE = re.compile(r"[12][0-9]{3}-[01][0-9]-[0-3][0-9](?:[T ][0-2][0-9]:.*)?")
_WORD = regex.compile(r"[\p{L}\p{M}\p{N}]+")
_KINDS_IN_LABELS = {"date": "date", "phone": "phone_number", "mobile": "phone_number"}


def kind_of(label: str, value: str) -> str:
    """The label of the tree that says how to replace it. For the user's own labels, the value has to tell."""
    if root(label) in ("person", "phone_number", "date"):
        return root(label)
    if label in LABELS and label != "other":
        return label
    if _EMAIL.fullmatch(value) or _ISO_DATE.fullmatch(value):
        return "email" if "@" in value else "date"
    if named := next((_KINDS_IN_LABELS[word] for word in label.split("_") if word in _KINDS_IN_LABELS), None):
        return named
    is_prose = " " in value and has_prose(value)
    return "other" if is_prose or (value.istitle() and value.isalpha()) else "identifier"


class StableSurrogates:
    def __init__(self, key: bytes, shift: Shift, language: str | None, record_locale: Locale) -> None:
        """`record_locale` is only for reading the dates of the text."""
        self._key = key
        self._shift = shift
        self._language = language
        self._record_locale = record_locale

    def for_known(self, mention: Mention, known: str) -> str:
        form, known = mention.value.strip(), known.strip()
        surrogate = self._generate(mention.label, known)
        if form != known and surrogate:
            in_form = self._in_form(mention.label, form, known, surrogate)
            # The part that is written may be one that the surrogate keeps.
            surrogate = in_form if in_form and compact(in_form) != compact(form) else surrogate
        return _in_place_of(mention, surrogate)

    def for_detected(self, mention: Mention, others: Sequence[Mention]) -> str:
        """The record's `others` tell whose an initial is, and how to read a date."""
        value, family = mention.value.strip(), root(mention.label)
        relatives = [one.value for one in others if root(one.label) == family]
        if family == "person" and (full := stable_names.full_name_for(value, relatives)):
            return self.for_known(mention, full)
        moved = self.move_date(value, relatives) if family == "date" else None
        return _in_place_of(mention, moved or self._generate(mention.label, value))

    def move_date(self, value: str, others: Sequence[str]) -> str | None:
        moved = self._shift.move(value, self._attempt(self._record_locale), others)
        return moved if moved != value else None

    def _generate(self, label: str, value: str) -> str | None:
        if not any(map(str.isalnum, value)):
            return None
        kind = kind_of(label, value)
        if surrogate := self._by_own_rule(kind, value):
            return surrogate if surrogate.casefold() != value.casefold() else None
        leak_check, locale = LeakCheck([value]), self._locale_for(kind, value)
        generate = close_age if kind == "age" else generator_for(kind)  # any row may hold the date of birth
        attempts = (generate(value, self._attempt(locale, number)) for number in range(MOST_ATTEMPTS))
        return next(filter(leak_check.is_safe, attempts), None)

    def _by_own_rule(self, kind: str, value: str) -> str | None:
        """None where the usual generator will do."""
        match kind:
            case "person":
                return stable_names.person(self._key, value)
            case "email":
                return stable_names.email(self._key, value)
            case "phone_number":
                return permute_phone_number(self._key, value)
            case "date":
                return self._shift.move(value, self._attempt(locale_for(self._language)))
            case "age" | "demographic":
                return top_age(value, kind)
            case "username" | "postcode" | "pin":
                return permute_code(self._key, value)
        return self._code(kind, value) if root(kind) == "identifier" else None

    def _code(self, kind: str, value: str) -> str | None:
        if MAC_ADDRESS.fullmatch(value) or IP_ADDRESS.fullmatch(value):
            return permute_ipv4_address(self._key, value)
        code = alphanumerics(value).upper()
        if len(code) >= LONG_CODE and (kind == "crypto_wallet" or (kind != "customer_id" and checks_passed(code))):
            return None
        return (permute_checked_code if kind in _WITH_CHECKSUMS else permute_code)(self._key, value)

    def _in_form(self, label: str, form: str, known: str, surrogate: str) -> str | None:
        kind = kind_of(label, known)
        match kind:
            case "person":
                return stable_names.person_in_form(self._key, form, known)
            case "email":
                local, at, domain = form.partition("@")
                host = surrogate.rpartition("@")[2]
                new_domain = at and (host.upper() if domain.isupper() else host.lower())
                return stable_names.local_part(self._key, local) + at + new_domain
            case "phone_number":
                return phone_in_form(self._key, form, known)
            case "date":
                attempts = self._attempt(locale_for(self._language)), self._attempt(self._record_locale)
                return self._shift.move_like(form, known, *attempts)
        is_code = root(kind) in ("identifier", "credential") or kind in ("username", "postcode")
        return (is_code and _code_in_form(form, known, surrogate)) or _words_in_form(form, known, surrogate)

    def _attempt(self, locale: Locale, number: int = 0) -> Attempt:
        return Attempt(self._key, locale, partial(stable_names.surrogate_word, self._key), number)

    def _locale_for(self, kind: str, value: str) -> Locale:
        """A street's own words tell its language, so that a Hauptstraße stays a …straße."""
        if self._language or kind not in ("street_address", "location"):
            return locale_for(self._language)
        found = re.findall(r"[^\W\d_]{3,}", value.lower())
        return max(
            _supported_locales(),
            key=lambda one: sum(word in one.place_words or word.endswith(tuple(one.street_endings)) for word in found),
        )


@cache
def _supported_locales() -> list[Locale]:
    return [locale_for(code) for code in dict.fromkeys(["en", *PROFILES]) if PROFILES[code].supported]


def _in_place_of(mention: Mention, surrogate: str | None) -> str:
    value = mention.value.strip()
    if surrogate:
        return mention.value.replace(value, surrogate, 1)
    return "[…]" if value == (label := mention.fill("[{LABEL}]")) else label


def _code_in_form(form: str, known: str, surrogate: str) -> str | None:
    """For all or a part of a code, however it is spaced: "10442" and "k 10442" for K-10442."""
    part, whole, new = (alphanumerics(one) for one in (form, known, surrogate))
    at = whole.lower().rfind(part.lower())
    if not part or at < 0 or not len(whole.lower()) == len(whole) == len(new):
        return None
    return fill_template(new[at : at + len(part)], form)


def _words_in_form(form: str, known: str, surrogate: str) -> str:
    """Word by word for a part, such as "Cooley" of "Cooley Hospital". Otherwise the whole, in the form's case."""
    old, new, written = (_WORD.findall(one) for one in (known, surrogate, form))
    if len(old) == len(new):
        pairs = {spelling: other for word, other in zip(old, new, strict=True) for spelling in spellings(word)}
        if written and all(fold(word) in pairs for word in written):
            return _WORD.sub(lambda word: _in_case_of(pairs[fold(word[0])], word[0]), form)
    return _in_case_of(surrogate, form)


def _in_case_of(surrogate: str, form: str) -> str:
    return match_case(surrogate.title() if surrogate.isupper() and form.istitle() else surrogate, form)
