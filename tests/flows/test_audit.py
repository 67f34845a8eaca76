import re

import pytest

from support.jobs import computed, metrics_of, read_lines, records_of, write_records
from support.llm_server import knowing

TEXT = "Nora wrote to us from nora@example.org on a rainy day"
EMAIL = {"start": 22, "end": 38, "label": "EMAIL_ADDRESS"}


@pytest.fixture
def audit(run_job, llm):
    llm.respond = knowing({"Nora": "first_name", "nora@example.org": "email"})
    return lambda *arguments, **settings: run_job(*arguments, verb="audit", **settings)


def test_spans_are_joined_on_the_id_and_a_record_without_good_ones_is_withheld(audit, out, tmp_path):
    lines = [{"id": "r2", "spans": [EMAIL | {"end": 999}]}, {"id": "r0", "spans": [EMAIL, EMAIL | {"start": 27}]}]
    spans = write_records(tmp_path / "tool.jsonl", lines)
    assert audit([TEXT] * 3, "--spans", spans).status == 3
    assert [line["verified_coverage"] for line in records_of(out)] == [0.5, None, None]
    assert [line["text"] for line in read_lines(out / "anonymized.jsonl")] == [
        "Nora wrote to us from [REDACTED_EMAIL] on a rainy day",
        None,
        None,
    ]


def test_lines_without_ids_go_by_row_even_where_the_inputs_ids_count_from_zero(audit, out, tmp_path):
    spans = write_records(tmp_path / "tool.jsonl", [{"spans": [EMAIL]}, {"spans": []}])
    assert audit([{"id": number, "text": TEXT} for number in range(2)], "--spans", spans).status == 0
    assert [line["verified_coverage"] for line in records_of(out)] == [0.5, 0]


def test_changed_spans_are_never_stale_and_reuse_the_judge(audit, out, tmp_path):
    for spans, coverage in (([EMAIL], 0.5), ([], 0)):
        audit([TEXT], "--spans", write_records(tmp_path / "tool.jsonl", [{"id": "r0", "spans": spans}]))
        assert metrics_of(out)["verified_coverage"] == coverage
    assert "extract" not in computed(out)


def test_text_alone_is_aligned_or_else_taken_as_rewritten(audit, out):
    outputs = ["Nora wrote to us from **** on a rainy day", "Somebody sent mail during bad weather, signing Nora.", ""]
    assert audit([{"text": TEXT, "theirs": output} for output in outputs], "--anonymized-column", "theirs").status == 3
    aligned, rewritten, missing = records_of(out)
    assert [entity["value"] for entity in aligned["entities"]] == ["nora@example.org"]
    assert (aligned["rewritten"], rewritten["rewritten"]) == (False, True)
    assert aligned["verified_coverage"] == rewritten["verified_coverage"] == 0.5
    assert missing["verified_coverage"] is None


def test_several_outputs_are_ranked_on_one_pass_of_the_judge(audit, llm, out, tmp_path):
    record = {"id": "r0", "text": TEXT, "Lazy": TEXT, "good": "<PERSON> wrote to us from <EMAIL> on a rainy day"}
    spans = write_records(tmp_path / "half.jsonl", [{"id": "r0", "spans": [EMAIL]}])
    ended = audit([record], "--anonymized-column", "Lazy", "--anonymized-column", "good", "--spans", spans)
    assert ended.status == 0
    ranking = [(row["output"], row["verified_coverage"]) for row in metrics_of(out)["ranking"]]
    assert ranking == [("good", 1), ("half", 0.5), ("lazy", 0)]
    assert len(llm.requests) == 1
    assert records_of(out / "good")[0]["anonymized_text"] == record["good"]


def test_starring_out_everything_wins_no_ranking(audit, out):
    outputs = {"stars": re.sub(r"\S", "*", TEXT), "bar": "*" * len(TEXT), "half": TEXT.replace("Nora", "<PERSON>")}
    audit([{"text": TEXT} | outputs], *(f"--anonymized-column={name}" for name in outputs))
    assert metrics_of(out)["ranking"][0]["output"] == "half"


def test_an_audit_must_be_told_what_to_audit(audit):
    ended = audit([TEXT])
    assert ended.status == 2
    assert "--anonymized-column" in ended.stderr
