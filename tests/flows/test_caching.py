import os
import stat

import pytest

from support.jobs import computed, metrics_of, read_lines, records_of

TEXTS = [f"Write to user{number}@example.org" for number in range(6)]
ALL = {"load", "detect", "anonymize", "extract", "filter", "screen", "damage", "score", "linkage"}


def test_a_second_identical_run_computes_no_batch(run_job, llm, out):
    run_job(TEXTS, batch_size=3)
    first = records_of(out)
    assert computed(out) == ALL
    run_job(TEXTS, batch_size=3)
    assert computed(out) == set()
    assert metrics_of(out)["batches"]["detect"] == {"computed": 0, "cached": 2}
    assert records_of(out) == first
    assert len(llm.requests) == len(TEXTS)


def test_a_changed_setting_computes_only_the_steps_that_use_it(run_job, out):
    run_job(TEXTS)
    run_job(TEXTS, strategy={"kind": "redact", "template": "<{label}>"})
    assert computed(out) == {"anonymize", "filter", "damage", "score", "linkage"}
    assert records_of(out)[0]["anonymized_text"] == "Write to <email>"
    run_job(TEXTS, deny=["Write"])
    assert computed(out) == ALL - {"load", "extract"}
    run_job(TEXTS, data_summary="Letters")
    assert computed(out) & {"detect", "extract"} == {"extract"}


def test_a_changed_file_is_never_served_stale(run_job, out):
    run_job(["Write to aa@example.org"])
    run_job(["Wrote to bb@example.org"])
    assert read_lines(out / "anonymized.jsonl")[0]["text"] == "Wrote to [REDACTED_EMAIL]"


def test_a_changed_key_changes_the_output_and_is_stored_nowhere(run_job, out, own_home, monkeypatch):
    outputs = set()
    for key in ("the first long passphrase", "the second long passphrase"):
        monkeypatch.setenv("LEAKGAUGE_KEY", key)
        run_job(TEXTS, strategy="hash")
        outputs.add(records_of(out)[0]["anonymized_text"])
    assert len(outputs) == 2
    assert "detect" not in computed(out)
    assert not any(b"passphrase" in path.read_bytes() for path in own_home.rglob("*") if path.is_file())


@pytest.mark.parametrize("subfolder", ["batches", "tasks"])
@pytest.mark.parametrize("harm", [os.unlink, lambda path: path.write_bytes(path.read_bytes()[:-9].replace(b"u", b"x"))])
def test_a_damaged_or_deleted_cache_file_is_computed_again(run_job, out, own_home, subfolder, harm):
    run_job(TEXTS)
    first = records_of(out)
    for path in (own_home / "cache" / subfolder).iterdir():
        harm(path)
    assert run_job(TEXTS).status == 0
    assert computed(out) == ALL
    assert records_of(out) == first


def test_the_cache_is_owner_only_expires_and_can_be_cleared(run_job, command, own_home):
    def holding(text):
        return [path for path in own_home.rglob("*") if path.is_file() and text.encode() in path.read_bytes()]

    run_job(["Write to old@example.org"])
    assert not [path for path in own_home.rglob("*") if stat.S_IMODE(path.stat().st_mode) & 0o077]
    for path in holding("old@"):
        os.utime(path, (0, 0))
    run_job(["Write to new@example.org"])
    assert not holding("old@")
    assert holding("new@")
    assert command("cache", "clear").status == 0
    assert not holding("new@")
