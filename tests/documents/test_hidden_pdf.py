"""What a PDF does not show is left out, and a PDF that readers open is read."""

import io
import random

import pytest
from pypdf import PdfWriter
from pypdf.generic import DecodedStreamObject, NameObject

from leakgauge.formats.documents.kinds import BY_NAME, read_documents
from leakgauge.formats.files import find_files
from support import documents as d

LINE = "BT /F 12 Tf 50 700 Td (Before secret after) Tj ET"
BOX, CORNERS = "86.5 696 35.5 15", "[86.5 696 122 711]"
NOISE = random.Random(0).randbytes(32 * 32).hex()
MORE = "/ExtGState<</Half<</ca 0.4>>/None<</ca 0>>/Marker<</BM/Multiply>>>>"
JAPANESE = (
    "/Subtype/Type0/BaseFont/HeiseiMin-W3/Encoding/UniJIS-UCS2-H/DescendantFonts[<</Type/Font/Subtype/CIDFontType0"
    "/BaseFont/HeiseiMin-W3/CIDSystemInfo<</Registry(Adobe)/Ordering(Japan1)/Supplement 2>>"
    "/FontDescriptor<</FontName/HeiseiMin-W3/Flags 6/Ascent 723/Descent -241/FontBBox[-123 -257 1001 910]>>>>]"
)


def picture(pixels, width, height, place):
    return f"q {place} cm BI /W {width} /H {height} /CS /G /BPC 8 /F /AHx ID {pixels}> EI Q"


def painted(settings):
    return (
        f"BT /F 12 Tf 50 700 Td (Before ) Tj ET q {settings} BT 88 700 Td (secret) Tj ET Q BT 125 700 Td (after) Tj ET"
    )


def scan(*, blacked):
    """A page in 153 by 198 pixels, with strokes of ink where the line stands."""
    rows = [["ff"] * 153 for _ in range(198)]
    for row in rows[20:24]:
        row[12:38:2] = ["00"] * 13
        if blacked:
            row[22:30] = ["00"] * 8
    return picture("".join(map("".join, rows)), 153, 198, "612 0 0 792 0 0")


def strips(page, annotations):
    return d.pdf_file([page, d.shown("End")], annotations, resources=MORE, page_entries=d.STRIP)


@pytest.fixture
def through(tmp_path):
    def read(content):
        (tmp_path / "a.pdf").write_bytes(content)
        (found,) = read_documents(*find_files(tmp_path / "a.pdf", None), BY_NAME["pdf"])
        if isinstance(found, Exception):
            raise found
        counts = {skip.name: count for skip, count in found.skipped.items()}
        return " ".join(found.text.split()), counts.get("HIDDEN_TEXT", 0)

    return read


COVERED = {
    "black box": (f"{LINE} {BOX} re f", ""),
    "link under a box": (f"{LINE} {BOX} re f", f"<</Subtype/Link/Rect{CORNERS}/Contents(secret)>>"),
    "replacement text": (painted("/Span<</ActualText(secret)>>BDC").replace("ET Q", "ET EMC Q") + f" {BOX} re f", ""),
    "white box": (f"{LINE} 1 g {BOX} re f", ""),
    "box beneath": (f"{BOX} re f {LINE}", ""),
    "low box": (f"{LINE} 86.5 700 35.5 6.5 re f", ""),
    "thick line": (f"{LINE} 14 w 86.5 703 m 122 703 l S", ""),
    "scaled polygon": (f"{LINE} 2 0 0 2 0 0 cm 43 348 m 61 348 l 61 356 l 43 357 l f", ""),
    "picture": (f"{LINE} {picture(NOISE, 32, 32, '35.5 0 0 15 86.5 696')}", ""),
    "white text": (painted("1 g"), ""),
    "red on red": (painted(f"0 1 1 0 k {BOX} re f"), ""),
    "transparent": (painted("/None gs"), ""),
    "unpainted": (painted("3 Tr"), ""),
    "clipped": (painted("0 0 1 1 re W n"), ""),
    "off the page": (painted("1 0 0 1 900 0 cm"), ""),
    "tiny": (painted("/F 0.5 Tf"), ""),
    "square": (LINE, f"<</Subtype/Square/Rect{CORNERS}/IC[0 0 0]/C[0 0 0]>>"),
    "polygon": (LINE, f"<</Subtype/Polygon/Rect{CORNERS}/IC[0]>>"),
    "marked for redaction": (LINE, f"<</Subtype/Redact/Rect{CORNERS}/Contents(secret)>>"),
    "redaction in lines": (LINE, "<</Subtype/Redact/Rect[0 0 600 790]/QuadPoints[87 711 122 711 87 696 122 696]>>"),
    "black marker": (
        LINE,
        f"<</Subtype/Highlight/Rect{CORNERS}/C[0 0 0]/QuadPoints[87 711 122 711 87 696 122 696]/Contents(secret)>>",
    ),
    "black box in a scan": (f"{scan(blacked=True)} 3 Tr {LINE}", ""),
    "white box on a scan": (f"{scan(blacked=False)} 3 Tr {LINE} 1 g {BOX} re f", ""),
}
SHOWN = {
    "yellow ground": (f"1 1 0 rg {BOX} re f 0 g {LINE}", ""),
    "white on black": (f"40 690 200 30 re f 1 g {LINE}", ""),
    "frame": (f"{LINE} {BOX} re S", ""),
    "struck out": (f"{LINE} 50 703 110 0.8 re f", ""),
    "see-through box": (f"{LINE} /Half gs {BOX} re f", ""),
    "marker": (f"{LINE} /Marker gs 1 1 0 rg {BOX} re f", ""),
    "pale": (f"0.8 g {LINE}", ""),
    "outlined": (f"1 Tr {LINE}", ""),
    "drawn twice": (f"{LINE} {LINE}", ""),
    "small": (LINE.replace("12 Tf", "4 Tf"), ""),
    "empty square": (LINE, f"<</Subtype/Square/Rect{CORNERS}/C[1 0 0]>>"),
    "sticky note": (LINE, f"<</Subtype/Text/Rect{CORNERS}>>"),
    "text layer of a scan": (f"{scan(blacked=False)} 3 Tr {LINE}", ""),
    "text layer beneath a scan": (f"{LINE} {scan(blacked=False)}", ""),
}


