import json
import re
from dataclasses import replace

from hypothesis import given
from hypothesis import strategies as st

from leakgauge.report.lines import read_lines
from leakgauge.report.places import flags_of
from leakgauge.report.private import WorstRecords, describe_card
from support.release import RELEASE
from support.reports import NORA, clean, failed, leaky, line_of, repaired, unjudged, write_reports
from support.scoring import outcome, with_output


def cards_in(folder):
    page = (folder / "review.html").read_text(encoding="utf-8")
    return json.loads(re.search(r'id="cards">(.*?)</script>', page, re.DOTALL)[1])


def pieces(one):
    return [piece for original, _ in describe_card(line_of(one))["rows"] for piece in original]


def text_of(pieces):
    return "".join(piece[0] for piece in pieces)


def test_records_come_worst_first(tmp_path):
    withheld = with_output(clean(6), needs_human_review=True)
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
    assert fixed["rows"][0][0][0] == ["Namea", "entity", "person"]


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
    outcomes = [replace(clean(key), ratings={"x" * 250_000: 1}) for key in range(45)] + [leaky(45)]
    assert cards_in(write_reports(tmp_path, outcomes))[0]["id"] == "id-45"
    assert "the worst 40 of 46 records" in (tmp_path / "review.html").read_text(encoding="utf-8")


def test_offsets_count_code_points():
    assert pieces(outcome("😀😀 Nora 𝒳", None, NORA)) == [["😀😀 "], ["Nora", "entity", "person"], [" 𝒳"]]


def test_only_the_exposed_part_of_a_value_is_marked_as_leaked():
    marked = pieces(outcome("Nora Quist", None, NORA, [("Nora Quist", "person")]))
    assert [piece[:2] for piece in marked] == [["Nora", "entity"], [" Quist", "leak"]]


def test_a_detected_value_that_survives_a_rewrite_is_marked_as_leaked():
    assert pieces(outcome("Nora", None, NORA, NORA, rewritten=True, anonymized_text="Hi Nora"))[0][1] == "leak"


def test_a_leak_deep_in_a_long_record_has_a_snippet_that_leads_to_it():
    filler = "Some words. " * 5_000
    one = outcome(f"{filler}Nora Quist came. {filler}", None, NORA, [("Nora Quist", "person")])
    card = describe_card(line_of(one))
    ((row, piece),) = (leak["place"] for leak in card["leaks"])
    assert card["rows"][row][0][piece][:2] == [" Quist", "leak"]
    assert [piece[:2] for piece in card["leaks"][0]["pieces"] if piece[1:]] == [["Nora", "entity"], [" Quist", "leak"]]
    assert text_of(pieces(one)) == one.document.text


@given(st.lists(st.sampled_from(["Nora", " ", " wrote. ", "word " * 30]), min_size=1, max_size=40), st.booleans())
def test_each_passage_stands_beside_its_own_output_and_none_of_it_is_lost(parts, rewritten):
    text = "".join(parts)
    spans, output = [(*match.span(), "person") for match in re.finditer("Nora", text)], text.replace("Nora", "[NAME]")
    rows = describe_card(line_of(outcome(text, None, spans, anonymized_text=output, rewritten=rewritten)))["rows"]
    assert "".join(text_of(after) for _, after in rows) == output
    assert rewritten or all(text_of(before).replace("Nora", "[NAME]") == text_of(after) for before, after in rows)


def test_the_direction_is_that_of_most_of_the_text():
    assert describe_card(line_of(outcome("Nora قالت إنها ستتصل غدا")))["direction"] == "rtl"


def test_control_characters_are_spelled_out_and_markup_cannot_end_the_data(tmp_path):
    (card,) = cards_in(write_reports(tmp_path, [outcome("</script><!--\x00\x1b\u202e\r\nend")]))
    assert card["rows"][0][0] == [["</script><!--\\x00\\x1b\\u202e\nend"]]


def test_a_leak_in_a_line_from_before_the_doubts_is_still_flagged():
    first = next(read_lines(RELEASE / "audit/careless/private/records.jsonl"))
    assert (first["doubts"], first["leaked_entities"][0]["probability"]) == (None, None)
    assert [first["text"][one.start : one.end] for one in flags_of(first)] == ["Nora Vance"]
