"""Documents with a planted value in every place, and a search for those values in whatever comes back."""

import email
import email.policy
import html
import io
import re
import zipfile
import zlib
from email.message import EmailMessage
from pathlib import Path
from urllib.parse import unquote

from pypdf import PdfReader
from pypdf.generic import StreamObject

from leakgauge import Anonymizer, AnonymizerConfig
from leakgauge.formats.documents.folder import write_documents
from leakgauge.formats.documents.pages.reading import Pages
from leakgauge.formats.documents.pdf.read import read as read_pdf
from leakgauge.formats.documents.readings import Readings
from leakgauge.formats.source import open_source
from leakgauge.storage.cache import Cache

SAVED = Path(__file__).parents[1] / "documents" / "files"
# Every address starts with the first, which the rules find. The others are names that only their place gives away.
PLANTED = ("plant", "zorvath", "quillon", "yevgen")
PICTURE = b"\x89PNG\r\n\x1a\n planted pixels"

_OPEN_XML = "http://schemas.openxmlformats.org"
_RELATIONSHIP = f"{_OPEN_XML}/officeDocument/2006/relationships"
_SHAPE = "http://schemas.microsoft.com/office/word/2010/wordprocessingShape"
_NAMESPACES = (
    f'xmlns:w="{_OPEN_XML}/wordprocessingml/2006/main" xmlns:r="{_RELATIONSHIP}" '
    'xmlns:v="urn:schemas-microsoft-com:vml" '
    f'xmlns:mc="{_OPEN_XML}/markup-compatibility/2006" xmlns:a="{_OPEN_XML}/drawingml/2006/main" xmlns:s="{_SHAPE}" '
    f'xmlns:wp="{_OPEN_XML}/drawingml/2006/wordprocessingDrawing" xmlns:x="urn:planted"'
)
BY = 'w:author="Zorvath Quillon" w:date="2021-03-04T05:06:07Z"'


def at(place):
    return f"plant.{place}@mailbox.org"


def anonymize(source, out, *, numbered=True, **settings):
    """Returns the result, and the skipped counts. The documents go to out/anonymized."""
    config = AnonymizerConfig(**{"detector": "rules"} | settings)
    result = Anonymizer(config).run(source)
    out.mkdir(exist_ok=True)
    opened = open_source(source, config, with_documents=True, cache=Cache.at())  # the result's ids name no files
    pairs = [(record, outcome.output) for record, outcome in zip(opened.records(), result.outcomes, strict=True)]
    write_documents(out / "anonymized", out / "private", pairs, Readings(Cache.at()).sheet, numbered=numbered)
    return result, {one.reason: one.count for one in opened.skipped()}


def everything_in(path):
    """The bytes as text, unzipped and decoded, and again without the tags that may split a value."""
    content = path.read_bytes()
    texts = [path.name, content.decode(errors="replace")]
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as package:
            texts = [path.name, *(f"{name} {package.read(name).decode()}" for name in package.namelist())]
    elif path.suffix == ".pdf":
        reader = PdfReader(path)
        objects = [reader.get_object(number) for number in reader.xref[0]]
        streams = [one.get_data() for one in objects if isinstance(one, StreamObject)]
        # A picture is megabytes of repeated bytes, which are slow to search.
        texts += [re.sub(rb"[\x00-\x08\xf8-\xff]+", b"", one).decode("latin-1") for one in streams]
        texts += [page.extract_text() for page in reader.pages]
    elif path.suffix in (".eml", ".mbox"):
        for one in re.split(rb"(?m)^From .*\n", content):
            for part in email.message_from_bytes(one, policy=email.policy.default).walk():
                texts += [*map(str, part.values()), (part.get_payload(decode=True) or b"").decode(errors="replace")]
    whole = "\n".join(texts)
    return unquote(html.unescape(whole + re.sub("<[^>]*>", "", whole)))


def planted_in(path):
    whole = everything_in(path).lower()
    return [whole[max(at - 30, 0) : at + 40] for value in PLANTED if (at := whole.find(value)) >= 0]


def run(text, style=""):
    return f'<w:r><w:rPr>{style}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(*content):
    return f"<w:p>{''.join(content)}</w:p>"


def field(*code, shown):
    marks = [f'<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>' for kind in ("begin", "separate", "end")]
    pieces = "".join(f'<w:r><w:instrText xml:space="preserve">{piece}</w:instrText></w:r>' for piece in code)
    return f"{marks[0]}{pieces}{marks[1]}{run(shown)}{marks[2]}"


def _relationships(targets):
    entries = "".join(
        f'<Relationship Id="{kind}" Type="{_RELATIONSHIP}/{kind}" Target="{target}"'
        + (' TargetMode="External"/>' if ":" in target else "/>")
        for kind, target in targets.items()
    )
    return f'<Relationships xmlns="{_OPEN_XML}/package/2006/relationships">{entries}</Relationships>'


