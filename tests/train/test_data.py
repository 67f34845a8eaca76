import json
from pathlib import Path
from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from leakgauge.detect.classifier import load_classifier
from leakgauge.errors import InputError, SettingsError
from leakgauge.model.document import Document, GoldSpan
from leakgauge.train.augment import recase, respace, swap_entities
from leakgauge.train.data import TrainingData
from leakgauge.train.examples import IGNORED, Piece, Targets, label_windows, pack, text_of, to_arrays
from leakgauge.train.generate import Generator
from leakgauge.train.gold import read_splits, to_examples
from leakgauge.train.settings import Corpus, TrainSettings
from support.training import write_gold

LABELS = ("person", "location", "city", "date", "username")


def example_of(text, *spans, **corpus):
    gold = tuple(GoldSpan(text.index(value), text.index(value) + len(value), label) for value, label in spans)
    return to_examples([Document(0, 1, "a", text, gold=gold)], Corpus(path=Path("gold"), **corpus))[0]


def right_tags(example, labels=LABELS):
    targets = Targets(labels)
    (labelled,) = label_windows([example], load_classifier("default").windower, targets)
    return {
        text_of(example)[word.start : word.end]: set(np.array(targets.tags)[targets.allowed[target]])
        for word, target in zip(labelled.window.words, labelled.targets, strict=True)
    }


def test_a_corpus_of_names_does_not_teach_that_a_date_is_nothing():
    text, name = "Ann Lee left in March 2019", ("Ann Lee", "PER")
    tags = right_tags(example_of(text, name, unlabelled=("date",)))
    assert tags["March"] == tags["2019"] == {"O", "B-date", "I-date"}
    assert (tags["Ann"], tags["Lee"], tags["left"]) == ({"B-person"}, {"I-person"}, {"O"})
    assert right_tags(example_of(text, name))["2019"] == {"O"}


def test_a_coarse_label_allows_its_children_unless_the_corpus_tells_them_apart():
    assert right_tags(example_of("Rome", ("Rome", "LOC")))["Rome"] == {"B-location", "B-city"}
    assert right_tags(example_of("Alps Rome", ("Alps", "LOC"), ("Rome", "CITY")))["Alps"] == {"B-location"}


def test_a_whole_name_may_be_cut_into_its_parts():
    tags = right_tags(example_of("Ann Lee", ("Ann Lee", "PER")), ("person", "last_name"))
    assert tags["Lee"] == {"I-person", "I-last_name", "B-last_name"}


def test_a_recipe_can_leave_a_gold_label_open():
    example = example_of("Emma", ("Emma", "MISC"), labels={"MISC": ("O", "person")})
    assert right_tags(example)["Emma"] == {"O", "B-person", "I-person"}


def test_handles_in_tweets_are_usernames():
    example = example_of("@ kiwi met @moa", ("@", "PER"), ("kiwi", "PER"), unlabelled=("username",))
    assert [piece for piece in example if piece.labels] == [("@ kiwi", ("username",)), ("@moa", ("username",))]


def test_a_span_that_starts_inside_a_word_labels_the_word():
    assert right_tags(example_of("byAnn now", ("Ann", "PER"))) == {"byAnn": {"B-person"}, "now": {"O"}}


@given(st.lists(st.tuples(st.integers(0, 19), st.integers(1, 8)), max_size=5))
def test_overlapping_gold_keeps_the_text_and_leaves_no_labelled_character_plain(places):
    text = "abcd efgh ijkl mnop qrst uvwx"
    gold = tuple(GoldSpan(start, start + size, "PER") for start, size in places)
    (example,) = to_examples([Document(0, 1, "a", text, gold=gold)], Corpus(path=Path("gold")))
    assert text_of(example) == text
    labelled = [bool(piece.labels) for piece in example for _ in piece.text]
    assert labelled == [any(span.start <= index < span.end for span in gold) for index in range(len(text))]


def test_any_right_tag_scores_as_the_gold_one_and_a_wrong_one_stays():
    targets = Targets(LABELS)
    (labelled,) = label_windows([[Piece("Rome", ("location", "city"))]], load_classifier("default").windower, targets)
    city, place, person = map(targets.tags.index, ("B-city", "B-location", "B-person"))
    predicted, gold = targets.tags_for_scoring(
        np.array([city, person, city]), np.array([*labelled.targets * 2, IGNORED])
    )
    assert (list(predicted[:2]), list(gold)) == ([place, person], [place, place, IGNORED])


