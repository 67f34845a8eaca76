"""A bounded sample of people, each with their text cut in two. It is drawn in one pass over the outcomes."""

import hashlib
import heapq
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

import numpy as np
import regex
from rapidfuzz.distance import LCSseq

from leakgauge.model.json_body import read_body
from leakgauge.model.outcomes import Outcome
from leakgauge.text.normalization import UNSPACED_SCRIPTS, fold

MOST_PEOPLE = 1000
FEWEST_WORDS, _MOST_WORDS = 10, 5000
_MOST_CHARACTERS = 12 * _MOST_WORDS
# In a script without spaces, each two neighbouring characters are a word.
_WORD = regex.compile(rf"(?V1)(?=([{UNSPACED_SCRIPTS}]{{2}})).|([\w--[{UNSPACED_SCRIPTS}]]+)")


class Text(NamedTuple):
    """Folded words with a space between them, which takes a fraction of the memory of a list."""

    original: str
    published: str


class Person(NamedTuple):
    known: Text
    """The half whose original the attacker holds."""
    target: Text
    rows: tuple[int, ...]
    """Where the target half stands."""
    is_subject: bool


@dataclass(repr=False)
class _Collected:
    is_subject: bool
    texts: list[tuple[int, Text]] = field(default_factory=list)
    """Each with its row."""
    words: int = 0

    def add(self, row: int, texts: Iterable[Text]) -> None:
        for text in texts:
            if self.words >= _MOST_WORDS:
                return
            if original := _words(text.original):
                words = Text(" ".join(original), " ".join(_words(text.published)))
                self.texts.append((row, _cut(words, _MOST_WORDS)[0] if len(original) > _MOST_WORDS else words))
                self.words += len(original)

    def in_halves(self) -> Person:
        rows = list(dict.fromkeys(row for row, _ in self.texts))
        later = rows[len(rows) // 2 :]
        if len(rows) == 1:
            known, target = zip(*(_cut(text, len(text.original.split()) // 2) for _, text in self.texts), strict=True)
            return Person(_joined(known), _joined(target), tuple(later), self.is_subject)
        return Person(
            _joined([text for row, text in self.texts if row < later[0]]),
            _joined([text for row, text in self.texts if row >= later[0]]),
            tuple(later),
            self.is_subject,
        )


def sample_people(outcomes: Iterable[Outcome], *, is_audit: bool) -> list[Person]:
    """Those with the highest hashes. Whoever is among them at the end was so from their first row, and lacks none."""
    people: dict[bytes, _Collected] = {}
    ranks: list[bytes] = []
    for row, subject, texts in _published_rows(outcomes, is_audit=is_audit):
        # Copies of a row are one person. As several they would tie, and seem to hide each other.
        name = repr(subject or [text.original for text in texts])
        rank = hashlib.blake2b(name.encode(), digest_size=16).digest()
        if rank in people:
            people[rank].add(row, texts if subject else ())
        elif len(ranks) < MOST_PEOPLE or rank > ranks[0]:
            person = _Collected(is_subject=bool(subject))
            person.add(row, texts)
            if subject or person.words >= FEWEST_WORDS:
                people[rank] = person
                heapq.heappush(ranks, rank)
                if len(ranks) > MOST_PEOPLE:
                    del people[heapq.heappop(ranks)]
    drawn = (people.pop(rank) for rank in sorted(ranks))
    return [person.in_halves() for person in drawn if person.words >= FEWEST_WORDS]


def _published_rows(outcomes: Iterable[Outcome], *, is_audit: bool) -> Iterator[tuple[int, int, list[Text]]]:
    """A leaking rewrite that an audit withholds is still in the other tool's output."""
    for (row, subject), records in groupby(outcomes, lambda one: (one.document.row, one.document.subject_row)):
        pairs = ((one.document.text, one.anonymized_text if is_audit else one.shareable_text) for one in records)
        if texts := [Text(original, published) for original, published in pairs if original and published is not None]:
            yield row, subject, texts


def _words(text: str) -> list[str]:
    return [pair or word for pair, word in _WORD.findall(fold(read_body(text).text[:_MOST_CHARACTERS]))]


def _cut(text: Text, at: int) -> tuple[Text, Text]:
    """The output is cut where the original's word `at` has gone to. At the same count, the parts would overlap."""
    original, published = text.original.split(), text.published.split()
    blocks = [block for block in LCSseq.editops(original, published).as_matching_blocks() if block.size]
    anchors = {0: 0, len(original): len(published)}
    anchors |= {block.a + block.size: block.b + block.size for block in blocks} | {one.a: one.b for one in blocks}
    places = sorted(anchors)
    cut = round(float(np.interp(at, places, [anchors[place] for place in places])))
    return (
        Text(" ".join(original[:at]), " ".join(published[:cut])),
        Text(" ".join(original[at:]), " ".join(published[cut:])),
    )


def _joined(texts: Sequence[Text]) -> Text:
    return Text(" ".join(text.original for text in texts), " ".join(text.published for text in texts))
