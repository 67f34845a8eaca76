"""Compares each record's output with the other records, to find a column that slipped or that repeats one message."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, pairwise

from leakgauge.core.records import Record
from leakgauge.steps.adopt.outputs import Output
from leakgauge.steps.adopt.sketches import Sketches, WordPair
from leakgauge.steps.adopt.unrelated import content_words, without_placeholders, words

MISPLACED = "misplaced"
REPEATED = "repeated"
_NEIGHBOURS = 2
_COPIED = 0.8
_REWRITTEN = 0.5


def compare_records(read: Callable[[], Iterable[Record]], outputs: Sequence[Output]) -> Iterator[Record]:
    """The records, each with what was noticed of its outputs under their `comparison_field`. It reads them twice."""
    columns = [output for output in outputs if output.column]
    if not columns:
        yield from read()
        return
    index = _Index(read(), columns)
    for record, neighbours in _with_neighbours(read()):
        noticed = {one.comparison_field: index.compare(record.text, one.text_of(record), neighbours) for one in columns}
        yield replace(record, extra={**record.extra, **noticed})


class _Index:
    """Keeps hashes of each text, and none of the texts."""

    def __init__(self, records: Iterable[Record], columns: Sequence[Output]) -> None:
        self._originals: set[int] = set()
        self._repeated: set[int] = set()
        self._sketches = Sketches(_word_pairs(record.text) for record in self._noting(records, columns))

    def _noting(self, records: Iterable[Record], columns: Sequence[Output]) -> Iterator[Record]:
        first_original: dict[int, int] = {}
        for record in records:
            original = hash(tuple(words(record.text)))
            self._originals.add(original)
            for message in (_message_hash(column.text_of(record)) for column in columns):
                if first_original.setdefault(message, original) != original:
                    self._repeated.add(message)
            yield record

    def compare(self, original: str, anonymized: str, neighbours: Iterable[str]) -> str | None:
        output = without_placeholders(original, anonymized)
        if set(words(output)) <= set(words(original)):  # nothing in it can have come from elsewhere
            return None
        pairs = {pair for piece in output.splitlines() for pair in _word_pairs(piece)}
        new_pairs = pairs - _word_pairs(original)
        if (
            hash(tuple(words(anonymized))) in self._originals
            or (2 * len(new_pairs) > len(pairs) and self._sketches.match_one_record(new_pairs))
            or _fits_a_neighbour(output, pairs, original, neighbours)
        ):
            return MISPLACED
        return REPEATED if _message_hash(anonymized) in self._repeated else None


def _message_hash(text: str) -> int:
    """Without numbers and codes, since error messages differ in their times and request ids."""
    return hash(tuple(filter(str.isalpha, words(text))))


def _fits_a_neighbour(output: str, pairs: set[WordPair], original: str, neighbours: Iterable[str]) -> bool:
    """Whether the output is a masked copy or a rewrite of a nearby record, more plainly than of its own."""
    stems, own_stems = content_words(output), content_words(original)
    own_pairs = len(pairs & _word_pairs(original))
    for text in neighbours:
        copied, shared = len(pairs & _word_pairs(text)), len(stems & content_words(text))
        if copied > own_pairs and copied >= _COPIED * len(pairs) and (stems - own_stems) <= content_words(text):
            return True
        if shared > 2 * len(stems & own_stems) + 1 and shared >= _REWRITTEN * len(stems):
            return True
    return False


def _word_pairs(text: str) -> set[WordPair]:
    return set(pairwise(words(text)))


def _with_neighbours(records: Iterable[Record]) -> Iterator[tuple[Record, list[str]]]:
    window: deque[Record | None] = deque([None] * 2 * _NEIGHBOURS, maxlen=2 * _NEIGHBOURS + 1)
    for upcoming in chain(records, [None] * _NEIGHBOURS):
        window.append(upcoming)
        if (record := window[_NEIGHBOURS]) is not None:
            yield record, [other.text for other in window if other is not None and other is not record]
