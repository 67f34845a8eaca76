import pickle

import pytest

from leakgauge.measure.scores.mapping import LabelMapping
from leakgauge.measure.scores.matching import error_examples
from leakgauge.model.labels import Scope
from support.scoring import mapping_of, outcome, scores_of

TEXT = "Nora Lind of Acme Bank, 12 Elm Street Leeds, nora@example.org"
NAME = [("Nora", "FIRSTNAME"), ("Lind", "SURNAME")]


def counts(row):
    return row.true_positives, row.false_positives, row.false_negatives


@pytest.mark.parametrize(
    ("gold", "predicted", "expected"),
    [
        ("FIRSTNAME SURNAME EMAIL", "person email", "person person email"),
        ("FIRSTNAME SURNAME", "first_name last_name", "first_name last_name"),
        ("PER LOC", "first_name city", "person location"),
        ("SSN IBAN", "ssn identifier", "identifier identifier"),
        ("group corporation", "group corporation", "group corporation"),
        ("group corporation PER", "group person", "group corporation person"),
        ("group corporation", "organization", "organization organization"),
        ("NATIONALID IDCARDNUM PER", "person", "national_id national_id person"),
        ("group corporation person", "person", "group corporation person"),
        ("person first_name", "person first_name", "person first_name"),
    ],
)
def test_labels_are_scored_at_the_finest_level_both_sides_have(gold, predicted, expected):
    mapping = LabelMapping.between(gold.split(), predicted.split())
    assert [mapping.scored_as(name) for name in gold.split()] == expected.split()


def test_an_unknown_label_is_reported_and_still_counts():
    record = outcome(TEXT, [("Nora", "NOMBRE")], [("Nora", "person")])
    scores = scores_of(record)
    assert scores.mapping.unmapped.to_dict() == {"gold": ["NOMBRE"], "predicted": []}
    assert counts(scores.micro) == (0, 1, 1)
    assert scores_of(record, aliases={"NOMBRE": "person"}).micro.f1 == 1


def test_a_mapping_pickles_and_ignores_the_order_of_labels():
    one, other = (LabelMapping.between(names, ["person"], {"X": "url"}) for names in (["PER", "X"], ["X", "PER"]))
    assert str(pickle.loads(pickle.dumps(one)).describe()) == str(other.describe())


@pytest.mark.parametrize(
    ("gold", "predicted", "expected"),
    [
        (NAME, [("Nora Lind", "person")], (1, 0, 0)),
        (NAME, [("Nora", "person"), ("Lind", "person")], (1, 0, 0)),
        (NAME, [("Nora", "person")], (0, 1, 1)),
        ([("Nora Lind", "PER")], NAME, (1, 0, 0)),
        ([("Nora", "PER"), ("Lind", "PER")], NAME, (2, 0, 0)),
        ([("Nora Lind", "PER")], [("Nora", "person"), ("Lind", "person")], (0, 2, 1)),
        (
            [("12", "BUILDINGNUM"), ("Elm Street", "STREET"), ("Leeds", "CITY")],
            [("12 Elm Street", "location"), ("Leeds", "location")],
            (1, 0, 0),
        ),
        ([("Nora", "SSN"), ("Lind", "IBAN")], [("Nora Lind", "identifier")], (0, 1, 2)),
    ],
)
def test_the_parts_of_one_value_are_joined_under_their_parent(gold, predicted, expected):
    assert counts(scores_of(outcome(TEXT, gold, predicted)).micro) == expected


def test_an_email_predicted_as_a_url_is_one_false_negative_and_one_false_positive():
    scores = scores_of(outcome(TEXT, [("nora@example.org", "EMAIL")], [("nora@example.org", "URL")]))
    assert counts(scores.labels["EMAIL"]) == (0, 0, 1)
    assert counts(scores.labels["URL"]) == (0, 1, 0)
    assert scores.hidden == 1
    assert [cell.to_dict() for cell in scores.confusion] == [{"gold": "EMAIL", "predicted": "URL", "count": 1}]


def test_overlapping_gold_spans_each_count_and_duplicates_count_once():
    gold = [("Acme Bank", "ORG"), ("Acme Bank", "ORG"), ("Acme", "ORG"), ("Acme", "PER")]
    scores = scores_of(outcome(TEXT, gold, [("Acme Bank", "ORG")]))
    assert counts(scores.micro) == (1, 0, 2)
    assert scores.hidden == 1


@pytest.mark.parametrize(
    ("predicted", "expected"),
    [
        ([], (0, 0, 1)),
        ([("Acme Bank", "ORG")], (0, 0, 1)),
        ([("Acme", "PER")], (0, 0, 1)),
        ([("of Acme", "ORG")], (0, 1, 1)),
    ],
)
def test_masking_what_needs_no_masking_is_neither_right_nor_wrong(predicted, expected):
    scores = scores_of(outcome(TEXT, [("Nora", "PER"), ("Acme Bank", "ORG", False)], predicted))
    assert counts(scores.micro) == expected
    assert scores.not_counted.no_mask == {"ORG": 1}


def test_gold_outside_the_scope_is_reported_but_not_missed():
    record = outcome(TEXT, [("Nora Lind", "PER"), ("Leeds", "LOC")], [("Nora Lind", "person")])
    scores = scores_of(record, labels=("person",))
    assert (scores.micro.f1, scores.hidden) == (1, 1)
    assert scores.not_counted.out_of_scope == {"LOC": 1}


def test_errors_are_broken_down_by_kind_and_each_has_an_example():
    gold = [("Nora Lind", "PER"), ("Acme Bank", "ORG"), ("Leeds", "LOC")]
    record = outcome(TEXT, gold, [("Nora", "PER"), ("Acme Bank", "LOC"), ("Elm", "PER")])
    assert scores_of(record).errors == {"missed": 1, "spurious": 1, "wrong_label": 1, "wrong_boundary": 1}
    examples = error_examples(record, mapping_of([record]), Scope())
    assert [(one["kind"], (one["gold"] or one["predicted"])["value"]) for one in examples] == [
        ("wrong_boundary", "Nora Lind"),
        ("wrong_label", "Acme Bank"),
        ("spurious", "Elm"),
        ("missed", "Leeds"),
    ]
