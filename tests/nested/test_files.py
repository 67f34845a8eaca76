import datetime
import gzip
import json

import pyarrow
import pyarrow.parquet
import pytest

from leakgauge import InputError
from leakgauge.formats.records.paths import find
from leakgauge.formats.restore import restore_file
from leakgauge.formats.settings import InputSettings
from leakgauge.formats.source import open_source
from leakgauge.storage.key import load_key
from support.jobs import read_lines, records_of, write_records
from support.reviews import NAME, exported, imported, marks, publish

MAIL, HIDDEN = "nora@example.org", "[REDACTED_EMAIL]"
ROW = {
    "id": 7,
    "messages": [{"role": "user", "content": f"Mail {MAIL}"}, {"role": "assistant"}],
    "data": {"title": MAIL, "tags": [{"name": "a", "by": MAIL}]},
    "attributes": {"gen_ai.prompt": MAIL, "tokens": 12},
}


def output(tmp_path, rows, **settings):
    return read_lines(publish(rows, tmp_path / "run", **settings) / "anonymized.jsonl")


@pytest.mark.parametrize(
    ("path", "found"),
    [
        ("messages[].role", [("messages", 0, "role"), ("messages", 1, "role")]),
        ("Messages[*].content", [("messages", 0, "content")]),
        ("messages[1]", [("messages", 1)]),
        ("attributes.*", [("attributes", "gen_ai.prompt"), ("attributes", "tokens")]),
        ("attributes.gen_ai.*", [("attributes", "gen_ai.prompt")]),
        ("*.tags[].by", [("data", "tags", 0, "by")]),
        ("data[].title", []),
    ],
)
def test_a_path_names_its_values(path, found):
    assert find(ROW, path) == found


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({"text_column": "messages[].content"}, {"messages": [{"content": f"Mail {HIDDEN}"}, {}]}),
        (
            {"text_column": ["messages[].content", "data.title"], "keep": "messages[].role"},
            {"messages": [{"role": "user", "content": f"Mail {HIDDEN}"}, {"role": "assistant"}], "data.title": HIDDEN},
        ),
        (
            {"text_column": "attributes.*", "keep": "attributes.tokens"},
            {"attributes": {"gen_ai.prompt": HIDDEN, "tokens": 12}},
        ),
        (
            {"text_column": "data.title", "keep": "messages[].role"},
            {"data.title": HIDDEN, "messages": [{"role": "user"}, {"role": "assistant"}]},
        ),
        (
            {"text_column": "data.title", "keep": "data.tags[].name"},
            {"data": {"tags": [{"name": "a"}]}, "data.title": HIDDEN},
        ),
    ],
)
def test_paths_keep_their_nesting_and_leave_out_the_rest(settings, expected, tmp_path):
    assert json.dumps(output(tmp_path, [ROW], **settings)) == json.dumps([{"id": 7, **expected}])


def test_a_whole_record_keeps_its_order_and_what_is_kept_even_under_a_hidden_key(tmp_path):
    row = {"by": {MAIL: {"desk": MAIL, "cc": MAIL}}, "id": MAIL, "meta": {"to": [MAIL]}}
    expected = {"by": {HIDDEN: {"desk": MAIL, "cc": HIDDEN}}, "id": "row-1", "meta": {"to": [MAIL]}}
    found = output(tmp_path, [row], whole_record=True, keep=["by.*.desk", "meta.to[]", "meta"])
    assert json.dumps(found) == json.dumps([expected])


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("one.json", {"count": 1, "results": [{"text": MAIL}]}),
        ("many.json", [{"text": MAIL}, {"other": [MAIL]}]),
        ("many.json.gz", [{"text": MAIL}]),
        ("lists.jsonl", [{"role": "user", "content": MAIL}]),
    ],
)
def test_a_file_comes_back_in_its_own_form(name, content, tmp_path):
    pack, unpack = (gzip.compress, gzip.decompress) if name.endswith(".gz") else (bytes, bytes)
    (tmp_path / name).write_bytes(pack(json.dumps(content).encode()))
    (written,) = publish(tmp_path / name, tmp_path / "run", whole_record=True, strategy="encrypt").glob("anonymized*")
    assert MAIL.encode() not in unpack(written.read_bytes())
    restore_file(written, tmp_path / f"back-{name}", load_key())
    assert json.loads(unpack((tmp_path / f"back-{name}").read_bytes())) == content


