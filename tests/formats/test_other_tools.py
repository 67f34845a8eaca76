"""Gold and spans as annotation tools and detection services really write them."""

import io
import json

import pandas as pd
import pytest

from leakgauge.errors import InputError
from leakgauge.formats.labelled import Predictions, read_gold
from leakgauge.formats.settings import InputSettings
from leakgauge.model.document import GoldSpan
from leakgauge.model.spans import Span
from support.tables import parquet

TEXT = "👍🏽 Nora Vance called."
NORA = (Span(3, 13, "person", 0.9),)
COMPREHEND = {"Score": 0.9, "Type": "person", "BeginOffset": 3, "EndOffset": 13}
AZURE = {"text": "Nora Vance", "category": "person", "offset": 2, "length": 10, "confidenceScore": 0.9}
NEMO = {"value": "Nora Vance", "label": "person", "start_position": 3, "end_position": 13, "score": 0.9}


def jsonl(*rows):
    return "".join(f"{json.dumps(row)}\n" for row in rows)


@pytest.fixture
def spans(save):
    """Each line's id, or else its row, with its spans in TEXT."""

    def read(content, name="a.jsonl"):
        lines = Predictions(save(name, content), InputSettings())
        return [(one.id or one.row, one.spans_in(TEXT, str)) for one in lines]

    return read


@pytest.mark.parametrize(
    "gold",
    [
        {"label": [[5, 15, "PER"]]},
        {"entities": [{"id": 1, "label": "PER", "start_offset": 5, "end_offset": 15}]},
        {"label": [[3, 13, "PER"]]},
    ],
    ids=["labels", "entities", "written by a script, in code points"],
)
def test_doccanos_offsets_count_utf_16_units(read, gold):
    assert read("a.jsonl", jsonl({"text": TEXT} | gold), gold_column=next(iter(gold)))[0].gold == (
        GoldSpan(3, 13, "PER"),
    )


def test_doccanos_offsets_count_utf_16_units_where_words_give_no_hint(read):
    (record,) = read("a.jsonl", jsonl({"text": "😊こちら山田です", "label": [[5, 7, "PER"]]}), gold_column="label")
    assert record.gold == (GoldSpan(4, 6, "PER"),)


@pytest.mark.parametrize(
    ("text", "span", "value"), [("😊 Nora 田中太郎さん", [7, 11], "田中太郎"), ("😊 Nora Vance", [3, 8], "Nora ")]
)
def test_white_space_at_an_edge_tells_against_a_unit_unless_the_other_cuts_a_word(read, text, span, value):
    (record,) = read("a.jsonl", jsonl({"text": text, "label": [[*span, "PER"]]}), gold_column="label")
    assert [text[one.start : one.end] for one in record.gold] == [value]


@pytest.mark.parametrize(
    "fields",
    [
        {"annotator": "b", "spans": None},
        {"annotator": "b"},
        {"annotator": 1, "annotation_id": 4, "label": None},
        {"answer": "accept", "spans": None},
    ],
)
def test_a_row_with_an_annotator_or_null_spans_is_still_unlabelled(read, fields):
    rows = [{"text": TEXT, "spans": [[3, 13, "PER"]]}, {"text": "Ola Hansen called"} | fields]
    assert read("a.jsonl", jsonl(*rows))[1].gold is None


def test_only_what_prodigys_annotator_accepted_is_gold(read):
    row = {"text": TEXT, "spans": [{"start": 3, "end": 13, "label": "PER"}]}
    rows = [row | {"answer": answer} for answer in ("accept", "reject", "ignore")]
    records = read("a.jsonl", jsonl(*rows, {"text": "a", "answer": "accept"}, {"text": "a", "answer": "ignore"}))
    assert [one.gold for one in records] == [(GoldSpan(3, 13, "PER"),), None, None, (), None]


