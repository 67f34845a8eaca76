"""Lists the sensitive values of a text without seeing what was detected."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Protocol

from leakgauge.detect.corrections.boundaries import parts_outside
from leakgauge.detect.corrections.names import split_names
from leakgauge.detect.structure import find_line_numbers, find_log_times
from leakgauge.model.labels import Scope
from leakgauge.model.outcomes import Candidate, Judgement, Suspicion
from leakgauge.model.spans import Span, SpanIndex
from leakgauge.text.languages import ALL_LANGUAGES
from leakgauge.text.patterns import LETTER, LIKELY, PatternRecognizer, digits_of
from leakgauge.text.view import NormalizedView


def _has_digits(count: int, value: str) -> bool:
    return len(digits_of(value)) >= count


# Fixed forms, for the labels that the judge's classifier lacks. The first that matches a value names it.
PATTERNS = (
    PatternRecognizer(
        "email", rf"(?<![\w{LETTER}.+-])[\w{LETTER}.+-]++@[A-Za-z][\w-]*+(?:\.[\w-]++)++", LIKELY, substrings=("@",)
    ),
    PatternRecognizer("url", r"""(?i)\b(?:https?://|www\.)[^\s<>"']*\w""", LIKELY, substrings=("://", "www.")),
    PatternRecognizer("username", r"(?<![\w@.])@[A-Za-z]\w{2,}+", LIKELY, substrings=("@",)),
    PatternRecognizer(
        "date",
        r"(?<![\w./-])(?:\d\d?([-/.])\d\d?\1(?:19|20)\d\d|\d\d?/\d\d?/\d\d|(?:19|20)\d\d([-/.])\d\d?\2\d\d?)"
        r"(?![\d/]|[-.]\d)",
        LIKELY,
        min_digits=4,
    ),
    PatternRecognizer(
        "phone_number",
        r"(?<![\w+])(?:\+\d|\(\d|\d{3}[ .-]\d{3}[ .-]\d{4}|0\d)[\d ().-]{0,18}(?<=\d)\b",
        LIKELY,
        check=lambda value: _has_digits(9, value),
        min_digits=9,
    ),
    PatternRecognizer(
        "identifier",
        r"(?<![\w.,/-])(?:\d{2,6}(?: \d{2,6}){1,7}\b|\w++(?:[-/]\w++){0,8}+(?![.,]\d))",
        LIKELY,
        check=lambda value: _has_digits(6, value),
        min_digits=6,
    ),
)


# Each model raises false alarms of its own, so in an audit the mean of their scores decides.
_MIN_MEAN_SCORE = 0.375
_WORD = re.compile(r"[^\W_]+")
_FUNCTION_WORDS = ALL_LANGUAGES.stop_words | ALL_LANGUAGES.articles | {"The"}
_BY_DETECTOR = "leakgauge's own detector finds it."
_BY_MODEL = "The judge's model reads it as personal."
_BY_PATTERN = "It has the form of such a value."


class SecondOpinion(Protocol):
    def examine(self, texts: Sequence[str], /) -> Sequence[tuple[list[Span], list[Span]]]:
        """For each text, a detector's spans and its near misses."""


class EmbeddedJudge:
    """Loads its model on first use. None of the detector's rules can overrule that model.

    `second_opinion` adds its own finds, and has to be independent of the output under test. The caller drops the
    candidates that lie outside `scope`.
    """

    version = "4"
    """Replace it with any new string when a rule changes what the judge lists."""

    pattern_labels = frozenset(label for pattern in PATTERNS for label in pattern.labels)
    """What it lists with any model."""

    def __init__(self, model: str, *, second_opinion: SecondOpinion | None = None, scope: Scope | None = None) -> None:
        self._model = model
        self._second_opinion = second_opinion
        self._scope = scope or Scope()

    def find(self, texts: Sequence[str]) -> list[list[Candidate]]:
        return [list(judgement.candidates) for judgement in self.extract(texts)]

    def extract(self, texts: Sequence[str]) -> list[Judgement]:
        from leakgauge.detect.classifier import load_classifier

        model = load_classifier(self._model)
        views = [NormalizedView(text) for text in texts]
        predictions = model.predict([view.text for view in views], scope=self._scope)
        opinions = self._second_opinion.examine(texts) if self._second_opinion else [([], []) for _ in texts]
        judgements = []
        for text, view, prediction, (detected, near_misses) in zip(texts, views, predictions, opinions, strict=True):
            found = split_names(view.text, prediction.found) if self._scope.splits_names else prediction.found
            found = [span for span in found if not _are_function_words(view.text[span.start : span.end])]
            log_times = SpanIndex(Span(*place, "") for place in find_log_times(view.text))  # no policy hides them
            margin = SpanIndex(Span(*place, "") for place in find_line_numbers(view.text))
            found, faint, ignored, matched = (
                [view.to_original(span) for span in _outside(view.text, spans, margin) if not log_times.holds(span)]
                for spans in (found, *prediction[1:], match_patterns(view, model.labels))
            )
            suspicions = [
                *(Suspicion(span, "judge" if self._scope.admits(span.label) else "policy") for span in found),
                *(Suspicion(span, "judge") for span in faint),
                *(Suspicion(span, "policy") for span in ignored),
                *(Suspicion(span, "detector") for span in (*detected, *near_misses)),
            ]
            if self._second_opinion:
                found, detected = _confirmed(found, [*detected, *near_misses]), _confirmed(detected, [*found, *faint])
            judgements.append(Judgement(tuple(list_candidates(text, found, matched, detected)), tuple(suspicions)))
        return judgements


def _outside(text: str, spans: Iterable[Span], margin: SpanIndex) -> Iterator[Span]:
    for span in spans:
        numbers = margin.touching(span)
        yield from parts_outside(text, span, numbers) if numbers else (span,)


def _are_function_words(value: str) -> bool:
    """The model may list the "of" of a longer value alone, which would then be flagged at every mention."""
    return all(word in _FUNCTION_WORDS or (len(word) == 1 and word.islower()) for word in _WORD.findall(value))


def _confirmed(spans: list[Span], by_other_model: list[Span]) -> list[Span]:
    others = SpanIndex(by_other_model)
    second_scores = (max((other.score for other in others.touching(span)), default=0) for span in spans)
    return [
        span for span, second in zip(spans, second_scores, strict=True) if span.score + second >= 2 * _MIN_MEAN_SCORE
    ]


def match_patterns(view: NormalizedView, known: Collection[str]) -> Iterator[Span]:
    return (span for pattern in PATTERNS if set(known).isdisjoint(pattern.labels) for span in pattern.find(view))


def list_candidates(text: str, found: list[Span], matched: list[Span], detected: list[Span]) -> list[Candidate]:
    """One candidate for a place: a second span on the same value would count one leak twice."""
    listed = [(span, _BY_DETECTOR) for span in detected]
    by_label = [[span for span in matched if span.label == label] for label in dict.fromkeys(s.label for s in matched)]
    for spans, reasoning in (*((spans, _BY_PATTERN) for spans in by_label), (found, _BY_MODEL)):
        taken = SpanIndex(span for span, _ in listed)
        listed += [(span, reasoning) for span in spans if not taken.touching(span)]
    return list(dict.fromkeys(Candidate(text[span.start : span.end], span.label, why) for span, why in sorted(listed)))
