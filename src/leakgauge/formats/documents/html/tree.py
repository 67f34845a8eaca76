"""Which element each tag and each text of a page belongs to, though end tags may be missing."""

import re
from collections import Counter
from html.parser import HTMLParser

from lxml import etree

from leakgauge.formats.documents.html.vocabulary import INLINE, words

Element = etree._Element
Position = tuple[int, int]
"""A line and a column, as the parser counts them."""

_DEEPEST = 512  # as in browsers
_NAME = re.compile(r"[a-z][a-z0-9_-]*")
_CONTROLS = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")
_VOID = words("area base br col embed frame hr img input link meta param source track wbr")
_BLOCKS = words("""
    address article aside blockquote center dd details dialog div dl dt fieldset figure footer form h1 h2 h3 h4 h5 h6
    header hr li main menu nav ol p pre section table ul
""")
_OWN_SCOPE = words("table td th caption template button object")
# A start tag ends the nearest open element of the first set, unless one of the second lies between them.
_ENDS = {
    "li": (words("li"), _OWN_SCOPE | words("ul ol menu")),
    **dict.fromkeys(("dd", "dt"), (words("dd dt"), _OWN_SCOPE | words("dl"))),
    **dict.fromkeys(("td", "th"), (words("td th"), words("table template"))),
    "tr": (words("tr"), words("table template")),
    **dict.fromkeys(("tbody", "thead", "tfoot"), (words("tbody thead tfoot"), words("table template"))),
    **{tag: (words(tag), words("select")) for tag in ("option", "optgroup")},
    "body": (words("head"), words("")),
}


class Tree(HTMLParser):
    """The elements hold no text. They are there for the style sheets to select."""

    def __init__(self, markup: str) -> None:
        super().__init__()
        self.root = etree.Element("html")
        self.owners: dict[Position, Element] = {}
        self.style_sheets: list[tuple[Element, str]] = []
        self._body = etree.SubElement(self.root, "body")
        self._open = [self._body]
        self._open_tags = Counter[object]()
        self.feed(markup)
        self.close()

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if "@" in tag:  # an address in angle brackets
            self.handle_data("")
            return
        if tag in _BLOCKS:
            self._end(words("p"), _OWN_SCOPE)
        if tag in _ENDS:
            self._end(*_ENDS[tag])
        element = {"html": self.root, "body": self._body}.get(tag)
        if element is None:
            element = self._add(_name(tag))
        for name, value in attrs:
            if _NAME.fullmatch(name) and name not in element.attrib:
                element.set(name, _CONTROLS.sub(" ", value or ""))
        self.owners[self.getpos()] = element

    def handle_startendtag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        """In HTML's own elements, the slash means nothing."""
        self.handle_starttag(tag, attrs)
        if tag not in INLINE | _BLOCKS or not attrs:
            self._end(words(_name(tag)), words(""))

    def handle_endtag(self, tag: str) -> None:
        self.owners[self.getpos()] = self._open[-1]
        is_of_table = tag in ("table", "tbody", "thead", "tfoot", "tr", "td", "th", "template")
        barriers = words("table template") if is_of_table else _OWN_SCOPE | _BLOCKS if tag == "span" else _OWN_SCOPE
        if (ended := self._end(words(_name(tag)), barriers)) is not None:
            self.owners[self.getpos()] = ended

    def handle_data(self, data: str) -> None:
        self.owners[self.getpos()] = self._open[-1]
        if self._open[-1].tag == "style":
            self.style_sheets.append((self._open[-1], data))

    def _add(self, tag: str) -> Element:
        if len(self._open) > _DEEPEST:
            self._open_tags[self._open.pop().tag] -= 1
        element = etree.SubElement(self._open[-1], tag)
        if tag not in _VOID:
            self._open.append(element)
            self._open_tags[tag] += 1
        return element

    def _end(self, tags: frozenset[str], barriers: frozenset[str]) -> Element | None:
        for depth in range(len(self._open) - 1, 0, -1) if any(self._open_tags[tag] for tag in tags) else ():
            element = self._open[depth]
            if element.tag in tags:
                self._open_tags.subtract(one.tag for one in self._open[depth:])
                del self._open[depth:]
                return element
            if element.tag in barriers:
                break
        return None


def _name(tag: str) -> str:
    return tag if _NAME.fullmatch(tag) else f"x-{tag.encode(errors='replace').hex()}"
