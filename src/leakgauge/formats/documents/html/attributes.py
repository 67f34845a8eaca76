"""A tag's attributes. Keywords and measures stay, and every other value is read as text or left out."""

import re
from collections.abc import Mapping
from urllib.parse import unquote

from leakgauge.formats.documents.draft import Draft
from leakgauge.formats.documents.fonts import font_name
from leakgauge.formats.documents.html import css
from leakgauge.formats.documents.html.vocabulary import LAYOUT, LINKS, NAMES, OWN_ATTRIBUTE, TEXTS, is_keyword
from leakgauge.formats.documents.links import link_target
from leakgauge.formats.skipped import Skip

_MEASURE = re.compile(r"[+-]?\d{1,4}(?:\.\d+)?(?:%|px|\*)?|#[\da-fA-F]{3,8}|[a-zA-Z]")
_LANGUAGE = re.compile(r"[a-z]{2}(?:-(?:[A-Za-z]{2}|Han[st]))?")
_FIXED_META = re.compile(
    r"(?i)(?:(?:width|height|[a-z]+-scale|user-scalable|ie)=(?:[\d.]{1,4}|device-\w+|no|yes|edge),? ?)+"
)
_META_NAMES = re.compile(r"(?i)author|description|keywords|viewport|generator|robots|created|changed(?:by)?")
_PERSON = re.compile(
    r"(?i)(?:^|[.:_-])(?:author|creator|contributor|owner|changedby|byline|(?:first|last|full)[_-]?name)$"
)
_USER = re.compile(r"(?i)(?:^|[.:_-])(?:user(?:-?name|-?id)?|login|handle|reply-to)$")
_ADDRESS = re.compile(r"(?i)\s*(?:[a-z]+://|mailto:|tel:|\.{0,2}/\S*$|\d+; *url=)")
# Long enough to be an encoded value, such as the address in Cloudflare's data-cfemail.
_OPAQUE = re.compile(r"(?=.*[a-zA-Z])(?=.*(?:[\d=]|[a-z][A-Z]{2}))[A-Za-z\d+/]{12,}=*")
_CODE = re.compile(r"""\s*(?:\{|\[\s*["'{\[])|.*\\(?:u[\da-fA-F]{4}|x[\da-fA-F]{2})""", re.DOTALL)


def write_attributes(draft: Draft, tag: str, attributes: Mapping[str, str | None]) -> str:
    written = []
    for name, value in attributes.items():
        if reason := _reason_to_skip(tag, name, value or ""):
            draft.skipped[reason] += 1
        elif value is None:
            written.append(f" {name}")
        else:
            written.append(f' {name}="{_value(draft, tag, name, value, attributes)}"')
    return "".join(written)


def _reason_to_skip(tag: str, name: str, value: str) -> Skip | None:
    scheme = re.sub(r"[\x00-\x20]", "", value[:200]).lower()
    if re.search(r"(?:^|,)(?:data:[\w/+.-]*[;,]|cid:)", scheme):
        is_picture = tag == "img" or "data:image" in scheme
        return Skip.PICTURE if is_picture else Skip.EMBEDDED_OBJECT
    if name.startswith("on") or scheme.startswith(("javascript:", "vbscript:")):
        return Skip.SCRIPT
    if name in LINKS | NAMES | LAYOUT or name in ("style", "face", "charset", "xmlns"):
        return None
    if name in TEXTS or OWN_ATTRIBUTE.fullmatch(name):
        return Skip.SCRIPT if _CODE.match(value) else None
    return Skip.UNKNOWN_MARKUP


def _value(draft: Draft, tag: str, name: str, value: str, others: Mapping[str, str | None]) -> str:
    if (fixed := _fixed_value(tag, name, value)) is not None:
        return fixed
    if name == "style":
        return css.declarations(draft, value)
    if name == "face":
        return ", ".join(font_name(draft, one.strip(), "attribute") for one in value.split(","))
    if name in LINKS and value.startswith("#"):
        return f"#{_name(draft, 'id', unquote(value[1:]))}"
    if name in LINKS or _ADDRESS.match(value):
        return link_target(draft, value, "attribute")
    if name == "class":  # one by one, as a style sheet names them; and whole, in case they spell a name
        return (
            " ".join(_name(draft, name, word) for word in value.split())
            if value.islower()
            else _name(draft, name, value)
        )
    if name in NAMES:
        return _name(draft, "field" if name == "name" else name, value)  # "name:" would announce a person
    about = name
    if name in ("content", "value"):
        about = others.get("name") or others.get("property") or others.get("itemprop") or name
    is_secret = name == "value" and (others.get("type") or "").lower() in ("hidden", "password")
    caption = about if re.fullmatch(r"[a-z:._-]{1,40}", about) else name
    return draft.value(caption, unquote(value), "attribute", "identifier" if is_secret else _label(about, value))


def _fixed_value(tag: str, name: str, value: str) -> str | None:
    if name == "charset":
        return "utf-8"
    if name == "xmlns":
        return "http://www.w3.org/1999/xhtml"
    if tag == "meta" and name == "content" and re.match(r"(?i)\s*text/html\s*;", value):
        return "text/html; charset=utf-8"
    pattern = {"content": _FIXED_META, "name": _META_NAMES}.get(name) if tag == "meta" else None
    if name in LAYOUT and len(value) < 200 and is_keyword(value):
        return value
    if name in LAYOUT:
        pattern = _LANGUAGE if name.endswith("lang") else _MEASURE
    return value if pattern and len(value) < 200 and pattern.fullmatch(value) else None


def _name(draft: Draft, caption: str, value: str) -> str:
    return draft.value(caption, value, "word" if re.fullmatch(r"[\w-]+", value) else "attribute")


def _label(about: str, value: str) -> str | None:
    if _PERSON.search(about):
        return "person"
    if _USER.search(about):
        return "username"
    return "identifier" if _OPAQUE.fullmatch(value) else None
