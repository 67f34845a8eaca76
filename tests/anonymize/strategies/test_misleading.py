import pytest

from leakgauge.text.ages import read_age
from leakgauge.text.regions import is_zip_of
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


@pytest.mark.parametrize("pieces", [("患者", ("person", "王"), "小明入院"), ("患者王小", ("person", "明"), "。")])
def test_one_character_of_a_chinese_name_does_not_pass_for_a_made_up_name(pieces):
    assert anonymized("substitute", *pieces) == f"{pieces[0]}[PERSON]{pieces[2]}"


@pytest.mark.parametrize("rest", [("先生来了",), (("first_name", "小明"), "入院"), (",", ("person", "王小明"), "入院")])
def test_a_chinese_surname_on_its_own_gets_a_surrogate(rest):
    assert not {*"王["} & {*anonymized("substitute", "请", ("last_name", "王"), *rest)}


def test_an_age_beside_a_date_of_birth_stays_within_two_years():
    for key in KEYS:
        age, _ = replacements("substitute", ("age", "47"), ("date_of_birth", "1977-11-02"), key=key)
        assert age in ("45", "46", "48", "49")


def test_a_zip_code_stays_in_its_state():
    for key in KEYS:
        assert is_zip_of(*replacements("substitute", ("state", "Illinois"), ("postcode", "62704"), key=key))
        assert is_zip_of(*replacements("substitute", ("location", "IL 62704"), key=key)[0].split())


def test_a_date_with_spaces_after_its_dots_moves_with_the_others():
    spaced, plain = replacements("substitute", ("date", "8. 11. 2014"), ("date", "8.11.2014"))
    assert spaced.replace(" ", "") == plain
