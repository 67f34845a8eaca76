"""PDFs that LibreOffice saved, and real ones, as other programs read them once they are anonymized."""

import os
import re
import subprocess
from collections import Counter
from pathlib import Path

import numpy as np
import pypdfium2 as pdfium
import pytest
from pypdf import PdfReader, PdfWriter

from support.documents import STRIP, anonymize, at, everything_in, pdf_file, pdf_pages, shown

pytestmark = pytest.mark.live

NAMESPACES = " ".join(
    f'xmlns:{name.split(":")[0]}="urn:oasis:names:tc:opendocument:xmlns:{name.split(":")[-1]}:1.0"'
    for name in (
        "office",
        "text",
        "table",
        "style",
        "form",
        "draw:drawing",
        "fo:xsl-fo-compatible",
        "svg:svg-compatible",
    )
)
COLUMNS = [
    f"The first column tells of the office and its difficult affairs. Write to {at('left')} about the 1,250 files.",
    f"The second column goes on with Größe and café. Ask {at('right')} for the sum of 98.75 euros.",
]
ROWS = [("Account", "Amount", "Contact"), ("Rent", "1200.50", at("rent")), ("4711", "88", "2024")]


def odt():
    def span(style, text):
        return f'<text:span text:style-name="{style}">{text}</text:span>'

    def cell(column, text):
        own = f'<text:p text:style-name="{"" if column % 2 else "right"}">{text}</text:p>'
        return f'<table:table-cell table:style-name="cell">{own}</table:table-cell>'

    styles = {
        "spaced": 'fo:letter-spacing="0.1cm"',
        "caps": 'fo:font-variant="small-caps"',
        "mono": 'fo:font-family="DejaVu Sans Mono"',
        "italic": 'fo:font-style="italic" fo:color="#c00000"',
        "turned": 'style:text-rotation-angle="90"',
    }
    rows = "".join(f"<table:table-row>{''.join(map(cell, range(3), row))}</table:table-row>" for row in ROWS)
    text_styles = "".join(
        f'<style:style style:name="{name}" style:family="text"><style:text-properties {own}/></style:style>'
        for name, own in styles.items()
    )
    return f"""<?xml version="1.0" encoding="UTF-8"?>
<office:document {NAMESPACES} office:version="1.2" office:mimetype="application/vnd.oasis.opendocument.text">
<office:automatic-styles>{text_styles}
<style:style style:name="two" style:family="section"><style:section-properties>
<style:columns fo:column-count="2" fo:column-gap="1cm"/></style:section-properties></style:style>
<style:style style:name="next" style:family="paragraph"><style:paragraph-properties fo:break-before="column"/>
</style:style>
<style:style style:name="right" style:family="paragraph"><style:paragraph-properties fo:text-align="end"/></style:style>
<style:style style:name="cell" style:family="table-cell">
<style:table-cell-properties fo:padding="0cm" fo:border="0.5pt solid #000000"/></style:style>
</office:automatic-styles><office:body><office:text>
<office:forms><form:form form:name="form">
<form:text form:name="contact" form:id="one" form:current-value="{at("field")}"/>
<form:checkbox form:name="agreed" form:id="two" form:current-state="checked"/></form:form></office:forms>
<text:section text:name="columns" text:style-name="two"><text:p>{COLUMNS[0]}</text:p>
<text:p text:style-name="next">{COLUMNS[1]}</text:p></text:section><text:p/>
<table:table><table:table-column table:number-columns-repeated="3"/>{rows}</table:table><text:p/>
<text:p>{span("spaced", "Spaced 31415")} {span("caps", "Small Capitals by Hand")} {span("mono", "wildly monospaced")}
{span("italic", "puffy italics")} {span("turned", "upwards")}</text:p><text:p>Ελληνικά Русский</text:p>
<text:p>שלום עולם</text:p><text:p>سلام عليكم</text:p>
<text:p>Filled in: <draw:control text:anchor-type="as-char" svg:width="8cm" svg:height="0.8cm" draw:control="one"/>
<draw:control text:anchor-type="as-char" svg:width="0.5cm" svg:height="0.5cm" draw:control="two"/></text:p>
</office:text></office:body></office:document>"""


def run(*command):
    environment = os.environ | {"OMP_THREAD_LIMIT": "1"}
    return subprocess.run(command, check=True, capture_output=True, text=True, timeout=120, env=environment).stdout


def drawn(path):
    return pdfium.PdfDocument(path)[0].render(200 / 72, grayscale=True).to_pil()


def readings(path, turn=0):
    """By pdftotext, in the unpacked bytes, and by Tesseract."""
    drawn(path).rotate(turn, expand=True).save(picture := path.with_suffix(".pgm"))
    return run("pdftotext", path, "-"), everything_in(path), run("tesseract", picture, "-", "--dpi", "200")


def numbers(text):
    return Counter(word for word in text.split() if re.fullmatch(r"\d+([.,/]\d+)*", word))


