"""What other tools put in place of a value: tags, masks and hashes."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from leakgauge.model import labels

_TAG = r"[A-Za-z][\w :#=-]{0,150}"
_PLACEHOLDER = re.compile(
    rf"(?:<<?|\[\[?(?:\*\*)?|\{{\{{?|[«⟦‹(])(?P<tag>{_TAG})(?:>>?|(?:\*\*)?\]\]?|\}}\}}?|[»⟧›)])"
    r"|(?P<mask>[*█▇■●•]+|#{2,}|X{2,}|x{3,})"
    r"|(?P<hash>[0-9a-f]{16,})"
    r"|\b(?P<bare>[A-Z]{3,}(?:_[A-Z0-9]+)*)\b"
)
_OPENING = re.compile(r"[<\[{«⟦‹(*]\w+")
# A counter, a digest or a ciphertext after the name.
_SERIAL = re.compile(r"(?<![ _:#=-])[ _:#=-]+(?=[a-zA-Z]*\d|[0-9a-f]{6,}$)[\w:=-]+$|(?<=[A-Za-z])\d+$")
REDACTION_WORD = re.compile(r"redacted|removed|masked|hidden|anonymi[sz]ed|withheld")
_MARKER = re.compile(rf"{REDACTION_WORD.pattern}|\bp[ih]i(?![a-z])", re.IGNORECASE)
# A longer serial may be a part of the value: [CARD_4242].
_LONGEST_COUNTER = 3
PLACEHOLDER_MARK = "\t"
"""Stands for a placeholder in flattened text. That has no tab of its own, so the mark matches nothing."""


class FoundPlaceholder(NamedTuple):
    start: int
    end: int
    label: str
    name: str = ""
    """The words that say what was here."""
    payload: str = ""
    """Whatever else it holds, which might be text of the original."""


def find_placeholders(original: str, anonymized: str) -> list[FoundPlaceholder]:
    """Those that this misses are still found by comparing the texts, but without a label."""
    # "(phone: )" is no tag if the original has "(phone: 555 0100)".
    already_there = {*re.findall(r"\w+", original), *_OPENING.findall(original)}
    found = []
    for match in _PLACEHOLDER.finditer(anonymized):
        if match["mask"]:
            found.append(FoundPlaceholder(*match.span(), labels.OTHER, payload=match[0] if match[0].isalpha() else ""))
        elif match[0] in already_there or already_there.intersection(_OPENING.findall(match[0])):
            continue
        elif match["hash"]:
            if not match[0].isdigit():
                found.append(FoundPlaceholder(*match.span(), labels.OTHER, payload=match[0]))
        elif tag := _read_tag(match["tag"] or match["bare"], is_bracketed=not match["bare"] and match[0][0] != "("):
            found.append(FoundPlaceholder(*match.span(), *tag))
    return found


def blank_out(text: str, placeholders: Iterable[FoundPlaceholder], blank: str) -> str:
    """The text keeps its length."""
    characters = list(text)
    for start, end, *_ in placeholders:
        characters[start:end] = blank * (end - start)
    return "".join(characters)


def _label_named(name: str) -> str | None:
    return labels.resolve(name) or labels.resolve(_MARKER.sub("", name))


def _read_tag(tag: str, *, is_bracketed: bool) -> tuple[str, str, str] | None:
    serial = None if _label_named(tag) else _SERIAL.search(tag)
    name = tag[: serial.start()] if serial else tag
    payload = serial[0].lstrip(" _:#=-") if serial else ""
    payload = payload if len(payload) > _LONGEST_COUNTER or ":" in tag else ""
    if label := _label_named(name):
        return label, name, payload
    if _MARKER.fullmatch(name):
        return labels.OTHER, name, payload
    # An unknown tag may as well be the value itself, in capitals.
    return (labels.OTHER, "", f"{name} {payload}") if is_bracketed and name.isupper() else None
