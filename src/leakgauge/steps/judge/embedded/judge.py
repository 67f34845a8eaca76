"""Lists the sensitive values of a text without seeing what was detected."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from leakgauge.config.detection import DetectorSettings
from leakgauge.core.labels import TREE, Scope, includes, root
from leakgauge.core.outcomes import Candidate
from leakgauge.core.overlaps import Cover
from leakgauge.core.records import Span
from leakgauge.steps.detect import build_detector
from leakgauge.steps.judge.embedded.indirect import INDIRECT, PROPER_PHRASE
from leakgauge.steps.judge.embedded.reader import Reader, is_generic
from leakgauge.steps.judge.embedded.suspicions import LOGIN, SPECIFIC, VAGUE, Suspicion
from leakgauge.text.harmless import drop_harmless
from leakgauge.text.names import split_names
from leakgauge.text.view import View

_MODELS = ("dslim/distilbert-NER", "dslim/bert-base-NER")
_RULES = build_detector(DetectorSettings(detector="rules"))
# The detector masks when in doubt; a judge should not accuse when in doubt.
_LEAST_DETECTOR_SCORE = 0.5
_STATE_BODY = re.compile(r"(?i)^(?:the )?ministry of | government$")
_WORD = re.compile(r"\w+")
_BY_DETECTOR = "leakgauge's own detector finds it."
_BY_MODEL = "The judge's model reads it as a name."

_Reasoned = tuple[Span, str]


class EmbeddedJudge:
    """Loads its models on first use.

    In an audit our own detector joins it, being independent of the audited tool. `scope` only decides whether
    names are listed whole or in parts; the caller drops what lies outside it.
    """

    def __init__(
        self, model: str | None = None, *, detector: str = "default", audit: bool = False, scope: Scope | None = None
    ) -> None:
        self._model = model or next(name for name in _MODELS if name.lower() != detector.lower())
        self._splits_names = scope is not None and not set(TREE["person"]).isdisjoint(scope.labels or ())
        self._detector = build_detector(DetectorSettings(entity_labels=scope and scope.labels)) if audit else None

    @property
    def models(self) -> tuple[str, ...]:
        """The models that have to be fetched. Our own detector is bundled."""
        return (self._model,)

    @property
    def revision(self) -> str:
        from leakgauge.runtime.classifier import describe_classifier

        revision = describe_classifier(self._model).revision
        return f"{revision}+{self._detector.revision}" if self._detector else revision

    def find(self, texts: Sequence[str]) -> list[list[Candidate]]:
        views = [View(text) for text in texts]
        read = self._reader.find(views)
        detected = self._detector.detect(texts) if self._detector else [[] for _ in texts]
        return [self._candidates(*one) for one in zip(texts, views, read, detected, strict=True)]

    @cached_property
    def _reader(self) -> Reader:
        return Reader(self._model)

    def _candidates(self, text: str, view: View, read: list[Span], detected: list[Span]) -> list[Candidate]:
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
        placed = _name_numbers(text, [(view.to_original(span), reasoning) for span, reasoning in listed])
        candidates = (Candidate(text[span.start : span.end], span.label, why) for span, why in sorted(placed))
        return list(dict.fromkeys(candidates))

    def _logins(self, view: View) -> list[_Reasoned]:
        suspects = _suspected(view, [LOGIN])
        return [(span, why) for span, why in suspects if not self._reader.is_word(view.text[span.start : span.end])]


def _places_nobody(organization: str) -> bool:
    return is_generic(organization) or _STATE_BODY.search(organization) is not None


def _name_numbers(text: str, listed: Sequence[_Reasoned]) -> Iterator[_Reasoned]:
    """Recognizers may say what kind a code is, or a run that asks for cards would be told that it leaks every SSN."""
    known = Cover(_RULES.detect([text])[0] if listed else ())
    for span, reasoning in listed:
        unsure = reasoning != _BY_DETECTOR and root(span.label) in ("identifier", "phone_number")
        label = known.touching(span)[0].label if unsure and known.holds(span) else span.label
        if includes(label, span.label):
            label = span.label
        yield Span(span.start, span.end, label), reasoning


def _suspected(view: View, suspicions: Iterable[Suspicion]) -> list[_Reasoned]:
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
