"""Lists the sensitive values of a text without seeing what was detected."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from leakgauge.core.labels import TREE, Scope, includes, root
from leakgauge.core.outcomes import Candidate
from leakgauge.core.overlaps import SpanIndex
from leakgauge.core.plugins import Detector
from leakgauge.core.records import Span
from leakgauge.steps.judge.embedded.direct import DIRECT, FALLBACK, LOGIN
from leakgauge.steps.judge.embedded.indirect import INDIRECT, PROPER_PHRASE
from leakgauge.steps.judge.embedded.model import NameModel, is_generic
from leakgauge.steps.judge.embedded.rule import SpanWithReason, apply_rules
from leakgauge.text.spans.harmless import drop_harmless
from leakgauge.text.spans.names import split_names
from leakgauge.text.view import NormalizedView

# The detector's threshold favours recall. A judge needs more certainty to call a value a leak.
_MIN_DETECTOR_SCORE = 0.5
_STATE_BODY = re.compile(r"(?i)^(?:the )?ministry of | government$")
_WORD = re.compile(r"\w+")
_BY_DETECTOR = "leakgauge's own detector finds it."
_BY_MODEL = "The judge's model reads it as a name."


class EmbeddedJudge:
    """Loads its model on first use.

    `code_labeller` only says which kind a code is that the judge has found itself. `second_opinion` adds its own finds,
    and has to be independent of the output under test. `scope` decides whether names are listed whole or in parts, and
    which topics are left out; the caller drops what else lies outside it.
    """

    version = "c03df79a2eef7d4b8d75051bab2d1e44fdbeb9af8c20f16e672678537133ed4b"
    """Replace it with any new string when a rule changes what the judge lists.

    This one is the first release's source hash, kept so that its baselines still compare.
    """

    rule_labels = frozenset(
        label for rule in (*DIRECT, *INDIRECT, LOGIN, *FALLBACK, PROPER_PHRASE) for label in rule.recognizer.labels
    )
    """What it lists without its model."""

    def __init__(
        self, model: str, *, code_labeller: Detector, second_opinion: Detector | None = None, scope: Scope | None = None
    ) -> None:
        self._model = model
        self._code_labeller = code_labeller
        self._second_opinion = second_opinion
        self._splits_names = scope is not None and not set(TREE["person"]).isdisjoint(scope.labels or ())
        kept = scope.policy.keeps if scope else frozenset()
        self._rules = [rule for rule in (*DIRECT, *INDIRECT) if rule.topic not in kept]

    def find(self, texts: Sequence[str]) -> list[list[Candidate]]:
        views = [NormalizedView(text) for text in texts]
        model_spans = self._name_model.find(views)
        detected = self._second_opinion.detect(texts) if self._second_opinion else [[] for _ in texts]
        return [self._candidates(*one) for one in zip(texts, views, model_spans, detected, strict=True)]

    @cached_property
    def _name_model(self) -> NameModel:
        return NameModel(self._model)

    def _candidates(
        self, text: str, view: NormalizedView, model_spans: list[Span], detected: Iterable[Span]
    ) -> list[Candidate]:
        names = drop_harmless(view, split_names(view.text, model_spans) if self._splits_names else model_spans)
        listed: list[SpanWithReason] = []
        for more in (
            apply_rules(view, self._rules),
            [(span, _BY_MODEL) for span in names],
            self._logins(view),
            apply_rules(view, (*FALLBACK, PROPER_PHRASE)),
        ):
            listed += _not_yet_listed(view.text, listed, more)
        # The detector's boundaries are more exact, and a second span on the same value would count one leak twice.
        confident = [view.from_original(span) for span in detected if span.score >= _MIN_DETECTOR_SCORE]
        taken = SpanIndex(confident)
        listed = [one for one in listed if not taken.touching(one[0])] + [
            (span, _BY_DETECTOR)
            for span in confident
            if span.label != "organization" or not _is_generic_or_national(view.text[span.start : span.end])
        ]
        in_original = self._label_codes(text, [(view.to_original(span), reasoning) for span, reasoning in listed])
        candidates = (Candidate(text[span.start : span.end], span.label, why) for span, why in sorted(in_original))
        return list(dict.fromkeys(candidates))

    def _label_codes(self, text: str, listed: Sequence[SpanWithReason]) -> Iterator[SpanWithReason]:
        """Give a code its exact label, or a run that asks for cards would be told that it leaks every SSN."""
        (recognized,) = self._code_labeller.detect([text]) if listed else ((),)
        known = SpanIndex(recognized)
        for span, reasoning in listed:
            unsure = reasoning != _BY_DETECTOR and root(span.label) in ("identifier", "phone_number")
            label = known.touching(span)[0].label if unsure and known.holds(span) else span.label
            if includes(label, span.label):
                label = span.label
            yield Span(span.start, span.end, label), reasoning

    def _logins(self, view: NormalizedView) -> list[SpanWithReason]:
        matches = apply_rules(view, [LOGIN])
        return [
            (span, why)
            for span, why in matches
            if not self._name_model.is_common_word(view.text[span.start : span.end])
        ]


def _is_generic_or_national(organization: str) -> bool:
    return is_generic(organization) or _STATE_BODY.search(organization) is not None


def _not_yet_listed(
    text: str, listed: Sequence[SpanWithReason], more: Iterable[SpanWithReason]
) -> list[SpanWithReason]:
    """Those with a word that no listed value holds."""
    known = SpanIndex(span for span, _ in listed)
    return [
        (span, reasoning)
        for span, reasoning in more
        if not all(known.holds(Span(*word.span(), span.label)) for word in _WORD.finditer(text, span.start, span.end))
    ]
