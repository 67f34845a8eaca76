"""Attributes and field codes. Keywords and measures stay, names are renumbered, and free text is read as text."""

import html
import re
from collections import defaultdict
from dataclasses import dataclass, field

from leakgauge.formats.documents.draft import Draft, font_name, link_target
from leakgauge.formats.documents.word import vocabulary as v
from leakgauge.formats.documents.word.vocabulary import Element
from leakgauge.formats.skipped import Skip

_STYLE_REFERENCES = ("pStyle", "rStyle", "tblStyle", "basedOn", "next", "link", "styleLink", "numStyleLink")
_FONTS = ("w:ascii", "w:hAnsi", "w:eastAsia", "w:cs")
_TEXTS = {"descr": "Alt text", "title": "Alt text", "alt": "Alt text", "string": "Watermark", "w:tooltip": "Tip"}
_OWN_BOOKMARK = re.compile(r"_GoBack|_top")
# What programs write where no author is known. Marked as a person, each word would be hidden throughout the text.
_NO_AUTHOR = re.compile(r"(?i)(?:(?:microsoft|office|windows|unknown|guest|user|author|admin\w*|owner) ?)+")
_SWITCH = re.compile(r'\\[hnprwzu]\b|\\o "\d-\d"|\\\* (?i:MERGEFORMAT|Arabic|roman)\b')
_WORD = re.compile(r'"([^"]*)"|(\S+)')
_CHARACTER, _TYPE = v.qualified("w:fldChar"), v.qualified("w:fldCharType")
_CODES = (v.qualified("w:instrText"), v.qualified("w:delInstrText"))


def author(draft: Draft, name: str, caption: str = "Author") -> str:
    return draft.value(caption, name, "attribute", None if _NO_AUTHOR.fullmatch(name) else "person")


class Attributes:
    """One for a document, since its parts refer to each other's styles and bookmarks."""

    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self._numbers: dict[str, dict[str, int]] = defaultdict(dict)

    def write(self, element: Element, tag: str) -> str:
        values = ((name := v.prefixed(key), self._value(tag, name, value)) for key, value in element.items())
        return "".join(f' {name}="{value}"' for name, value in values if value is not None)

    def bookmark(self, name: str) -> str:
        """A leading underscore hides a bookmark from the user."""
        if _OWN_BOOKMARK.fullmatch(name):
            return name
        return self._renumbered(name[:4] if name.startswith(("_Toc", "_Ref")) else "mark", name.lower())

    def _value(self, tag: str, name: str, value: str) -> str | None:
        if (renamed := self._name(tag, name, value)) is not None:
            return renamed
        if (text := self._text(tag, name, value)) is not None:
            return text
        if tag.startswith("v:") and name == "style":
            return ";".join(filter(v.SHAPE_STYLE.fullmatch, value.replace(" ", "").split(";")))
        if tag.startswith("v:") and name.endswith("color"):
            value = value.partition(" [")[0]
        is_outline = (tag, name) in (("v:shapetype", "path"), ("v:f", "eqn")) and v.SHAPE_FORMULA.fullmatch(value)
        is_plain = v.PLAIN_VALUE.fullmatch(value) or is_outline or value in v.SHAPES
        return value if is_plain and name in v.ATTRIBUTES else None

    def _name(self, tag: str, name: str, value: str) -> str | None:
        if name == "w:styleId" or (name == "w:val" and tag[2:] in _STYLE_REFERENCES):
            return value if _is_usual_style(value) else self._renumbered("OwnStyle", value)
        if (tag, name) == ("w:name", "w:val"):
            return value if _is_usual_style(value) else self._renumbered("Own Style ", value)
        if (name == "w:anchor" and tag == "w:hyperlink") or (name == "w:name" and tag != "w:compatSetting"):
            return self.bookmark(value)
        if name == "name":
            return self._renumbered("Theme " if tag.startswith("a:") else "Shape ", value)
        if name == "id" and tag.startswith("v:") and tag != "v:shapetype":
            return self._renumbered("shape", value)
        return None

    def _text(self, tag: str, name: str, value: str) -> str | None:
        if name == "w:author":
            return author(self._draft, value)
        if (tag == "w:rFonts" and name in _FONTS) or name in ("typeface", "w:font"):
            return font_name(self._draft, value, "attribute")
        if name in _TEXTS or tag in ("w:tblCaption", "w:tblDescription"):
            return self._draft.value(_TEXTS.get(name, "Alt text"), value, "attribute")
        if (tag, name) == ("w:lvlText", "w:val"):
            is_signs = re.fullmatch(r"(?:%\d|[^\w\ufdd0-\ufdef])*|o", value)
            return html.escape(value) if is_signs else self._draft.value("Numbering", value, "attribute")
        return None

    def _renumbered(self, stem: str, name: str) -> str:
        numbers = self._numbers[stem]
        return f"{stem}{numbers.setdefault(name, len(numbers) + 1)}"