def test_a_label_studio_task_submitted_without_spans_is_clean(read):
    labelled = {"text": TEXT, "label": [{"start": 3, "end": 13, "text": "Nora Vance", "labels": ["PER"]}]}
    submitted, waiting = {"text": "a", "annotator": 1, "annotation_id": 4}, {"text": "a"}
    records = read("a.json", json.dumps([labelled, submitted, waiting]), gold_column="label")
    assert [one.gold for one in records] == [(GoldSpan(3, 13, "PER"),), (), None]
    assert read("a.json", json.dumps([submitted | {"sentiment": "good"}]))[0].gold is None


def test_a_label_studio_region_without_a_label_is_still_a_span(read):
    task = {"data": {"text": TEXT}, "annotations": [{"result": [{"value": {"start": 3, "end": 13, "labels": []}}]}]}
    assert read("a.json", json.dumps([task]))[0].gold == (GoldSpan(3, 13, "other"),)


def test_comprehends_responses_are_read(spans):
    assert spans(jsonl({"id": 1, "Entities": [COMPREHEND]}, {"id": 2, "Entities": []})) == [("1", NORA), ("2", ())]
    batch = {"ResultList": [{"Index": 1, "Entities": [COMPREHEND]}], "ErrorList": [{"Index": 0, "ErrorCode": "x"}]}
    assert spans(json.dumps(batch, indent=1), "a.json") == [(1, None), (2, NORA)]


def test_a_comprehend_job_names_its_records_by_line_or_by_file(spans):
    job = [{"Entities": [COMPREHEND], "File": "a", "Line": 1}, {"File": "a", "Line": 0, "ErrorCode": "x"}]
    assert spans(jsonl(*job)) == [(2, NORA), (1, None)]
    assert spans(jsonl({"Entities": [COMPREHEND], "File": "a.txt"})) == [("a.txt", NORA)]
    with pytest.raises(InputError, match="several files"):
        spans(jsonl(*job, job[0] | {"File": "b"}))


@pytest.mark.parametrize("offset", [2, 3, 5], ids=["graphemes", "code points", "UTF-16 units"])
def test_azures_offsets_are_read_in_the_unit_that_fits(spans, offset):
    assert spans(jsonl({"id": 1, "entities": [AZURE | {"offset": offset}]})) == [("1", NORA)]


RESULTS = {"documents": [{"id": "a", "entities": [AZURE]}, {"id": "b", "entities": []}], "errors": [{"id": "c"}]}


@pytest.mark.parametrize("response", [RESULTS, {"results": RESULTS}, {"tasks": {"items": [{"results": RESULTS}]}}])
def test_azures_whole_response_is_read(spans, response):
    assert spans(json.dumps(response, indent=1), "a.json") == [("a", NORA), ("b", ()), ("c", None)]


def test_a_chat_exports_entities_are_not_gold(read):
    (record,) = read("a.jsonl", jsonl({"text": TEXT, "entities": [{"type": "bold", "offset": 0, "length": 4}]}))
    assert (record.gold, record.error) == (None, None)


@pytest.mark.parametrize("column", ["entities", "label", "labels", "Entities", "found"])
def test_a_field_that_may_be_something_else_is_gold_only_when_it_is_named(read, column):
    content = jsonl({"text": TEXT, column: [{"type": "PER", "start": 3, "end": 13}]}, {"text": "a", column: []})
    assert [one.gold for one in read("a.jsonl", content)] == [None, None]
    assert [one.gold for one in read("a.jsonl", content, gold_column=column)] == [(GoldSpan(3, 13, "PER"),), ()]


def test_an_applications_broken_entities_fail_no_record(read):
    (record,) = read("a.jsonl", jsonl({"text": TEXT, "entities": [{"type": "url", "start": 3, "end": 99}]}))
    assert record.error is None


def test_an_unchecked_label_studio_prediction_is_no_gold_in_a_run(read):
    task = {
        "data": {"text": TEXT},
        "predictions": [{"result": [{"value": {"start": 3, "end": 13, "labels": ["PER"]}}]}],
    }
    assert read("a.json", json.dumps([task]))[0].gold is None


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ({"gold_column": "lables"}, "--gold-column"),
        ({"gold_column": "label"}, "holds no spans"),
        ({"gold_column": "marks", "keep": "marks"}, "another role"),
        ({"gold_column": "marks", "whole_record": True}, "Nested"),
    ],
)
def test_a_gold_column_that_cannot_be_one_is_refused(read, settings, said):
    with pytest.raises(InputError, match=said):
        read("a.jsonl", jsonl({"text": TEXT, "label": "spam", "marks": [[3, 13, "PER"]]}), **settings)


