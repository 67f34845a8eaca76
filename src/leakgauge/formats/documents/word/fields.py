"""Field codes. Page numbers, cross-references and links go on working. Any other field becomes the text it shows."""

import re
from dataclasses import dataclass, field

from leakgauge.formats.documents.draft import Draft
from leakgauge.formats.documents.links import link_target
from leakgauge.formats.documents.word.attributes import Attributes, is_usual_style
from leakgauge.formats.documents.word.package import Element
from leakgauge.formats.documents.word.vocabulary import qualified
from leakgauge.formats.skipped import Skip

_SWITCH = re.compile(r'\\[hnprwzu]\b|\\o "\d-\d"|\\\* (?i:MERGEFORMAT|Arabic|roman)\b')
_WORD = re.compile(r'"([^"]*)"|(\S+)')
_CHARACTER, _TYPE = qualified("w:fldChar"), qualified("w:fldCharType")
_CODES = (qualified("w:instrText"), qualified("w:delInstrText"))


@dataclass
class _OpenField:
    marks: list[Element]
    codes: list[Element] = field(default_factory=list)
    is_nested: bool = False
    """Its code holds another field, or it stands in another's code."""


class Fields:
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
        if words and kind == "SEQ" and words[0].isalpha() and is_usual_style(words[0]):
            return f" SEQ {words[0]} {switches} "
        if kind == "HYPERLINK" and len(words) > 1 and words[0] == "\\l":
            return f" HYPERLINK \\l &quot;{self._attributes.bookmark(words[1])}&quot; "
        if kind == "HYPERLINK" and words:
            return f" HYPERLINK &quot;{link_target(self._draft, words[0], 'url')}&quot; "
        self._draft.skipped[Skip.FIELD_CODE] += 1
        return None
