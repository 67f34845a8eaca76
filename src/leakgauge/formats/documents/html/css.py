"""Styles: rules for layout stay. Comments, addresses, generated content and anything unknown go."""

import re
from collections.abc import Iterable
from typing import Any

import tinycss2

from leakgauge.formats.documents.draft import Draft
from leakgauge.formats.documents.fonts import font_name
from leakgauge.formats.documents.html.vocabulary import STYLE_FUNCTIONS, STYLE_PROPERTY, TAGS, is_keyword
from leakgauge.formats.skipped import Skip

_KEYWORD = re.compile(r"[a-zA-Z-]{1,30}")
_MEASURE = re.compile(r"[+-]?\d{0,5}(?:\.\d{1,17})?(?:%|[a-zA-Z]{1,4})?|#[\da-fA-F]{3,8}")


class _UnknownError(Exception):
    """The declaration or the rule is left out."""


def style_sheet(draft: Draft, css: str) -> str:
    return _rules(draft, tinycss2.parse_stylesheet(css, skip_comments=True, skip_whitespace=True))


def declarations(draft: Draft, css: Any) -> str:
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
                written.append(f"{_selector(draft, rule.prelude).strip()} {{ {declarations(draft, rule.content)} }}\n")
            elif rule.type == "at-rule" and rule.lower_at_keyword == "media" and rule.content:
                inner = tinycss2.parse_rule_list(rule.content, skip_comments=True, skip_whitespace=True)
                written.append(f"@media {_value(draft, rule.prelude).strip()} {{\n{_rules(draft, inner)}}}\n")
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
    value = _families(draft, one.value) if name == "font-family" else _value(draft, one.value, fonts=name == "font")
    return f"{name}: {value.strip()}{' !important' * one.important}"


def _variable(draft: Draft, name: str) -> str:
    return f"--{draft.value('Style', name[2:], 'word')}"


def _families(draft: Draft, tokens: list[Any]) -> str:
    if any(token.type not in ("ident", "string", "whitespace", "literal") for token in tokens):
        return _value(draft, tokens, fonts=True)
    names = filter(None, map(str.strip, "".join(token.value for token in tokens).split(",")))
    return ", ".join(
        f"'{font_name(draft, name, 'css')}'" if " " in name else font_name(draft, name, "css") for name in names
    )


def _value(draft: Draft, tokens: Iterable[Any], *, fonts: bool = False) -> str:
    parts = []
    for token in tokens:
        if token.type == "function" and token.lower_name in STYLE_FUNCTIONS:
            parts.append(f"{token.lower_name}({_value(draft, token.arguments)})")
        elif token.type == "() block":
            parts.append(f"({_value(draft, token.content)})")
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
    if token.type == "ident" and _KEYWORD.fullmatch(token.value):
        return str(token.value) if is_keyword(token.value) else draft.value("Style", token.value, "word")
    is_plain = (token.type == "literal" and token.value in ",/:*+->~.") or (
        token.type in ("number", "percentage", "dimension", "hash") and _MEASURE.fullmatch(token.serialize())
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
