"""Each format, with a planted value in every place."""

import email
import email.policy
import io
import mailbox
import re
import shutil
import zipfile

import pytest
from lxml import etree

from leakgauge.formats.restore import restore_file
from leakgauge.storage.key import load_key
from support.documents import SAVED, anonymize, everything_in, planted_folder, planted_in

WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
STRATEGIES = [
    "substitute",
    "encrypt",
    {"kind": "redact", "template": '<"{label}" & --> ]]> */\n\nFrom é;\\'},
    {"kind": "mask", "character": " "},
]


@pytest.fixture(scope="module")
def inbox(tmp_path_factory):
    return planted_folder(tmp_path_factory.mktemp("documents") / "inbox")


@pytest.fixture(scope="module")
def redacted(inbox):
    _, skipped = anonymize(inbox, inbox.with_name("out"))
    return inbox.with_name("out") / "anonymized", skipped


def parts_of(path):
    with zipfile.ZipFile(path) as package:
        return {name: etree.parse(io.BytesIO(package.read(name))).getroot() for name in package.namelist()}


def parsed(content):
    mail = email.message_from_bytes(content, policy=email.policy.strict)
    assert [one for part in mail.walk() for header in part.values() for one in header.defects] == []
    return mail


def messages_of(path):
    box = mailbox.mbox(path)
    messages = [parsed(box.get_bytes(key)) for key in box.iterkeys()]
    box.close()
    return messages


def test_no_planted_value_comes_back_in_any_format(inbox, redacted):
    files = sorted(redacted[0].iterdir())
    expected = "1.docx 2.eml 3.html 4.mbox 6.pdf 6.txt 7.srt 8.txt 9.vtt"
    assert [path.name for path in files] == [f"00000{name}" for name in expected.split()]
    assert {path.name: planted_in(path) for path in files if planted_in(path)} == {}


def test_a_private_list_leads_from_each_input_to_its_output(redacted):
    lines = (redacted[0].with_name("private") / "files.csv").read_text().splitlines()
    assert lines[4:7] == ["4,Yevgen.mbox#1,000004.mbox", "5,Yevgen.mbox#2,000004.mbox", "6,Yevgen.pdf,000006.txt"]


def test_what_is_left_out_is_counted(redacted):
    counts = {"scanned_page": 1, "picture": 14, "embedded_object": 1, "attachment": 4, "field_code": 2}
    assert counts.items() <= redacted[1].items()


def test_a_word_file_keeps_its_formatting_and_every_story(redacted):
    body = parts_of(redacted[0] / "000001.docx")["word/document.xml"]
    runs = [(run.findtext(f"{WORD}t"), run.find(f".//{WORD}b") is not None) for run in body.iter(f"{WORD}r")]
    assert runs[:2] == [("Write to [REDACTED_EMAIL]", True), (" today", False)]
    assert body.find(f".//{WORD}ins").get(f"{WORD}author") == "[REDACTED_PERSON]"
    text = everything_in(redacted[0] / "000001.docx")
    for place in ("header", "footer", "footnote", "endnote", "comment", "box"):
        assert f"In the {place} [REDACTED_EMAIL]" in text
    assert re.findall(r"<w:instrText[^>]*> (\w+)", text) == ["REF", "HYPERLINK", "PAGE"]


def test_mail_keeps_its_text_parts(redacted):
    mail = parsed((redacted[0] / "000002.eml").read_bytes())
    assert mail["Subject"] == "Größe für [REDACTED_EMAIL]"
    assert mail["From"].addresses[0].display_name == "[REDACTED_PERSON]"
    texts = [part.get_content() for part in mail.walk() if part.get_content_maintype() == "text"]
    assert [text.split()[0] for text in texts] == ["Größe", "<!DOCTYPE", "Notes", "Forwarded"]


def test_a_page_keeps_its_markup(redacted):
    page = (redacted[0] / "000003.html").read_text()
    assert '<p class="note" style="font-weight: bold">Write to <b>[REDACTED_EMAIL]</b> &amp; wait. Größe</p>' in page
    assert ".note { color: #f00 }" in page
    assert "<!--" not in page


def test_subtitles_keep_their_cues_and_times(redacted):
    assert (redacted[0] / "000007.srt").read_bytes().decode().split("\r\n")[:6] == [
        *("1", "00:00:01,000 --> 00:00:01,900", "[REDACTED_PERSON]: Write to"),
        *("<b>[REDACTED_EMAIL]</b> & wait.", "", "2"),
    ]
    last_cue = "\n\n00:00:03.000 --> 00:00:04.000\n<v Speaker 2>Thanks, [REDACTED_PERSON].\n"
    assert (redacted[0] / "000009.vtt").read_text().endswith(last_cue)


def test_a_pdf_comes_back_page_by_page(redacted):
    first, scanned, third = (redacted[0] / "000006.txt").read_text().split("\f")
    assert ("contact: [REDACTED_EMAIL]" in first, "Note: Ask [REDACTED_EMAIL]" in first, scanned) == (True, True, "")
    assert third == "Third page by [REDACTED_PERSON]\nunplaced: [REDACTED_EMAIL]\n"


@pytest.mark.parametrize("strategy", STRATEGIES, ids=["substitute", "encrypt", "hostile template", "blanks"])
def test_documents_stay_valid_whatever_replaces_a_value(inbox, tmp_path, strategy):
    anonymize(inbox, tmp_path, strategy=strategy)
    out = tmp_path / "anonymized"
    assert len(parts_of(out / "000001.docx")) == 12
    assert len(list(parsed((out / "000002.eml").read_bytes()).walk())) == 7
    assert len(messages_of(out / "000004.mbox")) == 2
    assert (out / "000003.html").read_text().count("<") == 28
    for name in ("000007.srt", "000009.vtt"):
        text = (out / name).read_text()
        assert (text.count("-->"), text.count("\n\n")) == (2, 1 if name.endswith("srt") else 3)


def test_restore_puts_the_values_back_into_each_document(inbox, tmp_path):
    anonymize(inbox, tmp_path, strategy="encrypt")
    assert not restore_file(tmp_path / "anonymized", tmp_path / "back", load_key()).failures
    for path in (tmp_path / "back").iterdir():
        assert ":enc1:" not in everything_in(path)
        assert "plant." in everything_in(path)
    sender = messages_of(tmp_path / "back" / "000004.mbox")[1]["From"]
    assert sender == "Zörvath Zorvath <zq@localhost>"


@pytest.mark.parametrize("suffix", ["docx", "html", "pdf"])
def test_files_that_libreoffice_saved_come_back_clean(tmp_path, suffix):
    result, _ = anonymize(shutil.copy(SAVED / f"letter.{suffix}", tmp_path), tmp_path)
    output = tmp_path / "anonymized" / f"000001.{suffix}"
    assert result.outcomes[0].document.text.count("plant.") >= 6
    assert [found for path in output.parent.iterdir() for found in planted_in(path)] == []
    assert "Write to [REDACTED_EMAIL]" in " ".join(everything_in(output).split())
