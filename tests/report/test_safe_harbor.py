from leakgauge.report.safe_harbor import safe_harbor_rows
from support.reports import clean, unjudged
from support.runs import run_of
from support.scoring import outcome


def rows(outcomes, **setup):
    return {row.letter: row for row in safe_harbor_rows(run_of(outcomes, setup={"policy": "hipaa", **setup}).metrics)}


def test_another_policy_has_no_rows():
    assert safe_harbor_rows(run_of([clean()]).metrics) == []


def test_each_label_counts_in_one_category():
    values = [("Nora", "first_name"), ("Boston", "location"), ("5550100", "fax_number"), ("X99", "other")]
    found = rows([outcome("Nora Boston 5550100 X99", None, values[:3], values)])
    counts = {letter: (row.detected, row.leaked) for letter, row in found.items() if row.detected or row.leaked}
    assert counts == {"A": (1, 0), "B": (1, 0), "E": (1, 0), "R": (0, 1)}


def test_what_nothing_looked_for_is_not_counted_as_zero():
    narrowed = rows([clean()], labels=["person", "city", "email"], unjudged_labels=["email"])
    assert [narrowed[letter].in_scope for letter in "ABG"] == ["Yes", "In part", "No"]
    assert [narrowed[letter].leaked for letter in "AFG"] == [0, None, None]
    assert narrowed["F"].notes == ["The judge cannot see: email."]
    assert {row.leaked for row in rows([unjudged()]).values()} == {None}
