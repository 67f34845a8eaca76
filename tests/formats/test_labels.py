"""A label from a data file keeps its name only if it is known or declared."""

import json

import pytest

from leakgauge import Anonymizer, Span
from leakgauge.detect.classifier.sources import BUNDLED
from leakgauge.errors import InputError
from leakgauge.formats.conll import read_sentences
from leakgauge.formats.labelled import read_gold, read_gold_to_learn
from leakgauge.formats.memory import records_from
from leakgauge.formats.settings import InputSettings
from leakgauge.formats.source import open_source
from leakgauge.model.document import GoldSpan
from leakgauge.settings import RunSettings

TEXT = "I am Zebulon Quartermain, of Thrushcross."
DEFAULTS = InputSettings()


def lines(*labels, text=TEXT):
    return "".join(json.dumps({"text": text, "spans": [[5, 24, label]]}) + "\n" for label in labels)


def labels_of(records):
    return [span.label for record in records for span in record.gold]


@pytest.mark.parametrize("label", ["Zebulon Quartermain", "wombat", "山田", "ivo@example.org", 42, "?!", "x" * 65])
def test_an_unknown_label_keeps_its_span_under_a_number(read, label):
    assert [one.gold for one in read("a.jsonl", lines(label))] == [(GoldSpan(5, 24, "label_1"),)]


@pytest.mark.parametrize("label", ["PER", "Phone Number", "USSocialSecurityNumber", "sexual orientation", "Diagnosis"])
def test_a_label_of_the_tree_or_of_a_policy_keeps_its_name(read, label):
    assert labels_of(read("a.jsonl", lines(label))) == [label]


def test_every_pass_numbers_the_labels_in_the_order_of_the_input(save):
    source = open_source(save("a.jsonl", lines("Nora", "Zebulon", "NORA", "LABEL_1")), DEFAULTS)
    assert labels_of(source.records()) == labels_of(source.records()) == ["label_1", "label_2", "label_1", "label_3"]


def test_a_series_compares_a_row_by_its_own_labels_whatever_comes_before_it(save):
    def last_gold(*labels):
        return list(open_source(save("a.jsonl", lines(*labels)), DEFAULTS).records_to_compare())[-1].gold

    assert last_gold("wombat", "numbat") == last_gold("numbat") != last_gold("quoll")


def test_a_number_is_never_a_declared_label(save):
    assert labels_of(read_gold(save("a.jsonl", lines("Nora", "LABEL_1")), labels=["LABEL_1"])) == ["label_2", "LABEL_1"]


def test_numbered_names_are_bounded(read):
    found = labels_of(read("a.jsonl", lines(*range(1000, 1300))))
    assert (len(set(found)), found[-1]) == (201, "label_overflow")


def test_the_users_own_labels_always_pass(save):
    path = save("a.jsonl", lines(707, "Thrushcross"))
    settings = RunSettings(label_aliases={"707": "person"}, patterns={"thrushcross": "x"})
    assert labels_of(read_gold(path, settings)) == ["707", "Thrushcross"]
    assert labels_of(read_gold(path, labels=["707"])) == ["707", "label_1"]


def test_the_labels_of_the_users_own_detector_pass(save, tmp_path):
    folder = tmp_path / "detector"
    folder.mkdir()
    for file in BUNDLED.iterdir():
        if file.name != "config.json":
            (folder / file.name).symlink_to(file)
    (folder / "config.json").write_text((BUNDLED / "config.json").read_text().replace("-city", "-ward"))
    path = save("a.jsonl", lines("Ward", "Nora"))
    assert labels_of(records_from(path, RunSettings(detector=str(folder)))) == ["Ward", "label_1"]


def test_data_in_memory_is_numbered_too():
    assert labels_of(records_from([json.loads(lines("Quartermain"))], DEFAULTS)) == ["label_1"]


def test_an_audits_spans_get_the_golds_numbers_whichever_comes_first(save):
    source = open_source(save("a.jsonl", lines("wombat", "numbat")), DEFAULTS)
    assert list(map(source.name_predicted, ["quoll", "NUMBAT", "PER"])) == ["label_3", "label_2", "PER"]
    assert labels_of(source.records()) == ["label_1", "label_2"]


