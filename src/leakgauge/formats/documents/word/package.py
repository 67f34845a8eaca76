"""The zip of a Word file, and the relationships that lead from one part to another."""

import io
import posixpath
import zipfile
from typing import NamedTuple
from urllib.parse import unquote

from lxml import etree

from leakgauge.formats.documents.draft import DAMAGED, ENCRYPTED
from leakgauge.formats.table import RowError
from leakgauge.model import limits

Element = etree._Element
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"


class Relationship(NamedTuple):
    kind: str
    """The last word of its type, such as `header`."""
    target: str
    """A part's name, or an address."""
    is_external: bool


class Package:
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

    def relationships(self, part: str) -> dict[str, Relationship]:
        name = relationships_of(part)
        found = {}
        for one in self.part(name) if name in self._entries else ():
            target, is_external = one.get("Target", ""), one.get("TargetMode") == "External"
            if not is_external:
                path = posixpath.join("/", posixpath.dirname(part), unquote(target))
                target = posixpath.normpath(path).lstrip("/").lower()
            found[one.get("Id", "")] = Relationship(one.get("Type", "").rpartition("/")[2], target, is_external)
        return found


def relationships_of(part: str) -> str:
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
