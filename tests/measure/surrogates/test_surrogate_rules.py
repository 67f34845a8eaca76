import pytest

from leakgauge.measure.surrogates.rules import apply_rules
from leakgauge.model.outcomes import Pair

NAME, BORN = ("person", "Mary Vance", "Susan Cole"), ("date_of_birth", "1977-11-02", "1978-01-05")
DAY = ("date", "2020-03-01", "2020-05-01")


def verdicts(rule, *pairs):
    return [one.passed for one in apply_rules([Pair(*pair) for pair in pairs]) if one.check == rule]


@pytest.mark.parametrize(
    ("rule", "others", "label", "value", "good", "bad"),
    [
        ("type", [], "date", "2020-02-03", "2020-03-30", "2020-02-30"),
        ("type", [], "credit_card", "4111111111111111", "5555555555554444", "5555555555554445"),
        ("type", [], "email", "a@b.org", "c@example.org", "[EMAIL]"),
        ("type", [], "age", "93", "90+", "88"),
        ("gender", [], "person", "Mary Vance", "Susan Cole", "Robert Cole"),
        ("form", [], "identifier", "AB-1234", "XY-9876", "XY9876"),
        ("form", [], "date", "3 May 2020", "9 July 2020", "2020-07-09"),
        ("form", [], "person", "王小明", "李大文", "Lee"),
        ("distinct_values", [NAME], "person", "Ann Berg", "Eva Holt", "Susan Cole"),
        ("name_parts", [NAME], "person", "Mrs Vance", "Mrs Cole", "Mrs Holt"),
        ("name_and_email", [NAME], "email", "m.vance@b.org", "s.cole@example.org", "e.holt@example.org"),
        ("date_order", [DAY], "date", "2020-03-05", "2020-06-01", "2020-04-01"),
        ("date_intervals", [DAY], "date", "2020-03-05", "2020-05-05", "2020-05-06"),
        ("age_and_birth_date", [BORN], "age", "47", "48", "52"),
        ("state_and_postcode", [("state", "Illinois", "Texas")], "postcode", "62704", "75001", "10001"),
    ],
)
def test_a_rule_tells_a_good_surrogate_from_a_bad_one(rule, others, label, value, good, bad):
    assert [verdicts(rule, *others, (label, value, one))[-1] for one in (good, bad)] == [True, False]


@pytest.mark.parametrize(
    ("rule", "pair"),
    [
        ("type", ("city", "Zwolle", "Qqq")),
        ("gender", ("person", "Xqz Vance", "Susan Cole")),
        ("distinct_values", NAME),
        ("date_order", DAY),
    ],
)
def test_a_rule_that_cannot_tell_gives_no_pass(rule, pair):
    assert verdicts(rule, pair) == []


@pytest.mark.parametrize("rule", ["date_order", "date_intervals"])
def test_dates_that_were_each_read_their_own_way_do_not_pass(rule):
    assert verdicts(rule, ("date", "28/04/2019", "07/06/2019"), ("date", "03/05/2019", "04/14/2019")) == [False]


def test_dates_are_checked_in_their_columns_order():
    moved_month_first = [("date", "01/02/2019", "02/03/2019"), ("date", "02/02/2019", "03/06/2019")]
    assert verdicts("date_intervals", *((*one, False) for one in moved_month_first)) == [True]
    assert verdicts("date_intervals", *((*one, True) for one in moved_month_first)) == [False]
