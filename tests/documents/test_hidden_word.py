"""What a Word file does not show is left out, and the answers of its forms stay."""

import io
import zipfile

import pytest

from leakgauge.formats.documents.kinds import render
from leakgauge.formats.documents.word.read import read
from leakgauge.formats.table import RowError
from leakgauge.model import limits
from support import documents as d

SECRET = d.run("secret")
WHITE = '<w:color w:val="FFFFFF"/>'
BLACK_GROUND = '<w:shd w:val="clear" w:fill="000000"/>'
STYLES = (
    '<w:style w:type="character" w:styleId="Quiet"><w:rPr><w:vanish/></w:rPr></w:style>'
    '<w:style w:type="character" w:styleId="Heir"><w:basedOn w:val="Quiet"/></w:style>'
    '<w:style w:type="character" w:styleId="Loop"><w:basedOn w:val="Loop"/></w:style>'
    '<w:style w:type="paragraph" w:styleId="Aside"><w:rPr><w:vanish/></w:rPr></w:style>'
    f'<w:style w:type="paragraph" w:styleId="Banner"><w:pPr>{BLACK_GROUND}</w:pPr><w:rPr>{WHITE}</w:rPr></w:style>'
    '<w:style w:type="table" w:styleId="Unseen"><w:rPr><w:vanish/></w:rPr></w:style>'
    '<w:style w:type="table" w:styleId="Headed">'
    f'<w:tblStylePr w:type="firstRow"><w:tcPr>{BLACK_GROUND}</w:tcPr></w:tblStylePr></w:style>'
)


def cell(content, *, table="", row="", own=""):
    return (
        f"<w:tbl><w:tblPr>{table}</w:tblPr><w:tr><w:trPr>{row}</w:trPr>"
        f"<w:tc><w:tcPr>{own}</w:tcPr>{d.paragraph(content)}</w:tc></w:tr></w:tbl>"
    )


def styled(style, content):
    return d.paragraph(f'<w:pPr><w:pStyle w:val="{style}"/></w:pPr>', content)


def text_box(content, style=""):
    box = f"<v:textbox><w:txbxContent>{d.paragraph(content)}</w:txbxContent></v:textbox>"
    return d.paragraph(f'<w:r><w:pict><v:shape style="{style}" fillcolor="navy">{box}</v:shape></w:pict></w:r>')


def through(body, **parts):
    """The text that is read, all that is written, and how many pieces were left out as hidden."""
    document = read(d.word_file(d.paragraph(d.run("shown")) + body, {"styles": ("styles", STYLES)} | parts), None)
    with zipfile.ZipFile(io.BytesIO(render(document.template, document.text, []))) as package:
        written = "".join(package.read(name).decode() for name in package.namelist())
    return document.text, written, {skip.name: count for skip, count in document.skipped.items()}.get("HIDDEN_TEXT", 0)


HIDDEN = {
    "hidden run": d.paragraph(d.run("secret", "<w:vanish/>")),
    "runs in a row": d.paragraph(d.run("secret", "<w:vanish/>") * 3),
    "character style": d.paragraph(d.run("secret", '<w:rStyle w:val="Quiet"/>')),
    "inherited style": d.paragraph(d.run("secret", '<w:rStyle w:val="Heir"/>')),
    "paragraph style": styled("Aside", f"<w:hyperlink>{SECRET}</w:hyperlink>"),
    "table style": cell(SECRET, table='<w:tblStyle w:val="Unseen"/>'),
    "deleted": d.paragraph(f"<w:del {d.BY}><w:r><w:delText>secret</w:delText></w:r></w:del>"),
    "inserted, then deleted": d.paragraph("<w:ins><w:del><w:r><w:delText>secret</w:delText></w:r></w:del></w:ins>"),
    "moved away": d.paragraph(f"<w:moveFrom>{SECRET}</w:moveFrom>"),
    "deleted row": cell(SECRET, row="<w:del/>"),
    "deleted cell": cell(SECRET, own="<w:cellDel/>"),
    "white": d.paragraph(d.run("secret", WHITE)),
    "black marker": d.paragraph(d.run("secret", '<w:highlight w:val="black"/>')),
    "black shading": d.paragraph(d.run("secret", BLACK_GROUND)),
    "black cell": cell(d.run("secret", '<w:color w:val="010101"/>'), own=BLACK_GROUND),
    "one point": d.paragraph(d.run("secret", '<w:sz w:val="2"/>')),
    "hidden shape": text_box(SECRET, "visibility:hidden"),
    "hidden in a box": text_box(d.run("secret", "<w:vanish/>")),
}
SHOWN = {
    "switched off": d.paragraph(d.run("plain", '<w:vanish w:val="0"/>')),
    "style overruled": styled("Aside", d.run("plain", '<w:vanish w:val="false"/>')),
    "hidden paragraph mark": d.paragraph("<w:pPr><w:rPr><w:vanish/><w:del/></w:rPr></w:pPr>", d.run("plain")),
    "once hidden": d.paragraph(d.run("plain", "<w:rPrChange><w:rPr><w:vanish/></w:rPr></w:rPrChange>")),
    "hidden on the web": d.paragraph(d.run("plain", "<w:webHidden/>")),
    "style based on itself": d.paragraph(d.run("plain", '<w:rStyle w:val="Loop"/>')),
    "inserted": d.paragraph(f"<w:ins>{d.run('plain')}</w:ins>"),
    "white on a banner": styled("Banner", d.run("plain")),
    "white in a dark cell": cell(d.run("plain", WHITE), own=BLACK_GROUND),
    "automatic in a dark cell": cell(d.run("plain"), own=BLACK_GROUND),
    "white in a table's head": cell(d.run("plain", WHITE), table='<w:tblStyle w:val="Headed"/>'),
    "white in a shape": text_box(d.run("plain", WHITE)),
    "white on a pattern": cell(d.run("plain", WHITE), own='<w:shd w:val="pct75" w:color="auto" w:fill="FFFFFF"/>'),
    "white in a dark row": cell(d.run("plain", WHITE)).replace(
        "<w:tr>", f"<w:tr><w:tblPrEx>{BLACK_GROUND}</w:tblPrEx>"
    ),
    "white on a dark marker": d.paragraph(d.run("plain", f'{WHITE}<w:highlight w:val="darkYellow"/>')),
    "yellow marker": d.paragraph(d.run("plain", '<w:highlight w:val="yellow"/>')),
}


