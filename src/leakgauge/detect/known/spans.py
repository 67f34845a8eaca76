"""Joins the known mentions of a text with a detector's spans, and tells which of them it hid unaided."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence

import regex

from leakgauge.detect.known.fields import mentions_beside_cells
from leakgauge.detect.known.search import SearchedText
from leakgauge.detect.known.tokens import Tokens
from leakgauge.model.document import Document, KnownMention
from leakgauge.model.json_body import read_body
from leakgauge.model.labels import Scope, root
from leakgauge.model.spans import Span, SpanIndex, resolve_overlaps
from leakgauge.text.exemptions import in_scope, permitted_parts
from leakgauge.text.languages import ALL_LANGUAGES as WORDS
from leakgauge.text.name_words import SAFE_PARTICLES, SAFE_SUFFIXES, SAFE_TITLES
from leakgauge.text.normalization import fold

_FIRST_TO_LAST_LETTER = regex.compile(r"[\p{L}\p{N}](?:.*[\p{L}\p{N}\p{M}])?", regex.DOTALL)
_LINKING_WORDS = WORDS.stop_words | WORDS.before_a_place
_AROUND_A_VALUE = {
    "person": SAFE_TITLES | SAFE_PARTICLES | SAFE_SUFFIXES | WORDS.title_parts,
    "date": WORDS.stop_words,
    "demographic": WORDS.around_an_age | WORDS.year_units,
}


def with_known_values(text: str, detected: Sequence[Span], known: Sequence[KnownMention]) -> list[Span]:
    """Sorted, disjoint spans that unmask no more than a linking word. Each known value has its own span and label."""
    spans: list[Span] = []
    for span in detected:
        inside = _overlapping(known, span)
        if mention := mention_behind(text, span, inside, any_label=True):
            spans.append(Span(span.start, span.end, mention.cell.label))
        elif not inside or _is_another_value(text, span, inside):
            spans.append(span)
        else:
            # The mentions may reach beyond the span. Those in doubt are settled by the detection.
            spans += [Span(one.start, one.end, one.cell.label) for one in inside]
            spans += _remainders(text, span, inside)
    masks = SpanIndex(spans)
    sure = (Span(one.start, one.end, one.cell.label) for one in known if one.certain)
    return resolve_overlaps([*spans, *(span for span in sure if not masks.holds(span))])


def mention_behind(
    text: str, span: Span, known: Sequence[KnownMention], *, any_label: bool = False
) -> KnownMention | None:
    """The known mention that is all there is to a span, but for a title or the like."""
    inside = _overlapping(known, span)
    if len(inside) != 1 or not (any_label or inside[0].cell.label == span.label):
        return None
    (mention,) = inside
    if mention.start < span.start or span.end < mention.end:
        return None
    around = Tokens(f"{text[span.start : mention.start]} {text[mention.end : span.end]}").all
    allowed = _AROUND_A_VALUE.get(root(mention.cell.label), frozenset())
    return mention if all(fold(token.written) in allowed for token in around) else None


def is_hidden(text: str, place: Span, masks: SpanIndex) -> bool:
    """Whether every letter and digit of it is masked."""
    return not any(_gaps(text, place, masks.touching(place)))


def _overlapping(known: Sequence[KnownMention], span: Span) -> Sequence[KnownMention]:
    first = bisect_right(known, span.start, key=lambda one: one.end)
    return known[first : bisect_left(known, span.end, key=lambda one: one.start)]


def _is_another_value(text: str, span: Span, inside: Sequence[KnownMention]) -> bool:
    """A known Dekker is only a part of Anna Dekker, of Dekker Street and of dekker@example.org."""
    if inside[0].start < span.start or span.end < inside[-1].end:
        return False
    rest = list(_remainders(text, span, inside))
    is_one_word = not any(map(str.isspace, text[span.start : span.end]))
    if rest and (is_one_word or not any(one.certain for one in inside)):
        return True
    is_name_part = len(inside) == 1 and root(inside[0].cell.label) == "person"
    is_name_part = is_name_part and " " not in text[inside[0].start : inside[0].end]
    return is_name_part and any(not text[one.start : one.end].islower() for one in rest)


def _remainders(text: str, span: Span, inside: Sequence[KnownMention]) -> Iterator[Span]:
    for start, end in _gaps(text, span, inside):
        if not _LINKING_WORDS.issuperset(text[start:end].split()):
            yield Span(start, end, span.label, span.score)


def _gaps(text: str, whole: Span, parts: Sequence[Span | KnownMention]) -> Iterator[tuple[int, int]]:
    """What the parts leave of the whole, from its first letter or digit to its last."""
    starts, ends = [whole.start, *(part.end for part in parts)], [*(part.start for part in parts), whole.end]
    for start, end in zip(starts, ends, strict=True):
        if start < end and (found := _FIRST_TO_LAST_LETTER.search(text, start, end)):
            yield found.span()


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
