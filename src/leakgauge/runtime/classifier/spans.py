"""Joins the masked words of one text into spans."""

from dataclasses import dataclass

import numpy as np

from leakgauge.core.records import Span
from leakgauge.runtime.classifier.tags import Floats, TagSet
from leakgauge.runtime.classifier.words import Window


@dataclass(slots=True)
class _OpenSpan:
    start: int
    end: int
    family: int
    score: float
    votes: Floats


class SpanBuilder:
    """Takes a text's windows in order. A span's score is that of its surest word."""

    def __init__(self, text: str, tags: TagSet, threshold: float) -> None:
        self._text = text
        self._tags = tags
        self._threshold = threshold
        self._spans: list[Span] = []
        self._open: _OpenSpan | None = None

    def add(self, window: Window, logits: Floats) -> None:
        """`logits` has one row for each word that the window decides."""
        if not np.isfinite(logits).all():
            raise FloatingPointError("The model's output is not finite.")  # NaN would read as "nothing to mask"
        odds = np.exp(logits - logits.max(axis=1, keepdims=True))
        rows = odds / odds.sum(axis=1, keepdims=True)
        scores = (1 - rows[:, self._tags.outside]).tolist()
        opinions = zip(window.words, scores, self._tags.families(rows), self._tags.open_spans(rows), strict=True)
        for index, (word, score, family, opens) in enumerate(opinions):
            span = self._open
            if score < self._threshold:
                self._close()
            elif span and not opens and (span.end == word.start or span.family == family):
                span.end, span.score, span.votes = word.end, max(span.score, score), span.votes + rows[index]
            else:
                self._close()
                self._open = _OpenSpan(word.start, word.end, family, score, rows[index])

    def finish(self) -> list[Span]:
        self._close()
        return self._spans

    def _close(self) -> None:
        span, self._open = self._open, None
        if span and any(map(str.isalnum, self._text[span.start : span.end])):
            self._spans.append(Span(span.start, span.end, self._tags.best_label(span.votes), span.score))
