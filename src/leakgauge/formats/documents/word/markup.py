"""Copies one part of a Word file, element by element, as far as the vocabulary knows them."""

import re
from collections.abc import Callable

from lxml import etree

from leakgauge.formats.documents.draft import Draft, Section
from leakgauge.formats.documents.word import vocabulary as v
from leakgauge.formats.documents.word.attributes import Attributes, Fields
from leakgauge.formats.documents.word.vocabulary import Element
from leakgauge.formats.skipped import Skip

_GAPS = {"w:tab": "\t", "w:ptab": "\t", "w:br": "\n", "w:cr": "\n"}
_OWN_FLOW = ("w:txbxContent", "w:footnote", "w:endnote", "w:comment", "w:rt")
_OBJECTS = ("w:object", "w:altChunk", "w:subDoc", "w:control", "w:movie")
_PICTURES = ("?:pic", "?:contentPart", "w:contentPart", "v:imagedata", "v:image", "a:blipFill", "a:custGeom")
_HAS_TEXT = tuple(map(v.qualified, v.TEXTS))
_VML_WORTH_KEEPING = tuple(map(v.qualified, ("v:textbox", "v:textpath", "v:rect", "v:line")))


class PartCopier:
    def __init__(self, draft: Draft, attributes: Attributes, relate: Callable[[str], str | None]) -> None:
        """`relate` turns the id of a relationship into that of the output's, or into None."""
        self._draft, self._attributes, self._relate = draft, attributes, relate
        self._fields = Fields(draft, attributes)
        self._kept_fields: dict[Element, str] = {}
        self._separator = "\n"
        self._special: dict[str, Callable[[Element, str, Section], str]] = {
            **dict.fromkeys(v.TEXTS, self._text),
            **dict.fromkeys(v.WRAPPERS, lambda element, _, section: self._children(element, section)),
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
        return f"<{tag}{v.DECLARATIONS}>{self._children(root, self._draft.section())}</{tag}>"

    def _children(self, element: Element, section: Section) -> str:
        return "".join([self._element(child, section) for child in element])

    def _element(self, element: Element, section: Section) -> str:
        tag = v.prefixed(element.tag)
        if tag in self._special:
            return self._special[tag](element, tag, section)
        if tag not in v.ELEMENTS:
            self._count(element, tag)
            return ""
        if tag in _OWN_FLOW:
            section = self._draft.section()
        elif tag in _GAPS and element.get(v.qualified("w:pos")) is None:  # that is a tab stop
            section.context(_GAPS[tag])
        return self._written(element, tag, self._children(element, section))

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

    def _paragraph(self, element: Element, tag: str, section: Section) -> str:
        section.separate(self._separator)
        self._separator = "\n"
        return self._written(element, tag, self._children(element, section))

    def _cell(self, element: Element, tag: str, section: Section) -> str:
        self._separator = "\n" if next(element.itersiblings(v.qualified(tag), preceding=True), None) is None else "\t"
        content = self._children(element, section)
        return self._written(element, tag, content if re.search("<w:p[ />]", content) else f"{content}<w:p/>")

    def _text(self, element: Element, tag: str, section: Section) -> str:
        return f'<{tag} xml:space="preserve">{section.add(element.text or "", "text")}</{tag}>'

    def _hyphen(self, element: Element, tag: str, section: Section) -> str:
        """As text, so that it goes with the number that it is part of."""
        tag = "w:t" if next(element.iterancestors(v.qualified("w:del")), None) is None else "w:delText"
        slot = section.add("-", "text", spelling="\u2011")
        return f"<{tag}>{slot}</{tag}>"

    def _field_piece(self, element: Element, tag: str, section: Section) -> str:
        if element not in self._kept_fields:
            return ""
        code = self._kept_fields[element]
        return f'<{tag} xml:space="preserve">{code}</{tag}>' if code else self._written(element, tag, "")

    def _simple_field(self, element: Element, tag: str, section: Section) -> str:
        code, shown = self._fields.code(element.get(v.qualified("w:instr"), "")), self._children(element, section)
        return f'<{tag} w:instr="{code}">{shown}</{tag}>' if code else shown

    def _reference(self, element: Element, tag: str, section: Section) -> str:
        content, old = self._children(element, section), element.get(v.qualified("r:id"))
        if old is None:
            return self._written(element, tag, content)
        new = self._relate(old)
        return self._written(element, tag, content, f' r:id="{new}"') if new else content

    def _position(self, element: Element, tag: str, section: Section) -> str:
        found = re.fullmatch(r"-?[0-9]{1,9}|[a-z]{3,7}", element.text or "")
        return f"<{tag}>{found[0] if found else 0}</{tag}>"

    def _drawing(self, element: Element, tag: str, section: Section) -> str:
        """Text boxes and plain shapes stay. A chart or a diagram keeps its data in parts that are not read."""
        data = next(element.iter(v.qualified("a:graphicData")), None)
        kind = "" if data is None else data.get("uri", "")
        if kind in v.SHAPES or (tag == "w:pict" and next(element.iter(*_VML_WORTH_KEEPING), None) is not None):
            return self._written(element, tag, self._children(element, section))
        self._draft.skipped[Skip.EMBEDDED_OBJECT if kind and not kind.endswith("/picture") else Skip.PICTURE] += 1
        return ""

    def _alternatives(self, element: Element, tag: str, section: Section) -> str:
        """Each holds the same content, for another version of Word. One is kept."""
        for choice in element:
            needs = choice.get("Requires")
            if needs is None:
                return self._children(choice, section)
            if (uri := choice.nsmap.get(needs.strip())) in v.SHAPES:
                needs = v.prefixed(f"{{{uri}}}").removesuffix(":")
                return f'<{tag}><mc:Choice Requires="{needs}">{self._children(choice, section)}</mc:Choice></{tag}>'
        self._draft.skipped[Skip.UNKNOWN_MARKUP] += 1
        return ""


def spell_out_answers(root: Element) -> None:
    """The check boxes and lists of Word's older forms keep their answers in settings instead of text."""
    for settings in list(root.iter(v.qualified("w:ffData"))):
        field = settings.getparent()
        if field is not None and (answer := _answer(settings)):
            text = etree.Element(v.qualified("w:t"))
            text.text = answer
            field.addprevious(text)


def _answer(settings: Element) -> str:
    if (box := v.find(settings, "w:checkBox")) is not None:
        return "☒" if v.is_on(_chosen(box, "w:checked")) else "☐"
    if (choices := v.find(settings, "w:ddList")) is not None:
        entries = {str(number): v.value(one) for number, one in enumerate(choices.findall("w:listEntry", v.NAMESPACES))}
        return entries.get(v.value(_chosen(choices, "w:result")) or "0", "")
    return ""


def _chosen(control: Element, name: str) -> Element | None:
    chosen = v.find(control, name)
    return v.find(control, "w:default") if chosen is None else chosen
