"""PDFs and pictures through whole runs, and through the commands that follow one. There is no OCR here."""

import io
import json
import shutil
import zlib
from base64 import b64decode

import numpy as np
import pypdfium2 as pdfium
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from leakgauge import InputError
from leakgauge.formats.documents.folder import write_documents
from leakgauge.formats.documents.pages.page import Box, Page, Place, Word
from leakgauge.formats.documents.pages.reading import Pages
from leakgauge.formats.documents.pages.sheet import edited_pages
from leakgauge.formats.documents.readings import Readings
from leakgauge.formats.documents.template import Slot, Template, marker
from leakgauge.formats.restore import restore_file
from leakgauge.formats.settings import InputSettings
from leakgauge.formats.source import open_source
from leakgauge.model.document import Anonymized, Document, Edit, apply_edits
from leakgauge.review.apply import apply_corrections
from leakgauge.review.folder import ReviewedRun
from leakgauge.storage.cache import Cache
from leakgauge.storage.key import load_key
from support import documents as d
from support import nights
from support.jobs import metrics_of
from support.reviews import NAME, exported, imported, marks, publish

LETTER = d.pdf_file([d.shown(f"Ask {NAME} at {d.at('a')} today."), d.shown("The end.")])
SCRIBBLE = "2 w 100 500 m 130 580 150 420 190 520 c 220 600 240 430 280 510 c S"


@pytest.fixture
def inbox(tmp_path):
    (tmp_path / "inbox").mkdir()
    (tmp_path / "inbox" / "a.pdf").write_bytes(LETTER)
    return tmp_path / "inbox"


def layer_of(path):
    return " ".join(" ".join(page.get_textpage().get_text_range() for page in pdfium.PdfDocument(path)).split())


def names_in(folder):
    return sorted(path.name for path in folder.iterdir())


def picture():
    Image.new("RGB", (40, 40), "white").save(content := io.BytesIO(), "PNG")
    return content.getvalue()


def test_a_pdf_comes_back_beside_its_text_and_the_report_says_what_was_blanked(inbox, out):
    (inbox / "b.pdf").write_bytes(d.pdf_file([f"{d.shown('Signed')} {SCRIBBLE}"]))
    publish(inbox, out)
    assert names_in(out / "anonymized") == ["000001.pdf", "000001.txt", "000002.pdf", "000002.txt"]
    assert layer_of(out / "anonymized" / "000001.pdf") == f"Ask {NAME} at [REDACTED_EMAIL] today. The end."
    metrics = metrics_of(out)
    assert (metrics["pages"]["count"], metrics["pages"]["read_by_ocr"]) == (3, 0)
    assert 0 < metrics["pages"]["blanked_share"] < 0.05
    assert metrics["skipped"] == [{"reason": "blanked_area", "unit": "areas", "count": 1}]
    assert "Blanked, because it was not read as text" in (out / "report.html").read_text()
    assert {path.stat().st_mode & 0o777 for path in (out / "private/review/pages").iterdir()} == {0o600}


def test_a_review_is_applied_without_the_input_or_the_cache(command, own_home, inbox, out):
    publish(inbox, out)
    shutil.rmtree(inbox)
    Cache.at().clear()
    decided = [line | {"leaks": marks(line, NAME)} for line in exported(command, out)]
    assert imported(command, out, decided, "--apply").status == 0
    assert layer_of(out / "anonymized" / "000001.pdf") == "Ask [REDACTED_PERSON] at [REDACTED_EMAIL] today. The end."
    assert NAME not in (out / "anonymized" / "000001.txt").read_text()


def test_a_review_needs_every_page(inbox, out):
    publish(inbox, out)
    next((out / "private/review/pages").iterdir()).write_bytes(b"damaged")
    with pytest.raises(InputError, match="is missing or damaged"):
        apply_corrections(ReviewedRun(out))
    assert names_in(out / "anonymized") == ["000001.pdf", "000001.txt"]


def test_a_night_takes_only_the_pdfs_that_look_different(own_home, inbox, out):
    (inbox / "b.pdf").write_bytes(d.pdf_file([d.shown("Hello.")]))
    nights.run(inbox, out, incremental=True)
    Cache.at().clear()
    assert nights.due(inbox, out) == []
    (inbox / "b.pdf").write_bytes(d.pdf_file([d.shown("Hello.") + " 50 600 400 1 re f"]))
    nights.run(inbox, out, incremental=True)
    assert names_in(out / "anonymized") == ["000003.pdf", "000003.txt"]
    assert metrics_of(out)["pages"]["count"] == 1


