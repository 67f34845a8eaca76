"""The score that a span needs, by its label, and when a fainter guess at a name is enough.

A short text gives a model little context. A name below its usual threshold is right about one time in three in posts on
social media, and hardly ever in letters and judgments.
"""

import re
from collections.abc import Sequence

from leakgauge.detect.settings import DetectorSettings
from leakgauge.model.labels import canonical, root
from leakgauge.model.spans import Span
from leakgauge.text.name_words import common_words
from leakgauge.text.patterns import POSSIBLE
from leakgauge.text.view import NormalizedView

_DEFAULT_FOR_RULES = 0.5
_SHORT_TEXT = 400
_SHORTEST_NAME = 3
_FAINTEST_IN_OTHER_ALPHABETS = 0.015
_BEYOND_LATIN_1 = re.compile(r"[^\W\x00-\xff]")
_CODE_SIGN = re.compile(r"[\^|=]|\.[a-z]", re.ASCII)


class Thresholds:
    def __init__(self, settings: DetectorSettings) -> None:
        self.configured = {
            canonical(name, settings.label_aliases): score for name, score in settings.thresholds.items()
        }
        scope = settings.scope
        # Under Safe Harbor a bare year has to be seen, since an early one goes.
        self._requested = (*(scope.labels or ()), *(["date"] if scope.policy.safe_harbor else []))

    def for_label(self, label: str, default: float) -> float:
        return self.configured.get(label) or self.configured.get(root(label)) or default

    def for_rules(self, label: str) -> float:
        """A label that `labels` lists has a lower threshold, so that `[age]` also masks the weak matches."""
        return self.for_label(label, POSSIBLE if label in self._requested else _DEFAULT_FOR_RULES)


def faintest_name(text: str, default: float, *, is_bundled: bool) -> float:
    """The bundled model has read little of other alphabets, so in a short text a still fainter guess counts there."""
    is_unfamiliar = is_bundled and len(text) <= _SHORT_TEXT and _BEYOND_LATIN_1.search(text)
    return _FAINTEST_IN_OTHER_ALPHABETS if is_unfamiliar else default


def drop_unlikely_names(view: NormalizedView, spans: Sequence[Span], threshold: float) -> list[Span]:
    """A name below the threshold stays only in a short text, and only if it can be little else."""
    is_short = len(view.text) <= _SHORT_TEXT
    return [
        span
        for span in spans
        if span.label != "person"
        or span.score >= threshold
        or (is_short and not _is_ordinary(view, span) and not _is_in_code(view, span))
    ]


def _is_in_code(view: NormalizedView, span: Span) -> bool:
    """Whether it is a part of a file's name, a field or an abbreviation, or a lower-case string."""
    around = view.text[max(span.start - 1, 0) : span.end + 2]
    return bool(_CODE_SIGN.search(around)) or (around[0] in "'\"" and around[1].islower())


def _is_ordinary(view: NormalizedView, span: Span) -> bool:
    """Whether it is a mere letter or two, a common word, or a compound of two."""
    value, common = view.lower[span.start : span.end], common_words()
    if len(value) < _SHORTEST_NAME or value in common:
        return True
    return any(value[:cut] in common and value[cut:] in common for cut in range(4, len(value) - 3))