def word_file(body, parts=None, links=None, others=None):
    """`parts` holds, by kind, each part's root element and content."""
    parts = {"document": ("document", f"<w:body>{body}</w:body>"), **(parts or {})}
    files = {f"word/{kind}.xml": f"<w:{root} {_NAMESPACES}>{xml}</w:{root}>" for kind, (root, xml) in parts.items()}
    related = {kind: f"{kind}.xml" for kind in parts if kind != "document"} | (links or {})
    files["word/_rels/document.xml.rels"] = _relationships(related)
    files["_rels/.rels"] = _relationships(
        {"officeDocument": "word/document.xml", "core-properties": "docProps/core.xml"}
    )
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as package:
        package.comment = at("zip").encode()
        for name, data in (files | (others or {})).items():
            package.writestr(name, data)
    return content.getvalue()


def _drawing(kind, content):
    return (
        f'<w:drawing><wp:inline><wp:extent cx="2000000" cy="500000"/>'
        f'<wp:docPr id="1" name="Yevgen" descr="{at("alt")}"/>'
        f'<a:graphic><a:graphicData uri="{kind}">{content}</a:graphicData></a:graphic></wp:inline></w:drawing>'
    )


def planted_word():
    box = f"<w:txbxContent>{paragraph(run('In the box ' + at('box')))}</w:txbxContent>"
    outline = '<a:xfrm><a:off x="0" y="0"/><a:ext cx="2000000" cy="500000"/></a:xfrm><a:prstGeom prst="rect"/>'
    shape = _drawing(_SHAPE, f"<s:wsp><s:cNvSpPr/><s:spPr>{outline}</s:spPr><s:txbx>{box}</s:txbx><s:bodyPr/></s:wsp>")
    old_box = (
        f'<v:fill xmlns:o="urn:schemas-microsoft-com:office:office" o:title="yevgen"/><v:textbox>{box}</v:textbox>'
    )
    old_shape = f'<w:pict><v:shape id="Yevgen" alt="{at("vml")}" style="width:90pt">{old_box}</v:shape></w:pict>'
    body = [
        '<w:pPr><w:pStyle w:val="YevgenNote"/></w:pPr>'
        + run("Write to pla", "<w:b/>")
        + run("nt.split@mailbox.org today"),
        run("Zorvath", "<w:i/>") + run(" wrote this."),
        f'<w:ins w:id="1" {BY}>{run(at("inserted"))}</w:ins>'
        f'<w:del w:id="2" {BY}><w:r><w:delText>{at("deleted")}</w:delText></w:r></w:del>',
        f'<w:hyperlink r:id="hyperlink" w:tooltip="{at("tip")}">{run("the file")}</w:hyperlink>',
        '<w:bookmarkStart w:id="3" w:name="Yevgen"/><w:bookmarkEnd w:id="3"/>'
        + field(" REF Yev", "gen \\h", shown="above"),
        field(' HYPERLINK "mailto:pla', 'nt.field@mailbox.org"', shown="mail") + field(" PAGE ", shown="1"),
        field(' FILLIN "Yevgen" ', shown="filled in")
        + f'<w:fldSimple w:instr="DOCVARIABLE Yevgen">{run(" simple")}</w:fldSimple>',
        '<w:sdt><w:sdtPr><w:alias w:val="Yevgen"/>'
        '<w:dropDownList><w:listItem w:value="Yevgen"/></w:dropDownList></w:sdtPr>'
        f"<w:sdtContent>{run('chosen')}</w:sdtContent></w:sdt>"
        '<w:smartTag w:element="Yevgen"><w:smartTagPr><w:attr w:val="yevgen"/></w:smartTagPr>'
        f"{run(' tagged')}</w:smartTag>",
        f'<w:r><mc:AlternateContent><mc:Choice Requires="s">{shape}</mc:Choice><mc:Fallback>{old_shape}</mc:Fallback>'
        f"</mc:AlternateContent></w:r><w:r>{old_shape}</w:r>",
        f"<w:r>{_drawing(f'{_OPEN_XML}/drawingml/2006/picture', '')}"
        f"{_drawing(f'{_OPEN_XML}/drawingml/2006/chart', '')}</w:r>",
        '<w:r x:by="yevgen"><w:footnoteReference w:id="2"/></w:r><w:r><w:endnoteReference w:id="2"/></w:r>'
        '<w:r><w:commentReference w:id="0"/></w:r><!-- Yevgen --><x:new>Yevgen</x:new>',
    ]
    table = (
        f'<w:tbl><w:tblPr><w:tblCaption w:val="{at("table")}"/></w:tblPr><w:tblGrid><w:gridCol w:w="4000"/></w:tblGrid>'
        f"<w:tr><w:tc>{paragraph(run('Cell ' + at('cell')))}</w:tc></w:tr></w:tbl><w:p/>"
    )
    section = '<w:headerReference w:type="default" r:id="header"/><w:footerReference w:type="default" r:id="footer"/>'

    def says(place):
        return paragraph(run(f"In the {place} {at(place)}"))

    parts = {
        "header": ("hdr", says("header")),
        "footer": ("ftr", says("footer")),
        "footnotes": ("footnotes", f'<w:footnote w:id="2">{says("footnote")}</w:footnote>'),
        "endnotes": ("endnotes", f'<w:endnote w:id="2">{says("endnote")}</w:endnote>'),
        "comments": ("comments", f'<w:comment w:id="0" {BY} w:initials="PLANT">{says("comment")}</w:comment>'),
        "styles": (
            "styles",
            '<w:style w:type="paragraph" w:styleId="YevgenNote"><w:name w:val="yevgen note"/></w:style>',
        ),
        "settings": (
            "settings",
            '<w:docVars><w:docVar w:name="a" w:val="yevgen"/></w:docVars><w:evenAndOddHeaders w:val="0"/>',
        ),
        "people": ("people", '<w:person w:author="Yevgen"/>'),
        "glossaryDocument": ("glossaryDocument", says("glossary")),
    }
    links = {"hyperlink": "file:///C:/Users/yevgen/a.docx", "attachedTemplate": "file:///yevgen.dotx"}
    others = {
        "docProps/core.xml": f"<p><creator>Zorvath Quillon</creator><title>For {at('title')}</title></p>",
        "word/media/yevgen.png": PICTURE,
        "word/charts/chart1.xml": "<c>Yevgen</c>",
        **dict.fromkeys(("docProps/app.xml", "docProps/custom.xml", "customXml/item1.xml"), "<p>Yevgen</p>"),
        "docProps/thumbnail.jpeg": PICTURE,
    }
    return word_file(f"{''.join(map(paragraph, body))}{table}<w:sectPr>{section}</w:sectPr>", parts, links, others)


