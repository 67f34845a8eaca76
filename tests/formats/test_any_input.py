"""Whatever the bytes, a reader gives records or our own error."""

import gzip
import json
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from leakgauge.errors import InputError
from leakgauge.formats.anonymized import write_anonymized
from leakgauge.formats.labelled import Predictions
from leakgauge.formats.settings import InputSettings
from leakgauge.formats.source import open_source
from leakgauge.model.document import Anonymized
from support.tables import parquet, with_sheet_xml, workbook

ROW = {"id": 1, "text": "Hi Nora Quill", "spans": [{"start": 3, "end": 7, "label": "PER", "value": "Nora"}]}
SOUND = {
    "a.csv": b'id,text,spans\n1,"Hi Nora Quill, ""ok""\nbye","[[3, 7, \'PER\']]"\n2,Nora Quill,\n',
    "a.tsv": "id\ttext\n1\tNora Quill\n".encode("utf-16"),
    "a.jsonl": f"{json.dumps(ROW)}\n".encode() * 2,
    "a.json": json.dumps([ROW, ROW], indent=1).encode(),
    "a.txt": "Zoë met Nora Quill".encode(),
    "a.conll": b"Nora B-PER\nQuill I-PER\n\nHi O\n",
    "a.ann": b"T1\tPER 3 7;8 13\tNora Quill\n",
    "a.csv.gz": gzip.compress(b"id,text\n1,Nora Quill\n", mtime=0),
    "a.parquet": parquet({key: [value] for key, value in ROW.items()}, compression="none"),
    "a.xlsx": workbook([["id", "text"], [1, "Nora Quill"], [2, "=A1"]]),
}
NOISE = st.binary(max_size=4) | st.sampled_from([bytes([byte]) for byte in b"\"',;\t\r\n\0\\[]{}<>-9 "] + [b"\\ud800"])
EDITS = st.lists(st.tuples(st.floats(0, 1), st.integers(0, 4), NOISE), max_size=4)
KEYS = st.sampled_from(
    [
        *("text", "id", "spans", "entities", "label", "annotations", "predictions", "result", "value", "labels"),
        *("start", "end", "data", "entity_mentions", "privacy_mask", "score", "error", "anonymized_text"),
    ]
)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(-1, 9) | st.floats() | st.sampled_from(["", "[", "²", "\ud800", "abc"]),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(KEYS, inner, max_size=4),
    max_leaves=12,
)


def edited(content, edits):
    for place, dropped, noise in edits:
        at = int(place * len(content))
        content = content[:at] + noise + content[at + dropped :]
    return content


def check(folder, name, content):
    (folder / "a.txt" if name == "a.ann" else folder / "unused").write_text(ROW["text"])
    (folder / name).write_bytes(content)
    with suppress(InputError):
        list(Predictions(folder / name, InputSettings()))
    try:
        source = open_source(folder / name, InputSettings())
        records = list(source.records())
    except InputError as error:
        records, messages = [], [str(error)]
    else:
        messages = [one.error for one in records if one.error]
        write_anonymized(folder, source.layout, ((one, Anonymized(one.text)) for one in records))
    assert not any("Quill" in message for message in messages)
    for record in records:
        assert (record.id + record.text).encode() is not None
        assert not (record.error and record.text)
        assert all(0 <= span.start < span.end <= len(record.text) for span in record.gold or ())


@pytest.mark.parametrize("name", SOUND)
@given(edits=EDITS)
def test_a_damaged_file_gives_records_or_our_own_error(tmp_path, name, edits):
    check(tmp_path, name, edited(SOUND[name], edits))


@given(edits=EDITS)
def test_a_damaged_sheet_gives_records_or_our_own_error(tmp_path, edits):
    check(tmp_path, "a.xlsx", with_sheet_xml(SOUND["a.xlsx"], lambda xml: edited(xml, edits)))


@given(st.sampled_from([*SOUND, "a"]), st.binary(max_size=40))
def test_arbitrary_bytes_give_records_or_our_own_error(tmp_path_factory, name, content):
    check(tmp_path_factory.mktemp("any"), name, content)


@given(st.lists(st.dictionaries(KEYS, VALUES, max_size=3), min_size=1, max_size=3))
def test_gold_of_any_shape_gives_records_or_our_own_error(tmp_path, rows):
    check(tmp_path, "a.jsonl", "\n".join(json.dumps({"text": "Nora Quill"} | row) for row in rows).encode())
