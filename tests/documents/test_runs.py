"""Documents through whole runs, and through the commands that follow one."""

import shutil

import pytest

from leakgauge import InputError
from leakgauge.formats.restore import restore_file
from leakgauge.review.apply import apply_corrections
from leakgauge.review.folder import ReviewedRun
from leakgauge.storage.key import load_key
from support import documents as d
from support import nights
from support.jobs import metrics_of, write_settings
from support.reviews import NAME, exported, imported, marks, publish


def skipped_in(run):
    return {one["reason"]: one["count"] for one in metrics_of(run)["skipped"]}


def names_in(folder):
    return sorted(path.name for path in folder.iterdir())


def test_a_mixed_folder_comes_back_clean_but_for_the_damaged_file(command, prefect_server, llm, tmp_path, out):
    inbox = d.planted_folder(tmp_path / "inbox")
    (inbox / "Zorvath.docx").write_bytes(d.planted_word()[:900])
    config = write_settings(tmp_path / "settings.yaml", **llm.settings())
    ended = command("run", inbox, "--out", out, "--config", config)
    assert (ended.status, metrics_of(out)["records"]["failed"]) == (3, 1)
    shared = [*(out / "anonymized").iterdir(), out / "metrics.json", out / "report.html"]
    assert len(shared) == 11
    assert [found for path in shared for found in d.planted_in(path)] == []
    assert skipped_in(out)["attachment"] == 4
    assert "Skipped attachments: 4." in (out / "report.html").read_text()


def test_one_document_is_not_called_by_its_name_and_can_be_restored_alone(tmp_path, out):
    (tmp_path / "Yevgen.srt").write_bytes(d.planted_srt())
    publish(tmp_path / "Yevgen.srt", out, strategy="encrypt")
    assert d.planted_in(out / "metrics.json") == []
    restore_file(out / "anonymized" / "000001.srt", tmp_path / "back.srt", load_key())
    assert d.planted_in(tmp_path / "back.srt")
    assert ":enc1:" not in (tmp_path / "back.srt").read_text()


def test_annotated_documents_stay_private(tmp_path, out):
    (tmp_path / "a.srt").write_bytes(d.planted_srt())
    publish(tmp_path / "a.srt", out, strategy="annotate")
    assert names_in(out / "private" / "anonymized") == ["000001.srt"]
    assert ((out / "anonymized").exists(), (out / "private" / "files.csv").exists()) == (False, True)


def test_a_review_is_applied_without_the_input(command, tmp_path, out):
    inbox = tmp_path / "inbox"
    inbox.mkdir()
    (inbox / "a.docx").write_bytes(d.word_file(d.paragraph(d.run(NAME[:3], "<w:b/>"), d.run(f"{NAME[3:]} wrote."))))
    (inbox / "b.docx").write_bytes(b"damaged")
    (inbox / "c.txt").write_text(f"Ask {NAME} at {d.at('c')}.")
    publish(inbox, out)
    shutil.rmtree(inbox)
    assert NAME in d.everything_in(out / "anonymized" / "000001.docx")
    decided = [line | {"leaks": marks(line, NAME)} for line in exported(command, out)]
    assert imported(command, out, decided, "--apply").status == 0
    assert names_in(out / "anonymized") == ["000001.docx", "000003.txt"]
    assert "[REDACTED_PERSON] wrote." in d.everything_in(out / "anonymized" / "000001.docx")
    assert (out / "anonymized" / "000003.txt").read_text() == "Ask [REDACTED_PERSON] at [REDACTED_EMAIL]."


def test_a_night_publishes_and_counts_only_the_documents_that_are_new(own_home, tmp_path, out):
    inbox = tmp_path / "inbox"
    inbox.mkdir()
    (inbox / "a.eml").write_bytes(d.planted_mail())
    (inbox / "b.txt").write_text("Hello.")
    (inbox / "c.mbox").write_bytes(d.mbox_of(b"Subject: one\nReceived: by x\n\nHi.\n"))
    nights.run(inbox, out, incremental=True)
    assert nights.due(inbox, out) == []
    with (inbox / "c.mbox").open("ab") as mailbox:
        mailbox.write(d.mbox_of(b"Subject: two\nReceived: by x\n\nHi.\n"))
    nights.run(inbox, out, incremental=True)
    assert names_in(out / "anonymized") == ["000004.mbox"]
    assert skipped_in(out) == {"mail_header": 1}
    assert [len(names_in(night / "anonymized")) for night in (out / "earlier").iterdir()] == [3]


def test_pages_that_were_read_as_text_are_restored_as_text(tmp_path, out):
    page = f"<script>send('{d.at('a')}')</script>"
    (tmp_path / "inbox").mkdir()
    (tmp_path / "inbox" / "a.html").write_text(page)
    publish(tmp_path / "inbox", out, strategy="encrypt", format="text", id_column="id")
    restore_file(out / "anonymized", tmp_path / "back", load_key())
    assert [path.read_text() for path in (tmp_path / "back").iterdir()] == [page]


def test_a_review_needs_every_template(tmp_path, out):
    (tmp_path / "a.srt").write_bytes(d.planted_srt())
    publish(tmp_path / "a.srt", out)
    (out / "private" / "review" / "templates.jsonl").write_text("")
    with pytest.raises(InputError, match="no longer has the documents"):
        apply_corrections(ReviewedRun(out))
    assert names_in(out / "anonymized") == ["000001.srt"]
