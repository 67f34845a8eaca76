"""Gives each of a file's labels a name that may be shown.

Labels reach reports, the history and the tags of the output, and a mis-shaped file has values in their place. A label
that is not plainly one gets a numbered name. Labels that differ keep different names, so that scores do not change.
"""

from collections.abc import Callable, Container, Iterable
from functools import cached_property
from itertools import count, islice

from leakgauge.detect.settings import DetectorSettings
from leakgauge.formats.gold.label_evidence import LabelUse, Verdict, is_known, judge_labels, label_key
from leakgauge.formats.settings import InputSettings
from leakgauge.model.labels import canonical

MOST_NUMBERED = 200
AS_WRITTEN = frozenset({"*"})
"""In place of the user's own labels, it lets every label through. The caller must then hide them itself."""


def declared_labels(settings: InputSettings, others: Iterable[str] = ()) -> frozenset[str]:
    """The labels that the user has named, in canonical form."""
    if others is AS_WRITTEN:
        return AS_WRITTEN
    named = list(others)
    if isinstance(settings, DetectorSettings):
        named += [*(settings.entity_labels or ()), *settings.label_aliases, *settings.label_aliases.values()]
        named += [*settings.patterns, *settings.thresholds, *(settings.deny if isinstance(settings.deny, dict) else ())]
    return frozenset(filter(None, map(canonical, named)))


class NumberedNames:
    """Numbers labels in the order in which they are met, which says nothing of their spelling."""

    def __init__(self, taken: Container[str], stem: str = "label") -> None:
        self._unused = islice((name for n in count(1) if (name := f"{stem}_{n}") not in taken), MOST_NUMBERED)
        self._names: dict[str, str] = {}
        self._overflow = f"{stem}_overflow"
        """The one name of all labels that come after the numbers have run out."""

    def name(self, label: str) -> str:
        key = label_key(label)
        if key not in self._names and (name := next(self._unused, None)):
            self._names[key] = name
        return self._names.get(key, self._overflow)


def hidden_label_warnings(spans: int, stem: str = "label") -> list[str]:
    warning = (
        f"Spans whose label may be a value, and is shown by a number, as in '{stem}_1': {spans:,}. "
        "Check the order of each span's fields, or name your own labels in label_aliases."
    )
    return [warning] if spans else []


class LabelFilter:
    """Judges a label by all its uses in the input, which it reads through when it first meets an unknown one."""

    def __init__(
        self, read_uses: Callable[[], Iterable[LabelUse]], declared: frozenset[str], stem: str = "label"
    ) -> None:
        self._read_uses = read_uses
        self._declared = declared
        self._stem = stem

    def safe_label(self, label: str) -> str:
        return label if self._is_exempt(label) or label_key(label) in self._verdict.shown else self._names.name(label)

    def safe_label_in(self, use: LabelUse) -> str:
        """For a file without texts, once a span has been joined to its record."""
        if self.safe_label(use.label) == use.label and (
            self._is_exempt(use.label) or not self._verdict.is_contradicted_by(use)
        ):
            return use.label
        return self._names.name(use.label)

    def warnings(self) -> list[str]:
        return [] if self._declared == AS_WRITTEN else hidden_label_warnings(self._verdict.hidden_spans, self._stem)

    def _is_exempt(self, label: str) -> bool:
        return self._declared == AS_WRITTEN or is_known(label, self._declared)

    @cached_property
    def _verdict(self) -> Verdict:
        return judge_labels(self._read_uses(), self._declared)

    @cached_property
    def _names(self) -> NumberedNames:
        return NumberedNames(self._verdict.shown, self._stem)
