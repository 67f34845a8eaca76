"""The bundled judge reads JSON decoded and in pieces, so its places have to be led back to the record's text."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import islice

from leakgauge.core.evidence import Suspicion
from leakgauge.core.outcomes import Candidate
from leakgauge.core.records import Span
from leakgauge.runtime.context import Judgement
from leakgauge.text.json_text.document import JsonText, parse_json
from leakgauge.text.json_text.guard import FormatGuard
from leakgauge.text.json_text.pieces import Piece, pieces_of
from leakgauge.text.search import Needles


def examine_any(texts: Sequence[str], examine: Callable[[Sequence[str]], list[Judgement]]) -> list[Judgement]:
    documents = list(map(parse_json, texts))
    pieces = list(map(pieces_of, texts, documents))
    found = iter(examine([piece.text for own in pieces for piece in own]))
    return [
        _joined(document, own, list(islice(found, len(own)))) if document else next(found)
        for document, own in zip(documents, pieces, strict=True)
    ]


def _joined(document: JsonText, pieces: Sequence[Piece], judgements: Sequence[Judgement]) -> Judgement:
    guard = FormatGuard(document)
    suspicions = [
        Suspicion(document.to_source(part), one.source)
        for piece, judgement in zip(pieces, judgements, strict=True)
        for one in judgement.suspicions
        for part in guard.admit(piece.to_whole([one.span]))
    ]
    candidates = (
        candidate
        for piece, judgement in zip(pieces, judgements, strict=True)
        for candidate in (_by_chunk(document, piece, judgement.candidates) if piece.is_stream else judgement.candidates)
    )
    return Judgement(list(dict.fromkeys(candidates)), suspicions)


def _by_chunk(document: JsonText, stream: Piece, candidates: Sequence[Candidate]) -> Iterator[Candidate]:
    """The filter looks for a value in the record, which holds only the parts of one that was streamed."""
    by_value = {one.value: one for one in candidates}
    for value, start, end in Needles(by_value).find_in(stream.text):
        for part in stream.to_whole([Span(start, end, "")]):
            if any(map(str.isalnum, written := document.decoded[part.start : part.end])):
                yield replace(by_value[value], value=written)
