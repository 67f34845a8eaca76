import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from leakgauge.measure.audit.recover import recover_spans
from support.other_tools import STYLES, anonymize, presidio_records, recovery
from support.replacing import anonymized, compose

TEXT = "Please ask Nora Vance to call 415-867-5309 before the end of the day."


def recovered(original, output):
    spans = recover_spans(original, output)
    return spans and [original[span.start : span.end] for span in spans]


@pytest.mark.parametrize(
    ("name", "phone", "labels"),
    [
        ("<PERSON>", "<PHONE_NUMBER>", ["person", "phone_number"]),
        ("[REDACTED_NAME]", "{{phone_2}}", ["person", "phone_number"]),
        ("PERSON_1", "[**Phone 12**]", ["person", "phone_number"]),
        ("[REDACTED]", "<LOYALTY_TIER>", ["other", "other"]),
        ("**** *****", "XXX-XXX-XXXX", ["other", "other"]),
        ("█", "9f86d081884c7d659a2feaa0c55ad015", ["other", "other"]),
        ("Emily Hart", "202-555-0143", ["other", "other"]),
        ("<PERSON>", "202-555-0143", ["person", "other"]),
        ("", "", ["other", "other"]),
    ],
)
def test_replacements_are_recovered_with_the_labels_they_name(name, phone, labels):
    output = f"Please ask {name} to call {phone} before the end of the day."
    assert recovered(TEXT, output) == ["Nora Vance", "415-867-5309"]
    assert [span.label for span in recover_spans(TEXT, output)] == labels


@pytest.mark.parametrize("strategy", ["redact", "placeholder", "mask", "hash", "substitute", "encrypt"])
def test_our_own_output_aligns(strategy):
    pieces = ["Ask ", ("person", "Nora Vance"), " in ", ("city", "Oslo"), " today."]
    assert recovered(compose(*pieces)[0], anonymized(strategy, *pieces)) == ["Nora Vance", "Oslo"]


@pytest.mark.parametrize(
    ("original", "output", "gone"),
    [
        ("Card 4111111111111234.", "Card ************1234.", ["411111111111"]),
        ("Card 4111111111111234.", "Card XXXX1234.", ["411111111111"]),
        ("Card 4111111111111234.", "Card [CARD_1234].", ["411111111111"]),
        ("Ask Nora Vance now", "Ask N*** V*** now", ["ora", "ance"]),
        ("Ask Nora Vance now", "Ask <PERSON> VANCE now", ["Nora"]),
        ("Ask Nora Vance now", "Ask [NORA] [PERSON] now", ["Vance"]),
        ("Ask Nora Vance now", "Ask <Nora Vance, person> now", []),
        ("Ask Nora Vance now", "Ask <PERSON: Nora Vance> now", []),
        ("Ask Nora Vance now", "Ask Vance, Nora now", []),
        ("Ask Nora Vance now", "Ask NoraVance now", []),
        ("Ask the doctor now", "Ask the [doctor] now", []),
        ("Ask Nora to call me soon", "Ask <PERSON> to call me soon, Nora", []),
        ("At 47 she left the firm for good", "At <AGE> she left the firm for good, aged 47", []),
        ("Ask Müller and José", unicodedata.normalize("NFD", "ask müller and jose"), []),
        ("Mail nora_vance today", "Mail <PERSON>_vance today", ["nora"]),
        ("In the 1990s he left", "In the s he left", ["1990"]),
        ("Seen (phone: 5550143) today", "Seen (phone: ) today", ["5550143"]),
        ("Use <PERSON> for *Nora*", "Use <PERSON> for *<PERSON>*", ["Nora"]),
        ("Of the Hague the court said", "Of  the court said", ["the Hague"]),
        ("请联系王伟先生", "请联系<PERSON>先生", ["王伟"]),
        ("Nora Vance", "<PERSON>", ["Nora Vance"]),
        ("Nora Vance", "", ["Nora Vance"]),
        ("", "", []),
    ],
)
def test_text_still_standing_is_not_reported(original, output, gone):
    assert recovered(original, output) == gone


@pytest.mark.parametrize(
    "output",
    [
        "Someone should get in touch with a colleague by phone today.",
        "Before the day is over, [PERSON_1] is meant to ring a certain number.",
        "Bitte rufen Sie heute noch an.",
        "请在今天结束前打电话。",
    ],
)
def test_a_rewrite_does_not_align(output):
    assert recover_spans(TEXT, output) is None


@given(
    st.lists(st.tuples(st.sampled_from(["Ann", "and", "Bo,", "12", "the"]), st.booleans()), max_size=30), st.randoms()
)
def test_no_more_of_a_word_is_reported_than_is_gone(words, random):
    original = " ".join(word for word, _ in words)
    output = " ".join(random.choice(["<PERSON>", "", "***", "Zed"]) if hide else word for word, hide in words)
    gone = " ".join(recovered(original, output) or [])
    for word in ("Ann", "and", "Bo", "12", "the"):
        assert gone.count(word) <= original.count(word) - output.count(word)


@given(st.text(max_size=40), st.text(max_size=40), st.text(max_size=20))
def test_spans_are_sorted_disjoint_and_inside_the_text(first, second, common):
    original = first + common + second
    spans = recover_spans(original, second + common + "<PERSON>") or []
    edges = [0, *(edge for span in spans for edge in (span.start, span.end)), len(original)]
    assert edges == sorted(edges)


@pytest.mark.parametrize("name", ["<PERSON>", "", "Emily Rose Hart"])
def test_a_long_text_that_repeats_itself_keeps_count(name):
    line = "Please call {} about the bill. "
    assert recovered(line.format("Nora Vance") * 2000, line.format(name) * 2000) == ["Nora Vance"] * 2000


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("name", ["tab_dev", "asq_dev", "kiji_dev"])
def test_presidios_replacements_are_recovered(shared, name, style):
    counts = [
        recovery(text, spans, anonymize(text, spans, style), style) for text, spans in presidio_records(shared, name)
    ]
    replaced, found, invented = map(sum, zip(*counts, strict=True))
    assert found / replaced >= 0.99
    # Presidio cuts ".biz" after the i, and nothing shows that the z is not the last letter of the surrogate.
    assert invented <= (0.001 * replaced if style == "surrogate" else 0)