def share_in_place(source, output):
    """Of the original's dark pixels, on a coarse grid."""
    before, after = drawn(source), drawn(output)
    assert np.allclose(before.size, after.size, atol=2)
    before, after = (np.asarray(one.resize((300, 300), reducing_gap=2)) for one in (before, after))
    return (after[before < 200] < 240).mean()


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    folder = tmp_path_factory.mktemp("saved")
    (folder / "a.fodt").write_text(odt())
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    kind = 'pdf:writer_pdf_Export:{"ExportFormFields":{"type":"boolean","value":"true"}}'
    run("soffice", profile, "--headless", "--convert-to", kind, "--outdir", folder, folder / "a.fodt")
    return folder / "a.pdf"


@pytest.mark.parametrize("turn", [0, 90])
def test_columns_tables_and_fields_come_back_in_place_without_their_values(saved, tmp_path, turn):
    writer = PdfWriter(clone_from=saved)
    writer.pages[0].rotate(turn)
    writer.write(source := tmp_path / "a.pdf")
    result, skipped = anonymize(source, tmp_path)
    text = " ".join(result.outcomes[0].document.text.split())
    for part in (*COLUMNS, *map(" ".join, ROWS), f"contact: {at('field')}", "Spaced 31415", "wildly monospaced"):
        assert part in text
    assert "\n".join(map("\t".join, ROWS)) in result.outcomes[0].document.text
    assert {"puffy", "upwards", "Ελληνικά", "Русский", "שלום", "עולם", "سلام", "عليكم"} <= {*text.split()}
    assert "small capitals by hand" in text.lower()
    assert not skipped.keys() & {"hidden_text", "scanned_page"}
    layer, unpacked, seen = readings(output := tmp_path / "anonymized" / "000001.pdf", turn)
    assert not re.findall("plant|mailbox", layer + unpacked + seen)
    assert layer.count("[REDACTED_EMAIL]") == 4
    assert "difficult affairs" in seen
    assert numbers(text) == numbers(" ".join([*COLUMNS, *map(" ".join, ROWS), "31415"]))
    assert numbers(layer) == numbers(result.outcomes[0].output.text)
    assert share_in_place(source, output) > 0.9


@pytest.mark.skipif(not os.environ.get("LEAKGAUGE_SHARED"), reason="LEAKGAUGE_SHARED is not set")
@pytest.mark.parametrize(
    ("name", "values", "cells"),
    [
        ("background_checks", ["Alabama", "Kentucky"], "California\t98 452\t41 181\t35 007"),
        ("court_transcript", ["KNOWLES", "MIRZAYANCE"], "IN THE SUPREME COURT"),
        ("senate_expenditures", ["BOLLINGER", "HAWLEY"], "DHAW20190001\t05/03/2019\tCITIBANK"),
    ],
)
def test_real_pdfs_come_back_in_place_without_their_values(tmp_path, name, values, cells):
    writer = PdfWriter()
    writer.add_page(PdfReader(Path(os.environ["LEAKGAUGE_SHARED"], "formats", "documents", f"{name}.pdf")).pages[0])
    writer.write(source := tmp_path / "a.pdf")
    result, _ = anonymize(source, tmp_path, deny=values)
    text = result.outcomes[0].document.text
    assert cells in text
    assert numbers(text) == numbers(run("pdftotext", "-layout", source, "-"))
    found = readings(output := tmp_path / "anonymized" / "000001.pdf")
    assert [value for value in values if value in text and value not in "".join(found)] == values
    assert len({word for word in text.split() if word.isalpha()} & {*found[2].split()}) > 20
    assert numbers(found[0]) == numbers(result.outcomes[0].output.text)
    assert share_in_place(source, output) > 0.95


def test_ocr_reads_a_scan_in_place_of_its_layer_but_not_under_a_mark_for_redaction():
    scan = drawn(pdf_file([shown("Before secret after")], page_entries=STRIP))
    size = f"/W {scan.width} /H {scan.height}"
    page = (
        f"q 200 0 0 80 30 660 cm BI {size} /CS /G /BPC 8 /F /AHx ID {scan.tobytes().hex()}> EI Q 3 Tr {shown('Wrong')}"
    )
    (found,), skipped = pdf_pages(pdf_file([page], "<</Subtype/Redact/Rect[86.5 696 122 711]>>", page_entries=STRIP))
    assert [word.text for word in found.words] == ["Before", "after"]
    assert not skipped.keys() & {"SCANNED_PAGE", "PICTURE"}


def test_ocr_reads_a_font_that_hides_its_letters():
    private = "1 begincodespacerange <00> <ff> endcodespacerange 1 beginbfrange <41> <7a> <e041> endbfrange"
    (found,), skipped = pdf_pages(pdf_file([shown("Judy Hopkins")], page_entries=STRIP, to_unicode=private))
    assert ([word.text for word in found.words], "SCANNED_PAGE" in skipped) == (["Judy", "Hopkins"], False)
