"""Takes out of a Word file's parts what is deleted, formatted as hidden, or in the colour of its ground."""

import re
from collections.abc import Iterable, Iterator
from functools import cache

from tinycss2.color3 import parse_color

from leakgauge.formats.documents.colours import BLACK, WHITE, Colour, blend, look_alike
from leakgauge.formats.documents.word.vocabulary import (
    NAMESPACES,
    TEXTS,
    Element,
    find,
    first,
    is_on,
    prefixed,
    qualified,
    value,
)
from leakgauge.model import limits

_STYLE_OF = {"character": "w:rPr/w:rStyle", "paragraph": "w:pPr/w:pStyle", "table": "w:tblPr/w:tblStyle"}
_NOTES = ("w:footnote", "w:endnote", "w:comment")
_REFERENCES = tuple(qualified(f"{note}Reference") for note in _NOTES)
_HAS_TEXT = tuple(map(qualified, TEXTS))
_DELETIONS = ("w:del", "w:moveFrom", "w:moveFromRangeStart", "w:moveFromRangeEnd")
_DELETED_BY = {"w:tr": "w:trPr/w:del", "w:tc": "w:tcPr/w:cellDel"}
_BOX, _PARAGRAPH, _CELL, _ROW, _TABLE = map(qualified, ("w:txbxContent", "w:p", "w:tc", "w:tr", "w:tbl"))
_MARKERS_UNLIKE_CSS = {"green": "00FF00", "darkYellow": "808000", "darkGray": "808080"}
_SHADING = {_PARAGRAPH: "w:pPr/w:shd", _CELL: "w:tcPr/w:shd", _ROW: "w:tblPrEx/w:shd", _TABLE: "w:tblPr/w:shd"}
_UNREADABLE_SIZES = ("0", "1", "2")  # in half points


class Styles:
    """The formatting that a run, a paragraph or a table inherits."""

    def __init__(self, root: Element | None) -> None:
        styles = [] if root is None else root.findall("w:style", NAMESPACES)
        self._by_id = {value(style, "w:styleId"): style for style in styles}
        self._usual = {value(one, "w:type"): one for one in styles if value(one, "w:default") in ("1", "true", "on")}
        self._lineage = cache(self._lineage_of)
        self.defaults = [] if root is None else root.findall("w:docDefaults/w:rPrDefault", NAMESPACES)

    def of(self, element: Element | None, kind: str) -> list[Element]:
        """Its style, followed by those on which that is based."""
        return [] if element is None else self._lineage(value(find(element, _STYLE_OF[kind])), kind)

    def _lineage_of(self, name: str, kind: str) -> list[Element]:
        lineage: list[Element] = []
        style = self._by_id.get(name, self._usual.get(kind))
        while style is not None and style not in lineage and len(lineage) < limits.NESTING:
            lineage.append(style)
            style = self._by_id.get(value(find(style, "w:basedOn")))
        return lineage


