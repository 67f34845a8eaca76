"""Decides between a model's span and a recognizer's where the two overlap."""

from collections.abc import Iterable, Iterator

from leakgauge.detect.corrections.boundaries import parts_outside
from leakgauge.model.labels import PARENT, Scope, includes
from leakgauge.model.spans import Span, SpanIndex
from leakgauge.text.exemptions import in_scope
from leakgauge.text.patterns import UNKNOWN_KIND

# A recognizer finds the exact start and end of these.
_EXACTLY_BOUNDED = frozenset(("email", "url", "ip_address", "mac_address", "iban", "credit_card", "crypto_wallet"))


def resolve_conflicts(text: str, uncertain: Iterable[Span], certain: SpanIndex, scope: Scope) -> Iterator[Span]:
    """An uncertain span that overlaps a certain one takes its label, or is cut down to what lies outside it."""
    for candidate in uncertain:
        overlapping = certain.touching(candidate)
        if not overlapping:
            yield candidate
        elif all(_is_exact_and_hidden(text, span, scope) for span in overlapping):
            parts = parts_outside(text, candidate, overlapping)
            yield from (part for part in parts if _is_another_value(text, part, overlapping))
        else:
            label = _choose_label(text, candidate, overlapping[0], scope)
            yield Span(candidate.start, candidate.end, label, candidate.score)


def drop_unsuspected_codes(matches: Iterable[Span], suspected: Iterable[Span]) -> list[Span]:
    """The form of a code says nothing of whose it is. Where the model sees nothing at all, it is a machine's."""
    index = SpanIndex(suspected)
    return [span for span in matches if span.label != "identifier" or span.score > UNKNOWN_KIND or index.touching(span)]


def _is_exact_and_hidden(text: str, span: Span, scope: Scope) -> bool:
    return span.label in _EXACTLY_BOUNDED and in_scope(scope, span.label, text, span.start, span.end)


def _is_another_value(text: str, part: Span, overlapping: list[Span]) -> bool:
    """Not the scheme before an e-mail address, nor the code that follows the closing quote of a URL."""
    last = overlapping[-1]
    runs_on = part.label == last.label == "url" and part.start > last.end and text[last.end] in "\"'"
    return not runs_on and text[part.start : part.end].lower() != "mailto"


def _choose_label(text: str, uncertain: Span, certain: Span, scope: Scope) -> str:
    shared = min(uncertain.end, certain.end) - max(uncertain.start, certain.start)
    if 2 * shared < uncertain.end - uncertain.start or includes(certain.label, uncertain.label):
        return uncertain.label
    # Relabelling must not move a value out of the scope, unless it only narrows a label to one of its children.
    stays_in_scope = in_scope(scope, certain.label, text, uncertain.start, uncertain.end)
    may_relabel = stays_in_scope or PARENT.get(certain.label) == uncertain.label
    return certain.label if may_relabel else uncertain.label
