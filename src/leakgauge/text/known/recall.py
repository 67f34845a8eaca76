"""Which mentions of known values were hidden without knowing them."""

from collections.abc import Iterable, Iterator

from leakgauge.core.labels import Scope
from leakgauge.core.overlaps import SpanIndex
from leakgauge.core.records import Record, Span
from leakgauge.text.exemptions import in_scope, permitted_parts
from leakgauge.text.json_text.document import decoded, parse_json
from leakgauge.text.known.in_json import decoded_record
from leakgauge.text.known.search import SearchedText
from leakgauge.text.known.spans import is_hidden


def check_masks(record: Record, masks: Iterable[Span], scope: Scope) -> list[tuple[Span, bool]]:
    if not (record.known and (document := parse_json(record.text))):
        return _check_masks(record, masks, scope)
    checked = _check_masks(decoded_record(document, record), document.clip(masks), scope)
    return [(document.to_source(span), found) for span, found in checked]


def _check_masks(record: Record, masks: Iterable[Span], scope: Scope) -> list[tuple[Span, bool]]:
    mentions = list(_sought(record, scope))
    may_stay = [
        Span(*part, "")
        for one in mentions
        for part in permitted_parts(scope, one.label, record.text, one.start, one.end)
    ]
    index = SpanIndex([*masks, *may_stay] if mentions else ())
    return [(one, is_hidden(record.text, one, index)) for one in mentions]


def check_rewrite(record: Record, rewritten: str, scope: Scope) -> list[tuple[Span, bool]]:
    """No offset leads into a rewrite, so a mention counts as hidden if no form of its value is left."""
    if not record.known:
        return []
    cells = {one.start: one.cell for one in record.known}
    left = {one.cell for one in SearchedText(decoded(rewritten)).mentions(dict.fromkeys(cells.values())) if one.certain}
    return [(one, cells[one.start] not in left) for one in _sought(record, scope)]


def _sought(record: Record, scope: Scope) -> Iterator[Span]:
    """The sure mentions that detection was asked to find."""
    for one in record.known:
        # A typed cell makes even a famous name private.
        is_private = scope.policy.spares_public and scope.admits(one.cell.label)
        if one.certain and (is_private or in_scope(scope, one.cell.label, record.text, one.start, one.end)):
            yield Span(one.start, one.end, one.cell.label)
