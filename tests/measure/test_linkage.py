import json
import random
from dataclasses import replace

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from leakgauge.measure.gates import check_bound
from leakgauge.measure.linkage.sample import MOST_PEOPLE
from leakgauge.measure.linkage.step import Attack, link_people
from leakgauge.model.document import Anonymized, Document
from leakgauge.model.outcomes import Outcome
from leakgauge.report.verdict import assess
from support.runs import corpus, run_of

FILLER = "we spoke about the order and agreed to wait"


def record(row, text, output=None, subject=0, **fields):
    document = Document(row, row, str(row), text, subject_row=subject)
    return Outcome(document, anonymized=Anonymized(text if output is None else output, **fields))


def note(name):
    return f"{name} {FILLER} {FILLER} {name}"


def notes(hide=str, people=30, **fields):
    return [record(row, note(f"name{row}"), note(hide(f"name{row}")), **fields) for row in range(1, people + 1)]


def test_a_name_in_both_halves_gives_everyone_away_and_is_listed():
    attack = link_people(notes())
    assert (attack.linkage.rate, attack.linkage.before, attack.linkage.people) == (1, 1, 30)
    assert {(one.rows, one.words) for one in attack.at_risk} == {((row,), (f"name{row}",)) for row in range(1, 31)}


def test_outputs_that_look_alike_read_as_chance():
    attack = link_people(notes(lambda _: "[PERSON]"))
    assert attack.linkage.rate == pytest.approx(attack.linkage.chance)
    assert (attack.linkage.before, attack.at_risk) == (1, ())


def test_a_pseudonym_that_recurs_counts_among_words_shared_by_chance():
    luck, outcomes = random.Random(0), []
    for row in range(1, 201):
        words, person = " ".join(f"w{luck.randrange(1500)}" for _ in range(60)), row % 100 + 1
        outcomes.append(record(row, f"name{person} {words}", f"[PERSON_{person:x}f] {words}", subject=person))
    attack = link_people(outcomes)
    assert (attack.linkage.rate, attack.linkage.before, attack.linkage.people) == (1, 1, 100)
    assert all(one.stand_ins and one.rows[0] > 100 for one in attack.at_risk)


def test_an_output_that_shrank_is_cut_where_the_original_is():
    def pair(row):
        first = " ".join(f"a{row}x{number}" for number in range(12))
        return f"{first} {FILLER} b{row} c{row} d{row}", f"{first} we [GONE]"

    linkage = link_people(record(row, *pair(row)) for row in range(1, 31)).linkage
    assert linkage.rate == pytest.approx(linkage.chance)


def test_json_is_read_without_its_escapes_and_chinese_without_spaces():
    names = [chr(0x4E00 + 2 * row) + chr(0x4E01 + 2 * row) for row in range(30)]
    texts = [json.dumps({"note": f"{name}我们谈了订单并同意等待我们谈了订单并同意等待{name}"}) for name in names]
    attack = link_people(record(row, text) for row, text in enumerate(texts, 1))
    assert all(names[one.rows[0] - 1] in one.words for one in attack.at_risk)
    assert attack.linkage.rate == 1


def test_copies_of_a_row_do_not_hide_it():
    copies = [record(row, note(f"name{row % 30}")) for row in range(1, 301)]
    assert link_people(copies).linkage == link_people(notes()).linkage


def test_short_failed_and_withheld_records_leave_the_rate_null_with_a_reason():
    short = [record(row, f"call name{row}") for row in range(1, 31)]
    withheld = notes(needs_human_review=True)
    for outcomes in ([], short, [replace(one, anonymized=None) for one in notes()], withheld):
        linkage = link_people(outcomes).linkage
        assert linkage.rate is None
        assert "needs 20 people" in linkage.reason
    assert link_people(withheld, is_audit=True).linkage.rate == 1


def test_a_long_output_is_read_no_further_than_its_original():
    def text(row):
        return f"name{row} {'so it is ' * 1700} name{row}"

    linkage = link_people(record(row, text(row)) for row in range(1, 21)).linkage
    assert linkage.rate == linkage.before


def test_people_who_tie_with_one_other_are_listed_too():
    attack = link_people(record(row, f"{note(f'name{row % 15}')}{'!' * row}") for row in range(1, 31))
    assert attack.linkage.rate == 0.5
    assert [one.lead for one in attack.at_risk] == [0] * 30


@pytest.mark.parametrize(("has_subjects", "unit"), [(False, "records"), (True, "people")])
def test_the_verdict_speaks_of_people_only_where_there_are_subjects(has_subjects, unit):
    outcomes = [record(row, note(f"name{row}"), subject=row * has_subjects) for row in range(1, 31)]
    verdict = assess(run_of(corpus(5)).metrics.with_risk(linkage=link_people(outcomes).linkage))
    assert f"each of 30 {unit}" in verdict.statements["Linkage"]
    assert ("Only the texts were attacked" in verdict.statements["Linkage"]) is has_subjects
    assert any(f"Of the {unit} that were tried" in one for one in verdict.reservations)


def test_the_sample_is_bounded_and_the_same_in_any_order():
    outcomes = notes(people=MOST_PEOPLE + 200)
    attack = link_people(outcomes)
    assert attack.linkage.people == MOST_PEOPLE
    assert attack == link_people(reversed(outcomes))


def test_the_interval_holds_chance_where_the_halves_are_unrelated():
    def holds(luck):
        texts = (" ".join(f"w{luck.randrange(400)}" for _ in range(40)) for _ in range(40))
        linkage = link_people(record(row, text) for row, text in enumerate(texts, 1)).linkage
        return linkage.interval[0] <= linkage.chance <= linkage.interval[1]

    assert sum(holds(random.Random(number)) for number in range(40)) >= 38


@seed(1)
@settings(max_examples=25, deadline=None)
@given(st.lists(st.tuples(st.text(), st.text()), min_size=20, max_size=25))
def test_any_output_has_a_rate_inside_its_interval(pairs):
    outcomes = [record(row, f"{note(row)} {text}", output) for row, (text, output) in enumerate(pairs, 1)]
    linkage = link_people(outcomes).linkage
    assert 0 <= linkage.interval[0] <= linkage.rate <= linkage.interval[1] <= 1


@pytest.mark.parametrize(
    ("attack", "passes", "reservation"),
    [
        (lambda: link_people(notes()), False, "100% can still be linked"),
        (lambda: link_people(notes(lambda _: "[PERSON]")), True, None),
        (lambda: link_people(notes(lambda _: "[PERSON]", people=20)), False, None),
        (lambda: link_people([]), False, None),
        (lambda: Attack.failed("MemoryError"), False, "unknown, and may be high"),
    ],
)
def test_the_gate_goes_by_the_high_end_and_a_high_or_failed_rate_is_a_reservation(attack, passes, reservation):
    metrics = run_of(corpus(5)).metrics.with_risk(linkage=attack().linkage)
    notes_on_linkage = [one for one in (*assess(metrics).reservations, *metrics.figure_warnings) if "link" in one]
    assert check_bound("max_linkage", 0.2, metrics).passed is passes
    assert [reservation in one for one in notes_on_linkage] == [True] * bool(reservation)