@pytest.mark.parametrize("case", HIDDEN)
def test_hidden_word_text_is_left_out_and_counted(case):
    text, written, count = through(HIDDEN[case])
    assert (text.split(), "secret" in written, count) == (["shown"], False, 1)


@pytest.mark.parametrize("case", SHOWN)
def test_word_text_that_shows_stays(case):
    text, _, count = through(SHOWN[case])
    assert (text.split(), count) == (["shown", "plain"], 0)


@pytest.mark.parametrize("style", [WHITE, '<w:sz w:val="2"/>'])
@pytest.mark.parametrize(("gap", "count"), [(" ", 0), (" secret ", 1)])
def test_unreadable_text_still_keeps_two_words_apart(gap, count, style):
    text, _, counted = through(d.paragraph(d.run("Nora"), d.run(gap, style), d.run("Vance")))
    assert (text, counted) == ("shown\nNora Vance\n", count)


@pytest.mark.parametrize("kind", ["footnote", "endnote", "comment"])
def test_a_note_goes_with_the_deleted_text_that_it_belongs_to(kind):
    first, second = (f'<w:r><w:{kind}Reference w:id="{number}"/></w:r>' for number in (1, 2))
    notes = "".join(
        f'<w:{kind} w:id="{number}">{d.paragraph(d.run(text))}</w:{kind}>'
        for number, text in ((1, "secret"), (2, "plain"))
    )
    _, written, count = through(d.paragraph(f"<w:del>{first}</w:del>", second), **{f"{kind}s": (f"{kind}s", notes)})
    assert ("secret" in written, "plain" in written, count) == (False, True, 1)


def test_a_value_around_a_tracked_change_is_read_as_it_now_stands():
    change = f"<w:del><w:r><w:delText>ance</w:delText></w:r></w:del><w:ins>{d.run('ogel')}</w:ins>"
    assert through(d.paragraph(d.run("Nora V"), change, d.run(" left")))[0] == "shown\nNora Vogel left\n"


ENTRIES = '<w:listEntry w:val="never"/><w:listEntry w:val="R&amp;D"/>'


@pytest.mark.parametrize(
    ("data", "answer"),
    [
        ('<w:checkBox><w:default w:val="0"/></w:checkBox>', "☐"),
        ('<w:checkBox><w:default w:val="true"/></w:checkBox>', "☒"),
        ('<w:checkBox><w:default w:val="0"/><w:checked/></w:checkBox>', "☒"),
        ('<w:checkBox><w:default w:val="1"/><w:checked w:val="false"/></w:checkBox>', "☐"),
        (f"<w:ddList>{ENTRIES}</w:ddList>", "never"),
        (f'<w:ddList><w:default w:val="1"/>{ENTRIES}</w:ddList>', "R&D"),
        (f'<w:ddList><w:result w:val="1"/><w:default w:val="0"/>{ENTRIES}</w:ddList>', "R&D"),
        ("<w:ddList/>", ""),
    ],
)
def test_a_forms_answers_stay_as_text(data, answer):
    control = d.field(" FORMCHECKBOX ", shown="").replace(
        '"begin"/>', f'"begin"><w:ffData>{data}</w:ffData></w:fldChar>'
    )
    text, written, _ = through(d.paragraph(d.run("Smokes: "), control))
    assert text == f"shown\nSmokes: {answer}\n"
    assert answer.replace("&", "&amp;") in written


def test_a_small_file_of_endless_markup_is_refused_before_it_is_parsed():
    unparsable = d.word_file("<w:p/>" * 2_100_000 + "<")
    assert len(unparsable) < 50_000
    with pytest.raises(RowError, match="more than the limit of 2,000,000 tags and attributes"):
        read(unparsable, None)


def test_the_limit_on_markup_holds_for_attributes_and_for_all_parts_together(monkeypatch):
    monkeypatch.setattr(limits, "MARKUP_NODES", 1000)
    half = f"<w:p {' '.join(f'a{number}={chr(34) * 2}' for number in range(500))}/>"
    read(d.word_file(half), None)
    with pytest.raises(RowError, match="tags and attributes"):
        read(d.word_file(half, {"footnotes": ("footnotes", half)}), None)