def test_training_learns_new_labels_by_name_but_no_value(save, caplog):
    other = "I am Ottoline Farquharson."
    content = lines("Ticket No", "Zebulon Quartermain", "Nora", "rare") + lines(
        "TICKET_NO", "Zebulon Quartermain", text=other
    )
    learnt = labels_of(read_gold_to_learn(save("a.jsonl", content), ["rare"]))
    assert learnt == ["ticket_no", "other", "other", "rare", "ticket_no", "other"]
    assert "learnt as `other`" in caplog.text


@pytest.mark.parametrize(
    "content",
    [
        "O Hi\nB-PER Nora\nI-PER Vance\n",
        "1\tHi\tO\n2\tNora\tB-PER\n3\tVance\tI-PER\n",
        "0 Hi UH O\n1 Nora NNP B-PER\n2 Vance NNP I-PER\n",
        "1\tHi\tO\tO\n2\tNora\tB-PER\tO\n3\tVance\tI-PER\tO\n",
        "1\tHi\tO\t-\t-\n2\tNora\tB-PER\t-\tivo\n3\tVance\tI-PER\t-\tivo\n",
        "Hi UH B-INTJ O\nNora NNP B-NP B-PER\nVance NNP I-NP I-PER\n",
        "0 2 Hi O\n3 7 Nora B-PER\n8 13 Vance I-PER\n",
        "17 Hi O\n17 Nora B-PER\n17 Vance I-PER\n",
        "doc1 0 Hi O\ndoc1 1 Nora B-PER\ndoc1 2 Vance I-PER\n",
        "doc1 1-1 O Hi\ndoc1 1-2 B-PER Nora\ndoc1 1-3 I-PER Vance\n",
    ],
    ids=[
        "tag first",
        "numbered",
        "numbered from 0",
        "nested tags",
        "annotator last",
        "chunks",
        "offsets",
        "sentence number",
        "document",
        "document and tag first",
    ],
)
@pytest.mark.parametrize("name", ["a.conll", "a.txt"])
def test_conll_columns_are_found_by_their_content(read, name, content):
    (record,) = read(name, content)
    assert (record.text, record.gold) == ("Hi Nora Vance", (GoldSpan(3, 13, "PER"),))


@pytest.mark.parametrize(
    ("content", "last"),
    [
        ("a Hi O\na Imre B-PER\n\nb Bye O\nb Nora B-PER\n", "Bye Nora"),
        ("doc1 0 Nora B-PER\n", "Nora"),
        ("Imre NNP B-PER\n\nNora NNP B-PER\n", "Nora"),
        ("1 CD O\n2 CD O\n\n" * 200 + "Bye UH O\nNora NNP B-PER\n\n" * 200, "Bye Nora"),
    ],
    ids=["named sentences", "one line", "sentences of one token", "figures first"],
)
def test_leading_conll_columns_are_judged_over_the_file(read, content, last):
    assert read("a.conll", content)[-1].text == last


def test_conll_lines_in_another_order_than_the_rest_are_refused(save):
    path = save("a.conll", "a O\nb O\nc O\n\nO am\nB-PER zebulon\n")
    with pytest.raises(InputError, match="line 5 has its token and its tag in another order"):
        list(read_sentences(path))


def test_gold_meets_the_labels_of_a_detector_that_is_passed_as_an_object():
    class Wombats:
        version, labels = "1", ("wombat",)

        def detect(self, texts):
            return [[Span(5, 24, "wombat")] for _ in texts]

    result = Anonymizer(detector=Wombats()).run([json.loads(lines("wombat"))])
    assert result.metrics["scores"]["labels"]["wombat"]["f1"] == 1


def test_a_result_says_why_a_label_has_a_number():
    metrics = Anonymizer(RunSettings(detector="rules")).run([json.loads(lines("Quartermain"))]).metrics
    assert any("shown as label_1" in warning for warning in metrics["warnings"])
    assert "quartermain" not in json.dumps(metrics).casefold()
