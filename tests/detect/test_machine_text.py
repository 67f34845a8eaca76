import pytest
from hypothesis import given
from hypothesis import strategies as st

from leakgauge.detect.structure import Structure
from leakgauge.model.spans import Span
from support.detection import mark, remarked

ESC = "\x1b"
MARKED = {
    "terminal colours": [
        f"{ESC}[32mINFO{ESC}[0m sent to {ESC}[1;36m«nora@example.com»{ESC}[0m from {ESC}[35m«192.0.2.9»{ESC}[0m",
        f"{ESC}[01;31m{ESC}[K«461-73»{ESC}[m{ESC}[K«-8052»",
        r"user=\u001b[1m«jvance»\u001b[0m from \033[35m«192.0.2.7»\033[0m",
    ],
    "inline markup": [
        'Call «(617)» <span class="hl">«555»</span>«-0126» or <em>«nora»</em>«.vance@example.com»',
        '<w:t>«nora.»</w:t></w:r><w:r w:rsidR="00A1B2C3"><w:rPr><w:b/></w:rPr><w:t>«vance@example.com» now</w:t>',
        "<b>Surname:</b> <b>«Van»</b> <b>«Dyke»</b>",
        "«461-»**«73»**«-8052»",
        "<span>«461-73-8052»</span><span>«461-73-8053»</span><b>Active</b>",
        '<span class="«461-73-8052»">x</span>',
    ],
    "a value that only markup parts from a word": [
        "<b>IP</b>«203.0.113.9» and <b>«12/03/1985»</b>admitted",
        "<b>«4111 1111 1111 1111»</b>expires",
        "<b>Seen</b>«12 March 1985», <b>«3 May 1990»</b>left",
        "<b>Paid</b>«DE89 3704 0044 0532 0130 00»",
        f"{ESC}[1mfrom{ESC}[0m«203.0.113.9» and **to**«203.0.113.8»",
    ],
    "markup between the letters and the digits of one value": [
        "«nora»<b>«19.85@example.com»</b> and <b>«DE»</b>«89 3704 0044 0532 0130 00»",
        "password: «hunter»<b>«22»</b>",
    ],
    "HL7": [
        "MSH|^~\\&|LAB||||«202403141022»||ORU^R01|1|P|2.5\rPID|1||«88»^^^GH^MR~«A7»||«Day»^«June»||«19550102»",
        "NK1|1|«Hope»^«Will»|SPO|«The Mill»^^«Bath»^^«BA1»|^PRN^PH^^1^«503»^«5550171»",
        '{"hl7":"PV1|1|I|||||«12»^«Berg»^«Per»","n":1}',
        "PID|1||«7»||«Day»^«June» NK1|1|«Hope»^«Will»",
    ],
    "FHIR": [
        '{"name":[{"use":"official","family":"«Day»","given":["«Will»","«O\'Dea»"]}],"font":{"family":"Arial"}}',
        '{"telecom":[{"system":"phone","value":"«5501»"}],"valueQuantity":{"value":"72"},"address":[{"line":["«Mill»"',
        "{'subject': {'reference': '«Patient/p1»', 'display': '«June Day»'}, 'code': {'display': 'Heart rate'}}",
        '{"coding":[{"system":"http://snomed.info/sct","code":"44054006"}]}',
        '<name><use value="official"/><family value="«Day»"/><given value="«Will»"/></name>',
    ],
    "subtitles": [
        "WEBVTT\n\n00:01:04.200 --> 00:01:08.950\n<v.loud «Will Day»>Hello</v>\n<v Speaker 2>Hi</v>",
        "14\n00:12:31,040 --> 00:12:34,600\nYes.\n[00:14:22] No.",
    ],
    "URLs": [
        "{'a':'«https://example.com/u/nora»','size':2} <a href='«https://example.com/o'hara»'>Go</a>",
        "«https://example.com/?q='nora',x&id=7» and 7,«https://example.com/nora»,active",
        "«https://example.com/map/1,2»",
    ],
    "escaped secrets": [
        r'{"out":"export DB_PASSWORD=\"«tulip»\"\nexport DEBUG=1"}',
        r'{"log":"password=\\\"«s3cr3t»\\\" next"}',
        r'{"password":"«ab\"cd9x»","n":3}',
        "password: «ab']cd9x» and run(['password=«tulip9»'])",
    ],
    "command lines": [
        "curl -s -u deploy:«tulip» --fail; mysql -u root -p«fern» orders",
        "sshpass -p '«tulip sky»' ssh host && redis-cli -h cache -a «fern» ping",
        "PGPASSWORD=«willow» psql -p 5432; wget --http-password «sesame» x; vault --token «abcdefghij»",
        "openssl enc -pass pass:«plum»; CREATE USER a IDENTIFIED BY '«fig»'",
    ],
    "Windows logins": [
        r"Logon: CORP\«jvance» failed",
        r'by "ACME\«nora.vance»" ok',
        r"logged in as corp\«tsmith»",
        r'{"who":"EMEA\\«rkhan»"}',
    ],
    "letter spacing": [
        "SSN «4 6 1 - 7 3 - 8 0 5 2» and phone «6 1 7 5 5 5 0 1 8 2» by day",
        "Dear «N o r a  V a n c e», write to «n o r a @ e x a m p l e . c o m» now",
        "PIN «4 8 2 1», and the surname is spelt «v a n c e»",
    ],
    "sums in words": [
        "«$84,500» («eighty-four thousand five hundred dollars») at closing",
        "rent and «Twelve Hundred and Fifty Dollars» («$1,250.00»)",
        "«250.000,00 €» (in Worten: «zweihundertfünfzigtausend Euro»), «€ 23.000» («ventitremila/00»)",
        "«5.000» («cinco mil») euros within 30 (thirty) days, or «$40» (two payments due)",
    ],
}
UNTOUCHED = [
    "PID|USER|CPU\n12|daemon|0.5",
    "mysql -u root -p orders; mysql -P 3306; docker run -u 1000:1000 -p 80:80 img; curl -u $USER:$PASS x",
    "wget --no-password now, or use the --password option",
    r"NT AUTHORITY\SYSTEM read HKLM\Software and BIN\setup.exe",
    "Rate it 1 2 3 4 5 6 7, or give the bits 0 1 1 0 1 0 0 1.",
    '{"key":"enable_new_checkout_flow_v2"} sort_key=created_at_v2 require_password: enabled',
    "cp logo@2x.png dist/ # uses: actions/setup-node@main",
    "Dear [PERSON_1], password: [REDACTED_PASSWORD], user: [USERNAME_0a1b2c3d4e5f6a7b]",
]


