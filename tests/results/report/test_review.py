import json
import re
from dataclasses import replace

from hypothesis import given
from hypothesis import strategies as st

from leakgauge.results.report.cards import LONGEST_TEXT, describe_card
from leakgauge.results.report.worst import WorstRecords
from support.reports import NORA, clean, failed, leaky, line_of, repaired, unjudged, write_reports
from support.scoring import outcome


def cards_in(folder):
    page = (folder / "review.html").read_text(encoding="utf-8")
    return json.loads(re.search(r'id="cards">(.*?)</script>', page, re.DOTALL)[1])


def pieces(one):
    return describe_card(line_of(one))["pieces"]


def test_records_come_worst_first(tmp_path):
    withheld = replace(clean(6), needs_human_review=True)
    outcomes = [clean(0), leaky(1), outcome("Hello", key=2), leaky(3, leaks=2), unjudged(4), failed(5), withheld]
    assert [(card["id"], *card["states"]) for card in cards_in(write_reports(tmp_path, outcomes))] == [
        ("id-5", "failed"),
        ("id-4", "unjudged"),
        ("id-3", "leaks"),
        ("id-1", "leaks"),
        ("id-6", "withheld", "no_leak"),
        ("id-2", "not_sampled"),
        ("id-0", "no_leak"),
    ]


def test_a_repaired_value_is_shown_as_masked_and_is_no_leak(tmp_path):
    left, fixed = cards_in(write_reports(tmp_path, [repaired(leaky(0, leaks=3)), leaky(1)]))
    assert (left["id"], fixed["states"], fixed["leak_count"]) == ("id-1", ["repaired"], 0)
    assert fixed["pieces"][0] == ["Namea", "entity", "person"]


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(1, 40))), st.integers(1, 8))
def test_what_is_kept_is_the_longest_run_of_the_worst_that_fits(records, most):
    worst = WorstRecords(most_records=most, most_bytes=100)
    for offset, (leaks, size) in enumerate(records):
        worst.add(line_of(clean()) | {"leaked_entities": [{}] * leaks}, offset, size)
    expected = sorted(range(len(records)), key=lambda offset: -records[offset][0])[:most]
    while sum(records[offset][1] for offset in expected) > 100:
        expected.pop()
    assert worst.offsets() == expected
    assert worst.totals.total() == len(records)


def test_a_page_that_leaves_records_out_says_so(tmp_path):
    outcomes = [outcome("word " * 50_000, key=key) for key in range(45)] + [leaky(45)]
    assert cards_in(write_reports(tmp_path, outcomes))[0]["id"] == "id-45"
    assert "the worst 40 of 46 records" in (tmp_path / "review.html").read_text(encoding="utf-8")


def test_offsets_count_code_points():
    assert pieces(outcome("😀😀 Nora 𝒳", None, NORA)) == [["😀😀 "], ["Nora", "entity", "person"], [" 𝒳"]]


def test_only_the_exposed_part_of_a_value_is_marked_as_leaked():
    marked = pieces(outcome("Nora Quist", None, NORA, [("Nora Quist", "person")]))
    assert [piece[:2] for piece in marked] == [["Nora", "entity"], [" Quist", "leak"]]


def test_a_detected_value_that_survives_a_rewrite_is_marked_as_leaked():
    assert pieces(outcome("Nora", None, NORA, NORA, rewritten=True, anonymized_text="Hi Nora"))[0][1] == "leak"


def test_a_very_long_record_is_shortened_around_its_leaks():
    filler = "word " * LONGEST_TEXT
    marked = pieces(outcome(f"{filler}Nora {filler}", None, (), NORA))
    assert [piece[1] for piece in marked if piece[1:]] == ["gap", "leak", "gap"]
    assert sum(len(piece[0]) for piece in marked) < LONGEST_TEXT


def test_control_characters_are_spelled_out_and_markup_cannot_end_the_data(tmp_path):
    (card,) = cards_in(write_reports(tmp_path, [outcome("</script><!--\x00\x1b\u202e\r\nend")]))
    assert card["pieces"] == [["</script><!--\\x00\\x1b\\u202e\nend"]]
