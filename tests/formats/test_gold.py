import json

import pytest

from leakgauge.errors import InputError
from leakgauge.formats.conll import is_conll, read_sentences
from leakgauge.formats.labelled import Predictions, read_gold
from leakgauge.formats.settings import InputSettings
from leakgauge.formats.source import open_source
from leakgauge.model.document import GoldSpan
from leakgauge.model.spans import Span

TEXT = "Hi Nora Quill"
SPAN = {"start": 3, "end": 13, "label": "PER"}
REGION = {"value": {"start": 3, "end": 13, "text": "Nora Quill", "labels": ["PER"]}}
OTHER_REGION = {"value": {"start": 0, "end": 2, "text": "Hi", "labels": ["PER"]}}


def read_spans(path):
    return [(one.id or str(one.row), one.spans_in(one.text, str)) for one in Predictions(path, InputSettings())]


def tab_mention(start, end, kind="DIRECT"):
    return {"entity_type": "PER", "start_offset": start, "end_offset": end, "identifier_type": kind}


FORMATS = {
    "native": {"text": TEXT, "spans": [SPAN]},
    "JSON string": {"text": TEXT, "spans": json.dumps([SPAN])},
    "Nemotron-PII": {"uid": "a", "text": TEXT, "spans": repr([SPAN | {"text": "Nora Quill"}])},
    "Presidio": {
        "full_text": TEXT,
        "spans": [{"entity_type": "PER", "entity_value": "Nora Quill", "start_position": 3, "end_position": 13}],
    },
    "TAB": {"text": TEXT, "doc_id": "d", "annotations": {"one": {"entity_mentions": [tab_mention(3, 13)]}}},
    "ai4privacy": {"source_text": TEXT, "privacy_mask": [SPAN | {"value": "Nora Quill"}]},
    "Doccano": {"text": TEXT, "label": [[3, 13, "PER"]]},
    "Doccano entities": {"text": TEXT, "entities": [{"id": 1, "start_offset": 3, "end_offset": 13, "label": "PER"}]},
    "Label Studio": {
        "data": {"text": TEXT},
        "annotations": [
            {"result": [REGION, {"type": "relation"}, {"value": {"choices": ["spam"]}}]},
            {"result": [OTHER_REGION], "was_cancelled": True},
        ],
        "predictions": [{"result": [OTHER_REGION]}],
    },
    "Label Studio predictions": {"data": {"text": TEXT}, "annotations": [], "predictions": [{"result": [REGION]}]},
    "records.jsonl": {"text": TEXT, "anonymized_text": "Hi", "error": "The judge failed.", "entities": [SPAN]},
}
FILES = {
    **{f"{name}.json": json.dumps([row], indent=1) for name, row in FORMATS.items()},
    "literal.csv": f'text,spans\n{TEXT},"{[SPAN]}"\n',
    "iob1.conll": "-DOCSTART- -X- O\n\nHi UH O\nNora NNP I-PER\nQuill NNP I-PER\n",
    "iob2.txt": "# id = 1\r\nHi\tO\r\nNora\tB-PER\r\nQuill\tI-PER\r\n\t\r\n",
    "bioes.tsv": "Hi\tO\nNora\tB-PER\nQuill\tE-PER",
}


@pytest.mark.parametrize("name", FILES)
def test_each_gold_format_is_told_by_its_content(save, name):
    path = save(name, FILES[name])
    (record,) = read_gold(path)
    assert (record.text, record.gold) == (TEXT, (GoldSpan(3, 13, "PER"),))
    assert read_spans(path) == [(record.id, (Span(3, 13, "PER"),))]


@pytest.mark.parametrize(("name", "support"), [("brat", 55), ("label_studio.json", 5), ("wikigold_iob1.conll", 132)])
def test_real_files_are_read_with_their_full_support(shared, name, support):
    records = read_gold(shared / "formats" / name)
    values = [record.text[span.start : span.end] for record in records for span in record.gold]
    assert len(values) == support
    assert all(value and value == value.strip() for value in values)


@pytest.mark.parametrize(("mark", "shift"), [("", 0), ("\ufeff", 1), ("\ufeff", 0)])
def test_brat_offsets_may_or_may_not_count_a_byte_order_mark(save, tmp_path, mark, shift):
    save("x.txt", f"{mark}Nora and Ivo Quill")
    fragments = f"{shift} {4 + shift};{13 + shift} {18 + shift}"
    save("x.ann", f"T1\tPER {fragments}\tNora Quill\r\n#1\tAnnotatorNotes T1\tok\r\nA1\tNegated T1\r\n")
    for path in (tmp_path, tmp_path / "x.ann", tmp_path / "x.txt", tmp_path / "*.ann"):
        (record,) = read_gold(path)
        assert (record.id, [record.text[one.start : one.end] for one in record.gold]) == ("x", ["Nora", "Quill"])
        assert {file.name for file in open_source(path, InputSettings()).files} == {"x.txt", "x.ann"}


def test_annotators_are_united_and_a_span_that_any_would_mask_needs_masking(read):
    annotations = {
        "one": {"entity_mentions": [tab_mention(3, 13, "NO_MASK"), tab_mention(0, 2, "NO_MASK")]},
        "two": {"entity_mentions": [tab_mention(3, 13), tab_mention(3, 7)]},
    }
    (record,) = read("a.json", json.dumps([{"doc_id": "d", "text": TEXT, "annotations": annotations}]))
    assert record.id == "d"
    assert record.gold == (GoldSpan(0, 2, "PER", needs_masking=False), GoldSpan(3, 7, "PER"), GoldSpan(3, 13, "PER"))


def test_unlabelled_differs_from_labelled_as_holding_nothing(read):
    assert [one.gold for one in read("a.csv", "text,spans\na,\nb,[]\n")] == [None, ()]


