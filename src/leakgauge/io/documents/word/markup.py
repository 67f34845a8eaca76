"""Copies one part of a Word file, element by element, as far as the vocabulary knows them."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace

from leakgauge.io.documents.draft import Draft, Section
from leakgauge.io.documents.word import vocabulary as v
from leakgauge.io.documents.word.attributes import Attributes
from leakgauge.io.documents.word.fields import Fields
from leakgauge.io.documents.word.package import Element
from leakgauge.io.documents.word.paragraphs import Change, Paragraph
from leakgauge.io.tables.skipped import Skip

_CHANGES: dict[str, Change] = {"w:ins": "inserted", "w:moveTo": "inserted", "w:del": "deleted", "w:moveFrom": "deleted"}
_GAPS = {"w:tab": "\t", "w:ptab": "\t", "w:br": "\n", "w:cr": "\n"}
_OWN_FLOW = ("w:txbxContent", "w:footnote", "w:endnote", "w:comment", "w:rt")
_OBJECTS = ("w:object", "w:altChunk", "w:subDoc", "w:control", "w:movie")
_PICTURES = ("?:pic", "?:contentPart", "w:contentPart", "v:imagedata", "v:image", "a:blipFill", "a:custGeom")
_HAS_TEXT = tuple(map(v.qualified, v.TEXTS))
_VML_WORTH_KEEPING = tuple(map(v.qualified, ("v:textbox", "v:textpath", "v:rect", "v:line")))


@dataclass(frozen=True)
class _Place:
    section: Section
    paragraph: Paragraph | None = None
    change: Change = "kept"


class PartCopier:
    def __init__(self, draft: Draft, attributes: Attributes, relate: Callable[[str], str | None]) -> None:
        """`relate` turns the id of a relationship into that of the output's, or into None."""
        self._draft, self._attributes, self._relate = draft, attributes, relate
        self._fields = Fields(draft, attributes)
        self._kept_fields: dict[Element, str] = {}
        self._separator = "\n"
        self._special: dict[str, Callable[[Element, str, _Place], str]] = {
            **dict.fromkeys(v.TEXTS, self._text),
            **dict.fromkeys(v.WRAPPERS, lambda element, _, place: self._children(element, place)),
            **dict.fromkeys(("w:fldChar", "w:instrText", "w:delInstrText"), self._field_piece),
            **dict.fromkeys(("w:hyperlink", "w:headerReference", "w:footerReference"), self._reference),
            **dict.fromkeys(("w:drawing", "w:pict"), self._drawing),
            **dict.fromkeys(("wp:posOffset", "wp:align"), self._position),
            "w:p": self._paragraph,
            "w:tc": self._cell,
            "w:noBreakHyphen": self._hyphen,
            "w:fldSimple": self._simple_field,
            "mc:AlternateContent": self._alternatives,
        }

    def copy(self, root: Element) -> str:
        self._kept_fields = self._fields.kept_in(root)
        tag = v.prefixed(root.tag)
        return f"<{tag}{v.DECLARATIONS}>{self._children(root, _Place(self._draft.section()))}</{tag}>"

    def _children(self, element: Element, place: _Place) -> str:
        return "".join([self._element(child, place) for child in element])

    def _element(self, element: Element, place: _Place) -> str:
        tag = v.prefixed(element.tag)
        if tag in self._special:
            return self._special[tag](element, tag, place)
        if tag not in v.ELEMENTS:
            self._count(element, tag)
            return ""
        if tag in _OWN_FLOW:
            place = _Place(self._draft.section())
        elif tag in _CHANGES and place.change != "deleted":
            place = replace(place, change=_CHANGES[tag])
        elif tag in _GAPS and place.paragraph and element.get(v.qualified("w:pos")) is None:  # that is a tab stop
            place.paragraph.gap(_GAPS[tag], place.change)
        return self._written(element, tag, self._children(element, place))

    def _written(self, element: Element, tag: str, content: str, more: str = "") -> str:
        opening = f"<{tag}{self._attributes.write(element, tag)}{more}"
        return f"{opening}>{content}</{tag}>" if content else f"{opening}/>"

    def _count(self, element: Element, tag: str) -> None:
        if tag in _OBJECTS or tag == "wpg:graphicFrame":
            self._draft.skipped[Skip.EMBEDDED_OBJECT] += 1
        elif tag in _PICTURES:
            self._draft.skipped[Skip.PICTURE] += 1
        elif next(element.iter(*_HAS_TEXT), None) is not None:
            self._draft.skipped[Skip.UNKNOWN_MARKUP] += 1

    def _paragraph(self, element: Element, tag: str, place: _Place) -> str:
        paragraph, separator, self._separator = Paragraph(place.section), self._separator, "\n"
        content = self._children(element, replace(place, paragraph=paragraph))
        paragraph.close(separator)
        return self._written(element, tag, content)

    def _cell(self, element: Element, tag: str, place: _Place) -> str:
        self._separator = "\n" if next(element.itersiblings(v.qualified(tag), preceding=True), None) is None else "\t"
        content = self._children(element, place)
        return self._written(element, tag, content if re.search("<w:p[ />]", content) else f"{content}<w:p/>")

    def _text(self, element: Element, tag: str, place: _Place) -> str:
        text = element.text or ""
        change: Change = "deleted" if tag == "w:delText" else place.change
        slot = place.paragraph.add(text, change) if place.paragraph else place.section.add(text, "text")
        return f'<{tag} xml:space="preserve">{slot}</{tag}>'

    def _hyphen(self, element: Element, tag: str, place: _Place) -> str:
        """As text, so that it goes with the number that it is part of."""
        tag = "w:delText" if place.change == "deleted" else "w:t"
        slot = place.paragraph.add("-", place.change, "\u2011") if place.paragraph else ""
        return f"<{tag}>{slot}</{tag}>"

    def _field_piece(self, element: Element, tag: str, place: _Place) -> str:
        if element not in self._kept_fields:
            return ""
        code = self._kept_fields[element]
        return f'<{tag} xml:space="preserve">{code}</{tag}>' if code else self._written(element, tag, "")

    def _simple_field(self, element: Element, tag: str, place: _Place) -> str:
        code, shown = self._fields.code(element.get(v.qualified("w:instr"), "")), self._children(element, place)
        return f'<{tag} w:instr="{code}">{shown}</{tag}>' if code else shown

    def _reference(self, element: Element, tag: str, place: _Place) -> str:
        content, old = self._children(element, place), element.get(v.qualified("r:id"))
        if old is None:
            return self._written(element, tag, content)
        new = self._relate(old)
        return self._written(element, tag, content, f' r:id="{new}"') if new else content

    def _position(self, element: Element, tag: str, place: _Place) -> str:
        found = re.fullmatch(r"-?[0-9]{1,9}|[a-z]{3,7}", element.text or "")
        return f"<{tag}>{found[0] if found else 0}</{tag}>"

    def _drawing(self, element: Element, tag: str, place: _Place) -> str:
        """Text boxes and plain shapes stay. A chart or a diagram keeps its data in parts that are not read."""
        data = next(element.iter(v.qualified("a:graphicData")), None)
        kind = "" if data is None else data.get("uri", "")
        if kind in v.SHAPES or (tag == "w:pict" and next(element.iter(*_VML_WORTH_KEEPING), None) is not None):
            return self._written(element, tag, self._children(element, place))
        self._draft.skipped[Skip.EMBEDDED_OBJECT if kind and not kind.endswith("/picture") else Skip.PICTURE] += 1
        return ""

    def _alternatives(self, element: Element, tag: str, place: _Place) -> str:
        """Each holds the same content, for another version of Word. One is kept."""
        for choice in element:
            needs = choice.get("Requires")
            if needs is None:
                return self._children(choice, place)
            if (uri := choice.nsmap.get(needs.strip())) in v.SHAPES:
                needs = v.prefixed(f"{{{uri}}}").removesuffix(":")
                return f'<{tag}><mc:Choice Requires="{needs}">{self._children(choice, place)}</mc:Choice></{tag}>'
        self._draft.skipped[Skip.UNKNOWN_MARKUP] += 1
        return ""
