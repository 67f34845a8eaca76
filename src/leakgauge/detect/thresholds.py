"""The score that a span needs, by its label."""

import re

from leakgauge.detect.corrections.look_alikes import SHORT_TEXT
from leakgauge.detect.model_names import DEFAULT
from leakgauge.detect.settings import DetectorSettings
from leakgauge.model.labels import canonical, root
from leakgauge.text.patterns import POSSIBLE

_DEFAULT_FOR_RULES = 0.5
_BEYOND_LATIN_1 = re.compile(r"[^\W\x00-\xff]")
_FAINTEST_IN_OTHER_ALPHABETS = 0.015


class Thresholds:
    def __init__(self, settings: DetectorSettings) -> None:
        self.configured = {
            canonical(name, settings.label_aliases): score for name, score in settings.thresholds.items()
        }
        self._is_bundled = settings.detector == DEFAULT
        scope = settings.scope
        # Under Safe Harbor a bare year has to be seen, since an early one goes.
        self._requested = (*(scope.labels or ()), *(["date"] if scope.policy.safe_harbor else []))

    def for_rules(self, label: str) -> float:
        """A label that `labels` lists has a lower threshold, so that `[age]` also masks the weak matches."""
        return self.for_label(label, POSSIBLE if label in self._requested else _DEFAULT_FOR_RULES)

    def for_faint_names(self, text: str, default: float) -> float:
        """The bundled model has read little of other alphabets, so in a short text a fainter guess counts there."""
        is_unfamiliar = self._is_bundled and len(text) <= SHORT_TEXT and _BEYOND_LATIN_1.search(text)
        return _FAINTEST_IN_OTHER_ALPHABETS if is_unfamiliar else default

    def for_label(self, label: str, default: float) -> float:
        return self.configured.get(label) or self.configured.get(root(label)) or default
