"""Which mentions of known values were hidden without knowing them."""

from collections.abc import Iterable, Iterator

from leakgauge.detect.known.fields import mentions_beside_cells
from leakgauge.detect.known.search import SearchedText
from leakgauge.detect.known.spans import is_hidden
from leakgauge.model.document import Document
from leakgauge.model.json_body import read_body
from leakgauge.model.labels import Scope
from leakgauge.model.spans import Span, SpanIndex
from leakgauge.text.exemptions import in_scope, permitted_parts


def check_masks(document: Document, masks: Iterable[Span], scope: Scope) -> tuple[tuple[Span, bool], ...]:
    if not document.known:
        return ()
    body = document.body
    mentions = list(map(body.from_source, _sought(document, scope)))
    may_stay = [
        Span(*part, "") for one in mentions for part in permitted_parts(scope, one.label, body.text, one.start, one.end)
    ]
    index = SpanIndex([*body.clip(masks), *may_stay] if mentions else ())
    return tuple((body.to_source(one), is_hidden(body.text, one, index)) for one in mentions)


def check_rewrite(document: Document, rewritten: str, scope: Scope) -> tuple[tuple[Span, bool], ...]:
    """No offset leads into a rewrite, so a mention counts as hidden if no form of its value is left."""
    if not document.known:
        return ()
    cells = {one.start: one.cell for one in document.known}
    found = SearchedText(read_body(rewritten).text).mentions(dict.fromkeys(cells.values()))
    left = {one.cell for one in found if one.certain}
    return tuple((one, cells[one.start] not in left) for one in _sought(document, scope))


def _sought(document: Document, scope: Scope) -> Iterator[Span]:
    """The sure mentions that detection was asked to find."""
    body = document.body
    for one in mentions_beside_cells(document):
        # A typed cell makes even a famous name private.
        is_private = scope.policy.spares_public and scope.admits(one.cell.label)
        place = body.from_source(one.span)
        if one.certain and (is_private or in_scope(scope, place.label, body.text, place.start, place.end)):
            yield one.span
