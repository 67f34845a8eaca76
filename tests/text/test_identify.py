import pytest
from hypothesis import given
from hypothesis import strategies as st

from leakgauge import Anonymizer, AnonymizerConfig
from leakgauge.text.languages.identify import (
    SUPPORTED,
    count_characters,
    identify_language,
    language_shares,
)

PROSE = {
    "en": "Please call Иван Петров about the invoice that we sent on Monday.",
    "de": "Die Patientin wurde am Montag mit starken Schmerzen in unsere Klinik aufgenommen.",
    "es": "La paciente ingresó el lunes con fuertes dolores y fue dada de alta sin fiebre.",
    "fr": "La patiente a été admise lundi dans notre service pour de fortes douleurs.",
    "it": "La paziente è stata ricoverata lunedì nel nostro reparto con forti dolori.",
    "nl": "De patiënte is maandag met hevige pijn in het ziekenhuis opgenomen.",
    "pt": "A paciente foi internada na segunda-feira com fortes dores e não teve febre.",
    "pl": "Pacjentka została przyjęta w poniedziałek do szpitala z silnym bólem i nie miała gorączki.",
    "tr": "Hasta pazartesi günü şiddetli ağrı ile hastaneye yatırıldı ve bir hafta sonra taburcu edildi.",
    "fi": "Potilas otettiin sairaalaan maanantaina, ja hän on nyt kotona.",
    "sv": "Patienten lades in på sjukhuset i måndags och har inte haft feber.",
    "ca": "La pacient va ingressar dilluns amb dolors molt forts i no té febre.",
    "ru": "Пациентка поступила в больницу в понедельник с сильной болью.",
    "uk": "Пацієнтка потрапила до лікарні у понеділок із сильним болем.",
    "th": "ผู้ป่วยเข้ารับการรักษาในโรงพยาบาลเมื่อวันจันทร์",
    "zh": "患者于周一因剧烈疼痛入院。",
    "ja": "患者は月曜日に激痛で入院した。",
}


def test_the_folders_declare_seven_languages_as_supported():
    assert set(SUPPORTED) == {"en", "de", "es", "fr", "it", "nl", "pt"}


@pytest.mark.parametrize("code", PROSE)
def test_a_sentence_shows_its_language(code):
    assert identify_language(PROSE[code]) == code


@pytest.mark.parametrize(
    "text",
    [
        "Mgonjwa alilazwa hospitalini siku ya Jumatatu akiwa na maumivu makali sana ya tumbo.",
        "Pacientė pirmadienį buvo paguldyta į ligoninę dėl stipraus skausmo ir karščiavimo.",
        "Gaixoa astelehenean ospitaleratu zuten min handiarekin eta ez du sukarrik izan.",
        "პაციენტი ორშაბათს საავადმყოფოში მოათავსეს",
    ],
)
def test_a_language_without_a_folder_is_undetermined(text):
    assert identify_language(text) == "und"


@pytest.mark.parametrize(
    "text",
    [
        "",
        "Nora Vance",
        "4111 1111 1111 1111",
        " ;    ;     ;   ; .",
        "for (i = 0; i < n; i++) { if (a[i]) f(i); }",
    ],
)
def test_a_name_a_number_and_code_have_no_language(text):
    assert identify_language(text) is None


@pytest.mark.parametrize(
    "text",
    [
        "Dear ;",
        "Dose mg per os",
        "Ah, you suck.",
        "Nice vid captain obvious",
        "console.log(result);",
        "arr[minIdx] = temp; } } return arr; } const arr = [64, 34]; console.log(selectionSort(arr));",
        "const inputList = [3, 1, 4, 1, 5, 9, 2, 6, 5];",
        '{"id": "e3e70682-c209-4cac", "user": "kvaldez", "ip": "10.1.2.3", "path": "/tmp/kijk.odt"}',
    ],
)
def test_a_few_english_words_or_a_line_of_code_are_no_other_language(text):
    assert identify_language(text) in ("en", None)


def test_a_short_sentence_in_an_unsupported_language_is_still_told():
    assert identify_language("Vă rog să mă sunați mâine.") == "ro"


def test_a_subjects_date_moves_alike_in_a_terse_english_record():
    config = AnonymizerConfig(detector="rules", strategy="substitute", subject_column="who", text_column="text")
    texts = ["The patient was seen in the clinic on 03/05/2019", "Dose mg per os 03/05/2019"]
    rows = Anonymizer(config).run([{"who": "P1", "text": text} for text in texts]).rows
    assert len({row["text"].split()[-1] for row in rows} - {"03/05/2019"}) == 1


def test_prose_beside_much_code_keeps_its_language():
    assert identify_language(f"{PROSE['de']} {PROSE['de']}\n" + "if (a[i]) { b[i] = f(i); }\n" * 30) == "de"


def test_capitals_and_a_lone_surrogate_do_not_hide_the_language():
    assert identify_language(PROSE["de"].upper()) == identify_language(PROSE["de"] + "\ud800") == "de"


def test_terse_english_is_not_taken_for_an_unknown_language():
    note = "pt reports worsening chest pain radiating left arm, denies fever, chills, vomiting, started aspirin daily"
    assert identify_language(note) in ("en", None)


def test_a_long_record_is_counted_passage_by_passage():
    english, polish = (f"{PROSE[code]} " * 12 for code in ("en", "pl"))
    assert count_characters(english + polish) == pytest.approx({"en": len(english), "pl": len(polish)}, abs=160)


@given(st.lists(st.sampled_from(list(PROSE.values())) | st.text()).map("\n".join))
def test_every_character_is_counted_once(text):
    assert sum(count_characters(text).values()) == len(text)


def test_a_stray_passage_is_reported_without_a_warning():
    shares = language_shares({"en": 890, "pl": 10, "": 100})
    assert (shares.languages, shares.unsupported_share) == ({"en": 0.89, "pl": 0.01}, 0.01)
    assert not shares.language_warnings
    assert language_shares({"": 100}).unsupported_share is None


def test_a_run_reports_its_languages_and_warns_of_an_unsupported_one(caplog):
    anonymizer = Anonymizer(AnonymizerConfig(detector="rules"))
    result = anonymizer.run([PROSE["de"], PROSE["pl"]])
    assert "not supported (pl)" in caplog.text
    metrics = anonymizer.evaluate(result).metrics
    assert metrics["languages"] == pytest.approx({"de": 0.5, "pl": 0.5}, abs=0.05)
    assert sum("not supported (pl)" in warning for warning in metrics["warnings"]) == 1
