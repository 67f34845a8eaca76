import re

import pytest

from leakgauge import Span
from leakgauge.detect.corrections.look_alikes import relabel_other_dates
from leakgauge.text.view import NormalizedView
from support.detection import detect, remarked

BIRTH, OTHER = "date_of_birth", "date"


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        ("DOB 12/03/1980, expires 12/03/2030", [BIRTH, OTHER]),
        ("Expiry date: 12/03/2030, DOB 12/03/1980", [OTHER, BIRTH]),
        ("Geboren am 3.4.1985, gültig bis 5.6.2027", [BIRTH, OTHER]),
        ("DOB 3/4/1985, admitted 6/5/2021, discharged 9/5/2021", [BIRTH, OTHER, OTHER]),
        ("Date of birth: 3/4/1985\nIssued: 6/5/2021", [BIRTH, OTHER]),
        ("Twins, born 3/5/2015 and 4/5/2015", [BIRTH, BIRTH]),
        ("Born 3/5/1980, his wife born 4/5/1982", [BIRTH, BIRTH]),
        ("Born: Ann 3/5/1980, Ann 4/5/1982", [BIRTH, BIRTH]),
        ("dob\n3/5/1980\n4/5/1982", [BIRTH, BIRTH]),
    ],
)
def test_a_birth_cue_announces_one_date(text, labels):
    found = re.finditer(r"Ann|\d+[/.]\d+[/.]\d+", text)
    guessed = [Span(*one.span(), "person" if one[0] == "Ann" else BIRTH) for one in found]
    corrected = relabel_other_dates(NormalizedView(text), guessed)
    assert [span.label for span in corrected if span.label != "person"] == labels


def test_the_bundled_model_tells_an_expiry_date_from_the_birth_date_beside_it():
    spans = detect("Date of birth: 14 March 1980\nExpiry: 14 March 2030", detector="default", entity_labels=[BIRTH])
    assert [span.label for span in spans] == [BIRTH, OTHER]


@pytest.mark.parametrize("age", ["ninety-three", "ninety three"])
def test_an_age_over_89_in_words_is_found_whole(age):
    text = f"She is {age} years old"
    assert [text[span.start : span.end] for span in detect(text, detector="default")] == [age]


def test_an_expiry_date_is_no_card_number():
    marked = "Card expires «date:12/08/2027»"
    assert remarked(marked) == marked
