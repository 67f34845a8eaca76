from leakgauge.tasks import linkage
from support.jobs import metrics_of, read_lines

TEXTS = [f"quill{n} asked us to write to user{n}@example.org about the order that quill{n} made" for n in range(24)]


def test_a_run_lists_the_words_that_link_people_only_in_private_and_a_review_masks_them(run_job, command, out):
    assert run_job(TEXTS, "--max-linkage", "0.5", batch_size=7).status == 1
    assert metrics_of(out)["risk"]["linkage"]["rate"] == 1
    listed = read_lines(out / "private" / "linkage.jsonl")
    assert sorted(word for line in listed for word in line["words"]) == sorted(f"quill{n}" for n in range(24))
    assert not any("quill" in (out / name).read_text() for name in ("metrics.json", "report.html"))

    assert command("review", out, "--mask-linkable").status == 0
    assert "quill" not in (out / "anonymized.jsonl").read_text()
    assert run_job(TEXTS, "--max-linkage", "0.5", "--corrections", out).status == 0
    assert not (out / "private" / "linkage.jsonl").exists()


def test_a_failed_attack_keeps_the_output_and_fails_its_gate(run_job, out, monkeypatch):
    monkeypatch.setattr(linkage, "link_people", lambda *_, **__: int(TEXTS[0]))
    ended = run_job(TEXTS, "--max-linkage", "1")
    assert ended.status == 1
    assert "The risk of linkage is unknown" in ended.stdout
    assert "quill" not in ended.stdout + ended.stderr
    assert metrics_of(out)["risk"]["linkage"]["rate"] is None
    assert len(read_lines(out / "anonymized.jsonl")) == len(TEXTS)
