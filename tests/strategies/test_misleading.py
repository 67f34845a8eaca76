import pytest

from leakgauge.text.ages import read_age
from support.replacing import anonymized, replacements

KEYS = [bytes([number]) * 32 for number in range(12)]


@pytest.mark.parametrize(
    ("template", "held", "new"),
    [
        ("[{LABEL}_{number}]", "[EMAIL_1] [email_3] [PERSON_2] ", "[EMAIL_2][EMAIL_4]"),
        ("<{number}>", "<1> <2> ", "<3><4>"),
        ("{label}{number}", "email1 email12 ", "email2email3"),
        ("{number}-{number}", "1-1 2-3 ", "2-23-3"),
    ],
)
def test_a_placeholder_that_the_text_holds_is_not_given_out_again(template, held, new):
    strategy = {"kind": "placeholder", "template": template}
    assert anonymized(strategy, held, ("email", "a@b.org"), ("email", "c@d.org")) == held + new


@pytest.mark.parametrize(
    ("value", "new"), [("93", "90+"), ("90", "90+"), ("aged 101", "aged 90+"), ("ninety-three", "90+")]
)
def test_an_age_over_89_becomes_90_plus(value, new):
    assert replacements("substitute", ("age", value)) == [new]


@pytest.mark.parametrize(("value", "low", "high"), [("89", 80, 89), ("seventeen", 1, 17), ("eighty-eight", 70, 89)])
def test_an_age_stays_on_its_side_of_18_and_of_90(value, low, high):
    assert all(low <= read_age(replacements("substitute", ("age", value), key=key)[0]) <= high for key in KEYS)
