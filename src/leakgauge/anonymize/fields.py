"""Replace the spans of a JSON text so that it stays valid and keeps its shape."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import count, groupby

from leakgauge.anonymize.tokens import TOKEN, Secret, TokenCipher
from leakgauge.detect.known.in_json import decoded_record
from leakgauge.model.document import JSON_COLUMN, Anonymized, Document, Edit, apply_edits
from leakgauge.model.json_body import NUMBER, Field, JsonBody
from leakgauge.model.json_values import escape, unescape
from leakgauge.model.spans import Span
from leakgauge.text.fields.roles import is_call_id

ReplaceInText = Callable[[Document, Sequence[Span]], Anonymized]
_LEADING_ZEROS = re.compile(r"^(-?)0+(?=\d)")
_NOT_AN_INTEGER = re.compile(r"[.eE]")


def replace_in_json(
    body: JsonBody, document: Document, spans: Sequence[Span], replace_in_text: ReplaceInText, key: bytes
) -> Anonymized:
    """The strategies get the decoded values, so a value has the same replacement inside and outside JSON."""
    parts = body.clip(spans)
    leaves = [next(body.parts(part))[0] for part in parts]
    plain = replace_in_text(_without_syntax(body, document, set(leaves)), parts)
    by_leaf = {
        leaf: [edit for _, edit in pairs]
        for leaf, pairs in groupby(zip(leaves, plain.edits or (), strict=True), key=lambda pair: pair[0])
    }
    _keep_apart(body, by_leaf)
    # The outermost strings of a nested row are gone once it is read from a file.
    own_depth = int(document.column == JSON_COLUMN)
    edits = tuple(_encode(body, leaf, edit, own_depth, key) for leaf, found in by_leaf.items() for edit in found)
    return replace(plain, text=apply_edits(document.text, edits), edits=edits)


def _without_syntax(body: JsonBody, document: Document, touched: set[Field]) -> Document:
    """Field names and syntax are blanked out, or they would decide the language of the surrogates."""
    shown = [leaf for leaf in body.leaves if leaf in touched or leaf.kind != "key" or "[" in leaf.value]
    ends = [0, *(leaf.end for leaf in shown)]
    text = "".join("\n" * (leaf.start - end) + leaf.value for end, leaf in zip(ends, shown, strict=False))
    # The cells of a nested row stand in its text, and are replaced there.
    return replace(
        decoded_record(body, document), text=text, cells=() if document.column == JSON_COLUMN else document.cells
    )


def _keep_apart(body: JsonBody, by_leaf: dict[Field, list[Edit]]) -> None:
    """Keys of one object, and ids of calls, get a number where they would become equal."""
    groups: dict[object, list[Field]] = defaultdict(list)
    for leaf in body.leaves:
        if leaf.kind == "key" or (leaf.kind == "string" and is_call_id(leaf)):
            groups[leaf.parent if leaf.kind == "key" else None].append(leaf)
    for group in groups.values():
        owners = {leaf.value: leaf.value for leaf in group if leaf not in by_leaf}
        endings: dict[str, str] = {}
        numbers: dict[str, Iterator[int]] = defaultdict(lambda: count(2))
        for leaf in filter(by_leaf.__contains__, group):
            *others, last = by_leaf[leaf]
            shifted = [replace(one, start=one.start - leaf.start, end=one.end - leaf.start) for one in by_leaf[leaf]]
            head, tail = apply_edits(leaf.value[: shifted[-1].end], shifted), leaf.value[shifted[-1].end :]
            ending = endings.get(leaf.value, "")
            while owners.setdefault(head + ending + tail, leaf.value) != leaf.value:
                ending = f"_{next(numbers[head + tail])}"
            endings[leaf.value] = ending
            by_leaf[leaf] = [*others, replace(last, text=last.text + ending)]


def _encode(body: JsonBody, leaf: Field, edit: Edit, own_depth: int, key: bytes) -> Edit:
    place = body.to_source(Span(edit.start, edit.end, edit.label))
    text, is_number = edit.text, leaf.kind == "number"
    if is_number and (number := _as_number(text, leaf.value)):
        return Edit(place.start, place.end, edit.label, number)
    written = unescape(body.source[place.start : place.end], own_depth)
    if key and TOKEN.fullmatch(text) and (is_number or written != body.text[edit.start : edit.end]):
        text = TokenCipher(key).encrypt(edit.label, Secret(written, max(leaf.depth - own_depth, 0), is_number))
    return Edit(place.start, place.end, edit.label, escape(f'"{escape(text, 1)}"' if is_number else text, leaf.depth))


def _as_number(replacement: str, original: str) -> str | None:
    """An integer stays an integer, and a fraction a fraction."""
    number = _LEADING_ZEROS.sub(r"\1", replacement)
    if not NUMBER.fullmatch(number):
        return None
    if _NOT_AN_INTEGER.search(original):
        return number if _NOT_AN_INTEGER.search(number) else f"{number}.0"
    return None if _NOT_AN_INTEGER.search(number) else number