def planted_page():
    return f"""<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8"><title>For {at("title")}</title>
<meta name="author" content="Zorvath Quillon"><meta property="og:url" content="https://site.org/yevgen">
<style>/* Yevgen */ .note {{ color: #f00; background: url(yevgen.png) }} p::after {{ content: "Yevgen" }}</style>
<script type="application/ld+json">{{"name": "Yevgen"}}</script></head>
<body onload="greet('Yevgen')"><!-- ask {at("comment")} --><!--[if mso]><i>Yevgen</i><![endif]-->
<p class="note" style="font-weight: bold">Write to <b>pla</b>nt.split&#64;mailbox.org &amp; wait. Größe</p>
<p id="zorvath-quillon" title="{at("attribute")}" data-user="yevgen" data-state='{{"a": "\\u0059evgen"}}'>By Quillon</p>
<a href="/people/yevgen">profile</a> <a href="mailto:%70lant@mailbox.org?subject=Yevgen">mail</a>
<img src="data:image/png;base64,WWV2Z2VuIHBsYW50" alt="{at("alt")}"><svg><text>Yevgen</text></svg>
<input type="hidden" value="yevgen"><iframe srcdoc="Yevgen"></iframe><yevgen-card>custom</yevgen-card>
</body></html>
""".encode()


def planted_mail():
    inner = EmailMessage()
    inner["From"], inner["Subject"] = "Yevgen <y@inner.example>", f"Inner {at('inner')}"
    inner.set_content(f"Forwarded {at('forwarded')}", charset="koi8-r", cte="base64")
    mail = EmailMessage()
    mail["From"], mail["To"] = "Zörvath Zorvath <zq@localhost>", '"Quillon, Y." <yevgen@intranet>, plant@mailbox.org'
    mail["Subject"], mail["Date"] = f"Größe für {at('subject')}", "Thu, 04 Mar 2021 05:06:07 +0000"
    mail["Message-ID"], mail["Received"], mail["X-Owner"] = "<1@yevgen-laptop>", "from yevgen-laptop", "Yevgen"
    mail.set_content(
        f"Größe {'x ' * 30}{at('quoted')}\nFrom now on, ask Zorvath.\n", "plain", "latin-1", "quoted-printable"
    )
    mail.add_alternative(planted_page().decode(), "html", cte="base64")
    mail.add_attachment(PICTURE, "application", "pdf", filename="Yevgen.pdf")
    mail.add_attachment(f"Notes {at('notes')}", filename="Yevgen.txt")
    mail.add_attachment(inner)
    mail.set_boundary("yevgen")
    mail.preamble = "Yevgen"
    return mail.as_bytes()


def mbox_of(*messages):
    escaped = (one.replace(b"\nFrom ", b"\n>From ") for one in messages)
    return b"".join(b"From yevgen@intranet Thu Mar  4 05:06:07 2021\n" + one + b"\n" for one in escaped)


