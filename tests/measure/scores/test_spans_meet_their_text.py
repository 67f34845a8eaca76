"""A file of spans has no text, so its offsets and labels are settled when it is joined to the records."""

import json

import pytest

from leakgauge import score_files
from leakgauge.formats.gold.labels import LabelNames
from leakgauge.measure.audit.outputs import attach_spans, name_outputs
from leakgauge.model.document import Document
from leakgauge.settings import RunSettings

TEXT = "👍🏽 quartermain called."
AZURE = {"text": "quartermain", "category": "Person", "offset": 2, "length": 11}


@pytest.fixture
def save(tmp_path):
    def write(name, line):
        (tmp_path / name).write_text(json.dumps({"id": 1} | line))
        return tmp_path / name

    return write


@pytest.mark.parametrize(
    ("line", "label"),
    [
        ({"entities": [AZURE]}, "Person"),
        ({"spans": [[3, 14, "quartermain"]]}, "label_1"),
        ({"spans": [[3, 14, 7]]}, "7"),
    ],
)
def test_an_audit_gets_code_points_and_safe_labels(save, line, label):
    outputs = name_outputs([], [save("spans.jsonl", line)])
    (record,) = attach_spans(
        [Document(0, 1, "1", TEXT)], outputs, RunSettings(), LabelNames(frozenset("7")).name_predicted
    )
    assert record.extra[outputs[0].field] == [(3, 14, label, 1.0)]


def test_scoring_converts_offsets_and_keeps_the_users_own_labels(save):
    gold = save("gold.jsonl", {"text": TEXT, "spans": [[3, 14, 7]]})
    scores = score_files(gold, save("spans.jsonl", {"entities": [AZURE]}), label_aliases={"7": "person"})
    assert scores["micro"]["f1"] == 1
