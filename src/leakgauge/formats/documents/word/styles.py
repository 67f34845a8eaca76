"""The formatting that a run, a paragraph or a table has of its own or inherits."""

from collections.abc import Iterable
from functools import cache

from leakgauge.formats.documents.word.package import Element
from leakgauge.formats.documents.word.vocabulary import NAMESPACES, qualified
from leakgauge.model import limits

_STYLE_OF = {"character": "w:rPr/w:rStyle", "paragraph": "w:pPr/w:pStyle", "table": "w:tblPr/w:tblStyle"}


def find(holder: Element, path: str) -> Element | None:
    return holder.find(path, NAMESPACES)


def first(holders: Iterable[Element], path: str) -> Element | None:
    return next((found for holder in holders if (found := find(holder, path)) is not None), None)


def value(setting: Element | None, name: str = "w:val") -> str:
    return "" if setting is None else setting.get(qualified(name), "")


def is_on(setting: Element | None) -> bool:
    return setting is not None and value(setting) not in ("0", "false", "off")


class Styles:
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
