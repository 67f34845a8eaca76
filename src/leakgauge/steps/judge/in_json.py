"""The bundled judge reads JSON decoded and in pieces, so its places have to be led back to the record's text."""

from collections.abc import Callable, Sequence
from itertools import islice

from leakgauge.core.evidence import Suspicion
from leakgauge.runtime.context import Judgement
from leakgauge.text.json_text.document import JsonText, parse_json
from leakgauge.text.json_text.guard import FormatGuard
from leakgauge.text.json_text.pieces import Piece, pieces_of


def examine_any(texts: Sequence[str], examine: Callable[[Sequence[str]], list[Judgement]]) -> list[Judgement]:
    documents = list(map(parse_json, texts))
    pieces = [pieces_of(one) if one else [Piece(0, text)] for text, one in zip(texts, documents, strict=True)]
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
        for part in guard.admit([piece.to_whole(one.span)])
    ]
    return Judgement(list(dict.fromkeys(one for judgement in judgements for one in judgement.candidates)), suspicions)