def test_restore_puts_the_values_back_into_the_pdf(inbox, tmp_path, out):
    publish(inbox, out, strategy="encrypt")
    (out / "anonymized" / "000002.png").write_bytes(picture())
    assert not restore_file(out / "anonymized", tmp_path / "back", load_key()).failures
    assert layer_of(tmp_path / "back" / "000001.pdf") == f"Ask {NAME} at {d.at('a')} today. The end."
    assert (tmp_path / "back" / "000002.png").read_bytes() == picture()


def test_a_file_is_read_again_only_when_its_pages_have_left_the_cache(own_home, inbox):
    def read():
        (record,) = open_source(inbox, InputSettings(), with_documents=True, cache=Cache.at()).records()
        return record, {path.name: path.stat().st_ino for path in Cache.at().subfolder("pages").iterdir()}

    record, stored = read()
    assert read() == (record, stored)
    (Cache.at().subfolder("pages") / Template.unpack(record.template).sheets[0][0]).unlink()
    again, stored_again = read()
    assert (again, stored_again.keys()) == (record, stored.keys())


@pytest.mark.parametrize("asked", [None, "documents"])
def test_without_ocr_a_picture_is_skipped_beside_documents_and_fails_alone(inbox, asked):
    (inbox / "logo.png").write_bytes(picture())
    source = open_source(inbox, InputSettings(format=asked), with_documents=True)
    assert [one.error for one in source.records()] == [None]
    counted, advice = source.warnings()
    assert (counted, "install leakgauge[ocr]" in advice) == ("Skipped files of another format: 1.", True)
    (alone,) = open_source(inbox / "logo.png", InputSettings(format=asked), with_documents=True).records()
    assert "install leakgauge[ocr]" in alone.error


def test_a_pdfs_template_of_version_1_comes_back_as_text(tmp_path):
    packed = Template("pdf", f"{marker(0, 'plain')}\n", [Slot([0], 8)]).pack()
    assert json.loads(zlib.decompress(b64decode(packed)))[0] == 1
    document = Document(0, 1, "a.pdf", "Ask Nora\n", template=packed)
    output = Anonymized("Ask X\n", (Edit(4, 8, "person", "X"),))
    write_documents(tmp_path / "out", tmp_path, [(document, output)], Readings().sheet, numbered=True)
    assert {path.name: path.read_text() for path in (tmp_path / "out").iterdir()} == {"000001.txt": "Ask X\n"}


def paged(*texts):
    pages = Pages((readings := Readings(keeps_sheets=True)).keep_sheet)
    for words in texts:
        places = (Place(Box(0, 20 * number, 30, 20 * number + 10)) for number in range(len(words)))
        pages.add(Page(np.full((90, 40, 3), 255, np.uint8), 200, list(map(Word, words, places))))
    return pages.finish("pdf"), readings.sheet


def test_encoded_data_leaves_the_text_and_keeps_its_place_to_be_covered():
    document, sheet_of = paged(["See", "data:image/png;base64,Tm9yYQ==", "here"])
    (page,) = edited_pages(document.template, document.text, [], sheet_of)
    assert [page.text[one.start : one.end] for one in page.sheet.placed] == ["See", "", "here"]


@given(st.lists(st.lists(st.text("abc", min_size=1, max_size=4), max_size=4), min_size=1, max_size=4), st.data())
def test_the_pages_together_get_each_edit_once(texts, data):
    document, sheet_of = paged(*texts)
    letters = [at for at, character in enumerate(document.text) if not character.isspace()]
    cuts = sorted(data.draw(st.sets(st.sampled_from(letters), max_size=6)) if letters else ())
    edits = [Edit(start, end + 1, "person", f"<{start}>") for start, end in zip(cuts[::2], cuts[1::2], strict=False)]
    pages = edited_pages(document.template, document.text, edits, sheet_of)
    written = "".join(apply_edits(page.text, page.edits) for page in pages)
    assert "".join(written.split()) == "".join(apply_edits(document.text, edits).split())


def test_a_name_with_no_room_for_another_suffix_is_shortened(inbox, out):
    (inbox / "a.pdf").rename(inbox / f"{'ü' * 125}.pdf")
    d.anonymize(inbox, out, numbered=False)
    assert names_in(out / "anonymized") == [f"{'ü' * 122}.txt", f"{'ü' * 125}.pdf"]


def test_a_tiff_of_several_pages_under_another_name_fails_alone(monkeypatch, inbox, out):
    monkeypatch.setattr("leakgauge.formats.documents.extra.ocr_version", lambda: "1")  # blank pages need no OCR
    page = Image.new("RGB", (40, 40), "white")
    page.save(inbox / "fax.png", "TIFF", save_all=True, append_images=[page])
    result, _ = d.anonymize(inbox, out)
    assert "must end in .tif" in result.outcomes[1].document.error
    assert names_in(out / "anonymized") == ["000001.pdf", "000001.txt"]
