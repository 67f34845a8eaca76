"""A value that a reviewer hides wherever it occurs must not stay in a kept column."""

import re
from collections.abc import Mapping
from dataclasses import replace

from leakgauge.anonymize.replacer import Replacer
from leakgauge.detect.reviewed import Corrections
from leakgauge.model.document import OWN_ID, Document
from leakgauge.model.spans import resolve_overlaps

_DATE_OR_TIME = re.compile(r"\d{4}-\d\d-\d\d(?:[T ][\d:.+Z-]+)?|\d\d:\d\d:[\d.]+")


class KeptCells:
    def __init__(self, replacer: Replacer, corrections: Corrections) -> None:
        self._replacer = replacer
        self._values = Corrections(one for one in corrections.all if not (one.context or one.harmless))

    def correct_document(self, document: Document) -> Document:
        return replace(document, extra=self.correct_all(document.extra)) if self._values else document

    def correct_all(self, cells: Mapping[str, object]) -> dict[str, object]:
        return {name: value if name == OWN_ID else self.correct(value) for name, value in cells.items()}

    def correct(self, value: object) -> object:
        """A number or a date is emptied, since its column could not hold a replacement."""
        if value is None or isinstance(value, bool) or not self._values:
            return value
        if isinstance(value, list):
            return list(map(self.correct, value))
        if isinstance(value, dict):
            return {self.correct(name) or "": self.correct(one) for name, one in value.items()}
        if not (leaks := self._values.leaks_in(str(value))):
            return value
        is_text = isinstance(value, str) and not _DATE_OR_TIME.fullmatch(value)
        return self._replacer.apply(str(value), resolve_overlaps(leaks)) if is_text else None
