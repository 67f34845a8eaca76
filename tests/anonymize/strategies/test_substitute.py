import ipaddress
import re
from datetime import date, datetime

import phonenumbers
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from stdnum import bitcoin, iban, luhn
from stdnum.es import dni
from stdnum.gb import nhs
from stdnum.it import codicefiscale
from stdnum.us import rtn

from leakgauge.model.labels import LABELS
from support.replacing import OTHER_KEY, anonymized, replacements
from support.values import VALUES

KEYS = [bytes([number]) * 32 for number in range(8)]
FORMS = {
    "person": r"Dr\. [A-Z]\w+ [A-Z]\w+",
    "organization": r"[A-Z]\w+ Memorial Hospital",
    "location": r"\d\d \w+ Road, \w+, [A-Z]{2} \d{5}",
    "street_address": r"\d{3} West \d\d(st|nd|rd|th) Street",
    "coordinates": r"[1-8]\d\.\d{4}° N, 1[0-7]\d\.\d{4}° E",
    "date": r"[A-Z]\w+day, [A-Z]\w+ \d\d?(st|nd|rd|th), 201\d",
    "time": r"\d\d?:\d\d [ap]\.m\.",
    "email": r"[a-z]+\.[a-z]+\d\d@example\.(com|org|net)",
    "phone_number": r"\+1 \(\d{3}\) 555-01\d\d x\d\d",
    "url": r"https://www\.\w+\.example\.(com|org|net)/\w{5}/\w{6}\?\w\w=\d\d",
    "username": r"@[A-Z]\w+[A-Z]\w+_\d",
    "ssn": r"9\d\d-[0-4]\d-\d{4}",
    "device_id": r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}",
    "crypto_wallet": r"1\w{32,33}",
    "ip_address": r"(192\.0\.2|198\.51\.100|203\.0\.113)\.\d+",
    "mac_address": r"02(:[0-9A-F]{2}){5}",
    "credential": r"[a-z]{6}\d\W",
    "password": r"[A-Z][a-z]\d[a-z]{2}\d[a-z]{3}\W\d",
    "age": r"[45]\d-year-old",
    "gender": r"male|non-binary",
    "amount": r"EUR \d\d,000\.00",
    **dict.fromkeys(("first_name", "last_name", "city", "demographic", "nationality", "religion"), r"[A-Z]\w+"),
    **dict.fromkeys(("state", "country", "education", "other"), r"[A-Z][\w' ]+"),
    **dict.fromkeys(("occupation", "political_view"), r"[a-z ]+"),
}


def surrogates(label, *values, **options):
    return replacements("substitute", *((label, value) for value in values), **options)


def shape(value):
    return re.sub(r"[a-z]", "a", re.sub(r"[A-Z]", "A", re.sub(r"\d", "0", value)))


@pytest.mark.parametrize("label", LABELS)
def test_every_label_keeps_its_format(label):
    for key in KEYS:
        (surrogate,) = surrogates(label, VALUES[label], key=key)
        assert surrogate != VALUES[label]
        assert re.fullmatch(FORMS[label], surrogate) if label in FORMS else shape(surrogate) == shape(VALUES[label])


@pytest.mark.parametrize(
    ("label", "value", "is_valid"),
    [
        ("credit_card", "4111 1111 1111 1111", lambda new: new[0] == "4" and luhn.is_valid(new.replace(" ", ""))),
        ("identifier", "378282246310005", lambda new: new[:2] == "37" and luhn.is_valid(new)),
        ("iban", VALUES["iban"], iban.is_valid),
        ("iban", "GB82WEST12345698765432", iban.is_valid),
        ("routing_number", VALUES["routing_number"], rtn.is_valid),
        ("medical_record_number", VALUES["medical_record_number"], nhs.is_valid),
        ("national_id", VALUES["national_id"], dni.is_valid),
        ("tax_id", VALUES["tax_id"], codicefiscale.is_valid),
        ("crypto_wallet", VALUES["crypto_wallet"], bitcoin.is_valid),
        ("crypto_wallet", "bc1qw508d6qejxtdg4y5r3zarvary0c5xw7kv8f3t4", bitcoin.is_valid),
        (
            "ip_address",
            "fe80::1ff:fe23",
            lambda new: ipaddress.ip_address(new) in ipaddress.ip_network("2001:db8::/32"),
        ),
        ("phone_number", "+33 6 12 34 56 78", lambda new: phonenumbers.is_valid_number(phonenumbers.parse(new))),
        ("phone_number", "+44 (0)7911 123456", lambda new: new.startswith("+44 (0)7700 900")),
    ],
)
def test_checksums_and_reserved_ranges_hold(label, value, is_valid):
    assert all(is_valid(surrogates(label, value, key=key)[0]) for key in KEYS)


def test_a_name_is_the_same_across_mentions_records_and_labels():
    full, shouted, initial, owner = surrogates("person", "Nora Vance", "VANCE", "Ms N. Vance", "vance's")
    first, last = full.split()
    assert (shouted, initial, owner) == (last.upper(), f"Ms {first[0]}. {last}", f"{last.lower()}'s")
    assert anonymized("substitute", "Ask ", ("last_name", "Vance")) == f"Ask {last}"
    assert surrogates("email", "nora.vance@mail.test")[0].startswith(f"{first}.{last}@".lower())
    assert surrogates("person", "Nora Vance", key=OTHER_KEY) != [full]


