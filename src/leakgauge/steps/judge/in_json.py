"""The bundled judge reads JSON decoded, so its places have to be led back to the record's text."""

from leakgauge.core.evidence import Suspicion
from leakgauge.runtime.context import Judgement
from leakgauge.text.json_text.document import parse_json
from leakgauge.text.json_text.guard import FormatGuard


def in_the_source(text: str, judgement: Judgement) -> Judgement:
    if not (document := parse_json(text)):
        return judgement
    guard = FormatGuard(document)
    parts = ((part, one.source) for one in judgement.suspicions for part in guard.admit([one.span]))
    return Judgement(judgement.candidates, [Suspicion(document.to_source(part), source) for part, source in parts])