@pytest.mark.parametrize("column", ["label", "labels", "entities", "annotations"])
def test_an_ordinary_column_with_a_gold_formats_name_is_not_gold(read, column):
    content = "\n".join(json.dumps({"text": "a", column: value}) for value in ([], ["bug"], "spam", 1, {"urls": []}))
    assert [(one.gold, one.error) for one in read("a.jsonl", content, keep=column)] == [(None, None)] * 5


def test_gold_belongs_to_its_own_text_column(read):
    content = json.dumps({"subject": "Re", "text": TEXT, "spans": [SPAN]})
    assert [bool(one.gold) for one in read("a.jsonl", content, text_column=("subject", "text"))] == [False, True]
    assert read("a.jsonl", content.replace('"text"', '"body"'), text_column="body")[0].gold


@pytest.mark.parametrize(
    ("text", "span", "cause"),
    [
        ("🙂 Nora.", {"start": 3, "end": 7}, "count UTF-16 units, not"),
        ("a\r\nb\r\nNora.", {"start": 4, "end": 8}, "the text has CRLF"),
        ("a\nb\nNora", {"start": 6, "end": 10}, "the text has LF"),
        ("éé Nora....", {"start": 5, "end": 9}, "UTF-8 bytes"),
        ("Nora.", {"start": 0, "end": 3}, "inclusive"),
        ("Nora.", {"start": 0, "end": 99, "value": None}, "ends past the text"),
        ("Nora.", {"start": 4, "end": 0}, "does not end after"),
        ("Nora.", {"start": -1, "end": 4}, "whole number"),
        ("Nora.", {"start": 0, "end": 4, "label": None}, "without a label"),
    ],
)
def test_wrong_gold_names_the_row_and_the_likely_cause(save, text, span, cause):
    rows = [FORMATS["native"], {"text": text, "spans": [{"label": "PER", "value": "Nora"} | span]}]
    path = save("a.jsonl", "\n".join(map(json.dumps, rows)))
    with pytest.raises(InputError, match=f"row 2 .*{cause}") as raised:
        read_gold(path)
    assert "Nora" not in str(raised.value)
    assert [one.error for one in open_source(path, InputSettings()).records()] == [None, str(raised.value)]


def test_beside_annotated_tasks_an_unchecked_prediction_is_no_gold(save):
    tasks = [FORMATS["Label Studio"], FORMATS["Label Studio predictions"]]
    assert [bool(one.gold) for one in read_gold(save("a.json", json.dumps(tasks)))] == [True, False]


def test_only_label_studios_predictions_are_moved_to_their_value(save, caplog):
    off = [{"result": [{"value": REGION["value"] | {"start": 9, "end": 19}}]}]
    (record,) = read_gold(save("a.json", json.dumps({"data": {"text": TEXT}, "predictions": off})))
    assert record.gold == (GoldSpan(3, 13, "PER"),)
    assert "moved to 3" in caplog.text
    with pytest.raises(InputError, match="misses its own value"):
        read_gold(save("a.json", json.dumps({"data": {"text": TEXT}, "annotations": off})))


def test_predictions_need_no_text_and_unreadable_ones_are_none(save):
    rows = [
        {"id": "a", "spans": [SPAN | {"score": 0.5}]},
        {"id": "b", "spans": []},
        {"id": "c", "spans": [{"start": "x"}]},
        {"id": "d"},
        {"id": "e", "anonymized_text": None, "entities": [], "error": "Detection failed."},
    ]
    assert list(read_spans(save("a.jsonl", "\n".join([*map(json.dumps, rows), "{"])))) == [
        ("a", (Span(3, 13, "PER", 0.5),)),
        ("b", ()),
        *((name, None) for name in "cde6"),
    ]


@pytest.mark.parametrize(
    ("tags", "expected"),
    [
        ("I-A I-A B-A I-B O I-A", "B-A I-A B-A B-B O B-A"),
        ("S-A S-A B-A I-A E-A I-A", "B-A B-A B-A I-A I-A B-A"),
        ("B_A I_A B_A", "B-A I-A B-A"),
        ("U-A B-A L-A", "B-A B-A I-A"),
        ("PERSON PERSON O B-creative-work", "B-PERSON I-PERSON O B-creative-work"),
    ],
)
def test_other_tagging_schemes_give_the_spans_of_iob2(save, tags, expected):
    (record,) = read_gold(save("a.conll", "".join(f"x {tag}\n" for tag in tags.split())), labels=["A", "B"])
    found = ["O"] * len(tags.split())
    for span in record.gold:
        for offset in range(span.start, span.end, 2):
            found[offset // 2] = f"{'B' if offset == span.start else 'I'}-{span.label}"
    assert found == expected.split()


def test_sentences_keep_raw_tags_and_odd_tokens(save):
    path = save("a.txt", '#\tO\n#tag\tI-X\n\xa0\tO\n"\tO\n\n\nNew York\tS-LOC\n')
    assert is_conll(path)
    assert [(one.tokens, one.tags, one.line) for one in read_sentences(path)] == [
        (("#", "#tag", "\xa0", '"'), ("O", "I-X", "O", "O"), 1),
        (("New York",), ("S-LOC",), 7),
    ]
    assert not is_conll(save("b.jsonl", json.dumps(FORMATS["native"])))


def test_a_token_without_a_tag_fails_its_sentence(save):
    path = save("a.conll", "a O\n\nNora\nb O\n\nc O\n")
    assert [one.error or one.text for one in read_gold(path)] == [
        "a",
        "Line 3 does not have both a token and a tag.",
        "c",
    ]
    with pytest.raises(InputError, match="line 3"):
        list(read_sentences(path))
