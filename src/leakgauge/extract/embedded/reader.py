"""The judge's model, and which of its finds are worth listing."""

import re
from collections.abc import Sequence

from leakgauge.detect.edges import mend
from leakgauge.extract.embedded import words
from leakgauge.extract.embedded.casing import Recaser
from leakgauge.labels import OTHER, root
from leakgauge.records import Span

_WORD = re.compile(r"[^\W\d_]{2,}")
_GENERIC = frozenset(f"{words.GENERIC} {words.INSTITUTIONS} {words.FUNCTION_WORDS}".lower().split())
_PEOPLE = re.compile(r"(?i)[^\W\d_]{2,}(?:ish|ian|ese|an|i|ch|ek|ic)")
_LEAST_SCORE = 0.9


class Reader:
    def __init__(self, name: str) -> None:
        from leakgauge.classifier import describe_classifier, load_classifier
        from leakgauge.classifier.model import read_tokenizer

        self._model = load_classifier(name)
        self._recase = Recaser(read_tokenizer(describe_classifier(name).folder).token_to_id)

    def find(self, texts: Sequence[str]) -> list[list[Span]]:
        found = self._model.find([self._recase(text) for text in texts])
        return [
            [kept for span in mend(text, spans) if (kept := _worth_listing(text, span))]
            for text, spans in zip(texts, found, strict=True)
        ]


def _worth_listing(text: str, span: Span) -> Span | None:
    value = text[span.start : span.end]
    if root(span.label) not in ("person", "organization", "location", OTHER):
        return span
    if span.score < _LEAST_SCORE or _GENERIC.issuperset(_WORD.findall(value.lower())):
        return None
    if span.label == OTHER:
        # CoNLL's MISC holds nationalities, among the names of laws, diseases and products.
        return Span(span.start, span.end, "nationality", span.score) if _PEOPLE.fullmatch(value) else None
    return span
