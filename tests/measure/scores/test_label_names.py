"""Hiding a label's name changes no score."""

import json

import pytest

from leakgauge import score_files
from leakgauge.errors import InputError

TEXTS = [f"The plaintiff {one} met witness {other}." for one, other in [("Nora", "Olav"), ("Imre", "Jody")]]


@pytest.fixture
def score(tmp_path):
    def scores(gold, predicted, texts=TEXTS, **options):
        for name, labels in (("gold", gold), ("predicted", predicted)):
            spans = [[*place, label] for place, label in zip([(14, 18), (31, 35)], labels, strict=True)]
            rows = [{"spans": spans} | ({"text": text} if name == "gold" else {}) for text in texts]
            (tmp_path / f"{name}.jsonl").write_text("\n".join(map(json.dumps, rows)))
        return score_files(tmp_path / "gold.jsonl", tmp_path / "predicted.jsonl", **options)

    return scores


@pytest.mark.parametrize("texts", [TEXTS, TEXTS[:1]])
@pytest.mark.parametrize(
    "labels",
    [("PLAINTIFF", "WITNESS"), (1, 2), (4155550171, 4155550172), ("Nora", "Zebulon Quartermain"), ("Nora", "LABEL_1")],
)
def test_scores_are_those_of_the_true_labels(score, labels, texts):
    same, swapped = score(labels, labels, texts), score(labels, labels[::-1], texts)
    assert (same["micro"]["f1"], swapped["micro"]["f1"]) == (1, 0)
    assert not any(value in json.dumps([same, swapped]).casefold() for value in ("nora", "zebulon", "415555"))


def test_a_hidden_label_matches_its_other_spellings_only(score):
    scores = score(("Zebulon Quartermain", "Nora"), ("ZEBULON_QUARTERMAIN", "Jody"))
    assert scores["micro"]["f1"] == 0.5
    assert set(scores["mapping"]["predicted"]) == {"label_1", "label_3"}
    assert any("may be a value" in warning for warning in scores["warnings"])


def test_an_alias_reaches_a_label_that_would_be_hidden(score):
    assert (
        score(("NoraVance", "person"), ("person", "person"), label_aliases={"nora_vance": "person"})["micro"]["f1"] == 1
    )


def test_tags_are_scored_by_their_true_labels(tmp_path):
    (tmp_path / "gold.conll").write_text("Hi O\nzebulon B-zebulon\nnora B-nora\n")
    (tmp_path / "predicted.conll").write_text("Hi O\nzebulon B-nora\nnora B-nora\n")
    scores = score_files(tmp_path / "gold.conll", tmp_path / "predicted.conll")
    assert scores["micro"]["f1"] == 0.5
    assert "zebulon" not in json.dumps(scores)


def test_gold_with_more_doubtful_labels_than_names_is_refused(tmp_path):
    path = tmp_path / "gold.jsonl"
    path.write_text("\n".join(json.dumps({"text": "Nora", "spans": [[0, 4, 1000 + n]]}) for n in range(201)))
    with pytest.raises(InputError, match="over 200 different labels"):
        score_files(path, path)
