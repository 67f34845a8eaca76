"""Finds whether a text repeats much of any one record, in a few bytes for each record."""

import heapq
import zlib
from array import array
from collections.abc import Iterable

import numpy as np

WordPair = tuple[str, str]
_SKETCH_SIZE = 24
_MOST_RECORDS_WITH_A_PAIR = 4  # a pair that more records have is boilerplate
_FEWEST_HITS = 2
_LEAST_SHARE = 0.35


class Sketches:
    """The bottom-k sketch of each record's word pairs: those with the smallest checksums, which is a fair sample."""

    def __init__(self, records: Iterable[Iterable[WordPair]]) -> None:
        checksums, owners = array("I"), array("I")
        for number, pairs in enumerate(records):
            sketch = heapq.nsmallest(_SKETCH_SIZE, _checksums(pairs))
            checksums.extend(sketch)
            owners.extend([number] * len(sketch))
        order = np.argsort(checksums)
        self._checksums, self._owners = np.asarray(checksums)[order], np.asarray(owners)[order]
        self._sizes = np.bincount(self._owners)

    def match_one_record(self, pairs: Iterable[WordPair]) -> bool:
        wanted = np.fromiter(_checksums(pairs), self._checksums.dtype)
        starts, ends = (np.searchsorted(self._checksums, wanted, side) for side in ("left", "right"))
        rare = (starts < ends) & (ends - starts <= _MOST_RECORDS_WITH_A_PAIR)
        hits = [owner for start, end in zip(starts[rare], ends[rare], strict=True) for owner in self._owners[start:end]]
        owners, counts = np.unique(np.array(hits, int), return_counts=True)
        return bool((counts >= np.maximum(_FEWEST_HITS, _LEAST_SHARE * self._sizes[owners])).any())


def _checksums(pairs: Iterable[WordPair]) -> set[int]:
    return {zlib.crc32(" ".join(pair).encode(errors="surrogatepass")) for pair in pairs}
