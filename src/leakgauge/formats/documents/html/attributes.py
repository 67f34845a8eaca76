"""A tag's attributes, and styles. Keywords, measures and layout stay. The rest is read as text or left out."""

import re
from collections.abc import Iterable, Mapping
from typing import Any
from urllib.parse import unquote

import tinycss2

from leakgauge.formats.documents.draft import Draft, font_name, link_target
from leakgauge.formats.documents.html.vocabulary import (
    LAYOUT,
    LINKS,
    NAMES,
    OWN_ATTRIBUTE,
    STYLE_FUNCTIONS,
    STYLE_PROPERTY,
    TAGS,
    TEXTS,
    is_keyword,
)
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
_STYLE_WORD = re.compile(r"[a-zA-Z-]{1,30}")
_STYLE_MEASURE = re.compile(r"[+-]?\d{0,5}(?:\.\d{1,17})?(?:%|[a-zA-Z]{1,4})?|#[\da-fA-F]{3,8}")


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
        return _declarations(draft, value)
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


class _UnknownError(Exception):
    """The declaration or the rule is left out."""


def write_style_sheet(draft: Draft, css: str) -> str:
    """Rules for layout stay. Comments, addresses, generated content and anything unknown go."""
    return _rules(draft, tinycss2.parse_stylesheet(css, skip_comments=True, skip_whitespace=True))


def _declarations(draft: Draft, css: Any) -> str:
    """Holds no double quote, so that it can stand in an attribute."""
    written = []
    for one in tinycss2.parse_blocks_contents(css, skip_comments=True, skip_whitespace=True):
        try:
            written.append(_declaration(draft, one))
        except _UnknownError:
            has_url = one.type == "declaration" and any(map(_is_url, one.value))
            draft.skipped[Skip.PICTURE if has_url else Skip.UNKNOWN_MARKUP] += 1
    return "; ".join(written)


def _is_url(token: Any) -> bool:
    return bool(token.type == "url" or (token.type == "function" and token.lower_name == "url"))


def _rules(draft: Draft, rules: Iterable[Any]) -> str:
    written = []
    for rule in rules:
        try:
            if rule.type == "qualified-rule":
                written.append(f"{_selector(draft, rule.prelude).strip()} {{ {_declarations(draft, rule.content)} }}\n")
            elif rule.type == "at-rule" and rule.lower_at_keyword == "media" and rule.content:
                inner = tinycss2.parse_rule_list(rule.content, skip_comments=True, skip_whitespace=True)
                written.append(f"@media {_style_value(draft, rule.prelude).strip()} {{\n{_rules(draft, inner)}}}\n")
            else:
                raise _UnknownError
        except _UnknownError:
            draft.skipped[Skip.UNKNOWN_MARKUP] += 1
    return "".join(written)


def _declaration(draft: Draft, one: Any) -> str:
    if one.type != "declaration":
        raise _UnknownError
    if one.name.startswith("--"):
        if any(token.type == "ident" for token in one.value):  # a variable may hold any words
            raise _UnknownError
        name = _variable(draft, one.name)
    elif STYLE_PROPERTY.fullmatch(one.lower_name):
        name = one.lower_name
    else:
        raise _UnknownError
    value = (
        _families(draft, one.value) if name == "font-family" else _style_value(draft, one.value, fonts=name == "font")
    )
    return f"{name}: {value.strip()}{' !important' * one.important}"


def _variable(draft: Draft, name: str) -> str:
    return f"--{draft.value('Style', name[2:], 'word')}"


def _families(draft: Draft, tokens: list[Any]) -> str:
    if any(token.type not in ("ident", "string", "whitespace", "literal") for token in tokens):
        return _style_value(draft, tokens, fonts=True)
    names = filter(None, map(str.strip, "".join(token.value for token in tokens).split(",")))
    return ", ".join(
        f"'{font_name(draft, name, 'css')}'" if " " in name else font_name(draft, name, "css") for name in names
    )


def _style_value(draft: Draft, tokens: Iterable[Any], *, fonts: bool = False) -> str:
    parts = []
    for token in tokens:
        if token.type == "function" and token.lower_name in STYLE_FUNCTIONS:
            parts.append(f"{token.lower_name}({_style_value(draft, token.arguments)})")
        elif token.type == "() block":
            parts.append(f"({_style_value(draft, token.content)})")
        elif token.type == "ident" and token.value.startswith("--"):
            parts.append(_variable(draft, token.value))
        elif token.type == "string" and fonts:
            parts.append(f"'{font_name(draft, token.value, 'css')}'")
        else:
            parts.append(_plain(draft, token))
    return "".join(parts)


def _plain(draft: Draft, token: Any) -> str:
    if token.type in ("whitespace", "comment"):
        return " "
    if token.type == "ident" and _STYLE_WORD.fullmatch(token.value):
        return str(token.value) if is_keyword(token.value) else draft.value("Style", token.value, "word")
    is_plain = (token.type == "literal" and token.value in ",/:*+->~.") or (
        token.type in ("number", "percentage", "dimension", "hash") and _STYLE_MEASURE.fullmatch(token.serialize())
    )
    if not is_plain:
        raise _UnknownError
    return str(token.serialize())


def _selector(draft: Draft, tokens: list[Any]) -> str:
    parts = [""]
    for token in tokens:
        if token.type == "hash":
            parts.append(f"#{draft.value('id', token.value, 'word')}")
        elif token.type == "ident" and parts[-1] == ".":
            parts.append(draft.value("class", token.value, "word"))
        elif token.type == "function" and token.lower_name in STYLE_FUNCTIONS:
            parts.append(f"{token.lower_name}({_selector(draft, token.arguments)})")
        elif token.type == "ident" and parts[-1] != ":":
            if token.lower_value not in (*TAGS, "odd", "even", "n"):
                raise _UnknownError
            parts.append(token.lower_value)
        else:
            parts.append(_plain(draft, token))
    return "".join(parts)
