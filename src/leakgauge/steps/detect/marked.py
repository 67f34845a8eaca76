"""What is personal by its place in a document, such as its author, is hidden wherever the document mentions it."""

from collections.abc import Sequence

from leakgauge.core.labels import OTHER
from leakgauge.core.overlaps import SpanIndex, resolve_overlaps
from leakgauge.core.records import Record, Span
from leakgauge.steps.detect.custom import ValueList
from leakgauge.steps.detect.mentions import find_mentions
from leakgauge.text.view import NormalizedView


def with_marked(record: Record, spans: Sequence[Span], allow: Sequence[str]) -> Sequence[Span]:
    if not record.marked:
        return spans
    view = NormalizedView(record.text)
    allowed = SpanIndex(ValueList({OTHER: tuple(allow)}).find(view))
    mentions = find_mentions(view, list(map(view.from_original, record.marked)))
    parts = [part for span in mentions if not allowed.holds(span) for part in view.to_original_parts(span)]
    return resolve_overlaps([*spans, *record.marked, *parts])
