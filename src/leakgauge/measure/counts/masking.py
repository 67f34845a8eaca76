"""What a record's output masks and what it leaves, after any repair. It needs no gold."""

import re
from collections.abc import Iterable, Iterator

from leakgauge.model.outcomes import Finding, Outcome
from leakgauge.model.spans import Span, SpanIndex, resolve_overlaps

_WORD = re.compile(r"[^\W_]+")


def is_repaired(occurrences: Iterable[tuple[int, int]], repaired: SpanIndex) -> bool:
    """A leak without a place in the text cannot have been masked."""
    held = [repaired.holds(Span(start, end, "")) for start, end in occurrences]
    return bool(held) and all(held)


def remaining_leaks(outcome: Outcome) -> list[Finding]:
    leaks, repaired = outcome.coverage.leaks if outcome.coverage else [], SpanIndex(outcome.repaired_spans)
    return [leak for leak in leaks if not is_repaired(leak.occurrences, repaired)]


def is_unchanged(outcome: Outcome) -> bool:
    """A tool that only trims a text, or changes its line ends, has not changed it."""
    return outcome.anonymized_text is not None and outcome.anonymized_text.split() == outcome.document.text.split()


def count_letters(outcome: Outcome) -> Iterator[tuple[str, int]]:
    """Letters and digits: in all and masked, then in a judged record and in the words of the judge's values."""
    if outcome.anonymized_text is None or outcome.rewritten:
        return
    text = outcome.document.text
    words, masks = _WORD.findall(text), resolve_overlaps([*outcome.entities, *outcome.repaired_spans])
    letters = sum(map(len, words))
    yield "all", letters
    yield "masked", sum(len(word) for mask in masks for word in _WORD.findall(text, mask.start, mask.end))
    if outcome.coverage:
        values = (finding.value for finding in outcome.coverage.findings if finding.verdict != "invented")
        listed = {word for value in values for word in _WORD.findall(value)}
        yield "judged", letters
        yield "sensitive", sum(len(word) for word in words if word in listed)
