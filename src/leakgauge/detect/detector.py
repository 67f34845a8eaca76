"""The order in which detection's parts work on a text."""

from collections.abc import Sequence

from leakgauge.config.detection import DetectorSettings
from leakgauge.detect.overlaps import resolve_overlaps
from leakgauge.detect.recognizers import RECOGNIZERS
from leakgauge.records import Span


class Detector:
    def __init__(self, settings: DetectorSettings) -> None:
        self._settings = settings

    @property
    def labels(self) -> tuple[str, ...]:
        from leakgauge.classifier import describe_classifier

        name = self._settings.detector
        return (*rule_labels(self._settings), *(() if name == "rules" else describe_classifier(name).labels))

    @property
    def revision(self) -> str:
        from leakgauge.classifier import describe_classifier

        return "rules" if self._settings.detector == "rules" else describe_classifier(self._settings.detector).revision

    def detect(self, texts: Sequence[str], extra: Sequence[Sequence[Span]] | None = None) -> list[list[Span]]:
        from leakgauge.classifier import load_classifier

        name, scope = self._settings.detector, self._settings.scope
        found: list[list[Span]] = [[] for _ in texts] if name == "rules" else load_classifier(name).find(texts)
        for text, spans, more in zip(texts, found, extra or [()] * len(texts), strict=True):
            spans += [Span(*match.span(), label) for label, pattern in RECOGNIZERS for match in pattern.finditer(text)]
            spans += more
        return [resolve_overlaps(span for span in spans if scope.admits(span.label)) for spans in found]


def build_detector(settings: DetectorSettings) -> Detector:
    return Detector(settings)


def rule_labels(settings: DetectorSettings) -> tuple[str, ...]:
    return tuple(label for label, _ in RECOGNIZERS)
