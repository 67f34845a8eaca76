"""Joins the masked words of one text into spans."""

import numpy as np

from leakgauge.classifier.tags import Floats, TagSet
from leakgauge.classifier.words import Window
from leakgauge.labels import root
from leakgauge.records import Span


class SpanBuilder:
    """Takes a text's windows in order. A span's score is that of its surest word."""

    def __init__(self, text: str, tags: TagSet, threshold: float) -> None:
        self._text = text
        self._tags = tags
        self._threshold = threshold
        self._spans: list[Span] = []
        self._open: Span | None = None
        self._votes: Floats = np.zeros(len(tags.names), np.float32)

    def add(self, window: Window, logits: Floats) -> None:
        """`logits` has one row for each word that the window decides."""
        if not np.isfinite(logits).all():
            raise FloatingPointError("The model's output is not finite.")  # NaN would read as "nothing to mask"
        odds = np.exp(logits - logits.max(axis=1, keepdims=True))
        probabilities = odds / odds.sum(axis=1, keepdims=True)
        scores = (1 - probabilities[:, self._tags.outside]).tolist()
        for word, score, row in zip(window.words, scores, probabilities, strict=True):
            if score >= self._threshold:
                self._mask(Span(word.start, word.end, self._tags.best_label(row), score), row)
            else:
                self._close()

    def finish(self) -> list[Span]:
        self._close()
        return self._spans

    def _mask(self, word: Span, probabilities: Floats) -> None:
        span = self._open
        if span and self._continues(span, word, probabilities):
            self._open = Span(span.start, word.end, span.label, max(span.score, word.score))
            self._votes = self._votes + probabilities
        else:
            self._close()
            self._open, self._votes = word, probabilities

    def _continues(self, span: Span, word: Span, probabilities: Floats) -> bool:
        if self._tags.opens_span(probabilities):
            return False
        return span.end == word.start or root(span.label) == root(word.label)

    def _close(self) -> None:
        span, self._open = self._open, None
        if span and any(map(str.isalnum, self._text[span.start : span.end])):
            self._spans.append(Span(span.start, span.end, self._tags.best_label(self._votes), span.score))
