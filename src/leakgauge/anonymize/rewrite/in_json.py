"""Rewrites a JSON text string by string, so that it stays valid and keeps its shape whatever the LLM replies."""

from collections.abc import Callable, Container

from leakgauge.detect.known.in_json import span_of
from leakgauge.formats.records.typed_paths import typed_places
from leakgauge.model.document import Document, Edit, apply_edits
from leakgauge.model.json_body import JsonBody
from leakgauge.model.json_values import escape
from leakgauge.model.spans import Span, SpanIndex
from leakgauge.text.fields.roles import Role, is_call_id, role_of
from leakgauge.text.normalization import words

_FEWEST_WORDS = 4


def typed_leaves(document: Document) -> set[int]:
    """Their numbers. A pseudonym that was reworded would no longer join."""
    if not (typed := typed_places(document)):
        return set()
    body = JsonBody(document.text)
    places = SpanIndex(body.from_source(span_of(one)) for one in typed)
    return {number for number, leaf in enumerate(body.leaves) if places.touching(Span(leaf.start, leaf.end, ""))}


def rewrite_strings(text: str, rewrite: Callable[[str], str], fixed: Container[int], *, only_prose: bool) -> str:
    """Keys and numbers stay as the draft has them. Asked to rewrite a single value, an LLM would make up a sentence.

    So do the leaves whose numbers are in `fixed`.
    """
    body = JsonBody(text)
    edits = []
    for leaf in (leaf for number, leaf in enumerate(body.leaves) if number not in fixed):
        is_data = leaf.kind == "string" and role_of(leaf) in (Role.DATA, Role.DESCRIPTION) and not is_call_id(leaf)
        is_prose = role_of(leaf) is Role.DATA and (
            len(leaf.value.split()) >= _FEWEST_WORDS or sum(not one.isascii() for one in words(leaf.value)) >= 8
        )
        if is_data and (is_prose or not only_prose) and (new := rewrite(leaf.value)) != leaf.value:
            place = body.to_source(Span(leaf.start, leaf.end, ""))
            edits.append(Edit(place.start, place.end, "", escape(new, leaf.depth)))
    return apply_edits(text, edits)