def test_rewriting_changes_values_and_keeps_their_labels():
    random = Random(0)
    example = [Piece("Straße , "), Piece("Ann Lee", ("person",)), Piece(" "), Piece("Argo", ("ship",))]
    swapped = swap_entities(example, 1, Generator(random), random)
    assert [old == new for old, new in zip(example, swapped, strict=True)] == [True, False, True, True]
    rewritten = [recase(respace(example, random), 0.5, random) for _ in range(50)]
    assert {"STRASSE, ANN LEE ARGO", "straße, ann lee argo", text_of(example)} <= set(map(text_of, rewritten))
    assert all([piece.labels for piece in one] == [piece.labels for piece in example] for one in rewritten)


def test_packed_windows_fill_their_rows_and_see_only_themselves():
    generator, windower = Generator(Random(0)), load_classifier("default").windower
    examples = [[Piece(text_of(generator.document()))] for _ in range(300)]
    labelled_windows = list(label_windows(examples, windower, Targets(LABELS)))
    rows = pack(labelled_windows, 160)
    arrays = to_arrays(rows, 160)
    real = arrays["input_ids"] != 0
    sizes = [len(labelled.window.tokens) for labelled in labelled_windows]
    assert real.sum() == sum(sizes) > 0.85 * real.size
    assert arrays["attention_mask"][:, 0][real].sum() == sum(size**2 for size in sizes)
    assert (arrays["position_ids"][real] == 0).sum() == len(labelled_windows)
    assert (arrays["labels"] != IGNORED).sum() == sum(len(labelled.targets) for labelled in labelled_windows)


def settings_for(path, **changes):
    return TrainSettings(corpora=(Corpus(path=path),), generated=20, **changes)


def test_epochs_are_seeded_and_differ_from_each_other(tmp_path):
    settings = settings_for(write_gold(tmp_path / "gold.jsonl", 30))
    data = TrainingData(settings)
    assert data.epoch(0) == TrainingData(settings).epoch(0) != data.epoch(1)
    assert {"B-ship", "B-email"} <= set(data.targets.tags)


def test_a_repeated_text_is_never_both_trained_on_and_held_out(tmp_path):
    path = write_gold(tmp_path / "gold.jsonl", 20)
    path.write_text(path.read_text() * 3)
    (split,) = read_splits(settings_for(path, held_out=0.25))
    assert len(split.held_out) == 15
    assert not set(map(text_of, split.training)) & set(map(text_of, split.held_out))


@pytest.mark.parametrize(
    ("records", "message"),
    [
        ([{"text": "one"}, {"text": "two"}], "fewer than two labelled"),
        ([{"text": "one", "spans": []}, {"text": "two", "spans": []}], "no gold span"),
    ],
)
def test_gold_that_cannot_measure_a_model_is_refused(tmp_path, records, message):
    (tmp_path / "gold.jsonl").write_text("\n".join(map(json.dumps, records)))
    with pytest.raises(InputError, match=message):
        read_splits(settings_for(tmp_path / "gold.jsonl"))


def test_a_base_cannot_grow(tmp_path):
    with pytest.raises(SettingsError, match="`layers` can be at most"):
        TrainingData(settings_for(write_gold(tmp_path / "gold.jsonl", 5), layers=40))


def test_a_name_or_a_sum_inside_a_personal_fact_keeps_its_own_label():
    example = example_of("My wife Emma earns $900 monthly", ("wife Emma", "relationship"), ("$900 monthly", "finance"))
    assert [(piece.text.strip(), piece.labels[0]) for piece in example if piece.labels] == [
        *(("wife", "relationship"), ("Emma", "person"), ("$900", "amount"), ("monthly", "finance")),
    ]


def test_any_word_may_be_of_a_kind_that_is_unlabelled_anywhere():
    tags = right_tags(example_of("Ann has gout", ("Ann", "PER"), unlabelled_anywhere=("health",)), ("person", "health"))
    assert (tags["Ann"], tags["gout"]) == ({"B-person"}, {"O", "B-health", "I-health"})


def test_a_fact_that_the_users_gold_labels_is_masked_under_every_policy(tmp_path):
    lines = ({"text": f"Bed {n} has gout", "spans": [{"start": 10, "end": 14, "label": "health"}]} for n in range(9))
    (tmp_path / "gold.jsonl").write_text("\n".join(map(json.dumps, lines)))
    reading = TrainingData(TrainSettings(corpora=(Corpus(path=tmp_path / "gold.jsonl"),))).reading
    assert "health" not in reading.strict_only
    assert "relationship" in reading.strict_only


def test_a_language_without_generated_text_is_refused(tmp_path):
    with pytest.raises(SettingsError, match="xx"):
        TrainingData(TrainSettings(corpora=(Corpus(path=write_gold(tmp_path / "g.jsonl", 9)),), languages={"xx": 1}))