def _is_usual_style(name: str) -> bool:
    """Such as `heading 1` or `TableGrid`, by which Word knows its own styles. A user's may be named after anyone."""
    words = re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+|[^ ()-]", name)
    return all(word.lower() in v.STYLE_WORDS or re.fullmatch(r"[0-9]{1,2}", word) for word in words)


@dataclass
class _OpenField:
    marks: list[Element]
    codes: list[Element] = field(default_factory=list)
    is_nested: bool = False
    """Its code holds another field, or it stands in another's code."""


class Fields:
    """Page numbers, cross-references and links go on working. Any other field becomes the text that it shows."""

    def __init__(self, draft: Draft, attributes: Attributes) -> None:
        self._draft, self._attributes = draft, attributes

    def kept_in(self, root: Element) -> dict[Element, str]:
        """The marks and the pieces of code that are written, each with its new code. A code may be split over runs."""
        kept: dict[Element, str] = {}
        opened: list[_OpenField] = []
        for element in root.iter(_CHARACTER, *_CODES):
            if element.get(_TYPE) == "begin":
                in_code = bool(opened) and len(opened[-1].marks) == 1
                if in_code:
                    opened[-1].is_nested = True
                opened.append(_OpenField([element], is_nested=in_code))
            elif opened:
                (opened[-1].codes if element.tag in _CODES else opened[-1].marks).append(element)
                if element.get(_TYPE) == "end":
                    kept |= self._closed(opened.pop())
        return kept

    def _closed(self, one: _OpenField) -> dict[Element, str]:
        code = self.code("" if one.is_nested else "".join(piece.text or "" for piece in one.codes))
        return dict.fromkeys(one.marks, "") | {one.codes[0]: code} if code else {}

    def code(self, given: str) -> str | None:
        """Written anew from its known parts."""
        kind, *words = [quoted or bare for quoted, bare in _WORD.findall(given)] or [""]
        kind, switches = kind.upper(), " ".join(_SWITCH.findall(given))
        if kind in ("PAGE", "NUMPAGES", "SECTION", "SECTIONPAGES", "TOC"):
            return f" {kind} {switches} "
        if words and kind in ("REF", "PAGEREF", "NOTEREF"):
            return f" {kind} {self._attributes.bookmark(words[0])} {switches} "
        if words and kind == "SEQ" and words[0].isalpha() and _is_usual_style(words[0]):
            return f" SEQ {words[0]} {switches} "
        if kind == "HYPERLINK" and len(words) > 1 and words[0] == "\\l":
            return f" HYPERLINK \\l &quot;{self._attributes.bookmark(words[1])}&quot; "
        if kind == "HYPERLINK" and words:
            return f" HYPERLINK &quot;{link_target(self._draft, words[0], 'url')}&quot; "
        self._draft.skipped[Skip.FIELD_CODE] += 1
        return None