def test_a_broken_row_fails_alone_and_is_left_out(tmp_path):
    (tmp_path / "in.jsonl").write_text(f'{{"a": "{MAIL}"}}\n{{"a": "{MAIL}\n{{"b": 1}}\n')
    assert output(tmp_path, tmp_path / "in.jsonl", whole_record=True) == [{"a": HIDDEN}, {"b": 1}]


def test_nested_parquet_keeps_the_types_that_it_can_and_is_restored_with_all(tmp_path):
    columns = {
        "patient": pyarrow.array([{"phone": 31612345678, "dob": datetime.date(1980, 2, 3), "visits": 3}, None]),
        "messages": pyarrow.array([[{"role": "user", "content": MAIL}], []]),
        "seen": pyarrow.array([[(MAIL, 1)], []], pyarrow.map_(pyarrow.string(), pyarrow.int8())),
        "raw": pyarrow.array([MAIL.encode(), None]),
        "photo": pyarrow.array([b"\xff\xd8", None]),
    }
    pyarrow.parquet.write_table(pyarrow.table(columns), tmp_path / "in.parquet")
    run = publish(tmp_path / "in.parquet", tmp_path / "run", whole_record=True, keep="photo", strategy="encrypt")
    written = pyarrow.parquet.read_table(run / "anonymized.parquet")
    assert [str(field.type) for field in written.schema.field("patient").type] == ["string", "string", "int64"]
    assert MAIL not in str(written.to_pylist())
    restore_file(run / "anonymized.parquet", tmp_path / "back.parquet", load_key())
    assert pyarrow.parquet.read_table(tmp_path / "back.parquet").equals(pyarrow.table(columns))


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"text_column": "messages[].body"}, "nothing at 'messages\\[\\].body'"),
        ({}, "or use --whole-record"),
        ({"text_column": "data.title", "keep": "messages[].body"}, "--keep"),
        ({"text_column": "messages[].content", "keep": "messages"}, "would copy"),
        ({"whole_record": True, "keep": "*"}, "would copy"),
    ],
)
def test_a_wrong_path_is_refused_before_the_run(settings, message, tmp_path):
    with pytest.raises(InputError, match=message):
        open_source(write_records(tmp_path / "in.jsonl", [ROW]), InputSettings(**settings))


def test_a_flat_file_has_no_whole_record_but_may_have_a_column_named_like_a_path(tmp_path):
    (tmp_path / "in.csv").write_text("id,tags[]\n1,a\n")
    assert [one.text for one in open_source(tmp_path / "in.csv", InputSettings(text_column="tags[]")).records()] == [
        "a"
    ]
    with pytest.raises(InputError, match="for JSON and Parquet"):
        open_source(tmp_path / "in.csv", InputSettings(whole_record=True))


@pytest.mark.parametrize("selection", [{"whole_record": True}, {"text_column": "messages[]"}])
def test_a_review_corrects_a_value_inside_a_string_of_json(selection, command, tmp_path, own_home):
    def row(name, mail):
        return {"id": 7, "messages": [{"to": MAIL, "content": json.dumps({"note": f"Hi\n{name}, {mail}"})}]}

    run = publish([row(NAME, MAIL)], tmp_path / "run", keep="messages[].to", **selection)
    assert imported(command, run, [one | {"leaks": marks(one, NAME)} for one in exported(command, run)]).status == 0
    for _ in range(2):
        assert command("review", run, "--apply").status == 0
        assert read_lines(run / "anonymized.jsonl") == [row("[REDACTED_PERSON]", HIDDEN)]


@pytest.mark.parametrize(
    ("selection", "audited"), [({"whole_record": True}, "clean"), ({"text_column": "turns[].say"}, "clean.turns[].say")]
)
def test_an_audit_finds_what_another_tool_left_at_the_same_paths(selection, audited, tmp_path):
    turns = [{"say": f"Please write to {MAIL} today"}, {"say": "Ask Kestrel about it"}]
    clean = {"turns": [{"say": "Please write to <EMAIL> today"}, turns[1]]}
    run = publish([{"turns": turns, "clean": clean}], tmp_path / "run", [audited], **selection)
    (line,) = records_of(run)
    assert [[one["value"] for one in line[name]] for name in ("entities", "leaked_entities")] == [[MAIL], ["Kestrel"]]
    assert read_lines(run / "anonymized.jsonl")[0]["turns"] == clean["turns"]
