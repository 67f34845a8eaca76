"""Compares each record's output with the other records, to find a column that slipped or that repeats one message.

A surrogate may equal another row's value by chance. So an output that keeps its own row's prose is rejected only where
the column shows a pattern, or the match is too long for chance.
"""

import heapq
import zlib
from array import array
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain
from statistics import fmean

import numpy as np
from numpy.typing import NDArray

from leakgauge.measure.audit.outputs import Output
from leakgauge.measure.audit.unrelated import MISPLACED, UNRELATED, Wording, WordPair
from leakgauge.model.document import Document

_REACH = 2  # the rows on either side with which an output is compared in full
_MIN_COPIED_PAIRS = 0.8
_MIN_RUN = 3  # consecutive rows that each fit the neighbour at one offset
_MIN_SHARE_SHIFTED = 0.6
_MIN_SHARE_MOVED = 0.8
_MIN_SHARE_REPEATED = 0.2
_TOO_MANY_FOR_CHANCE = 4  # new words; one with a digit counts twice
_MIN_COMPARISONS = 6
_MIN_SHARE_FITTING = 0.8
_SKETCH_SIZE = 24
_MAX_RECORDS_WITH_A_PAIR = 4  # a pair that more records have is boilerplate
_MIN_HITS = 3
_MIN_SHARE_OF_SKETCH = 0.35


def compare_records(read: Callable[[], Iterable[Document]], outputs: Sequence[Output]) -> Iterator[Document]:
    """The records, with any reason to reject an output under its `rejection_field`. It reads them twice."""
    columns = {output: _Column() for output in outputs if output.column}
    if not columns:
        yield from read()
        return
    originals, sketches = Counter[int](), _Sketches()
    for document, original, neighbours in _with_neighbours(read()):
        originals[hash(tuple(original.words))] += 1
        sketches.add(original.pairs)
        for output, column in columns.items():
            column.add(document.key, output.text_of(document), original, neighbours)
    for column in columns.values():
        column.finish(originals)
    for document in read():
        original = Wording(document.text)
        reasons = {
            output.rejection_field: column.reason_to_reject(document.key, output.text_of(document), original, sketches)
            for output, column in columns.items()
        }
        yield replace(document, extra={**document.extra, **reasons})


class _Sketches:
    """Finds whether a text repeats much of any one record, in a few bytes for each record.

    It keeps the bottom-k sketch of each record's word pairs: those with the smallest checksums, which is a fair sample.
    """

    def __init__(self) -> None:
        self._checksums = array("I")
        self._sizes = array("I")

    def add(self, pairs: Iterable[WordPair]) -> None:
        """Add every record before the first match."""
        sketch = heapq.nsmallest(_SKETCH_SIZE, _checksums(pairs))
        self._checksums.extend(sketch)
        self._sizes.append(len(sketch))

    @cached_property
    def _index(self) -> tuple[NDArray[np.uint32], NDArray[np.intp]]:
        """The checksums in order, and the record of each."""
        order = np.argsort(self._checksums)
        return np.asarray(self._checksums)[order], np.repeat(np.arange(len(self._sizes)), self._sizes)[order]

    def match_one_record(self, pairs: Iterable[WordPair]) -> bool:
        checksums, records = self._index
        wanted = np.fromiter(_checksums(pairs), checksums.dtype)
        starts, ends = np.searchsorted(checksums, wanted, "left"), np.searchsorted(checksums, wanted, "right")
        rare = (starts < ends) & (ends - starts <= _MAX_RECORDS_WITH_A_PAIR)
        hits = Counter(one for start, end in zip(starts[rare], ends[rare], strict=True) for one in records[start:end])
        return any(
            count >= max(_MIN_HITS, _MIN_SHARE_OF_SKETCH * self._sizes[record]) for record, count in hits.items()
        )


