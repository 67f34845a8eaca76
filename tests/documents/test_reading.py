"""Files as other programs write them, and files that cannot be read."""

import base64
import gzip
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pypdf import PdfWriter

from leakgauge import InputError
from leakgauge.formats.documents.html.read import read as read_html
from leakgauge.formats.documents.kinds import render
from leakgauge.formats.documents.mail.read import read as read_mail
from leakgauge.formats.documents.subtitles import read_vtt
from leakgauge.formats.documents.word.read import read as read_word
from leakgauge.formats.settings import InputSettings
from leakgauge.formats.source import open_source
from leakgauge.model import limits
from leakgauge.model.document import Edit, apply_edits
from leakgauge.run.job import plan_run
from leakgauge.settings import load_settings
from support import documents as d

HEAD = b"From: a@b.example\nSubject: s\n"
ADDRESS = d.at("x").encode()


def records(tmp_path, name, content, **settings):
    (tmp_path / name).write_bytes(content)
    return list(open_source(tmp_path / name, InputSettings(**settings), with_documents=True).records())


def encrypted_pdf():
    writer, content = PdfWriter(clone_from=io.BytesIO(d.planted_pdf())), io.BytesIO()
    writer.encrypt("secret")
    writer.write(content)
    return content.getvalue()


UNREADABLE = [
    ("a.docx", b"\xd0\xcf\x11\xe0 plant", "is encrypted"),
    ("b.docx", d.planted_word()[:900], "is damaged"),
    ("c.docx", d.word_file("<w:p>plant"), "is damaged"),
    ("d.eml", HEAD + b"Content-Type: application/pkcs7-mime\n\nplant", "is encrypted"),
    ("e.eml", HEAD + b"\n-----BEGIN PGP MESSAGE-----\nplant", "is encrypted"),
    ("f.eml", HEAD + b"Content-Type: multipart/mixed; boundary=x\n\n--y\n\nplant", "is damaged"),
    ("g.eml", HEAD + b"Content-Transfer-Encoding: rot13\n\nplant", "cannot be decoded"),
    ("h.eml", d.PICTURE, "is damaged"),
    ("i.html", d.planted_word() * 2, "not valid in the file's encoding"),
    ("j.pdf", encrypted_pdf(), "is encrypted"),
    ("k.pdf", d.planted_pdf()[:400], "is damaged"),
    (
        "l.pdf",
        d.pdf_file([d.SCAN, f"{d.SCAN} {d.shown('Scanned by an app')}"]),
        "readable text; install leakgauge[ocr]",
    ),
    ("m.pdf", d.pdf_file([d.shown("SODQW!")], font="/Subtype/Type0/Encoding/Identity-H/DescendantFonts[]"), "no page"),
    ("n.srt", b"plant", "is damaged"),
    ("o.vtt", b"plant", "is damaged"),
    ("p.docx", b"", "is empty"),
]


def test_each_unreadable_file_fails_alone_and_gets_no_output(tmp_path, caplog):
    inbox = tmp_path / "inbox"
    inbox.mkdir()
    for name, content, _ in [*UNREADABLE, ("z.srt.gz", gzip.compress(d.planted_srt()), "")]:
        (inbox / name).write_bytes(content)
    result, _ = d.anonymize(inbox, tmp_path)
    for outcome, (_, _, reason) in zip(result.outcomes, UNREADABLE, strict=False):
        assert reason in outcome.error
        assert "plant" not in outcome.error
    assert [path.name for path in (tmp_path / "anonymized").iterdir()] == [f"{len(UNREADABLE) + 1:06}.srt"]
    assert not [one for one in caplog.records if one.name.startswith("pypdf")]


@pytest.mark.parametrize(
    ("limit", "name", "content"),
    [
        ("PAGES", "a.pdf", d.planted_pdf()),
        ("PAGE_ITEMS", "a.pdf", d.planted_pdf()),
        ("PAGE_ITEMS", "a.pdf", d.pdf_file([d.shown("a") + " 0 0 1 1 re f" * 2])),
        ("PICTURE_PIXELS", "a.pdf", d.pdf_file([d.shown("a") + " BI /W 3 /H 1 /CS /G /BPC 8 ID abc EI"])),
        ("UNPACKED_BYTES", "a.pdf", d.planted_pdf()),
        ("UNPACKED_BYTES", "a.docx", d.planted_word()),
        ("DOCUMENT_BYTES", "a.mbox", d.mbox_of(HEAD)),
        ("TEXT_CHARACTERS", "a.html", d.planted_page()),
    ],
    ids=range(8),
)
def test_a_document_over_a_limit_fails(tmp_path, monkeypatch, limit, name, content):
    monkeypatch.setattr(limits, limit, 2)
    assert "the limit of" in records(tmp_path, name, content)[0].error


