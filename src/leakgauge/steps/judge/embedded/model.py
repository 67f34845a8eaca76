"""The judge's model, and which of its spans become candidates."""

import re
from collections.abc import Sequence

from leakgauge.core.labels import OTHER, root
from leakgauge.core.records import Span
from leakgauge.steps.judge.embedded import words
from leakgauge.steps.judge.embedded.casing import Recaser
from leakgauge.text.spans.boundaries import fix_boundaries
from leakgauge.text.spans.trimming import trim_generic_words
from leakgauge.text.view import NormalizedView

_WORD = re.compile(r"[^\W\d_]{2,}")
_GENERIC = frozenset(f"{words.GENERIC_ORGANIZATION_WORDS} {words.INSTITUTIONS} {words.FUNCTION_WORDS}".lower().split())
_DEMONYM = re.compile(r"(?i)[^\W\d_]{2,}(?:ish|ian|ese|[^t]an|[^t]i|[nt]ch|ek|ic)")
_EPONYM = re.compile(
    r"(?i)(?:'s)? (?:disease|syndrome|palsy|lymphoma|sarcoma|reflex|sign|criteria|score|scale|risk|heart|study|trial)\b"
)
_ABBREVIATIONS = re.compile(r"\W*(?:[A-Z]{2,4}\b\W*+)+")
_MIN_SCORE = 0.9


class NameModel:
    def __init__(self, name: str) -> None:
        from leakgauge.runtime.classifier import describe_classifier, load_classifier
        from leakgauge.runtime.classifier.model import read_tokenizer

        self._model = load_classifier(name)
        self._recase = Recaser(read_tokenizer(describe_classifier(name).folder).token_to_id)

    def is_common_word(self, spelling: str) -> bool:
        return self._recase.is_common_word(spelling)

    def find(self, views: Sequence[NormalizedView]) -> list[list[Span]]:
        found = self._model.find([self._recase(view.text) for view in views])
        return [
            [
                kept
                for span in trim_generic_words(view, list(fix_boundaries(view.text, spans)))
                if (kept := _as_candidate(view.text, span))
            ]
            for view, spans in zip(views, found, strict=True)
        ]


def is_generic(name: str) -> bool:
    """Whether this is only a kind of organization, such as "the High Court"."""
    return _GENERIC.issuperset(_WORD.findall(name.lower()))


def _as_candidate(text: str, span: Span) -> Span | None:
    if root(span.label) not in ("person", "organization", "location", OTHER):
        return span
    value = text[span.start : span.end]
    if span.score < _MIN_SCORE or is_generic(value):
        return None
    if " " not in value and _EPONYM.match(text, span.end):
        return None
    if _ABBREVIATIONS.fullmatch(value) and not text[max(span.start - 20, 0) : span.end + 20].isupper():
        # A model trained on news labels COPD an organization, so keep an acronym only if it is introduced as a name.
        introduced = re.search(rf"\((?:the )?[\"“']{re.escape(value)}", text[max(span.start - 6, 0) : span.end])
        return span if introduced else None
    if span.label != OTHER:
        return span
    # CoNLL's MISC holds nationalities, among the names of laws, diseases and products.
    if _DEMONYM.fullmatch(value):
        return Span(span.start, span.end, "nationality", span.score)
    return span if text[span.start - 1 : span.start] in tuple('(“"') else None
