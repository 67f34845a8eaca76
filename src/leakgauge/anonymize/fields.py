"""Replace the spans of a structured text so that it stays valid and keeps its shape."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import count, groupby

from leakgauge.anonymize.tokens import TOKEN, Secret, TokenCipher
from leakgauge.detect.known.fields import as_read
from leakgauge.model.body import Body, Field
from leakgauge.model.document import Anonymized, Document, Edit, apply_edits
from leakgauge.model.spans import Span
from leakgauge.text.fields.roles import is_call_id

ReplaceInText = Callable[[Document, Sequence[Span]], Anonymized]


def replace_in_fields(
    document: Document, spans: Sequence[Span], replace_in_text: ReplaceInText, key: bytes
) -> Anonymized:
    """The strategies get the decoded values, so a value has the same replacement in a field and in prose."""
    body = document.body
    parts = body.clip(spans)
    fields = [next(body.parts(part))[0] for part in parts]
    plain = replace_in_text(_without_syntax(body, document, set(fields)), parts)
    by_field = {
        field: [edit for _, edit in pairs]
        for field, pairs in groupby(zip(fields, plain.edits or (), strict=True), key=lambda pair: pair[0])
    }
    _keep_apart(body, by_field)
    # The outermost strings of a nested row are gone once it is read from a file.
    own_depth = int(document.is_nested)
    edits = tuple(_encode(body, field, edit, own_depth, key) for field, found in by_field.items() for edit in found)
    return replace(plain, text=apply_edits(document.text, edits), edits=edits)


def _without_syntax(body: Body, document: Document, touched: set[Field]) -> Document:
    """Field names and syntax are blanked out, or they would decide the language of the surrogates."""
    shown = [field for field in body.fields if field in touched or field.kind != "key" or "[" in field.value]
    ends = [0, *(field.end for field in shown)]
    text = "".join("\n" * (field.start - end) + field.value for end, field in zip(ends, shown, strict=False))
    return replace(as_read(document), text=text, cells=document.cells_beside_text)


def _keep_apart(body: Body, by_field: dict[Field, list[Edit]]) -> None:
    """Keys of one object, and ids of calls, get a number where they would become equal."""
    groups: dict[object, list[Field]] = defaultdict(list)
    for field in body.fields:
        if field.kind == "key" or (field.kind == "string" and is_call_id(field)):
            groups[field.parent if field.kind == "key" else None].append(field)
    for group in groups.values():
        owners = {field.value: field.value for field in group if field not in by_field}
        endings: dict[str, str] = {}
        numbers: dict[str, Iterator[int]] = defaultdict(lambda: count(2))
        for field in filter(by_field.__contains__, group):
            *others, last = by_field[field]
            shifted = [
                replace(one, start=one.start - field.start, end=one.end - field.start) for one in by_field[field]
            ]
            head, tail = apply_edits(field.value[: shifted[-1].end], shifted), field.value[shifted[-1].end :]
            ending = endings.get(field.value, "")
            while owners.setdefault(head + ending + tail, field.value) != field.value:
                ending = f"_{next(numbers[head + tail])}"
            endings[field.value] = ending
            by_field[field] = [*others, replace(last, text=last.text + ending)]


def _encode(body: Body, field: Field, edit: Edit, own_depth: int, key: bytes) -> Edit:
    place = body.to_source(Span(edit.start, edit.end, edit.label))
    text, is_number = edit.text, field.kind == "number"
    written = body.unescape(body.source[place.start : place.end], own_depth)
    # The token has to bring back the value as it was written.
    if key and TOKEN.fullmatch(text) and (is_number or written != body.text[edit.start : edit.end]):
        text = TokenCipher(key).encrypt(edit.label, Secret(written, max(field.depth - own_depth, 0), is_number))
    return Edit(place.start, place.end, edit.label, body.write(field, text))
