"""Which mentions of known values were hidden without knowing them."""

from collections.abc import Iterable, Iterator

from leakgauge.detect.known.in_json import decoded_record
from leakgauge.detect.known.search import SearchedText
from leakgauge.detect.known.spans import is_hidden
from leakgauge.model.document import Document
from leakgauge.model.json_body import decoded, parse_json
from leakgauge.model.labels import Scope
from leakgauge.model.spans import Span, SpanIndex
from leakgauge.text.exemptions import in_scope, permitted_parts


def check_masks(document: Document, masks: Iterable[Span], scope: Scope) -> list[tuple[Span, bool]]:
    if not (document.known and (body := parse_json(document.text))):
        return _check_masks(document, masks, scope)
    checked = _check_masks(decoded_record(body, document), body.clip(masks), scope)
    return [(body.to_source(span), found) for span, found in checked]


def _check_masks(document: Document, masks: Iterable[Span], scope: Scope) -> list[tuple[Span, bool]]:
    mentions = list(_sought(document, scope))
    may_stay = [
        Span(*part, "")
        for one in mentions
        for part in permitted_parts(scope, one.label, document.text, one.start, one.end)
    ]
    index = SpanIndex([*masks, *may_stay] if mentions else ())
    return [(one, is_hidden(document.text, one, index)) for one in mentions]


def check_rewrite(document: Document, rewritten: str, scope: Scope) -> list[tuple[Span, bool]]:
    """No offset leads into a rewrite, so a mention counts as hidden if no form of its value is left."""
    if not document.known:
        return []
    cells = {one.start: one.cell for one in document.known}
    left = {one.cell for one in SearchedText(decoded(rewritten)).mentions(dict.fromkeys(cells.values())) if one.certain}
    return [(one, cells[one.start] not in left) for one in _sought(document, scope)]


def _sought(document: Document, scope: Scope) -> Iterator[Span]:
    """The sure mentions that detection was asked to find."""
    for one in document.known:
        # A typed cell makes even a famous name private.
        is_private = scope.policy.spares_public and scope.admits(one.cell.label)
        if one.certain and (is_private or in_scope(scope, one.cell.label, document.text, one.start, one.end)):
            yield Span(one.start, one.end, one.cell.label)
