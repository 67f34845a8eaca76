from dataclasses import replace

import pytest

from leakgauge import AnonymizerConfig, SettingsError
from leakgauge.detect.step import DETECT
from leakgauge.errors import StepError
from leakgauge.model.document import Document
from leakgauge.pipeline.context import Context
from leakgauge.pipeline.load import in_batches, to_batch
from leakgauge.pipeline.schemas.batch import Batch
from leakgauge.pipeline.schemas.validation import validate

CONTEXT = Context(AnonymizerConfig(detector="rules"))
RECORDS = [Document(key, key + 1, "same id", f"Secret {key} at s{key}@example.org") for key in range(9)]


def detect_but(fault):
    """The real step, but for what `fault` makes of record 4."""

    def compute(context, outcomes):
        for rows in DETECT.compute(context, outcomes):
            yield fault(rows) if rows["detected"] == [(4,)] else rows

    return replace(DETECT, compute=compute).run(CONTEXT, to_batch(RECORDS))


def raise_with_the_text(rows):
    raise ValueError(RECORDS[4].text)


@pytest.mark.parametrize(
    ("fault", "reason"),
    [
        (raise_with_the_text, "ValueError"),
        (lambda rows: {}, "lost"),
        (lambda rows: rows | {"detected": [(4,), (4,)]}, "detected frame"),
        (lambda rows: rows | {"spans": [(4, 0, 999, "email", 1.0, RECORDS[4].text)]}, "inside the text"),
        (lambda rows: rows | {"spans": [(4, 0, 3, "email", 1.0, "Secret")]}, "equals its slice"),
        (lambda rows: rows | {"spans": rows["spans"] * 2}, "do not overlap"),
        (lambda rows: rows | {"spans": [(4, 0, 6, "email", 1.5, "Secret")]}, "in_range"),
    ],
)
def test_one_poisonous_record_fails_alone_and_is_not_quoted(fault, reason):
    result = detect_but(fault)
    ((key, step, message, _),) = result.rows("failures")
    assert (key, step) == (4, "detect")
    assert reason in message
    assert "Secret" not in message
    assert result.keys("detected") == result.keys("spans") == set(range(9)) - {4}


def test_an_error_that_is_no_records_fault_stops_the_step():
    def reject(rows):
        raise SettingsError("The key is wrong.")

    with pytest.raises(SettingsError):
        detect_but(reject)


@pytest.mark.parametrize("row", [(0, 1, 1.5, None), (0, 1, None, 0.5), (99, 1, 1.0, None)])
def test_coverage_must_be_a_share_of_a_known_record(row):
    with pytest.raises(StepError):
        validate(Batch.join([to_batch(RECORDS), Batch.of(["coverage"], [{"coverage": [row]}])]))


def test_a_frame_that_passed_is_checked_again_beside_other_texts_or_once_changed():
    spans = Batch.of(["spans"], [{"spans": [(0, 0, 6, "email", 1.0, "Secret")]}])
    validate(Batch.join([to_batch(RECORDS), spans]))
    with pytest.raises(StepError, match="equals its slice"):
        validate(Batch.join([to_batch([Document(0, 1, "1", "Public matters")]), spans]))
    spans.frames["spans"]["score"] = 1.5
    with pytest.raises(StepError, match="in_range"):
        validate(Batch.join([to_batch(RECORDS), spans]))


def test_a_stored_batch_comes_back_valid_and_with_the_same_bytes():
    awkward = [
        Document(0, 1, "007", "None"),
        Document(1, 2, "NA", "", gold=()),
        Document(2, 3, "", "\x00😀", extra={"a": None}),
    ]
    batch = Batch.join([to_batch(awkward), Batch.of(["coverage"], [{"coverage": [(0, 0, 1.0, None)]}])])
    again = Batch.from_bytes(batch.to_bytes())
    validate(again)
    assert again.to_bytes() == batch.to_bytes()
    assert list(again.rows("records")) == list(batch.rows("records"))


def test_batches_are_bounded_in_records_and_in_characters():
    short = [len(batch) for batch in in_batches((Document(key, key, "", "x") for key in range(1000)), 300)]
    assert short == [64, 128, 256, 300, 252]
    assert max(map(len, in_batches((Document(key, key, "", "x" * 60_000) for key in range(9)), 300))) == 2