PRESIDIO = [{"analysis_explanation": None, "end": 13, "entity_type": "person", "score": 0.9, "start": 3}]
REPLIES = [[], PRESIDIO, {"error": "No text provided"}, [PRESIDIO[0] | {"recognition_metadata": {"name": "x"}}]]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.jsonl", jsonl(*REPLIES)),
        ("a.json", jsonl(*REPLIES)),
        ("a.json", json.dumps(REPLIES, indent=2)),
        ("a.json", "\n".join(json.dumps(reply, indent=2) for reply in REPLIES)),
        ("a.jsonl", jsonl(REPLIES[:2], REPLIES[2], REPLIES[3:])),
        ("a.jsonl", jsonl(*REPLIES[:2]) + "502 Bad Gateway\n" + jsonl(PRESIDIO)),
        ("a.jsonl", jsonl(*({"analyzer_results": reply} for reply in REPLIES))),
    ],
    ids=["lines", "lines as .json", "one list", "indented", "batches", "no JSON", "for /anonymize"],
)
def test_presidios_replies_are_read_by_their_place(spans, name, content):
    assert spans(content, name) == [(1, ()), (2, NORA), (3, None), (4, NORA)]


def test_presidios_replies_may_have_a_file_each(save, tmp_path):
    for number, reply in enumerate(REPLIES):
        save(f"{number}.json", json.dumps(reply))
    assert [one.spans_in(TEXT, str) for one in Predictions(tmp_path, InputSettings())] == [(), NORA, None, NORA]


def test_a_list_of_records_with_presidios_results_keeps_its_ids(spans):
    records = [{"id": "b", "spans": PRESIDIO}, {"id": "a", "spans": []}]
    assert spans(json.dumps(records, indent=0), "a.json") == [("b", NORA), ("a", ())]


def nemo_files():
    columns = {"text": [TEXT, "a"], "final_entities": [{"entities": [NEMO]}, {"entities": []}]}
    frame = pd.DataFrame(columns)
    return {
        "a.jsonl": frame.to_json(orient="records", lines=True),
        "a.parquet": parquet(columns),
        "repr.csv": frame.to_csv(),
        "json.csv": frame.assign(final_entities=frame.final_entities.map(json.dumps)).to_csv(),
        "arrays.csv": pd.read_parquet(io.BytesIO(parquet(columns))).to_csv(),
    }


@pytest.mark.parametrize(("name", "content"), nemo_files().items(), ids=nemo_files())
def test_nemo_anonymizers_output_is_spans_and_is_gold_only_if_given_as_such(spans, save, read, name, content):
    assert spans(content, name) == [(1, NORA), (2, ())]
    assert [one.gold for one in read_gold(save(name, content))] == [(GoldSpan(3, 13, "person"),), ()]
    assert [one.gold for one in read(name, content)] == [None, None]
    with pytest.raises(InputError, match="would copy"):
        read(name, content, keep="final_entities")


def test_nemo_anonymizers_findings_come_before_the_gold_that_it_passed_through(spans):
    assert spans(jsonl({"spans": [], "final_entities": {"entities": [NEMO]}})) == [(1, NORA)]


@pytest.mark.parametrize(
    "line",
    [
        {"id": 1},
        {"findings": [NEMO]},
        {"entities": [{"from": 3, "to": 13}]},
        {"labels": [], "findings": [{"from": 3, "to": 13}]},
        {"final_entities": {"found": [NEMO]}},
        {"annotator": 1, "answer": "accept"},
        {"entities": [AZURE | {"text": "Ivo Berg"}]},
        {"final_entities": {"entities": [NEMO | {"value": "Ivo Berg"}]}},
    ],
)
def test_a_line_without_readable_spans_for_its_record_fails(spans, line):
    assert spans(jsonl(line))[0][1] is None
