"""An element's attributes. Keywords and measures stay, names are renumbered, and free text is read as text."""

import html
import re
from collections import defaultdict

from leakgauge.formats.documents.draft import Draft
from leakgauge.formats.documents.fonts import font_name
from leakgauge.formats.documents.word import vocabulary as v
from leakgauge.formats.documents.word.package import Element

_STYLE_REFERENCES = ("pStyle", "rStyle", "tblStyle", "basedOn", "next", "link", "styleLink", "numStyleLink")
_FONTS = ("w:ascii", "w:hAnsi", "w:eastAsia", "w:cs")
_TEXTS = {"descr": "Alt text", "title": "Alt text", "alt": "Alt text", "string": "Watermark", "w:tooltip": "Tip"}
_OWN_BOOKMARK = re.compile(r"_GoBack|_top")
# What programs write where no author is known. Marked as a person, each word would be hidden throughout the text.
_NO_AUTHOR = re.compile(r"(?i)(?:(?:microsoft|office|windows|unknown|guest|user|author|admin\w*|owner) ?)+")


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
            return value if is_usual_style(value) else self._renumbered("OwnStyle", value)
        if (tag, name) == ("w:name", "w:val"):
            return value if is_usual_style(value) else self._renumbered("Own Style ", value)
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


def is_usual_style(name: str) -> bool:
    """Such as `heading 1` or `TableGrid`, by which Word knows its own styles. A user's may be named after anyone."""
    words = re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+|[^ ()-]", name)
    return all(word.lower() in v.STYLE_WORDS or re.fullmatch(r"[0-9]{1,2}", word) for word in words)
