"""Rewrites a JSON text string by string, so that it stays valid and keeps its shape whatever the LLM replies."""

from collections.abc import Callable

from leakgauge.core.records import Edit, Span, apply_edits
from leakgauge.text.json_text.document import JsonText
from leakgauge.text.json_text.escapes import escape
from leakgauge.text.json_text.roles import Role, is_call_id, role_of
from leakgauge.text.normalization import words

_FEWEST_WORDS = 4


def rewrite_strings(text: str, rewrite: Callable[[str], str], *, only_prose: bool) -> str:
    """Keys and numbers stay as the draft has them. Asked to rewrite a single value, an LLM would make up a sentence."""
    document = JsonText(text)
    edits = []
    for leaf in document.leaves:
        is_data = leaf.kind == "string" and role_of(leaf) in (Role.DATA, Role.DESCRIPTION) and not is_call_id(leaf)
        is_prose = role_of(leaf) is Role.DATA and (
            len(leaf.value.split()) >= _FEWEST_WORDS or sum(not one.isascii() for one in words(leaf.value)) >= 8
        )
        if is_data and (is_prose or not only_prose) and (new := rewrite(leaf.value)) != leaf.value:
            place = document.to_source(Span(leaf.start, leaf.end, ""))
            edits.append(Edit(place.start, place.end, "", escape(new, leaf.depth)))
    return apply_edits(text, edits)