def planted_vtt():
    return f"""WEBVTT - call with {at("header")}

STYLE
::cue(v[voice="Yevgen"]) {{ color: red }}

NOTE ask {at("note")}

{at("cue")}
00:00:01.000 --> 00:00:02.500 align:start region:yevgen
<v.yevgen Zorvath Quillon>Write to <i>pla</i>nt.split@mailbox.org &amp; wait.</v>

00:00:03.000 --> 00:00:04.000
<v Speaker 2>Thanks, Zorvath.
""".encode()


def planted_srt():
    cues = ["ZORVATH QUILLON: Write to\n<b>pla</b>nt.split@mailbox.org & wait.", "- Yevgen: Thanks.\n- [Quillon] Bye."]
    blocks = (f"{n}\n00:00:0{n},000 --> 00:00:0{n},900\n{cue}\n" for n, cue in enumerate(cues, 1))
    return "\n".join(blocks).replace("\n", "\r\n").encode()


SCAN = "q 600 0 0 780 0 0 cm /Im Do Q"


STRIP = "/MediaBox[30 660 230 740]"
"""A page that is just large enough for a short line, and so is quick to draw."""


def pdf_pages(content):
    """As the reader hands them over, and the counts of what it left out."""
    found = []

    class Kept(Pages):
        def add(self, page):
            found.append(page)
            super().add(page)

    read_pdf(content, pages := Kept(lambda _: ""))
    return found, {skip.name: count for skip, count in pages.skipped.items() if count}


def shown(text):
    return f"BT /F 12 Tf 50 700 Td ({text}) Tj ET"


def pdf_file(
    pages,
    annotations="",
    fields="",
    font="/Subtype/Type1/BaseFont/Helvetica",
    resources="",
    page_entries="/MediaBox[0 0 612 792]",
    to_unicode="",
    streams=(),
):
    """The annotations are on the first page. Further streams are numbered after the pages."""

    def stream(content, more=""):
        packed = zlib.compress(content.encode())
        return f"<<{more}/Filter/FlateDecode/Length {len(packed)}>>\nstream\n{packed.decode('latin-1')}\nendstream"

    kids = " ".join(f"{5 + 2 * number} 0 R" for number in range(len(pages)))
    objects = [
        f"<</Type/Catalog/Pages 2 0 R/AcroForm<</Fields[{fields}]>>>>",
        f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>",
        f"<</Type/Font{font}>>",
        stream("x", "/Subtype/Image/Width 1/Height 1/ColorSpace/DeviceGray/BitsPerComponent 8"),
    ]
    for number, page in enumerate(pages):
        shared = f"{page_entries}/Resources<</Font<</F 3 0 R>>/XObject<</Im 4 0 R>>{resources}>>"
        own = f"/Contents {6 + 2 * number} 0 R/Annots[{'' if number else annotations}]"
        objects += [f"<</Type/Page/Parent 2 0 R{shared}{own}>>", stream(page)]
    objects += map(stream, streams)
    if to_unicode:
        objects.append(stream(to_unicode))
        objects[2] = f"<</Type/Font{font}/ToUnicode {len(objects)} 0 R>>"
    content, table = "%PDF-1.7\n", "0000000000 65535 f \n"
    for number, one in enumerate(objects, 1):
        table += f"{len(content):010} 00000 n \n"
        content += f"{number} 0 obj\n{one}\nendobj\n"
    size = len(objects) + 1
    trailer = f"trailer\n<</Size {size}/Root 1 0 R/Info<</Author(Yevgen)>>>>\nstartxref\n{len(content)}\n%%EOF\n"
    return f"{content}xref\n0 {size}\n{table}{trailer}".encode("latin-1")


def planted_pdf():
    annotations = (
        f"<</Subtype/Text/T(Zorvath Quillon)/Contents(Ask {at('note')})>><</Subtype/Link/A<</URI(/yevgen)>>>>"
        f"<</Subtype/Widget/Parent<</T(contact)/V({at('widget')})>>>><</Subtype/FileAttachment>>"
    )
    pages = [shown(f"First page {at('page')}"), SCAN, shown("Third page by Zorvath") + " /Im Do"]
    return pdf_file(pages, annotations, f"<</T(unplaced)/V({at('field')})>>")


def planted_folder(folder):
    files = {
        "docx": planted_word(),
        "eml": planted_mail(),
        "html": planted_page(),
        "mbox": mbox_of(planted_mail(), planted_mail()),
        "pdf": planted_pdf(),
        "srt": planted_srt(),
        "txt": f"A note for {at('text')}".encode(),
        "vtt": planted_vtt(),
    }
    folder.mkdir()
    for suffix, content in files.items():
        (folder / f"Yevgen.{suffix}").write_bytes(content)
    return folder
