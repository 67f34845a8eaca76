"""Follows a Word file's relationships to the parts that are known, and writes a new package of their copies."""

import io
import posixpath
import re
import zipfile
from collections import Counter, defaultdict
from functools import cache, partial
from typing import NamedTuple
from urllib.parse import unquote

from lxml import etree

from leakgauge.formats.documents.draft import DAMAGED, ENCRYPTED, Draft, ParsedDocument, link_target
from leakgauge.formats.documents.word.attributes import Attributes, author
from leakgauge.formats.documents.word.hidden import HiddenText, Styles
from leakgauge.formats.documents.word.markup import PartCopier, spell_out_answers
from leakgauge.formats.documents.word.vocabulary import NAMESPACES, Element, prefixed
from leakgauge.formats.skipped import Skip
from leakgauge.formats.table import RowError
from leakgauge.model import limits

_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
_PACKAGE = "http://schemas.openxmlformats.org/package/2006"
_TYPES = "application/vnd.openxmlformats-"
_WORD_TYPES = f"{_TYPES}officedocument.wordprocessingml."
_MAIN, _PROPERTIES = "word/document.xml", "docProps/core.xml"
# Comments follow the notes, since a hidden note takes its comments along.
_BESIDE_THE_BODY = ("footnotes", "endnotes", "comments", "styles", "numbering", "settings", "theme")
_ROOTS = {
    **{kind: f"w:{kind}" for kind in _BESIDE_THE_BODY},
    "officeDocument": "w:document",
    "header": "w:hdr",
    "footer": "w:ftr",
    "theme": "a:theme",
}
_AUTHORS = {"creator": "dc", "lastModifiedBy": "cp"}
_DESCRIPTIONS = {"title": "dc", "subject": "dc", "description": "dc", "keywords": "cp", "category": "cp"}
_UNREAD_PARTS = (
    (r"\.rels$|^\[content_types]|fonttable|websettings|styleswitheffects|charts/(?:style|colors)", None),
    (r"diagrams/(?!data)", None),
    (r"media/", Skip.PICTURE),
    (r"embeddings/|charts/|diagrams/|activex/", Skip.EMBEDDED_OBJECT),
    (r"vbaproject", Skip.SCRIPT),
    (r"", Skip.METADATA),
)


class _Relationship(NamedTuple):
    kind: str
    """The last word of its type, such as `header`."""
    target: str
    """A part's name, or an address."""
    is_external: bool


class _Package:
    def __init__(self, content: bytes) -> None:
        if content.startswith(_COMPOUND_FILE):
            raise RowError(f"{ENCRYPTED}, or is in Word's older .doc format")
        self._zip = zipfile.ZipFile(io.BytesIO(content))
        self._entries = {entry.filename.lower(): entry for entry in self._zip.infolist() if not entry.is_dir()}
        if any(entry.flag_bits & 1 for entry in self._entries.values()):
            raise RowError(ENCRYPTED)
        if sum(entry.file_size for entry in self._entries.values()) > limits.DOCUMENT_BYTES:
            raise RowError(limits.DOCUMENT_TOO_LARGE + " once unpacked")
        self.unread = set(self._entries)
        self._unpacked = self._nodes = 0

    def has(self, name: str) -> bool:
        return name in self._entries

    def part(self, name: str) -> Element:
        entry = self._entries[name]
        self.unread.discard(name)
        self._unpacked += entry.file_size
        if self._unpacked > limits.UNPACKED_BYTES:
            raise RowError(limits.UNPACKS_TOO_FAR)
        with self._zip.open(entry) as stream:
            content = stream.read(entry.file_size + 1)
        self._nodes += content.count(b"<") - content.count(b"</") + content.count(b"=")
        if self._nodes > limits.MARKUP_NODES:
            raise RowError(limits.TOO_MUCH_MARKUP)
        parser = etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True)
        root = etree.fromstring(content, parser)
        if root.getroottree().docinfo.doctype:
            raise RowError(DAMAGED)
        return root

    def relationships(self, part: str) -> dict[str, _Relationship]:
        name = _relationships_of(part)
        found = {}
        for one in self.part(name) if name in self._entries else ():
            target, is_external = one.get("Target", ""), one.get("TargetMode") == "External"
            if not is_external:
                path = posixpath.join("/", posixpath.dirname(part), unquote(target))
                target = posixpath.normpath(path).lstrip("/").lower()
            found[one.get("Id", "")] = _Relationship(one.get("Type", "").rpartition("/")[2], target, is_external)
        return found


def _relationships_of(part: str) -> str:
    folder, name = posixpath.split(part)
    return posixpath.join(folder, "_rels", f"{name}.rels")


