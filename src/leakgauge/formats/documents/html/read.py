"""The same tags in the same order, each written anew from what the parser saw."""

import html
import re
from html.parser import HTMLParser

from leakgauge.formats.documents.decoding import decode
from leakgauge.formats.documents.draft import Draft, ParsedDocument
from leakgauge.formats.documents.html.attributes import write_attributes, write_style_sheet
from leakgauge.formats.documents.html.cascade import Position
from leakgauge.formats.documents.html.hidden import Hidden, find_hidden
from leakgauge.formats.documents.html.vocabulary import CELLS, INLINE, TAGS, TEXTS
from leakgauge.formats.skipped import Skip
from leakgauge.formats.table import RowError
from leakgauge.model import limits

_LEFT_OUT = {
    "script": Skip.SCRIPT,
    "svg": Skip.PICTURE,
    "xml": Skip.METADATA,
    **dict.fromkeys(("object", "applet", "embed"), Skip.EMBEDDED_OBJECT),
}
_CHARSET = re.compile(rb"""(?i)<(?:meta[^<>]{0,200}charset|\?xml[^<>]{0,40}encoding)\s*=\s*["']?([\w-]+)""")
_DOCTYPE = re.compile(
    r'(?i)doctype html(?:\s+public\s+"-//W3C//DTD [X]?HTML [\d.]+(?: Transitional| Strict| Frameset)?//EN"'
    r'(?:\s+"http://www\.w3\.org/TR/(?:html4|xhtml11?/DTD)/(?:xhtml11?-?)?(?:loose|strict|transitional|frameset)?\.dtd")?)?'
)
_LAYOUT_SPACE = re.compile(r"([ \t\r\n]{2,}|[\t\r\n])")


def read(content: bytes, encoding: str | None, *, restoring: bool = False) -> ParsedDocument:
    draft = Draft()
    markup = decode(content, declared_charset(content), encoding, draft.encodings)
    return draft.finish("html", read_markup(draft, markup, restoring))


def declared_charset(content: bytes) -> str | None:
    """A declaration that can be read as ASCII is wrong if it says UTF-16."""
    found = _CHARSET.search(content[:4096])
    return found[1].decode() if found and not found[1].lower().startswith(b"utf-16") else None


def read_markup(draft: Draft, markup: str, restoring: bool) -> str:
    """The markup's template."""
    if len(markup) > limits.ROW_CHARACTERS:
        raise RowError(limits.too_long(limits.ROW_CHARACTERS))
    if markup.count("<") - markup.count("</") + markup.count("=") > limits.MARKUP_NODES:
        raise RowError(limits.TOO_MUCH_MARKUP)
    reader = _Reader(draft, {} if restoring else find_hidden(markup), keeps_comments=restoring)
    reader.feed(markup)
    if re.match(r"<[a-zA-Z/!?]", reader.rawdata):  # the file breaks off inside a tag or a comment
        draft.skipped[Skip.UNKNOWN_MARKUP] += 1
    else:
        reader.close()
    return "".join(reader.written)


def _is_new_word(last: str, first: str) -> bool:
    return (first.isupper() and (last.islower() or last.isdigit())) or (first.isdigit() and last.isalpha())


