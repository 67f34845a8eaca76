"""Finds whether a text repeats much of any one record, in a few bytes for each record."""

import heapq
import zlib
from array import array
from collections import Counter
from collections.abc import Iterable
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from leakgauge.measure.audit.wording import WordPair

_SKETCH_SIZE = 24
_MAX_RECORDS_WITH_A_PAIR = 4  # a pair that more records have is boilerplate
_MIN_HITS = 3
_MIN_SHARE = 0.35


class Sketches:
    """The bottom-k sketch of each record's word pairs: those with the smallest checksums, which is a fair sample."""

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
        return any(count >= max(_MIN_HITS, _MIN_SHARE * self._sizes[record]) for record, count in hits.items())


def _checksums(pairs: Iterable[WordPair]) -> set[int]:
    return {zlib.crc32(" ".join(pair).encode(errors="surrogatepass")) for pair in pairs}