def write(parts: dict[str, str]) -> bytes:
    """The entries have no time and no owner."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as package:
        for name, xml in parts.items():
            declared = f'<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n{xml}'
            package.writestr(zipfile.ZipInfo(name), declared, zipfile.ZIP_DEFLATED)
    return content.getvalue()


def read(content: bytes, encoding: str | None, *, restoring: bool = False) -> ParsedDocument:
    return _Reader(_Package(content), restoring).read()


class _Reader:
    def __init__(self, package: _Package, restoring: bool) -> None:
        self._package, self._restoring = package, restoring
        self._top = {one.kind: one.target for one in package.relationships("").values()}
        self._related = cache(package.relationships)
        styles = {one.kind: one.target for one in self._related(self._top["officeDocument"]).values()}.get("styles")
        self._styles = package.part(styles) if styles and package.has(styles) else None
        self._hidden = HiddenText(Styles(self._styles))
        self._draft = Draft()
        self._attributes = Attributes(self._draft)
        self._parts: dict[str, str] = {}
        self._types: dict[str, str] = {}
        self._new_names: dict[str, str] = {}
        self._relationships: dict[str, list[str]] = defaultdict(list)

    def read(self) -> ParsedDocument:
        self._copy("officeDocument", self._top["officeDocument"], _MAIN)
        self._add_relationship("", f"{NAMESPACES['r']}/officeDocument", _MAIN)
        if self._top.get("core-properties") in self._package.unread:
            self._copy_properties(self._top["core-properties"])
        self._count_unread_parts()
        self._draft.skipped[Skip.HIDDEN_TEXT] += self._hidden.pieces
        for part, entries in self._relationships.items():
            listed = f'<Relationships xmlns="{_PACKAGE}/relationships">{"".join(entries)}</Relationships>'
            self._parts[_relationships_of(part)] = listed
        return self._draft.finish("docx", {"[Content_Types].xml": self._content_types(), **self._parts})

    def _copy(self, kind: str, source: str, name: str) -> None:
        root = self._styles if kind == "styles" and self._styles is not None else self._package.part(source)
        if prefixed(root.tag) != _ROOTS[kind]:
            is_strict = "purl.oclc.org" in str(root.tag)
            raise RowError("is Strict Open XML; save it as an ordinary Word document" if is_strict else DAMAGED)
        self._new_names[source] = name
        special = {"officeDocument": f"{_WORD_TYPES}document.main", "theme": f"{_TYPES}officedocument.theme"}
        self._types[name] = special.get(kind, _WORD_TYPES + kind)
        related = self._related(source)
        spell_out_answers(root)
        if not self._restoring:
            self._hidden.remove_from(root)
        self._parts[name] = PartCopier(self._draft, self._attributes, partial(self._relate, name, related)).copy(root)
        if name == _MAIN:  # a header is copied where a section refers to it
            by_kind = {one.kind: one for one in related.values() if self._package.has(one.target)}
            for other in _BESIDE_THE_BODY:
                if other in by_kind:
                    self._copy_related(by_kind[other], "theme/theme1" if other == "theme" else other)

    def _relate(self, part: str, related: dict[str, _Relationship], old: str) -> str | None:
        one = related.get(old)
        if one and one.kind == "hyperlink" and one.is_external and one.target.strip():
            target = link_target(self._draft, one.target, "url")
            return self._add_relationship(part, f"{NAMESPACES['r']}/hyperlink", target, ' TargetMode="External"')
        if one and one.kind in ("header", "footer") and part == _MAIN:
            number = sum(name.startswith(f"word/{one.kind}") for name in self._types) + 1
            return self._copy_related(one, f"{one.kind}{number}")
        return None

    def _copy_related(self, one: _Relationship, stem: str) -> str:
        if one.target not in self._new_names:
            self._copy(one.kind, one.target, f"word/{stem}.xml")
        target = self._new_names[one.target].removeprefix("word/")
        return self._add_relationship(_MAIN, f"{NAMESPACES['r']}/{one.kind}", target)

    def _add_relationship(self, part: str, kind: str, target: str, more: str = "") -> str:
        name = f"rId{len(self._relationships[part]) + 1}"
        self._relationships[part].append(f'<Relationship Id="{name}" Type="{kind}" Target="{target}"{more}/>')
        return name

    def _copy_properties(self, source: str) -> None:
        """Without the times, which say when someone worked."""
        given = {str(one.tag).rpartition("}")[2]: one.text or "" for one in self._package.part(source)}
        written = []
        for name, prefix in (_AUTHORS | _DESCRIPTIONS).items():
            text = given.get(name, "")
            slot = author(self._draft, text) if name in _AUTHORS else self._draft.value(name.title(), text, "text")
            written.append(f"<{prefix}:{name}>{slot}</{prefix}:{name}>" if slot else "")
        namespaces = f'xmlns:cp="{_PACKAGE}/metadata/core-properties" xmlns:dc="http://purl.org/dc/elements/1.1/"'
        self._parts[_PROPERTIES] = f"<cp:coreProperties {namespaces}>{''.join(written)}</cp:coreProperties>"
        self._types[_PROPERTIES] = f"{_TYPES}package.core-properties"
        self._add_relationship("", f"{_PACKAGE}/relationships/metadata/core-properties", _PROPERTIES)

    def _count_unread_parts(self) -> None:
        """A picture or an object was counted where it stood, unless nothing that is read refers to it."""
        reasons = (next(why for names, why in _UNREAD_PARTS if re.search(names, name)) for name in self._package.unread)
        self._draft.skipped |= Counter(filter(None, reasons))

    def _content_types(self) -> str:
        overrides = "".join(
            f'<Override PartName="/{name}" ContentType="{one}+xml"/>' for name, one in self._types.items()
        )
        defaults = (
            f'<Default Extension="rels" ContentType="{_TYPES}package.relationships+xml"/>'
            '<Default Extension="xml" ContentType="application/xml"/>'
        )
        return f'<Types xmlns="{_PACKAGE}/content-types">{defaults}{overrides}</Types>'
