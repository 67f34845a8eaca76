"""Rewrites a structured text string by string, so that it stays valid and keeps its shape whatever the LLM replies."""

from collections.abc import Callable, Container

from leakgauge.model.document import Document, Edit, apply_edits
from leakgauge.model.json_body import read_body
from leakgauge.model.spans import SpanIndex
from leakgauge.text.fields.roles import Role, is_call_id, role_of
from leakgauge.text.normalization import words

_FEWEST_WORDS = 4


def typed_fields(document: Document) -> set[int]:
    """Their numbers. A pseudonym that was reworded would no longer join."""
    places = SpanIndex(document.body.from_source(one.span) for one in document.typed)
    return {number for number, field in enumerate(document.body.fields) if places.touching(field.span)}


def rewrite_strings(text: str, rewrite: Callable[[str], str], fixed: Container[int], *, only_prose: bool) -> str:
    """Keys and numbers stay as the draft has them. Asked to rewrite a single value, an LLM would make up a sentence.

    So do the fields whose numbers are in `fixed`.
    """
    body = read_body(text)
    edits = []
    for field in (field for number, field in enumerate(body.fields) if number not in fixed):
        is_data = field.kind == "string" and role_of(field) in (Role.DATA, Role.DESCRIPTION) and not is_call_id(field)
        is_prose = role_of(field) is Role.DATA and (
            len(field.value.split()) >= _FEWEST_WORDS or sum(not one.isascii() for one in words(field.value)) >= 8
        )
        if is_data and (is_prose or not only_prose) and (new := rewrite(field.value)) != field.value:
            place = body.to_source(field.span)
            edits.append(Edit(place.start, place.end, "", body.write(field, new)))
    return apply_edits(text, edits)
