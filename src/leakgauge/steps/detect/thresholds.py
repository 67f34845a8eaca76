"""The score that a span needs, by its label."""

from leakgauge.config.detection import DetectorSettings
from leakgauge.core.labels import canonical, root
from leakgauge.text.patterns import POSSIBLE

_FOR_RULES = 0.5


class Thresholds:
    def __init__(self, settings: DetectorSettings) -> None:
        self.own = {canonical(name, settings.label_aliases): score for name, score in settings.thresholds.items()}
        self._named = settings.scope.labels or ()

    def for_rules(self, label: str) -> float:
        """Who asks for ages by name wants every age."""
        return self.for_label(label, POSSIBLE if label in self._named else _FOR_RULES)

    def for_label(self, label: str, otherwise: float) -> float:
        return self.own.get(label) or self.own.get(root(label)) or otherwise