class _Column:
    """What the outputs of one column show together. It keeps hashes, and none of the texts."""

    def __init__(self) -> None:
        self._hashes: dict[int, int] = {}
        """By record key, for the outputs with a word that their original lacks. No other can come from elsewhere."""
        self._fitting_offsets: dict[int, int] = {}
        self._first_original: dict[int, int] = {}
        self._repeats = Counter[int]()
        self._fits_own_best = Counter[bool]()
        self._copies: set[int] = set()
        self._is_shifted = False

    def add(self, key: int, anonymized: str, original: Wording, neighbours: Mapping[int, Wording]) -> None:
        output = Wording.of_output(anonymized, original.text)
        if not output.words_not_in(original):
            return
        self._hashes[key] = hash(tuple(Wording(anonymized).words))
        message, own = _message_hash(output), hash(original.text)
        self._repeats[message] += self._first_original.setdefault(message, own) != own
        if offset := next((at for at, other in neighbours.items() if _fits_better(output, other, original)), None):
            self._fitting_offsets[key] = offset
        if neighbours and not output.keeps_prose_of(original):
            by_chance = fmean(_similarity(output, other) for other in neighbours.values())
            if (similarity := _similarity(output, original)) != by_chance:
                self._fits_own_best[similarity > by_chance] += 1

    def finish(self, originals: Counter[int]) -> None:
        """An original that several rows have is too common to show where an output came from."""
        self._copies = {one for one in self._hashes.values() if originals[one] == 1}
        commonest = max(Counter(self._fitting_offsets.values()).values(), default=0)
        self._is_shifted = commonest >= _MIN_SHARE_SHIFTED * len(self._hashes)

    def reason_to_reject(self, key: int, anonymized: str, original: Wording, sketches: _Sketches) -> str | None:
        if key not in self._hashes:
            return None
        output = Wording.of_output(anonymized, original.text)
        is_copy, repeats = self._hashes[key] in self._copies, self._repeats[_message_hash(output)]
        if output.keeps_prose_of(original):
            new_words = sum(1 if word.isalpha() else 2 for word in output.words_not_in(original))
            is_permuted = len(self._copies) >= _MIN_SHARE_MOVED * len(self._hashes) > 1
            if (is_copy and (is_permuted or new_words >= _TOO_MANY_FOR_CHANCE)) or self._lies_in_shifted_run(key):
                return MISPLACED
            is_frequent = repeats and repeats + 1 >= _MIN_SHARE_REPEATED * len(self._hashes)
            return UNRELATED if is_frequent and _may_be_message(output, original) else None
        if is_copy or key in self._fitting_offsets or sketches.match_one_record(output.pairs - original.pairs):
            return MISPLACED
        is_message = repeats and len(output.prose - original.stems) > len(output.stems & original.stems)
        return UNRELATED if is_message or self._fits_by_chance_only else None

    @property
    def _fits_by_chance_only(self) -> bool:
        """Rewrites nearly always fit their own row better than those around it; another file's do half the time."""
        compared = self._fits_own_best.total()
        return compared >= _MIN_COMPARISONS and self._fits_own_best[True] < _MIN_SHARE_FITTING * compared

    def _lies_in_shifted_run(self, key: int) -> bool:
        if not (offset := self._fitting_offsets.get(key)):
            return False
        runs = (range(start, start + _MIN_RUN) for start in range(key - _MIN_RUN + 1, key + 1))
        return self._is_shifted or any(all(self._fitting_offsets.get(one) == offset for one in run) for run in runs)


def _message_hash(output: Wording) -> int:
    """Without numbers and codes, since error messages differ in their times and request ids."""
    return hash(tuple(filter(str.isalpha, output.words)) or tuple(output.words))


def _may_be_message(output: Wording, original: Wording) -> bool:
    is_address = "@" in output.text or "://" in output.text
    return not is_address and set(output.words).isdisjoint(original.words)


def _fits_better(output: Wording, other: Wording, original: Wording) -> bool:
    """Whether the output is a masked copy or a rewrite of `other`, more plainly than of its own original."""
    copied = len(output.pairs & other.pairs)
    if copied >= _MIN_COPIED_PAIRS * len(output.pairs) and output.words_not_in(original) <= set(other.words):
        return True
    shared = len(output.stems & other.stems)
    return shared > 2 * len(output.stems & original.stems) + 1 and 2 * shared >= len(output.stems)


def _similarity(one: Wording, other: Wording) -> float:
    """Jaccard's, of the stems."""
    return len(one.stems & other.stems) / (len(one.stems | other.stems) or 1)


def _with_neighbours(documents: Iterable[Document]) -> Iterator[tuple[Document, Wording, dict[int, Wording]]]:
    """Each record with its wording, and that of the records around it by their offset."""
    window: deque[tuple[Document, Wording] | None] = deque([None] * 2 * _REACH, maxlen=2 * _REACH + 1)
    for upcoming in chain(((document, Wording(document.text)) for document in documents), [None] * _REACH):
        window.append(upcoming)
        if middle := window[_REACH]:
            yield *middle, {at - _REACH: one[1] for at, one in enumerate(window) if one and at != _REACH}


def _checksums(pairs: Iterable[WordPair]) -> set[int]:
    return {zlib.crc32(" ".join(pair).encode(errors="surrogatepass")) for pair in pairs}
