import datetime
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from leakgauge.detect.known.search import CellIndex, SearchedText
from leakgauge.detect.known.spans import is_hidden, with_known_values
from leakgauge.model.document import Cell
from leakgauge.model.spans import Span, SpanIndex


def found(label, value, text):
    mentions = SearchedText(text).mentions([Cell("column", label, value)])
    return [text[one.start : one.end] for one in mentions if one.certain]


FORMS = [
    ("person", "Ingrid Voskuijlen", "Ingrid rang, then VOSKUIJLEN wrote.", ["Ingrid", "VOSKUIJLEN"]),
    ("person", "Ingrid Voskuijlen", "Signed I. Voskuijlen and Ingrid V.", ["I. Voskuijlen", "Ingrid V"]),
    ("person", "Ingrid Voskuijlen", "VOSKUIJLEN, INGRID", ["VOSKUIJLEN, INGRID"]),
    ("person", "Ingrid Voskuijlen", "login ivoskuijlen", ["ivoskuijlen"]),
    ("person", "Jörg Weißbach", "Joerg Weissbach, or jorg weissbach", ["Joerg Weissbach", "jorg weissbach"]),
    ("person", "Piet van der Berg", "van der Berg drove the van", ["van der Berg"]),
    ("person", "Seán O'Brien", "Sean, O’Brien", ["Sean", "O’Brien"]),
    ("person", "王小明", "小明今天来了", ["小明"]),
    ("date_of_birth", "1972-05-09", "9 May 1972, 09.05.72 or 5/9/1972", ["9 May 1972", "09.05.72", "5/9/1972"]),
    ("date_of_birth", "1972-05-09", "am 9. Mai 1972, nicht am 9. Mai 1973", ["9. Mai 1972"]),
    ("phone_number", "+44 20 7946 0321", "ring 020 7946 0321 or 442079460321", ["020 7946 0321", "442079460321"]),
    ("email", "k.oduya7@example.org", "user k.oduya7, K.Oduya7@Example.org", ["k.oduya7", "K.Oduya7@Example.org"]),
    ("email", "k.oduya7@example.org; t.ferro@example.org", "t.ferro or k.oduya7", ["t.ferro", "k.oduya7"]),
    ("phone_number", "0171 2345678 / 030 9876543", "try (030) 987 6543", ["(030) 987 6543"]),
    ("phone_number", "31612345678", "bel 06-12345678 of +31 6 1234 5678", ["06-12345678", "+31 6 1234 5678"]),
    ("customer_id", "4711.0", "about 4711", ["4711"]),
    ("email", "info@example.org", "more info soon", []),
    ("customer_id", "CU-004417", "see cu004417, not 1004417", ["cu004417"]),
    ("state", "NJ", "We left NJ in June.", ["NJ"]),
    ("state", "OR", "Tea or coffee?", []),
    ("identifier", "IV", "It is stage IV.", []),
    ("organization", "zentrix", "It is a zentrix laptop.", ["zentrix"]),
    ("age", "41", "41 parcels", []),
    ("person", "n/a", "Reply: n/a", []),
]


@pytest.mark.parametrize(("label", "value", "text", "written"), FORMS)
def test_a_value_is_found_as_people_write_it(label, value, text, written):
    assert found(label, value, text) == written


@pytest.mark.parametrize(("label", "value", "text"), [one[:3] for one in FORMS if one[3]])
def test_the_index_of_a_subject_with_many_values_loses_no_form(label, value, text):
    assert CellIndex([Cell("column", label, value)]).candidates(SearchedText(text))


@pytest.mark.parametrize(
    ("value", "text", "written"),
    [
        ("Hope Marsh", "I hope that Hope gets it.", ["Hope"]),
        ("Hope Marsh", "Hope you are well.", []),
        ("Hope Marsh", "hi hope, it is fixed", ["hope"]),
        ("Will Stone", "Will you tell Will? He will wait.", ["Will"]),
        ("Will Stone", "will stone here", ["will stone"]),
        ("Rose Field", "Rose I told you so.", ["Rose"]),
        ("May Chen", "May rang on 3 May.", ["May"]),
    ],
)
def test_a_name_that_is_also_a_word_is_found_where_it_is_the_name(value, text, written):
    assert found("person", value, text) == written


def test_a_name_in_two_columns_is_found_with_an_initial_and_as_a_login():
    text = "W. Summer, alias wsummer. He will come in summer."
    mentions = SearchedText(text).mentions([Cell("first", "first_name", "Will"), Cell("last", "last_name", "Summer")])
    sure = [(text[one.start : one.end], one.cell.column) for one in mentions if one.certain]
    assert sure == [("W", "first"), ("Summer", "last"), ("wsummer", "last")]


@given(
    st.dates(datetime.date(1900, 1, 1), datetime.date(2030, 1, 1)),
    st.sampled_from(["%d/%m/%Y", "%m/%d/%y", "%Y%m%d", "%d %B %Y", "%b %d, %Y", "%d.%m.%Y", "%d-%b-%y"]),
)
def test_a_date_is_found_whole_in_any_usual_format(day, form):
    assert found("date_of_birth", day.isoformat(), f"Born {day:{form}} abroad") == [f"{day:{form}}"]


WORDS = st.sampled_from(["Ingrid", "Voskuijlen", "I.", "Dr", "Anna", "Street", "called", "7", ",", "é", "\n", "王"])


@given(st.lists(WORDS, max_size=12).map(" ".join), st.lists(st.integers(0, 80), unique=True, max_size=6))
def test_every_sure_mention_ends_up_masked_whatever_was_detected(text, edges):
    edges = sorted(edge for edge in edges if edge <= len(text))
    detected = [Span(start, end, "location") for start, end in zip(edges[::2], edges[1::2], strict=False)]
    known = SearchedText(text).mentions([Cell("name", "person", "Ingrid Voskuijlen")])
    spans = with_known_values(text, detected, known)

    assert all(one.end <= other.start for one, other in pairwise(spans))
    masks = SpanIndex(spans)
    assert all(is_hidden(text, Span(one.start, one.end, ""), masks) for one in known if one.certain)
