"""The bundled judge reads a structured text in pieces, so its places have to be led back to the source."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import islice

from leakgauge.model.body import Body
from leakgauge.model.outcomes import Candidate, Judgement, Suspicion
from leakgauge.model.spans import Span
from leakgauge.text.fields.guard import FormatGuard
from leakgauge.text.fields.pieces import Piece, pieces_of
from leakgauge.text.search import Needles


def examine_bodies(bodies: Sequence[Body], examine: Callable[[Sequence[str]], list[Judgement]]) -> list[Judgement]:
    pieces = list(map(pieces_of, bodies))
    found = iter(examine([piece.text for own in pieces for piece in own]))
    return [
        _joined(body, own, list(islice(found, len(own)))) if body.is_structured else next(found)
        for body, own in zip(bodies, pieces, strict=True)
    ]


def _joined(body: Body, pieces: Sequence[Piece], judgements: Sequence[Judgement]) -> Judgement:
    guard = FormatGuard(body)
    suspicions = [
        Suspicion(body.to_source(part), one.source)
        for piece, judgement in zip(pieces, judgements, strict=True)
        for one in judgement.suspicions or ()
        for part in guard.admit(piece.to_whole([one.span]))
    ]
    candidates = (
        candidate
        for piece, judgement in zip(pieces, judgements, strict=True)
        for candidate in (_by_chunk(body, piece, judgement.candidates) if piece.is_stream else judgement.candidates)
    )
    return Judgement(tuple(dict.fromkeys(candidates)), tuple(suspicions))


def _by_chunk(body: Body, stream: Piece, candidates: Sequence[Candidate]) -> Iterator[Candidate]:
    """The filter looks for a value in the record, which holds only the parts of one that was streamed."""
    by_value = {one.value: one for one in candidates}
    for value, start, end in Needles(by_value).find_in(stream.text):
        for part in stream.to_whole([Span(start, end, "")]):
            if any(map(str.isalnum, written := body.text[part.start : part.end])):
                yield replace(by_value[value], value=written)
