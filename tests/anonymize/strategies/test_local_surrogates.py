import re
from importlib import import_module

import phonenumbers
import pytest

from leakgauge.anonymize.strategies import Substitute
from leakgauge.text.languages import LANGUAGES, PROFILES
from support.replacing import anonymized

OPENINGS = {
    "en": "We have been told that this is the one: ",
    "de": "Wir haben das nicht mit ihm besprochen: ",
    "es": "La paciente está con su madre y no tiene fiebre: ",
    "fr": "Nous avons vu le patient dans notre service : ",
    "it": "Il paziente è stato visto nel nostro reparto: ",
    "nl": "Ik heb het niet met hem over de zaak gehad: ",
    "pt": "O paciente não foi ao hospital com a sua mãe: ",
    "ru": "Пациент поступил в больницу и не был с ней: ",
    "zh": "患者于周一因剧烈疼痛入院",
}
SIX = ["de", "es", "fr", "it", "nl", "pt"]


def surrogate(code, label, value, strategy="substitute"):
    return anonymized(strategy, OPENINGS[code], (label, value)).removeprefix(OPENINGS[code])


@pytest.mark.parametrize("code", SIX)
def test_a_surname_comes_from_the_records_language(code):
    providers = [import_module(f"faker.providers.person.{one}").Provider for one in PROFILES[code].faker_locales]
    assert surrogate(code, "person", "Okonkwo") in {name for provider in providers for name in provider.last_names}


@pytest.mark.parametrize(
    ("code", "value", "form"),
    [
        ("de", "3. März 2021", r"\d\d?\. (\w+) 202\d"),
        ("es", "3 de abril del 2021", r"\d\d? de (\w+) del 202\d"),
        ("fr", "1er août 2021", r"\d\d? (\w+) 202\d"),
        ("it", "1° marzo 2021", r"\d\d? (\w+) 202\d"),
        ("nl", "3 april 2021", r"\d\d? (\w+) 202\d"),
        ("pt", "3 de abril de 2021", r"\d\d? de (\w+) de 202\d"),
    ],
)
def test_a_shifted_date_has_a_month_of_the_records_language(code, value, form):
    assert re.fullmatch(form, surrogate(code, "date", value))[1].lower() in LANGUAGES[code].months[0]


@pytest.mark.parametrize(
    ("code", "label", "value", "form"),
    [
        ("de", "person", "Prof. Dr. med. Hans von Weber", r"Prof\. Dr\. med\. (?!Hans)\w+ von (?!Weber)\w+"),
        ("de", "street_address", "Lindenstraße 14, 2. OG links", r"(?!Linden)\w+straße \d\d, \d\. OG links"),
        ("de", "organization", "Klinikum Nord GmbH", r"Klinikum (?!Nord)\w+ GmbH"),
        ("de", "gender", "weiblich", "männlich|divers"),
        ("es", "street_address", "C/ Mayor 27, 3º B", r"C/ (?!Mayor)\w+ \d\d, \dº [A-Z]"),
        ("fr", "time", "14h30", r"1\dh[0-5]\d"),
        ("nl", "street_address", "Kerkstraat 12", r"(?!Kerk)\w+straat \d\d"),
        ("ru", "city", "Москва", r"(?!Москва)[А-яё -]+"),
        ("zh", "person", "欧阳小明", r"[^欧阳小明\x00-\u4dff]{4}"),
        ("zh", "organization", "华为有限公司", r"[^华为]{2}有限公司"),
    ],
)
def test_a_surrogate_keeps_the_local_form(code, label, value, form):
    assert re.fullmatch(form, surrogate(code, label, value))


def test_a_town_is_one_of_the_country():
    assert surrogate("fr", "city", "Paris") in LANGUAGES["fr"].cities


@pytest.mark.parametrize(
    ("code", "region", "value"),
    [("de", "DE", "0171 2345678"), ("it", "IT", "06 6988 3461"), ("pt", "BR", "(11) 91234-5678")],
)
def test_a_national_phone_number_stays_one_of_its_country(code, region, value):
    new = surrogate(code, "phone_number", value)
    assert new != value
    assert phonenumbers.is_valid_number_for_region(phonenumbers.parse(new, region), region)


@pytest.mark.parametrize(
    ("label", "value"),
    [
        ("email", "hans.weber@mail.test"),
        ("username", "hweber"),
        ("phone_number", "+49 171 2345678"),
        ("person", "王伟"),
    ],
)
def test_what_records_are_joined_by_has_one_surrogate_in_every_language(label, value):
    assert len({surrogate(code, label, value) for code in OPENINGS}) == 1


def test_a_fixed_language_gives_a_name_one_surrogate():
    assert surrogate("de", "person", "Hans Weber", Substitute(language="en")) == surrogate("en", "person", "Hans Weber")
    with pytest.raises(ValueError, match="must be one of"):
        Substitute(language="xx")


def test_foreign_values_do_not_change_the_language_of_a_record():
    address = "12 rue de la Paix et des Lilas"
    assert anonymized("substitute", "Ship to ", ("street_address", address)).endswith(
        surrogate("en", "street_address", address)
    )


@pytest.mark.parametrize(
    ("label", "value", "released"),
    [
        ("person", "Prof. Dr. med. Hans Müller", "Prof. Dr. daugherty. Harry Stanley"),
        ("person", "Herr von der Heide", "Herr von der Justine"),
        ("person", "Monsieur Le Gall", "Sykes Mudgway Medina"),
    ],
)
def test_the_words_of_other_folders_leave_an_english_records_surrogates_as_released(label, value, released):
    assert surrogate("en", label, value) == released


@pytest.mark.parametrize(
    ("code", "value", "name"),
    [
        ("fr", "Med Ali Ben Salah", "Med"),
        ("de", "Dr. Iur Popescu", "Iur"),
        ("it", "Signore, Anna", "Signore"),
        ("it", "Anna Signore Rossi", "Signore"),
        ("fr", "MAÎTRE, Paul", "MAÎTRE"),
    ],
)
def test_a_name_that_is_spelt_as_a_title_is_replaced(code, value, name):
    assert name not in re.findall(r"\w+", surrogate(code, "person", value))
