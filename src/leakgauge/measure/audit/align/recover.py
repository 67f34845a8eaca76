"""Choose an alignment, and turn its gaps into spans."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from leakgauge.measure.audit.align.diff import TooFarApartError, differences
from leakgauge.measure.audit.align.exact import align_masked, align_placeholders
from leakgauge.measure.audit.align.placeholders import Placeholder, find_placeholders
from leakgauge.measure.audit.align.remnants import PLACEHOLDER_MARK, Insertions
from leakgauge.measure.audit.align.text import WORD, Gap
from leakgauge.model.labels import OTHER
from leakgauge.model.spans import Span
from leakgauge.text.normalization import fold_same_length

# Surrogates are names, numbers and addresses. New words of running text are the mark of a rewrite.
_MAX_NEW_PROSE = 0.25
_FEW_WORDS = 3
_MAX_NEW_WORDS = 0.9
_LONGEST_SURROGATE = 2000


class _Change(NamedTuple):
    gap: Gap
    label: str
    inserted: str
    """Flattened, and without the names of placeholders."""


def recover_spans(original: str, anonymized: str) -> list[Span] | None:
    """The parts of `original` that are gone from `anonymized`, sorted and disjoint; None if it was rewritten.

    In doubt, text counts as still standing: that can raise a false alarm, but cannot hide a leak.
    """
    placeholders = find_placeholders(original, anonymized)
    flat, new_flat = fold_same_length(original), fold_same_length(anonymized)
    gaps = align_masked(original, anonymized)
    if gaps is None:
        gaps = align_placeholders(original, anonymized, placeholders)
    if gaps is None:
        try:
            gaps = differences(flat, new_flat, placeholders)
        except TooFarApartError:
            return None
        if _is_rewritten(anonymized, gaps, placeholders):
            return None
    changes = list(_changes(flat, new_flat, gaps, placeholders))
    insertions = Insertions([change.inserted for change in changes])
    spans = (
        span
        for change in changes
        for span in _subtract_remnants(
            change, insertions.remnants_of(flat[change.gap.start : change.gap.end], change.inserted)
        )
    )
    return _trim_and_merge(original, spans)


def _is_rewritten(anonymized: str, gaps: Sequence[Gap], placeholders: Sequence[Placeholder]) -> bool:
    text = list(anonymized)
    for start, end, *_ in placeholders:
        text[start:end] = " " * (end - start)
    output = "".join(text)
    inserted = [output[gap.new_start : gap.new_end] for gap in gaps]
    if any(len(piece.strip()) > _LONGEST_SURROGATE for piece in inserted):
        return True
    if sum(len(WORD.findall(piece)) for piece in inserted) > _MAX_NEW_WORDS * len(WORD.findall(output)):
        return True
    is_new = bytearray(len(output))
    for gap in gaps:
        is_new[gap.new_start : gap.new_end] = b"\x01" * (gap.new_end - gap.new_start)
    prose = [is_new[start] for start in prose_starts(output)]
    return sum(prose) > max(_FEW_WORDS, _MAX_NEW_PROSE * len(prose))


def prose_starts(text: str) -> Iterator[int]:
    """Where the words without capitals or digits begin, but for those in an email address, a link or a code."""
    for chunk in re.finditer(r"\S+", text):
        if not chunk[0].isascii():
            words = WORD.finditer(chunk[0])
            yield from (
                chunk.start() + word.start() for word in words if word[0].isalpha() and word[0] == word[0].lower()
            )
        elif chunk[0].islower() and chunk[0].rstrip(".,;:!?").isalpha():
            yield chunk.start()


def _changes(flat: str, new_flat: str, gaps: Iterable[Gap], placeholders: Sequence[Placeholder]) -> Iterator[_Change]:
    starts = [placeholder.start for placeholder in placeholders]
    for gap in gaps:
        removed = flat[gap.start : gap.end]
        if removed == new_flat[gap.new_start : gap.new_end]:
            continue
        inside = placeholders[bisect_left(starts, gap.new_start) : bisect_left(starts, gap.new_end)]
        pieces, position = [], gap.new_start
        for placeholder in inside:
            # [doctor] in place of "doctor" hides nothing.
            name = placeholder.name if placeholder.name.lower() == removed else ""
            pieces += [
                new_flat[position : placeholder.start],
                fold_same_length(name),
                fold_same_length(placeholder.payload),
            ]
            position = placeholder.end
        inserted = PLACEHOLDER_MARK.join([*pieces, new_flat[position : gap.new_end]])
        yield _Change(
            _without_shared_marks(flat, new_flat, gap),
            next((one.label for one in inside if one.label != OTHER), OTHER),
            inserted,
        )


def _without_shared_marks(flat: str, new_flat: str, gap: Gap) -> Gap:
    """The asterisks of *Nora* look like a mask in *<PERSON>*."""
    start, end, new_start, new_end = gap
    while start < end and new_start < new_end and flat[start] == new_flat[new_start] == "*":
        start, new_start = start + 1, new_start + 1
    while start < end and new_start < new_end and flat[end - 1] == new_flat[new_end - 1] == "*":
        end, new_end = end - 1, new_end - 1
    return Gap(start, end, new_start, new_end)


def _subtract_remnants(change: _Change, remnants: Iterable[tuple[int, int]]) -> Iterator[Span]:
    position = offset = change.gap.start
    for start, end in sorted(remnants):
        if position < offset + start:
            yield Span(position, offset + start, change.label)
        position = max(position, offset + end)
    if position < change.gap.end:
        yield Span(position, change.gap.end, change.label)


def _trim_and_merge(original: str, spans: Iterable[Span]) -> list[Span]:
    """Trim white space, and join the pieces of one value: a surrogate keeps the slashes of a date."""
    tidy: list[Span] = []
    for span in spans:
        value = original[span.start : span.end]
        if not any(map(str.isalnum, value)):
            continue
        start, end = span.end - len(value.lstrip()), span.start + len(value.rstrip())
        if tidy and tidy[-1].label == span.label == OTHER and original[tidy[-1].end : start] in ("", *" -./:@_"):
            start = tidy.pop().start
        tidy.append(Span(start, end, span.label))
    return tidy