class _Reader(HTMLParser):
    def __init__(self, draft: Draft, hidden: dict[Position, Hidden], *, keeps_comments: bool) -> None:
        super().__init__()
        self.written: list[str] = []
        self._draft, self._hidden, self._keeps_comments = draft, hidden, keeps_comments
        self._in_hidden_piece = False
        self._text = draft.section()
        self._left_out: list[str] = []
        self._in_style = False
        self._preformatted = 0
        self._after_end_tag = self._between_elements = False

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._open(tag, attrs, ">")

    def handle_startendtag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._open(tag, attrs, "/>")

    def _open(self, tag: str, attributes: list[tuple[str, str | None]], end: str) -> None:
        has_content = end == ">" and tag != "embed"
        if self._left_out:
            self._left_out += [tag] * (has_content and tag == self._left_out[0])
        elif tag in _LEFT_OUT:
            self._draft.skipped[_LEFT_OUT[tag]] += 1
            self._left_out += [tag] * has_content
            self._text.separate(" ")
        elif self._hidden.get(self.getpos()) is Hidden.WHOLLY:
            self._count_hidden(*(value for name, value in attributes if name in TEXTS))
        elif tag in TAGS:
            if self.getpos() in self._hidden:
                self._count_hidden(*(value for name, value in attributes if name in TEXTS))
                attributes = [(name, value) for name, value in attributes if name not in TEXTS]
            self._separate(tag)
            self._between_elements |= self._after_end_tag
            self._in_style = tag == "style" and has_content
            self._preformatted += tag in ("pre", "textarea")
            self.written.append(f"<{tag}{write_attributes(self._draft, tag, dict(attributes))}{end}")
        elif "@" in tag:  # an address in angle brackets
            self.handle_data(self.get_starttag_text() or "")
        else:
            self._draft.skipped[Skip.UNKNOWN_MARKUP] += 1
            self._between_elements = True

    def handle_endtag(self, tag: str) -> None:
        if self._left_out:
            if tag == self._left_out[0]:
                self._left_out.pop()
        elif tag in TAGS and self._hidden.get(self.getpos()) is not Hidden.WHOLLY:
            self._separate(tag)
            self._in_style, self._after_end_tag = False, True
            self._preformatted -= bool(self._preformatted) and tag in ("pre", "textarea")
            self.written.append(f"</{tag}>")

    def _count_hidden(self, *texts: str | None) -> None:
        """All that is hidden between two shown texts is one piece."""
        if any(text and text.strip() for text in texts):
            self._draft.skipped[Skip.HIDDEN_TEXT] += not self._in_hidden_piece
            self._in_hidden_piece = True

    def _separate(self, tag: str) -> None:
        if tag in ("del", "ins"):
            self._between_elements = True
        elif tag not in INLINE:
            self._text.separate("\t" if tag in CELLS else "\n")

    def handle_data(self, data: str) -> None:
        if self._left_out:
            return
        if self._in_style:
            self.written.append(write_style_sheet(self._draft, data))
            return
        if hidden := self._hidden.get(self.getpos()):
            self._count_hidden(data)
            if hidden is Hidden.WHOLLY:
                return
            data = data if data.isspace() else " "  # it still sets its neighbours apart
        self._in_hidden_piece &= data.isspace()
        # Styles often set two elements apart, as in <span>Owner</span><span>Nora</span>.
        if self._between_elements and _is_new_word(self._last_character(), data[:1]):
            self._text.context(" ")
        self._after_end_tag = self._between_elements = False
        for number, piece in enumerate([data] if self._preformatted else _LAYOUT_SPACE.split(data)):
            if number % 2 == 0:
                self.written.append(self._text.add(piece, "text"))
            elif self._last_character().isspace():
                self.written.append(piece)
            else:
                self.written.append(self._text.add(" ", "text", spelling=piece))

    def _last_character(self) -> str:
        return self._text.parts[-1][-1] if self._text.parts else "\n"

    def handle_comment(self, data: str) -> None:
        if self._left_out:
            return
        if re.search(
            r"</?[a-zA-Z][\w:]*[\s/>]|^\[(?:end)?if", data
        ):  # markup, in which a value may be split or encoded
            self._draft.skipped[Skip.UNKNOWN_MARKUP] += 1
        elif self._keeps_comments:
            self.written.append(f"<!-- {self._draft.value('Comment', html.unescape(data), 'comment')} -->")
        else:
            self._count_hidden(data)

    def handle_decl(self, decl: str) -> None:
        self.written.append(f"<!{decl if _DOCTYPE.fullmatch(decl) else 'DOCTYPE html'}>")

    def unknown_decl(self, data: str) -> None:
        self._draft.skipped[Skip.UNKNOWN_MARKUP] += not self._left_out
