"""Lists the sensitive values of a text without seeing what was detected."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from leakgauge.core.labels import TREE, Scope, includes, root
from leakgauge.core.outcomes import Candidate
from leakgauge.core.overlaps import Cover
from leakgauge.core.plugins import Detector
from leakgauge.core.records import Span
from leakgauge.steps.judge.embedded.indirect import INDIRECT, PROPER_PHRASE
from leakgauge.steps.judge.embedded.reader import Reader, is_generic
from leakgauge.steps.judge.embedded.suspicions import LOGIN, SPECIFIC, VAGUE, Suspicion
from leakgauge.text.spans.harmless import drop_harmless
from leakgauge.text.spans.names import split_names
from leakgauge.text.view import NormalizedView

# The detector masks when in doubt; a judge should not accuse when in doubt.
_LEAST_DETECTOR_SCORE = 0.5
_STATE_BODY = re.compile(r"(?i)^(?:the )?ministry of | government$")
_WORD = re.compile(r"\w+")
_BY_DETECTOR = "leakgauge's own detector finds it."
_BY_MODEL = "The judge's model reads it as a name."

_Reasoned = tuple[Span, str]


class EmbeddedJudge:
    """Loads its model on first use.

    `code_labeller` only says which kind a code is that the judge has found itself. `second_opinion` adds its own finds,
    and has to be independent of the output under test. `scope` only decides whether names are listed whole or in parts;
    the caller drops what lies outside it.
    """

    version = "c03df79a2eef7d4b8d75051bab2d1e44fdbeb9af8c20f16e672678537133ed4b"
    """Replace it with any new string when a rule changes what the judge lists. Stored baselines hold this one."""

    def __init__(
        self, model: str, *, code_labeller: Detector, second_opinion: Detector | None = None, scope: Scope | None = None
    ) -> None:
        self._model = model
        self._code_labeller = code_labeller
        self._second_opinion = second_opinion
        self._splits_names = scope is not None and not set(TREE["person"]).isdisjoint(scope.labels or ())

    def find(self, texts: Sequence[str]) -> list[list[Candidate]]:
        views = [NormalizedView(text) for text in texts]
        read = self._reader.find(views)
        detected = self._second_opinion.detect(texts) if self._second_opinion else [[] for _ in texts]
        return [self._candidates(*one) for one in zip(texts, views, read, detected, strict=True)]

    @cached_property
    def _reader(self) -> Reader:
        return Reader(self._model)

    def _candidates(
        self, text: str, view: NormalizedView, read: list[Span], detected: Iterable[Span]
    ) -> list[Candidate]:
        names = drop_harmless(view, split_names(view.text, read) if self._splits_names else read)
        listed: list[_Reasoned] = []
        for more in (
            _suspected(view, (*SPECIFIC, *INDIRECT)),
            [(span, _BY_MODEL) for span in names],
            self._logins(view),
            _suspected(view, (*VAGUE, PROPER_PHRASE)),
        ):
            listed += _beyond(view.text, listed, more)
        # The detector knows best where a value ends, and a second reading of it would count one leak twice.
        sure = [view.from_original(span) for span in detected if span.score >= _LEAST_DETECTOR_SCORE]
        taken = Cover(sure)
        listed = [one for one in listed if not taken.touching(one[0])] + [
            (span, _BY_DETECTOR)
            for span in sure
            if span.label != "organization" or not _places_nobody(view.text[span.start : span.end])
        ]
        placed = self._label_codes(text, [(view.to_original(span), reasoning) for span, reasoning in listed])
        candidates = (Candidate(text[span.start : span.end], span.label, why) for span, why in sorted(placed))
        return list(dict.fromkeys(candidates))

    def _label_codes(self, text: str, listed: Sequence[_Reasoned]) -> Iterator[_Reasoned]:
        """Give a code its exact label, or a run that asks for cards would be told that it leaks every SSN."""
        (recognized,) = self._code_labeller.detect([text]) if listed else ((),)
        known = Cover(recognized)
        for span, reasoning in listed:
            unsure = reasoning != _BY_DETECTOR and root(span.label) in ("identifier", "phone_number")
            label = known.touching(span)[0].label if unsure and known.holds(span) else span.label
            if includes(label, span.label):
                label = span.label
            yield Span(span.start, span.end, label), reasoning

    def _logins(self, view: NormalizedView) -> list[_Reasoned]:
        suspects = _suspected(view, [LOGIN])
        return [(span, why) for span, why in suspects if not self._reader.is_word(view.text[span.start : span.end])]


def _places_nobody(organization: str) -> bool:
    return is_generic(organization) or _STATE_BODY.search(organization) is not None


def _suspected(view: NormalizedView, suspicions: Iterable[Suspicion]) -> list[_Reasoned]:
    reasons = {span: one.reasoning for one in suspicions for span in one.shape.find(view)}
    return [(span, reasons[span]) for span in drop_harmless(view, list(reasons))]


def _beyond(text: str, listed: Sequence[_Reasoned], more: Iterable[_Reasoned]) -> list[_Reasoned]:
    """Those with a word that no listed value holds."""
    known = Cover(span for span, _ in listed)
    return [
        (span, reasoning)
        for span, reasoning in more
        if not all(known.holds(Span(*word.span(), span.label)) for word in _WORD.finditer(text, span.start, span.end))
    ]
