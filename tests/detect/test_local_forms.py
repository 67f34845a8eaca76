import pytest

from leakgauge.detect.detector import DetectionPipeline, Found
from leakgauge.detect.settings import DetectorSettings
from leakgauge.model.spans import Span
from leakgauge.text.view import NormalizedView
from support.detection import mark, remarked, unmarked

FOUND = {
    "dates": [
        "Sie war vom «date:3. bis 5. März» und am «date:12.4.» "
        "bei uns, zuletzt am «date:7. Okt. 2021» um «time:14:30».",
        "Er war vom «date:3.-5.6.21» in der Klinik.",
        "Ingresó el «date:3 de mayo», del «date:4 al 6 de junio del año 2020», el «date:12/03» "
        "y el «date:dos de enero».",
        "Vu le «date:1er mars», le «date:3 FÉVRIER 2020», en «date:février 2021», "
        "le «date:5 déc. 2019» à «time:14h30».",
        "Ricoverato il «date:5 set 2021», dimesso il «date:1° ottobre» e visto il «date:primo maggio».",
        "Hij is van «date:3 t/m 5 mei» en op «date:12-mrt-2021» gezien.",
        "Foi visto em «date:3 de março» e no dia «date:5 out 2021».",
    ],
    "addresses": [
        "«street_address:Karl-Marx-Allee 3a, 2. OG links», «postcode:10178» «city:Berlin»",
        "wohnt in der «street_address:hauptstraße 5», der «street_address:BAHNHOFSTRASSE 12» "
        "oder «street_address:Ringstr.7»",
        "«street_address:Am Alten Markt 3»\n«postcode:53604» «city:Bad Honnef»",
        "ik woon op de «street_address:kerkstraat 12-II», «postcode:1017 GC» «city:Amsterdam»",
        "Vive en la «street_address:C/ Mayor 27, 3º B», «postcode:28013» «city:Madrid»",
        "en la «street_address:Avda. de la Constitución, 12, 2º izda» y la «street_address:Ctra. de Toledo s/n»",
        "au «street_address:12 bis, rue du 8 Mai 1945, bât. B, 3e étage» "
        "et au «street_address:3 place de la République»",
        "abita in «street_address:via G. Verdi 5, scala B, int. 4» con la madre",
        "«street_address:Rua 25 de Abril, nº 12, 3.º Esq», «postcode:1200-195» «city:Lisboa»",
    ],
    "ages": [
        "die «age:93»-jährige starb im Alter von «age:94» Jahren",
        "Tengo «age:41» años, elle est âgée de «age:52» ans, ho «age:30» anni, ik ben «age:28» "
        "jaar, tenho «age:19» anos.",
    ],
    "titles": [
        "«person:Prof. Dr. med. Anna Weber» und «person:Priv.-Doz. Dr. rer. nat. Jan Roth», «person:Dr.-Ing. Kurz»",
        "la «person:Dott.ssa Rossi» e il sig. «person:Bianchi»",
        "Sehr geehrte Frau «person:Weber», lieber Herr «person:Dr. von der Heide»,",
        "Dann gab Herr «person:Weber» der Schwester das Rezept.",
        "Monsieur «person:Jean DUPONT» et Mme «person:Le Gall» sont chez M. «person:Roux».",
        "Hola, el Sr. «person:García» está con doña «person:Inés». Me llamo «person:Ana de la Rosa».",
        "Geachte mevrouw «person:De Vries», de heer «person:Jansen» is er niet.",
    ],
    "cues": [
        "Fallnummer: «medical_record_number:4471902», Geburtsdatum: «date_of_birth:3.5.1961», "
        "Beruf: «occupation:Bäcker»",
        "NHC: «medical_record_number:4471902»\nApellidos: «person:Roca Vidal»\nEdad: «age:61»",
        "Numéro de dossier : «case_number:AB-44719»\nPrénom : «person:Léa»",
        "Codice cliente: «customer_id:4471902»\nCittà: «city:Lodi»",
        "Klantnummer «customer_id:4471902»\nWoonplaats: «city:Zeist»",
        "Prontuário: «medical_record_number:4471902»\nProfissão: «occupation:padeiro»",
    ],
}
HARMLESS = [
    "We rated it 3 out of 2000, and then ate 2 Mars bars in the 5 set 2021 final.",
    "She is a Sr. Software Engineer who logs in via Windows 10 and takes 3 place Settings.",
    "Sig. Take one tablet with food, and tell Don Quixote that I am 3.5. done.",
    "Sie ist eine nette Frau. Danach hat der Verkäufer 3 Autos auf den Parkplatz 12 gestellt, siehe Abschnitt 3.5.",
    "Sehr geehrte Frau Kollegin, Monsieur le Directeur,",
    "Ik ben onderweg 3 keer gestopt en heb het via WhatsApp 2 keer gezegd.",
    "La empresa tiene 20 años de experiencia y tomó el 1/2 comprimido.",
]


@pytest.mark.parametrize(
    "marked", [pytest.param(one, id=f"{kind} {n}") for kind, texts in FOUND.items() for n, one in enumerate(texts)]
)
def test_local_forms_are_found_whole_and_labelled(marked):
    assert remarked(marked) == marked


@pytest.mark.parametrize("text", HARMLESS)
def test_their_look_alikes_are_left_alone(text):
    assert remarked(text) == text


def from_a_model(marked, proposals):
    text = unmarked(marked)
    view, detector = NormalizedView(text), DetectionPipeline(DetectorSettings(detector="rules"))
    spans = [Span(text.index(value), text.index(value) + len(value), label, 0.9) for value, label in proposals.items()]
    corrected = detector._correct_and_filter(view, spans, 0.5, 0.5)
    return mark(text, detector._final_spans(text, view, Found(corrected, []), ()), labelled=False)


@pytest.mark.parametrize(
    "marked",
    [
        "ask «Kim Min-jun» today",
        "ask «anne-marie» today",
        "ask «al-Rashid» today",
        "спросите «Римского-Корсакова» завтра",
        "ask «Ursula von der Leyen» today",
        "com a «Maria das Dores» em casa",
        "Dann gab «Maria» das Buch nicht mehr her",
        "bei «Univ.-Prof. Dr. med. weber» gewesen",
        "Please ask «王小明» today",
        "Please ask «田中さくら» today",
        "Please ask «김민수» today",
        "请尽快联系«王小明»先生处理",
    ],
)
def test_the_bundled_model_finds_a_whole_name_in_any_script(marked):
    assert remarked(marked, labelled=False, detector="default") == marked


def test_a_generic_organization_is_dropped_in_any_language():
    assert from_a_model("in der Klinik", {"der Klinik": "organization"}) == "in der Klinik"