class HiddenText:
    """One for a document, as a note goes with the text that refers to it."""

    def __init__(self, styles: Styles) -> None:
        self.pieces = 0
        self._styles = styles
        self._page = WHITE
        self._orphans: set[tuple[str, str]] = set()
        self._in_piece = False

    def remove_from(self, root: Element) -> None:
        self._page = _colour(value(find(root, "w:background"), "w:color")) or self._page
        self._prune(root)

    def _prune(self, parent: Element) -> None:
        for element in parent:  # lxml has already found the next one, so this one can go
            tag = prefixed(element.tag)
            if self._is_hidden(element, tag):
                self._count(element.iter(*_HAS_TEXT))
                self._orphans |= {(prefixed(one.tag), value(one, "w:id")) for one in element.iter(*_REFERENCES)}
                parent.remove(element)
            elif tag in TEXTS:
                if self._is_unreadable(parent):
                    self._count([element])
                    element.text = " "  # it still sets its neighbours apart
                else:
                    self._in_piece = False
            elif tag == "mc:Fallback" and find(parent, ".//wps:txbx") is not None:  # the same box, for older readers
                counted = self.pieces
                self._prune(element)
                self.pieces = counted
            elif len(element):
                self._in_piece &= tag not in ("w:p", *_NOTES)
                self._prune(element)
                if tag in ("w:tbl", "w:tr") and find(element, ".//w:tc") is None:  # Word refuses an empty one
                    parent.remove(element)

    def _count(self, texts: Iterable[Element]) -> None:
        if any((one.text or "").strip() for one in texts):
            self.pieces += not self._in_piece
            self._in_piece = True

    def _is_hidden(self, element: Element, tag: str) -> bool:
        if tag in ("w:r", "m:r"):
            return find(element, "w:delText") is not None or self._is_hidden_run(element)
        if tag in _DELETED_BY:
            return find(element, _DELETED_BY[tag]) is not None or is_on(find(element, "w:trPr/w:hidden"))
        if tag in _NOTES:
            return (f"{tag}Reference", value(element, "w:id")) in self._orphans
        if tag == "w:drawing":
            return any(one.get("hidden") in ("1", "true") for one in element.iterfind("*/wp:docPr", NAMESPACES))
        if tag.startswith("v:"):
            return "visibility:hidden" in element.get("style", "").replace(" ", "")
        return tag in _DELETIONS

    def _lineages(self, run: Element) -> list[list[Element]]:
        return [
            self._styles.of(run, "character"),
            self._styles.of(_around(run, _PARAGRAPH), "paragraph"),
            self._styles.of(_around(run, _TABLE), "table"),
            self._styles.defaults,
        ]

    def _is_hidden_run(self, run: Element) -> bool:
        if (own := find(run, "w:rPr/w:vanish")) is not None:
            return is_on(own)
        # A style that switches it off does not overrule a style of another kind.
        return any(is_on(first(one, "w:rPr/w:vanish")) for one in self._lineages(run))

    def _is_unreadable(self, run: Element) -> bool:
        holders = [run, *(style for lineage in self._lineages(run) for style in lineage)]
        return value(first(holders, "w:rPr/w:sz")) in _UNREADABLE_SIZES or self._blends_in(run, holders)

    def _blends_in(self, run: Element, holders: list[Element]) -> bool:
        ink = _colour(value(first(holders, "w:rPr/w:color")))
        if marker := _colour(value(first(holders, "w:rPr/w:highlight"))) or _fill(first(holders, "w:rPr/w:shd")):
            return look_alike(ink or BLACK, marker)
        # Without a colour of its own, text turns white on a dark paragraph, cell or page.
        return ink is not None and all(ground and look_alike(ink, ground) for ground in self._grounds(run))

    def _grounds(self, run: Element) -> Iterator[Colour | None]:
        """Each that it may stand on. None for one that is not known."""
        for holder in run.iterancestors(*_SHADING, _BOX):
            if holder.tag == _BOX:
                yield _fill_of_shape(holder)
                return
            styles = self._styles.of(holder, "paragraph") if holder.tag == _PARAGRAPH else []
            if fill := _fill(first([holder, *styles], _SHADING[str(holder.tag)])):
                yield fill
                return
            for style in self._styles.of(holder, "table") if holder.tag == _TABLE else ():
                yield from filter(None, map(_fill, style.iter(qualified("w:shd"))))  # for some rows or columns
        yield self._page


def _around(element: Element, tag: str) -> Element | None:
    return next(element.iterancestors(tag), None)


def _fill_of_shape(box: Element) -> Colour | None:
    shape = _around(box, qualified("wps:wsp"))
    fill = None if shape is None else find(shape, "wps:spPr/a:solidFill/a:srgbClr")
    return None if fill is None else _colour(fill.get("val", ""))


def _fill(shading: Element | None) -> Colour | None:
    """A pattern lays a share of its colour over the fill."""
    fill = None if value(shading) == "nil" else _colour(value(shading, "w:fill"))
    if not (pattern := re.fullmatch(r"solid|pct(\d\d?)", value(shading))):
        return fill
    share, colour = int(pattern[1] or 100) / 100, _colour(value(shading, "w:color")) or BLACK
    return blend(colour, fill or WHITE, share)


def _colour(name: str) -> Colour | None:
    """From six hexadecimal digits or a marker's name. None for `auto` and `none`."""
    name = _MARKERS_UNLIKE_CSS.get(name, name)
    found = parse_color(f"#{name}" if re.fullmatch(r"[0-9A-Fa-f]{6}", name) else name) if name else None
    return (255 * found[0], 255 * found[1], 255 * found[2]) if isinstance(found, tuple) else None
