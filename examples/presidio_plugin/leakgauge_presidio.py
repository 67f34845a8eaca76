"""Presidio as a detector: `leakgauge run notes.csv --detector presidio --out run`."""

import os
from collections.abc import Sequence
from importlib.metadata import version

from leakgauge import Span

os.environ["TLDEXTRACT_PUBLIC_SUFFIX_LIST_URLS"] = ""  # or Presidio fetches the list of domain suffixes

from presidio_analyzer import AnalyzerEngine, BatchAnalyzerEngine


class PresidioDetector:
    def __init__(self) -> None:
        self.version = "+".join(map(version, ("leakgauge-presidio", "presidio-analyzer", "en_core_web_lg")))
        self._engine = BatchAnalyzerEngine(AnalyzerEngine())

    def detect(self, texts: Sequence[str]) -> list[list[Span]]:
        found = self._engine.analyze_iterator(texts, language="en", batch_size=32)
        return [[Span(one.start, one.end, one.entity_type, one.score) for one in results] for results in found]