def test_a_damaged_message_costs_no_other_its_place_in_the_mbox(tmp_path):
    unescaped = b"From x Thu Mar  4 05:06:07 2021\n" + HEAD + b"\nHi.\n\nFrom here on, it is text.\n"
    found = records(tmp_path, "a.mbox", d.mbox_of(b"no headers\n") + unescaped)
    assert [bool(record.error) for record in found] == [True, False]
    assert "From here on" in found[1].text


@pytest.mark.parametrize(
    "rest",
    [
        b"Content-Transfer-Encoding: BASE64 \n\n" + base64.b64encode(ADDRESS),
        b"Content-Type: text/plain; charset=utf-16\nContent-Transfer-Encoding: base64\n\n"
        + base64.b64encode(ADDRESS.decode().encode("utf-16")),
        b"Content-Type: text/plain; charset=unheard-of\n\n" + ADDRESS,
        b"Content-Type: text/plain; format=flowed; delsp=yes\n\nplant.x@mail \nbox.org",
        b"Content-Type: text/plain; format=flowed; delsp=yes\n\n>> plant. \n>> x@mail \n>> box.org \n> Yes.",
        b"Content-Transfer-Encoding: x-uuencode\n\nbegin 644 a\n3<&QA;G0N>$!M86EL8F]X+F]R9P  \n`\nend\n",
        b"Comments: =?utf-8?q?pla?=\n =?utf-8?b?" + base64.b64encode(ADDRESS[3:]) + b"?=\n\n",
        b"Comments: =?utf-8?b?" + base64.b64encode(b"=?utf-8?b?" + base64.b64encode(ADDRESS) + b"?=") + b"?=\n\n",
    ],
    ids=range(8),
)
def test_mail_is_decoded_before_it_is_read(tmp_path, rest):
    assert ADDRESS.decode() in records(tmp_path, "a.eml", HEAD + rest)[0].text


def test_a_mails_date_keeps_its_moment_and_loses_its_zone():
    mail = read_mail(b"Date: Thu, 4 Mar 2021 00:30:00 +0545 (Kathmandu)\n\n", None)
    assert mail.text == "Date: Wed, 03 Mar 2021 18:45:00\n"
    assert render(mail.template, mail.text, []).startswith(b"Date: Wed, 03 Mar 2021 18:45:00 +0000\n")


@pytest.mark.parametrize("pasted", [base64.encodebytes(d.PICTURE * 20), b"=?utf-8?b?Tm9yYQ==?= "], ids=["file", "word"])
def test_encoded_data_in_a_text_is_left_out(tmp_path, pasted):
    (record,) = records(tmp_path, "a.eml", HEAD + b"\nSee:\n" + pasted + b"Bye now")
    assert record.text.split()[-3:] == ["See:", "Bye", "now"]


@pytest.mark.parametrize(
    ("content", "encoding"),
    [
        ('<meta charset="windows-1251"><p>Жанна'.encode("cp1251"), None),
        ('<meta charset="iso-8859-1"><p>Жанна'.encode(), None),
        ("<p>Жанна".encode("utf-16"), None),
        ("<p>Жанна".encode("koi8-r"), "koi8-r"),
    ],
    ids=range(4),
)
def test_a_page_is_read_in_its_own_encoding(tmp_path, content, encoding):
    assert records(tmp_path, "a.html", content, encoding=encoding)[0].text == "Жанна\n"


def test_a_word_that_is_no_keyword_is_read_wherever_it_stands():
    markup = '<p lang="nora" role="vance" dir="ltr" style="color: ogel; float: left; background: Teal">'
    page = read_html(markup.encode(), None)
    assert page.text == "lang: nora\nrole: vance\nStyle: ogel\n"
    assert render(page.template, page.text, []).decode() == markup


def test_a_name_that_wraps_in_a_pages_source_is_read_as_it_is_shown():
    page = read_html(b"<p>Ask Nora\n    Vance,\n  please</p>", None)
    assert page.text == "Ask Nora Vance, please\n"
    assert render(page.template, page.text, [Edit(4, 14, "person", "X")]) == b"<p>Ask X,\n  please</p>"


