"""Joins the masked words of one text into spans."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from leakgauge.detect.classifier.checkpoint import Floats, TagSet
from leakgauge.detect.classifier.words import Window
from leakgauge.model.labels import TREE, root
from leakgauge.model.spans import Span

NEAR_MISS_SCORE = 0.02
_IGNORED_SCORE = 0.5
_NEVER_END_IN_A_STOP = ("identifier", "phone_number", "email")
_FOUND, _NEAR_MISS, _IGNORED, _NOTHING = range(4)


class Prediction(NamedTuple):
    """Sorted spans, of which no two overlap."""

    found: list[Span]
    near_misses: list[Span]
    """Words that stay below the threshold, but reach `NEAR_MISS_SCORE`."""
    ignored: list[Span]
    """Words that more likely than not have one of the ignored labels."""


@dataclass(slots=True)
class _OpenSpan:
    start: int
    end: int
    kind: int
    family: int
    score: float
    votes: Floats


class SpanBuilder:
    """Takes a text's windows in order. A span's score is that of its surest word."""

    def __init__(
        self, text: str, tags: TagSet, threshold: float, ignored: Collection[str] = (), name_threshold: float = 1
    ) -> None:
        self._text = text
        self._tags = tags
        self._threshold = threshold
        self._name_threshold = name_threshold
        self._is_name = tags.of_labels(("person", *TREE["person"]))
        self._is_ignored = tags.of_labels(ignored)
        self._prediction = Prediction([], [], [])
        self._open: _OpenSpan | None = None

    def add(self, window: Window, logits: Floats) -> None:
        """`logits` has one row for each word that the window decides."""
        if not np.isfinite(logits).all():
            raise FloatingPointError("The model's output is not finite.")  # NaN would read as "nothing to mask"
        odds = np.exp(logits - logits.max(axis=1, keepdims=True))
        rows = odds / odds.sum(axis=1, keepdims=True)
        rows[:, self._tags.outside] = 0
        wanted, ignored = rows[:, ~self._is_ignored].sum(axis=1), rows[:, self._is_ignored].sum(axis=1)
        is_found = (wanted >= self._threshold) | (rows[:, self._is_name].sum(axis=1) >= self._name_threshold)
        tests = [is_found, ignored >= _IGNORED_SCORE, wanted >= NEAR_MISS_SCORE]
        kinds = np.select(tests, [_FOUND, _IGNORED, _NEAR_MISS], _NOTHING)
        rows *= (kinds == _IGNORED)[:, None] == self._is_ignored
        scores = np.minimum(rows.sum(axis=1), 1).tolist()
        opinions = zip(
            window.words, kinds.tolist(), self._tags.families(rows), self._tags.open_spans(rows), strict=True
        )
        for index, (word, kind, family, opens) in enumerate(opinions):
            span = self._open
            if span and span.kind == kind and not opens and (span.end == word.start or span.family == family):
                span.end, span.score, span.votes = word.end, max(span.score, scores[index]), span.votes + rows[index]
                continue
            self._close()
            if kind != _NOTHING:
                self._open = _OpenSpan(word.start, word.end, kind, family, scores[index], rows[index])

    def finish(self) -> Prediction:
        self._close()
        return self._prediction

    def _close(self) -> None:
        span, self._open = self._open, None
        if span and any(map(str.isalnum, self._text[span.start : span.end])):
            label = self._tags.best_label(span.votes)
            value = self._text[span.start : span.end]
            end = span.start + len(value.rstrip(".,;") if root(label) in _NEVER_END_IN_A_STOP else value)
            self._prediction[span.kind].append(Span(span.start, end, label, span.score))


def extend_edges(text: str, prediction: Prediction, threshold: float) -> Prediction:
    """A near miss that reaches the threshold joins the span that it stands beside: a value cut short still leaks."""
    found, near_misses = list(prediction.found), []
    by_end = {span.end: index for index, span in enumerate(found)}
    by_start = {span.start: index for index, span in enumerate(found)}
    for miss in prediction.near_misses:
        neighbours = (
            by_end.get(miss.start),
            by_end.get(miss.start - 1),
            by_start.get(miss.end),
            by_start.get(miss.end + 1),
        )
        index = next((one for one in neighbours if one is not None), None)
        if index is None or miss.score < threshold or _ends_a_clause(text, min(miss, found[index])):
            near_misses.append(miss)
        else:
            span = found[index]
            found[index] = replace(span, start=min(span.start, miss.start), end=max(span.end, miss.end))
    return Prediction(found, near_misses, prediction.ignored)


def _ends_a_clause(text: str, span: Span) -> bool:
    return text[span.end - 1 : span.end + 1] in (", ", "; ", ": ")
