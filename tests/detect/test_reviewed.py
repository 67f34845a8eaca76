import pickle

import pytest

from leakgauge.detect.reviewed import Correction, Corrections, context_of
from leakgauge.model.spans import Span
from support.scoring import outcome, placed


def here(text, value, *, harmless):
    return Correction(value, "person", harmless, context_of(text, *placed(text, [(value,)])[0]))


def everywhere(value, *, harmless):
    return Correction(value, "person", harmless, None)


def masked(corrections, text, *values):
    masks = [Span(*place, "person") for place in placed(text, [(value,) for value in values])]
    return [
        text[one.start : one.end] for one in pickle.loads(pickle.dumps(Corrections(corrections))).correct(text, masks)
    ]


def test_a_leaked_value_is_masked_as_a_whole_word_in_any_case():
    assert masked([everywhere("Zorvath", harmless=False)], "ZORVATH met Zorvathson and zorvath") == [
        "ZORVATH",
        "zorvath",
    ]


@pytest.mark.parametrize(("text", "left"), [("May", []), ("May called", ["May"]), ("Ask May", ["May"])])
def test_a_harmless_place_unmasks_no_other(text, left):
    assert masked([here("May", "May", harmless=True)], text, "May") == left


@pytest.mark.parametrize(
    ("masks", "left"),
    [(["Paris"], []), (["Paris Hilton"], ["Paris Hilton"]), (["Paris", "Hilton"], ["Paris", "Hilton"])],
)
def test_a_harmless_value_unmasks_no_part_of_a_name(masks, left):
    assert masked([everywhere("Paris", harmless=True)], "Paris Hilton came", *masks) == left


def test_only_the_harmless_part_of_a_mask_is_freed():
    assert masked([here("Dear Nora Vance", "Dear", harmless=True)], "Dear Nora Vance", "Dear Nora Vance") == [
        "Nora Vance"
    ]


def test_a_place_outranks_a_value_and_a_later_decision_an_earlier():
    text = "Hope came. All Hope was lost."
    assert masked([here(text, "Hope", harmless=True), everywhere("Hope", harmless=False)], text) == ["Hope"]
    assert masked([here(text, "Hope", harmless=False), everywhere("Hope", harmless=True)], text, "Hope") == ["Hope"]
    assert masked([everywhere("Hope", harmless=False), everywhere("Hope", harmless=True)], text, "Hope") == []


def test_a_flag_goes_only_from_the_harmless_place():
    text = "Kestrel printers are sold by Kestrel."
    coverage = outcome(text, seen=[("Kestrel", "person")]).coverage
    (leak,) = Corrections([here(text, "Kestrel", harmless=True)]).unflag(text, coverage).leaks
    assert leak.occurrences == ((29, 36),)
    assert Corrections([everywhere("Kestrel", harmless=True)]).unflag(text, coverage).leaks == []
