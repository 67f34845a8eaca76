"""Nothing from a data file is a label unless it is plainly one."""

import json

import pytest

from leakgauge.errors import InputError
from leakgauge.formats.conll import read_sentences
from leakgauge.formats.labelled import read_gold, read_predictions
from leakgauge.formats.memory import records_from
from leakgauge.formats.settings import InputSettings
from leakgauge.formats.source import open_source
from leakgauge.model.document import GoldSpan
from leakgauge.model.spans import Span
from leakgauge.settings import RunSettings

TEXT = "I am Zebulon Quartermain, of Thrushcross."
DEFAULTS = InputSettings()


def lines(*labels, text=TEXT):
    return "".join(json.dumps({"text": text, "spans": [[5, 24, label]]}) + "\n" for label in labels)


def labels_of(records):
    return [span.label for record in records for span in record.gold]


@pytest.mark.parametrize(
    "label",
    [
        *("Zebulon Quartermain", "ZEBULON_QUARTERMAIN", "quartermain", "THRUSHCROSS", "am"),
        *("Ottoline Farquharson", "Farquharson", "nora", "NORA_SMITH", "ottoline.farquharson", "Acme Hospital", "山田"),
        *("ivo@example.org", "536-90-4399", 42, "AB123456", "https://example.org", "please call me back", "x" * 65),
    ],
)
def test_a_value_in_the_labels_place_keeps_its_span_and_is_warned_of(save, label):
    source = open_source(save("a.jsonl", lines(label)), DEFAULTS)
    assert [one.gold for one in source.records()] == [(GoldSpan(5, 24, "label_1"),)]
    assert "as in 'label_1': 1." in source.warnings()[0]


@pytest.mark.parametrize(
    "label",
    [
        *("PER", "Phone Number", "creative-work", "NOMBRE_SUJETO_ASISTENCIA", "PESSOA", "ticket_no", "LOCderiv"),
        *("sexual orientation", "Medical Condition", "USSocialSecurityNumber", "GRANT_NUMBER", "LASTNAME2", "wombat"),
    ],
)
def test_a_corpus_keeps_its_own_labels(save, label):
    source = open_source(save("a.jsonl", lines(label)), DEFAULTS)
    assert (labels_of(source.records()), source.warnings()) == ([label], [])


def test_a_label_may_be_a_word_of_the_text(read):
    assert labels_of(read("a.jsonl", lines("CALLE", "health", "IPP", text="IPP: Calle Mayor 5, Madrid; health"))) == [
        "CALLE",
        "health",
        "IPP",
    ]


def test_a_capitalized_label_passes_once_it_labels_different_values(read):
    assert labels_of(read("a.jsonl", lines("Wombat") + lines("Wombat", text=TEXT.lower()))) == ["Wombat"] * 2


def test_labels_that_never_recur_are_values(read):
    codes = [f"{one}{other}qz" for one in "bcdfg" for other in "hjklm"]
    assert labels_of(read("a.jsonl", lines(*codes, "ticket_no"))) == [
        *(f"label_{n}" for n in range(1, 26)),
        "ticket_no",
    ]


def over_different_values(label, text="Then {} left."):
    rows = [{"text": text.format(name), "spans": [[5, 9, label]]} for name in ("Imre", "Olav", "Kari")]
    return "".join(json.dumps(row) + "\n" for row in rows)


@pytest.mark.parametrize(
    "label",
    [
        "JUDGE",
        "LAWYER",
        "Name (patient)",
        "Driver's licence no.",
        "NURSE",
        "HEIGHT",
        "SURGEON",
        "surgeon",
        "BAILIFF",
        1,
        12,
    ],
)
def test_a_label_of_different_values_passes_though_the_text_has_the_word(read, label):
    content = over_different_values(label, "Then {}, the surgeon, of height 1, left. Bailiff and nurse stayed.")
    assert labels_of(read("a.jsonl", content)) == [str(label)] * 3


@pytest.mark.parametrize(
    "label",
    [
        *("Zebulon Quartermain", "NORA", "Nora (patient)", "Nora's doctor", "O'Farquhar", "Thrushcross", "THRUSHCROSS"),
        *("Gimmerton Street", "12 High Street", "GIMMERTON_ROAD", "ivo@example.org", "4155550171", "(415) 555", 1984),
    ],
)
def test_a_name_an_address_or_a_number_is_hidden_though_it_recurs(read, label):
    assert labels_of(read("a.jsonl", over_different_values(label, "Then {} left Thrushcross."))) == ["label_1"] * 3


def test_numbered_names_follow_the_label_and_avoid_the_files_own(read):
    found = labels_of(read("a.jsonl", lines("Nora", "Zebulon", "NORA", "LABEL_1")))
    assert found == ["label_2", "label_3", "label_2", "LABEL_1"]


def test_numbered_names_are_bounded(read):
    found = labels_of(read("a.jsonl", lines(*range(1000, 1300))))
    assert (len(set(found)), found[-1]) == (201, "label_overflow")


def test_the_users_own_labels_always_pass(save):
    path = save("a.jsonl", lines(707, "Thrushcross"))
    settings = RunSettings(label_aliases={"707": "person"}, patterns={"thrushcross": "x"})
    assert labels_of(read_gold(path, settings)) == ["707", "Thrushcross"]
    assert labels_of(read_gold(path, labels=["707"])) == ["707", "label_1"]


def test_data_in_memory_and_tags_are_checked_too(save):
    assert labels_of(records_from([json.loads(lines("Quartermain"))], DEFAULTS)) == ["label_1"]
    (sentence,) = read_sentences(save("a.conll", "Hi O\nzebulon B-zebulon\nLeeds B-LOC\n"))
    assert sentence.tags == ("O", "B-label_1", "B-LOC")


def test_spans_without_a_text_are_checked_against_their_record(save):
    (line,) = read_predictions(save("a.jsonl", '{"spans": [[5, 24, "quartermain"], [0, 1, "wombat"]]}'), DEFAULTS)
    assert line.spans_in(TEXT.lower()) == (Span(0, 1, "wombat"), Span(5, 24, "predicted_label_1"))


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


def test_the_labels_of_real_corpora_all_pass(shared):
    for path in sorted((shared / "corpora").glob("*_dev.jsonl")):
        with path.open(encoding="utf-8") as file:
            stated = {span["label"] for line in file for span in json.loads(line)["spans"]}
        assert set(labels_of(read_gold(path))) == stated, path.name