@pytest.mark.parametrize(
    "marked", [pytest.param(one, id=f"{kind} {n}") for kind, texts in MARKED.items() for n, one in enumerate(texts)]
)
def test_the_value_is_hidden_and_its_surroundings_stay(marked):
    assert remarked(marked, labelled=False) == marked


@pytest.mark.parametrize("text", UNTOUCHED)
def test_machine_text_without_a_value_stays(text):
    assert remarked(text) == text


@pytest.mark.parametrize(
    "marked",
    [
        "00:01:04.200 --> 00:01:08.950\n<v «Nora»>«Hi»</v>",
        "NK1|«1»|«Day»^«June»||^PRN^PH^^«503»",
        "<a href='«nora»'>«Go»</a>",
        "[PERSON_1] «met» <EMAIL_ADDRESS>, {{NAME}} [REDACTED] [**First Name**] [HEALTH_2]",
        "[«CARD_4242] [NORA_1] <Per> [Li Pan] [removed Nora»]",
        "«a [CVV_123] [PIN-482] [AGE 9] [AGE_93] <crypto_99> [Al_Tin] <w:Nora> b»",
        "[PIN_1] [AGE_12] [PERSON_123] <person_2> [ip_address] [Name 1]",
    ],
)
def test_structure_survives_a_model_that_marks_everything(marked):
    text = marked.replace("«", "").replace("»", "")
    spans = Structure(text).cut_out_of([Span(int(text.startswith("[CARD")), len(text.removesuffix("]")), "person")])
    assert mark(text, spans, labelled=False) == marked


@pytest.mark.parametrize("settings", [{"deny": ["PERSON_1"]}, {"patterns": {"other": r"PERSON_\d"}}])
def test_the_users_own_values_outrank_structure(settings):
    assert remarked("[«PERSON_1»]", labelled=False, **settings) == "[«PERSON_1»]"


@given(
    value=st.sampled_from(["461-73-8052", "nora.vance@example.com", "203.0.113.9", "4111 1111 1111 1111"]),
    cuts=st.lists(st.integers(0, 22), min_size=2, max_size=2).map(sorted),
    markup=st.sampled_from([("<b>", "</b>"), (f"{ESC}[1;31m", f"{ESC}[0m"), ("</w:t></w:r><w:r><w:t>",) * 2]),
)
def test_markup_anywhere_in_a_value_stays_and_the_value_goes(value, cuts, markup):
    pieces = value[: cuts[0]], value[cuts[0] : cuts[1]], value[cuts[1] :]
    marked = remarked(f"see {pieces[0]}{markup[0]}{pieces[1]}{markup[1]}{pieces[2]} now", labelled=False)
    left = "".join(part.partition("«")[0] for part in marked.split("»"))
    assert left.replace(" ", "") == f"see{markup[0]}{markup[1]}now"