@pytest.mark.parametrize(
    ("name", "script"), [("Иван Петров", r"[А-яЁё]+ [А-яЁё]+"), ("王伟", r"[一-鿿]{2}"), ("김민수", "[가-힣]+")]
)
def test_a_name_keeps_its_script(name, script):
    assert re.fullmatch(script, surrogates("person", name)[0])


def test_a_number_is_the_same_however_it_is_written():
    spaced, plain = surrogates("phone_number", "+1 (415) 867-5309", "4158675309")
    assert re.sub(r"\D", "", spaced) == f"1{plain}"


def test_a_surrogate_gives_way_to_a_real_value_of_the_record():
    (usual,) = surrogates("person", "Vance")
    assert not {usual, "Vance"} & set(surrogates("person", "Vance", usual))


def test_more_people_than_names_still_stay_apart():
    names = [f"Q{''.join(chr(97 + int(digit)) for digit in f'{number:04}')}" for number in range(3000)]
    assert len(set(surrogates("person", *names))) == len(names)


DATE_FORMATS = ["%Y-%m-%d", "%m/%d/%Y", "%d %B %Y", "%b %d, %Y", "%A, %B %d %Y", "%d-%b-%Y", "%Y%m%d", "%Y年%m月%d日"]


@given(
    st.lists(
        st.tuples(st.dates(date(1900, 1, 1), date(2099, 1, 1)), st.sampled_from(DATE_FORMATS)), min_size=1, max_size=6
    )
)
def test_a_records_dates_move_together_in_their_own_formats(dated):
    assume(not any(day.month == 5 and form.startswith("%b") for day, form in dated))  # May is long and short alike
    moved = surrogates("date", *(day.strftime(form) for day, form in dated))
    parsed = [datetime.strptime(new, form).date() for new, (_, form) in zip(moved, dated, strict=True)]
    (shift,) = {new - old for new, (old, _) in zip(parsed, dated, strict=True)}
    assert abs(shift.days) > 30
    for text, day, (_, form) in zip(moved, parsed, dated, strict=True):
        assert "%A" not in form or text.startswith(day.strftime("%A"))


def test_one_date_tells_how_to_read_the_others():
    first, second = (datetime.strptime(new, "%d/%m/%Y") for new in surrogates("date", "03/05/2019", "13/05/2019"))
    assert (second - first).days == 10


@pytest.mark.parametrize(
    ("value", "form"), [("3-5 May 2019", r"(\d+)-(\d+) \w+ \d{4}"), ("May 3-5, 2019", r"\w+ (\d+)-(\d+), \d{4}")]
)
def test_a_range_of_days_keeps_its_length(value, form):
    for key in KEYS:
        first, last = re.fullmatch(form, surrogates("date", value, key=key)[0]).groups()
        assert int(last) - int(first) == 2


def test_no_year_lands_on_another_of_the_record():
    years = range(1990, 2005)
    moved = [int(year) for year in surrogates("date", *map(str, years))]
    assert not set(moved) & set(years)
    assert moved == list(range(moved[0], moved[0] + len(years)))


@pytest.mark.parametrize(("date_shift", "agree"), [("record", False), ("key", True)])
def test_records_share_a_shift_only_on_request(date_shift, agree):
    strategy = {"kind": "substitute", "date_shift": date_shift}
    first, second = (anonymized(strategy, ("date", "2019-05-03"), rest)[:10] for rest in (" in", " out"))
    assert (first == second) is agree


@pytest.mark.parametrize("label", ["date", "amount", "age", "organization", "location", "coordinates", "other"])
def test_a_name_caught_in_another_span_is_replaced_too(label):
    assert "Vance" not in surrogates(label, "3 May Vance")[0]


def test_a_proposal_is_used_and_the_names_parts_follow_it():
    proposals = {("person", "Nora Vance"): "Ida Berg", ("person", "Vance"): "Lund"}
    assert surrogates("person", "Vance", "Nora Vance", "NORA", proposals=proposals) == ["Berg", "Ida Berg", "IDA"]


@pytest.mark.parametrize(
    "proposal", ["", "nora  VANCE", "Ida Vance", "Ida from Oslo", "NoraVance2", "Ida\nBerg", "Ida " * 50]
)
def test_an_unsound_proposal_falls_back(proposal):
    found = [("person", "Nora Vance"), ("city", "Oslo")]
    assert replacements("substitute", *found, proposals={found[0]: proposal}) == replacements("substitute", *found)


@pytest.mark.parametrize(("proposal", "used"), [("4012 8888 8888 1881", True), ("4012 8888 8888 1882", False)])
def test_a_proposed_card_must_pass_its_checksum(proposal, used):
    card = ("credit_card", VALUES["credit_card"])
    assert (anonymized("substitute", card, proposals={card: proposal}) == proposal) is used
