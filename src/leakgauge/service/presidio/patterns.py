"""The patterns and lists that a request brings: its ad hoc recognizers and its allow list."""

import math
import time
from collections.abc import Iterator

import regex

from leakgauge.detect.custom import ValueList
from leakgauge.model.spans import Span
from leakgauge.service.presidio.protocol import AdHocRecognizer, AnalyzeRequest
from leakgauge.service.refusals import Invalid
from leakgauge.text.view import NormalizedView

# For all the patterns of a request together.
_SECONDS = 1.0
_SECONDS_PER_CHARACTER = 5e-6
# Compiling cannot be interrupted, and it writes out each counted repeat.
_LONGEST_PATTERN = 10_000
_MOST_REPEATS = 100_000
_COUNT = regex.compile(r"\{\s*(\d{1,12})")
_COUNT_OF_A_GROUP = regex.compile(r"[)}\s]\{\s*(\d{1,12})")

_USUAL_FLAGS = regex.IGNORECASE | regex.MULTILINE | regex.DOTALL
# As in Presidio, a context word among the five before a match raises its score.
_CONTEXT_WORDS = 5
_CONTEXT_CHARACTERS = 200
_CONTEXT_GAIN = 0.35
_LEAST_WITH_CONTEXT = 0.4


class RequestPatterns:
    """Raises TimeoutError once the request's time is spent."""

    def __init__(self, request: AnalyzeRequest) -> None:
        self._deadline = time.monotonic() + _SECONDS + _SECONDS_PER_CHARACTER * sum(map(len, request.texts))
        self._context = " ".join(request.context or ())
        self._recognizers = [
            (
                one,
                [(self._compile(each.regex, one.global_regex_flags), each.score) for each in one.patterns or ()],
                ValueList([(one.supported_entity, one.deny_list or ())]),
            )
            for one in request.recognizers
        ]
        allowed = [term for term in request.allow_list or () if term]
        by_pattern = request.allow_list_match == "regex"
        self._allowed_values = set(() if by_pattern else allowed)
        self._allowed_patterns = [self._compile(term, request.regex_flags) for term in allowed if by_pattern]

    def allows(self, value: str) -> bool:
        return value in self._allowed_values or any(
            pattern.search(value, timeout=self._seconds_left()) for pattern in self._allowed_patterns
        )

    def find(self, text: str) -> Iterator[Span]:
        """The label of each span is its entity type."""
        if not self._recognizers:
            return
        view = NormalizedView(text)
        for recognizer, patterns, denied in self._recognizers:
            self._seconds_left()
            for span in map(view.to_original, denied.find(view)):
                yield self._scored(text, span.start, span.end, recognizer, recognizer.deny_list_score)
            for pattern, score in patterns:
                for match in pattern.finditer(text, timeout=self._seconds_left()):
                    if match[0]:
                        yield self._scored(text, match.start(), match.end(), recognizer, score)

    def _scored(self, text: str, start: int, end: int, recognizer: AdHocRecognizer, score: float) -> Span:
        self._seconds_left()
        before = text[max(start - _CONTEXT_CHARACTERS, 0) : start].split()[-_CONTEXT_WORDS:]
        around = " ".join([*before, self._context]).casefold()
        if any(word and word.casefold() in around for word in recognizer.context or ()):
            score = min(max(score + _CONTEXT_GAIN, _LEAST_WITH_CONTEXT), 1.0)
        return Span(start, end, recognizer.supported_entity, score)

    def _compile(self, pattern: str, flags: int | None) -> regex.Pattern[str]:
        self._seconds_left()
        if len(pattern) > _LONGEST_PATTERN or _repeats(pattern) > _MOST_REPEATS:
            limits = f"{_LONGEST_PATTERN:,} characters, or repeats more than {_MOST_REPEATS:,} times"
            raise Invalid(f"A pattern has more than {limits}.")
        flags = _USUAL_FLAGS if flags is None else flags & (_USUAL_FLAGS | regex.VERBOSE)
        try:
            return regex.compile(pattern, flags, cache_pattern=False)  # a pattern may spell out a name
        except Exception:  # besides its own error, the parser raises ValueError, KeyError and RecursionError
            raise Invalid("A pattern is not a valid regular expression.") from None

    def _seconds_left(self) -> float:
        if (left := self._deadline - time.monotonic()) <= 0:
            raise TimeoutError
        return left


def _repeats(pattern: str) -> int:
    """As if each repeated group held all the others."""
    nested = math.prod(int(count) or 1 for count in _COUNT_OF_A_GROUP.findall(pattern))
    return nested * max(sum(map(int, _COUNT.findall(_COUNT_OF_A_GROUP.sub("", pattern)))), 1)
