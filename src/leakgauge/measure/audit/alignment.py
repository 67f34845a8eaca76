"""Aligns another tool's output with its original: exactly and in linear time where it can, else word by word."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, count, groupby, pairwise
from typing import NamedTuple

import regex
from rapidfuzz.distance import LCSseq, Levenshtein

from leakgauge.measure.audit.placeholders import PLACEHOLDER_MARK, FoundPlaceholder, blank_out
from leakgauge.text.normalization import UNSPACED_SCRIPTS, strip_marks

WORD = regex.compile(
    rf"[[\p{{L}}\p{{N}}]--[{UNSPACED_SCRIPTS}]][[\p{{L}}\p{{N}}\p{{M}}\p{{Cf}}]--[{UNSPACED_SCRIPTS}]]*"
    r"|[\p{L}\p{N}]",
    regex.V1,
)
_TOKEN = regex.compile(rf"{WORD.pattern}|.", regex.V1 | regex.DOTALL)
# Long runs are matched first, so that a lone "the" inside a replaced value cannot draw the alignment to it.
# Last come single words, then punctuation such as the comma and space between two values.
_PASSES = ((7, True), (3, True), (1, True), (2, False))
_WORDS_A_PIECE = 300
# The comparisons are quadratic: the first in time, the second in memory too.
_MAX_WORDS = 1_000_000
_MAX_CELLS = 10**9


class Gap(NamedTuple):
    """`original[start:end]` became `anonymized[new_start:new_end]`."""

    start: int
    end: int
    new_start: int
    new_end: int


def align_masked(original: str, anonymized: str) -> list[Gap] | None:
    """The gaps, if the output is the original with some characters masked one for one."""
    if len(original) != len(anonymized):
        return None
    masks = {new for old, new in zip(original, anonymized, strict=True) if old != new}
    if not masks:
        return []
    if len(masks) > 3 or any(mask.isspace() or (mask.isalnum() and mask not in "Xx09") for mask in masks):
        return None
    runs = re.finditer(f"[{re.escape(''.join(masks))}]+", anonymized)
    return [Gap(*run.span(), *run.span()) for run in runs]


def align_placeholders(original: str, anonymized: str, placeholders: Sequence[FoundPlaceholder]) -> list[Gap] | None:
    """The gaps, if all the text between the placeholders stands in the original in that order."""
    holes: list[tuple[int, int]] = []
    for start, end, *_ in placeholders:
        holes.append((holes.pop()[0] if holes and holes[-1][1] == start else start, end))
    if not holes or not original.startswith(anonymized[: holes[0][0]]):
        return None
    gaps, position = [], holes[0][0]
    for (start, end), following in zip(holes, [*holes[1:], None], strict=True):
        kept = anonymized[end : following[0] if following else None]
        # The earliest place leaves the most room for the rest, so no choice has to be taken back.
        found = original.find(kept, position + 1 if following else max(position + 1, len(original) - len(kept)))
        if found < 0:
            return None
        gaps.append(Gap(position, found, start, end))
        position = found + len(kept)
    return gaps


class TooFarApartError(Exception):
    """The texts are too long and too different to compare."""


@dataclass(frozen=True)
class _Tokens:
    ids: list[int]
    """Positive for words, negative for other characters."""
    offsets: list[int]

    @classmethod
    def of(cls, flat: str, known: dict[str, int]) -> "_Tokens":
        tokens = _TOKEN.findall(flat)
        ids = {
            token: known.setdefault(strip_marks(token), (len(known) + 1) * (1 if token[0].isalnum() else -1))
            for token in dict.fromkeys(tokens)
        }
        return cls([ids[token] for token in tokens], [0, *accumulate(map(len, tokens))])


def differences(flat_original: str, flat_anonymized: str, placeholders: Sequence[FoundPlaceholder]) -> list[Gap]:
    """Word by word, for surrogates, deletions and placeholders of unknown form."""
    blanked = blank_out(flat_anonymized, placeholders, PLACEHOLDER_MARK)
    known: dict[str, int] = {}
    old, new = _Tokens.of(flat_original, known), _Tokens.of(blanked, known)
    cuts = [(0, 0), *_anchor_points(old.ids, new.ids), (len(old.ids), len(new.ids))]
    gaps = [Gap(start, end, new_start, new_end) for (start, new_start), (end, new_end) in pairwise(cuts)]
    for length, needs_word in _PASSES:
        gaps = [part for gap in gaps for part in _split(old.ids, new.ids, gap, length, needs_word)]
    return [Gap(old.offsets[a], old.offsets[b], new.offsets[c], new.offsets[d]) for a, b, c, d in gaps]


def _anchor_points(old: list[int], new: list[int]) -> Iterator[tuple[int, int]]:
    """Pairs of positions that surely belong together, a few hundred words apart.

    One edit script for the whole text finds them. Anchors or windows would lose count in a text that repeats itself.
    """
    old_words, new_words = ([at for at, token in enumerate(ids) if token > 0] for ids in (old, new))
    if len(old_words) <= 2 * _WORDS_A_PIECE:
        return
    if max(len(old_words), len(new_words)) > _MAX_WORDS:
        raise TooFarApartError
    # One byte a word is several times as fast; the words at each cut are compared in full.
    script = Levenshtein.opcodes(
        bytes(old[at] % 251 for at in old_words), bytes(new[at] % 251 for at in new_words), score_hint=64
    )
    runs = (step for step in script if step.tag == "equal")
    for _, nearby in groupby(runs, key=lambda run: run.src_start // _WORDS_A_PIECE):
        run = max(nearby, key=lambda run: run.src_end - run.src_start)
        half = (run.src_end - run.src_start) // 2
        at, new_at = old_words[run.src_start + half], new_words[run.dest_start + half]
        if old[at] == new[new_at]:
            yield at, new_at


def _split(old: list[int], new: list[int], gap: Gap, length: int, needs_word: bool) -> Iterator[Gap]:
    """What is left of the gap once its common runs of `length` tokens are matched."""
    start, end, new_start, new_end = _trim_common_ends(old, new, gap)
    position, new_position = start, new_start
    if min(end - start, new_end - new_start) >= length:
        if (end - start) * (new_end - new_start) > _MAX_CELLS:
            raise TooFarApartError
        known: dict[tuple[int, ...], int] = {}
        fresh = count()
        old_runs, new_runs = (
            [
                known.setdefault(run, next(fresh)) if max(run) > 0 or not needs_word else next(fresh)
                for run in zip(*(ids[shift:] for shift in range(length)), strict=False)
            ]
            for ids in (old[start:end], new[new_start:new_end])
        )
        for block in LCSseq.editops(old_runs, new_runs).as_matching_blocks():
            at, new_at, size = start + block.a, new_start + block.b, block.size + length - 1
            overlap = max(position - at, new_position - new_at, 0)
            if block.size and overlap < size:
                if (position, new_position) != (at + overlap, new_at + overlap):
                    yield Gap(position, at + overlap, new_position, new_at + overlap)
                position, new_position = at + size, new_at + size
    if (position, new_position) != (end, new_end):
        yield Gap(position, end, new_position, new_end)


def _trim_common_ends(old: list[int], new: list[int], gap: Gap) -> Gap:
    start, end, new_start, new_end = gap
    while start < end and new_start < new_end and old[start] == new[new_start]:
        start, new_start = start + 1, new_start + 1
    while start < end and new_start < new_end and old[end - 1] == new[new_end - 1]:
        end, new_end = end - 1, new_end - 1
    return Gap(start, end, new_start, new_end)
