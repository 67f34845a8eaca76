"""Spans from the values that an LLM lists."""

from collections.abc import Sequence

from leakgauge.model.outcomes import Candidate
from leakgauge.model.spans import Span
from leakgauge.text.normalization import FoldedText
from leakgauge.text.search import ground


def locate_values(text: str, values: Sequence[Candidate]) -> list[Span]:
    """Each place where a value stands. One that the text does not hold gives none."""
    return [
        Span(start, end, value.candidate.label)
        for value in ground(FoldedText.of(text), values)
        for start, end in value.occurrences
    ]
