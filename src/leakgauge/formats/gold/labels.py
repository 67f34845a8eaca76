"""Gives each of a file's labels a name that may be shown.

Labels reach reports, the history and the tags of the output, and a mis-shaped file has values in their place. So a
label keeps its name only if leakgauge knows it or the user has declared it. Any other gets a number.
"""

from collections.abc import Iterable
from itertools import count, islice

from leakgauge.detect.settings import BUILT_IN_DETECTORS, DetectorSettings
from leakgauge.formats.settings import InputSettings
from leakgauge.model.labels import canonical, resolve
from leakgauge.model.policies import is_fact
from leakgauge.plugins import DETECTOR_GROUP, DetectorPlugin, installed_plugins

MOST_NUMBERED = 200
OVERFLOW = "label_overflow"
"""The one name of all gold labels that come after the numbers have run out."""


def declared_labels(settings: InputSettings, others: Iterable[str] = ()) -> frozenset[str]:
    """The labels that the user has named, in canonical form."""
    named = [*others, *settings.column_labels.values()]
    if isinstance(settings, DetectorSettings):
        named += [*(settings.entity_labels or ()), *settings.label_aliases, *settings.label_aliases.values()]
        named += [*settings.patterns, *settings.thresholds, *(settings.deny if isinstance(settings.deny, dict) else ())]
    return frozenset(filter(None, map(canonical, named)))


def detector_labels(settings: InputSettings) -> tuple[str, ...]:
    """Those of the user's own detector. Under a number, its gold could never match what it finds."""
    if not isinstance(settings, DetectorSettings) or settings.detector in BUILT_IN_DETECTORS:
        return ()
    if settings.detector in installed_plugins(DETECTOR_GROUP):
        return DetectorPlugin.installed(settings.detector).labels
    from leakgauge.detect.classifier import describe_classifier

    return tuple(describe_classifier(settings.detector).labels)


class LabelNames:
    """Numbers unknown labels in the order in which they are met, which says nothing of their spelling."""

    def __init__(self, declared: frozenset[str] = frozenset()) -> None:
        self._declared = {label.replace("_", "") for label in declared}  # an alias matches without separators too
        self._unused = islice((name for n in count(1) if not self.is_known(name := f"label_{n}")), MOST_NUMBERED)
        self.numbered: dict[str, str] = {}
        """The name of each unknown label, by its canonical form."""

    def is_known(self, label: str) -> bool:
        name = canonical(label)
        return bool(resolve(label)) or is_fact(name) or name.replace("_", "") in self._declared

    def name_gold(self, label: str) -> str:
        return label if self.is_known(label) else self._number(label) or OVERFLOW

    def name_predicted(self, label: str) -> str:
        """The gold's name for the same label. Labels that merely share the overflow must not match."""
        return label if self.is_known(label) else self._number(label) or f"predicted_{OVERFLOW}"

    def _number(self, label: str) -> str | None:
        key = canonical(label) or label
        if key not in self.numbered and (name := next(self._unused, None)):
            self.numbered[key] = name
        return self.numbered.get(key)


def is_numbered(label: str) -> bool:
    return label.startswith("label_") and label.removeprefix("label_").isdecimal()