@pytest.mark.parametrize("case", COVERED)
def test_covered_or_unseen_pdf_text_is_left_out_and_counted(through, case):
    page, annotations = COVERED[case]
    count = 1 + ("/Contents" in annotations)
    assert through(strips(page, annotations)) == ("Before after End", count)


@pytest.mark.parametrize("case", COVERED)
def test_covered_or_unseen_pdf_text_leaves_no_pixel(case):
    page, annotations = COVERED[case]
    one, other = (d.pdf_pages(strips(page.replace("secret", word), annotations))[0][0] for word in ("secret", "screet"))
    assert (one.picture == other.picture).all()


@pytest.mark.parametrize("case", SHOWN)
def test_pdf_text_that_shows_stays(through, case):
    page, annotations = SHOWN[case]
    assert through(strips(page, annotations)) == ("Before secret after End", 0)


def test_the_label_on_a_black_box_stays_and_the_text_beneath_it_goes(through):
    page = f"{LINE} {BOX} re f 1 g BT /F 12 Tf 88 700 Td (Exem) Tj ET"
    text, count = through(d.pdf_file([page]))
    assert (sorted(text.split()), count) == (["Before", "Exem", "after"], 1)


def test_a_word_typed_over_a_white_box_is_read_whole(through):
    def letters(word):
        return " ".join(f"BT /F 12 Tf {50 + 6.5 * at} 700 Td ({one}) Tj ET" for at, one in enumerate(word))

    assert through(d.pdf_file([f"{letters('unpaged')} 1 g 45 695 60 18 re f 0 g {letters('Hanbone')}"]))[0] == "Hanbone"


def test_a_box_is_found_inside_a_scaled_form(through):
    writer, content = PdfWriter(clone_from=io.BytesIO(d.pdf_file(["0.5 0 0 0.5 100 0 cm /X Do"]))), io.BytesIO()
    page, form = writer.pages[0], DecodedStreamObject()
    form.set_data(f"{LINE} {BOX} re f".encode())
    form.update({NameObject("/Subtype"): NameObject("/Form"), NameObject("/BBox"): page.mediabox})
    page["/Resources"]["/XObject"][NameObject("/X")] = writer._add_object(form)
    writer.write(content)
    assert through(content.getvalue()) == ("Before after", 1)


@pytest.mark.parametrize("angle", [90, 180, 270])
def test_a_box_is_found_on_a_page_that_is_turned_and_cropped(through, angle):
    writer, content = PdfWriter(clone_from=io.BytesIO(d.pdf_file([f"{LINE} {BOX} re f"]))), io.BytesIO()
    writer.pages[0].rotate(angle).cropbox.lower_left = (30, 400)
    writer.write(content)
    assert through(content.getvalue()) == ("Before after", 1)


@pytest.mark.parametrize("cover", ["0 g", "1 g"])
def test_a_box_is_found_on_text_whose_font_is_not_at_hand(through, cover):
    page = f"BT /F 10 Tf 50 700 Td <5c71753079d85bc6592a90ce> Tj ET {cover} 70 695 20 16 re f"
    assert through(d.pdf_file([page], font=JAPANESE)) == ("山田 太郎", 1)


@pytest.mark.parametrize(
    "annotations",
    [
        "<</Subtype/Widget/F 2/T(name)/V(secret)>>",
        "<</Subtype/FreeText/F 32/Contents(secret)>>",
        "<</Subtype/Widget/Rect[10 10 90 30]/T(name)/V(secret)>><</Subtype/Square/Rect[5 5 95 35]/IC[0 0 0]>>",
    ],
)
def test_a_hidden_or_covered_field_or_note_is_left_out(through, annotations):
    fields = "<</T(name)/V(secret)>>" * ("Widget" in annotations)
    assert through(d.pdf_file([d.shown("Form")], annotations, fields)) == ("Form", 1)


@pytest.mark.parametrize("algorithm", ["RC4-40", "AES-128", "AES-256"])
def test_a_pdf_that_is_locked_only_against_editing_is_read(through, algorithm):
    plain = d.pdf_file([d.shown("Open")], "<</Subtype/Text/Contents(to all)>>")
    writer, content = PdfWriter(clone_from=io.BytesIO(plain)), io.BytesIO()
    writer.encrypt("", "owner", permissions_flag=0, algorithm=algorithm)
    writer.write(content)
    assert through(content.getvalue()) == ("Open Note: to all", 0)


@pytest.mark.parametrize(
    "damage",
    [
        lambda content: content[: content.index(b"startxref")],
        lambda content: b"HTTP/1.1 200 OK\r\n\r\n" + content + b"<html>" * 500,
        lambda content: content.replace(b"0000000", b"0000001"),
    ],
    ids=["no end", "wrapped", "wrong offsets"],
)
def test_a_pdf_that_readers_repair_is_read(through, damage):
    assert through(damage(d.pdf_file([d.shown("Open")]))) == ("Open", 0)
