"""What is personal by its place in a document, such as its author, is hidden wherever the document mentions it."""

from collections.abc import Sequence

from leakgauge.detect.custom import ValueList
from leakgauge.detect.mentions import find_mentions
from leakgauge.model.document import Document
from leakgauge.model.labels import OTHER
from leakgauge.model.spans import Span, SpanIndex, resolve_overlaps
from leakgauge.text.view import NormalizedView


def with_marked(document: Document, spans: Sequence[Span], allow: Sequence[str]) -> Sequence[Span]:
    if not document.marked:
        return spans
    view = NormalizedView(document.text)
    allowed = SpanIndex(ValueList({OTHER: tuple(allow)}).find(view))
    mentions = find_mentions(view, list(map(view.from_original, document.marked)))
    parts = [part for span in mentions if not allowed.holds(span) for part in view.to_original_parts(span)]
    return resolve_overlaps([*spans, *document.marked, *parts])
