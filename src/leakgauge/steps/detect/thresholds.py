"""The score that a span needs, by its label."""

from leakgauge.config.detection import DetectorSettings
from leakgauge.core.labels import canonical, root
from leakgauge.text.patterns import POSSIBLE

_DEFAULT_FOR_RULES = 0.5


class Thresholds:
    def __init__(self, settings: DetectorSettings) -> None:
        self.configured = {
            canonical(name, settings.label_aliases): score for name, score in settings.thresholds.items()
        }
        scope = settings.scope
        # Under Safe Harbor a bare year has to be seen, since an early one goes.
        self._requested = (*(scope.labels or ()), *(["date"] if scope.policy.safe_harbor else []))

    def for_rules(self, label: str) -> float:
        """A label that `labels` lists has a lower threshold, so that `[age]` also masks the weak matches."""
        return self.for_label(label, POSSIBLE if label in self._requested else _DEFAULT_FOR_RULES)

    def for_label(self, label: str, default: float) -> float:
        return self.configured.get(label) or self.configured.get(root(label)) or default
