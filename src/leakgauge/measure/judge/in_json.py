"""The bundled judge reads JSON decoded and in pieces, so its places have to be led back to the record's text."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import islice

from leakgauge.model.json_body import JsonBody, parse_json
from leakgauge.model.outcomes import Candidate, Suspicion
from leakgauge.model.spans import Span
from leakgauge.pipeline.context import Judgement
from leakgauge.text.fields.guard import FormatGuard
from leakgauge.text.fields.pieces import Piece, pieces_of
from leakgauge.text.search import Needles


def examine_any(texts: Sequence[str], examine: Callable[[Sequence[str]], list[Judgement]]) -> list[Judgement]:
    bodies = list(map(parse_json, texts))
    pieces = list(map(pieces_of, texts, bodies))
    found = iter(examine([piece.text for own in pieces for piece in own]))
    return [
        _joined(body, own, list(islice(found, len(own)))) if body else next(found)
        for body, own in zip(bodies, pieces, strict=True)
    ]


def _joined(body: JsonBody, pieces: Sequence[Piece], judgements: Sequence[Judgement]) -> Judgement:
    guard = FormatGuard(body)
    suspicions = [
        Suspicion(body.to_source(part), one.source)
        for piece, judgement in zip(pieces, judgements, strict=True)
        for one in judgement.suspicions
        for part in guard.admit(piece.to_whole([one.span]))
    ]
    candidates = (
        candidate
        for piece, judgement in zip(pieces, judgements, strict=True)
        for candidate in (_by_chunk(body, piece, judgement.candidates) if piece.is_stream else judgement.candidates)
    )
    return Judgement(list(dict.fromkeys(candidates)), suspicions)


def _by_chunk(body: JsonBody, stream: Piece, candidates: Sequence[Candidate]) -> Iterator[Candidate]:
    """The filter looks for a value in the record, which holds only the parts of one that was streamed."""
    by_value = {one.value: one for one in candidates}
    for value, start, end in Needles(by_value).find_in(stream.text):
        for part in stream.to_whole([Span(start, end, "")]):
            if any(map(str.isalnum, written := body.text[part.start : part.end])):
                yield replace(by_value[value], value=written)
