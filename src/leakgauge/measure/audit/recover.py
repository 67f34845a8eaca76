"""Recovers what another tool replaced, from its output alone."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from rapidfuzz.distance import Postfix, Prefix

from leakgauge.measure.audit.alignment import WORD, Gap, TooFarApartError, align_masked, align_placeholders, differences
from leakgauge.measure.audit.placeholders import PLACEHOLDER_MARK, FoundPlaceholder, blank_out, find_placeholders
from leakgauge.model.labels import OTHER
from leakgauge.model.spans import Span
from leakgauge.text.languages import ENGLISH
from leakgauge.text.normalization import fold_same_length, strip_marks

# Surrogates are names, numbers and addresses. New words of running text are the mark of a rewrite.
_MAX_NEW_PROSE = 0.25
_FEW_WORDS = 3
_MAX_NEW_WORDS = 0.9
_LONGEST_SURROGATE = 2000
_CALENDAR_WORDS = frozenset(word[:length] for word in ENGLISH.months[0] for length in (3, None))
_PHRASE = 3
_MIN_REMNANT_LENGTH = 4
_HASH = re.compile(r"[0-9a-f]{16,}")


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
    insertions = _Insertions([change.inserted for change in changes])
    spans = (
        span
        for change in changes
        for span in _subtract_remnants(
            change, insertions.remnants_of(flat[change.gap.start : change.gap.end], change.inserted)
        )
    )
    return _trim_and_merge(original, spans)


def _is_rewritten(anonymized: str, gaps: Sequence[Gap], placeholders: Sequence[FoundPlaceholder]) -> bool:
    output = blank_out(anonymized, placeholders, " ")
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


def _changes(
    flat: str, new_flat: str, gaps: Iterable[Gap], placeholders: Sequence[FoundPlaceholder]
) -> Iterator[_Change]:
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


class _Insertions:
    """The text that the tool inserted. What an alignment calls replaced may still be in it: moved, or partly masked."""

    def __init__(self, inserted: Sequence[str]) -> None:
        self._phrases: set[tuple[str, ...]] = set()
        for text in inserted:
            words = [strip_marks(word) for word in WORD.findall(text)]
            for length in range(1, _PHRASE + 1):
                phrases = zip(*(words[shift:] for shift in range(length)), strict=False)
                self._phrases.update(one for one in phrases if length == _PHRASE or any(map(_is_distinctive, one)))
            # Numbers and months count only as a whole: "aged 47" has a 47 in it, but "3 May 1999" no 3.
            self._phrases.update(tuple(run) for distinctive, run in groupby(words, _is_distinctive) if not distinctive)

    def remnants_of(self, removed: str, inserted: str) -> Iterator[tuple[int, int]]:
        """The parts of `removed` that are in what took its place, or in any other insertion. Both are flattened."""
        if not self._phrases:
            return
        found = list(WORD.finditer(removed))
        words = tuple(strip_marks(word[0]) for word in found)
        length = min(_PHRASE, len(words))
        replacement = _Replacement(inserted)
        for at, (match, word) in enumerate(zip(found, words, strict=True)):
            if at + length <= len(words) and words[at : at + length] in self._phrases:
                yield match.start(), found[at + length - 1].end()
            if replacement.holds(word) or (len(word) > 2 and _is_distinctive(word) and (word,) in self._phrases):
                yield match.span()
            else:
                yield from (
                    (match.start() + start, match.start() + end) for start, end in replacement.parts_of(match[0])
                )


def _is_distinctive(word: str) -> bool:
    """One surrogate date shares a day, a month or a year with another real one by chance."""
    return len(word) > 4 if word.isdigit() else word not in _CALENDAR_WORDS


class _Replacement:
    """The text that took the place of some words."""

    def __init__(self, inserted: str) -> None:
        found = list(WORD.finditer(inserted))
        self._words = {strip_marks(word[0]) for word in found}
        self._unspaced = "".join(strip_marks(word[0]) for word in found)
        # The 1 of a surrogate date is no remnant of a 12, but the 1 of *1 is.
        self._pieces = {
            word[0]
            for word in found
            if len(word[0]) > 2
            or len(found) == 1
            or not word[0].isdigit()
            or PLACEHOLDER_MARK in inserted[max(word.start() - 1, 0) : word.end() + 1]
        } - _CALENDAR_WORDS

    def holds(self, word: str) -> bool:
        return word in self._words or (len(word) >= _MIN_REMNANT_LENGTH and word in self._unspaced)

    def parts_of(self, word: str) -> Iterator[tuple[int, int]]:
        for piece in self._pieces:
            # A hash whose length is no multiple of 8 has characters of the original attached.
            enough = 1 if _HASH.search(piece) and len(piece) % 8 else min(_MIN_REMNANT_LENGTH, len(piece))
            if (head := Prefix.similarity(word, piece)) >= enough:
                yield 0, head
            if (tail := Postfix.similarity(word, piece)) >= enough:
                yield len(word) - tail, len(word)
            if len(piece) >= _MIN_REMNANT_LENGTH and (inside := word.find(piece)) >= 0:
                yield inside, inside + len(piece)