def test_a_caption_and_its_value_in_adjacent_elements_are_read_as_two_words():
    cells = "".join(f"<span>{text}</span>" for text in ("Born", "1980-02-03", "Phone", "415", "-555", "Nora"))
    assert read_html(cells.encode(), None).text == "Born 1980-02-03 Phone 415-555 Nora\n"


def test_the_styles_of_headings_stay():
    markup = "<style>h1, div>h2 { color: navy }\n</style>"
    page = read_html(markup.encode(), None)
    assert render(page.template, page.text, []).decode() == markup


@pytest.mark.parametrize("cue", ["<v Ben Ogel>{}</v>", "<v Ben Ogel>{}", "Ben Ogel: {}", "Speaker 2: {}", "<i>{}</i>"])
def test_a_value_that_runs_on_into_the_next_cue_is_read_whole(cue):
    said = ("Call 415 555", "0132 now.", "Bye.")
    content = "WEBVTT\n" + "".join(f"\n00:01.000 --> 00:02.000\n{cue.format(words)}\n" for words in said)
    found = read_vtt(content.encode(), None)
    assert "Call 415 555 0132 now.\n" in found.text
    assert render(found.template, found.text, []).decode() == content
    hidden = [Edit(span.start, span.end, span.label, "X") for span in found.marked]
    assert render(found.template, found.text, hidden).decode() == content.replace("Ben Ogel", "X")


@given(st.lists(st.text('ab <&"é', min_size=1, max_size=4), min_size=1, max_size=6), st.data())
def test_edits_land_at_their_places_however_the_text_is_split_into_runs(pieces, data):
    runs = (d.run(piece.replace("&", "&amp;").replace("<", "&lt;")) for piece in pieces)
    document = read_word(d.word_file(d.paragraph(*runs)), None)
    bounds = sorted(data.draw(st.sets(st.integers(0, len(document.text) - 1))))
    edits = [Edit(start, end, "x", "<&>") for start, end in zip(bounds[::2], bounds[1::2], strict=False)]
    assert read_word(render(document.template, document.text, edits), None).text == apply_edits(document.text, edits)


@pytest.mark.parametrize(
    ("lines", "speakers"),
    [
        (["nora vance: hi", "Ben (Sales): hi", "Speaker 1: hi"], ["nora vance", "Ben (Sales)"]),
        (["the plan is this: wait", "at 10:30", "[door slams] oh", ">> NORA: hi"], ["NORA"]),
    ],
)
def test_speakers_are_told_from_other_words_before_a_colon(tmp_path, lines, speakers):
    content = "".join(f"1\n00:00:01,000 --> 00:00:02,000\n{line}\n" for line in lines)
    (record,) = records(tmp_path, "a.srt", content.encode())
    assert [record.text[span.start : span.end] for span in record.marked] == speakers


def test_tables_outrank_the_documents_beside_them_unless_asked_otherwise(tmp_path):
    (tmp_path / "export.csv").write_text("id,text\n1,hello\n")
    (tmp_path / "about.html").write_text("<p>about")
    for asked, text in ((None, "hello"), ("documents", "about\n"), ("html", "about\n")):
        source = open_source(tmp_path, InputSettings(format=asked), with_documents=True)
        assert [record.text for record in source.records()] == [text]
        assert [(one.reason, one.count) for one in source.skipped()] == [("other_format", 1)]


def test_file_names_stay_only_when_asked_for(tmp_path):
    d.anonymize(d.planted_folder(tmp_path / "inbox"), tmp_path, numbered=False)
    names = {path.name for path in (tmp_path / "anonymized").iterdir()}
    assert {"Yevgen.docx", "Yevgen.mbox", "Yevgen.pdf.txt", "Yevgen.txt"} < names


def test_a_rewrite_and_an_audit_refuse_documents_but_read_the_text_files_among_them(tmp_path, llm):
    inbox = d.planted_folder(tmp_path / "inbox")
    rewriting = load_settings(None, {"strategy": "rewrite", **llm.settings()})
    with pytest.raises(InputError, match="any strategy but rewrite"):
        plan_run(inbox / "Yevgen.docx", tmp_path / "out", rewriting)
    with pytest.raises(InputError, match="cannot be audited"):
        plan_run(inbox / "Yevgen.docx", tmp_path / "out", load_settings(None), ([], [str(inbox / "Yevgen.txt")]))
    assert plan_run(inbox, tmp_path / "out", rewriting).source.files == [inbox / "Yevgen.txt"]
