"""A table of a run's passages. It is written with the run and mapped from disk, so no review waits for a pass."""

import hashlib
import json
from array import array
from bisect import bisect_right
from collections.abc import Container, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from leakgauge.errors import InputError
from leakgauge.measure.figures.estimate import Estimate
from leakgauge.measure.figures.intervals import Floats
from leakgauge.measure.metrics import RunMetrics, estimate_not_made
from leakgauge.model.labels import is_direct
from leakgauge.model.metrics import MetricsModel
from leakgauge.report.lines import RecordLine, read_line_at, read_placed_lines
from leakgauge.report.passages import split_passages
from leakgauge.report.places import doubts_of, is_shared, masks_of
from leakgauge.review.population import Population
from leakgauge.storage.files import atomic_path, private_folder, write_atomically

FORMAT_VERSION = 1
REVIEW_FOLDER = "review"
_SUMMARY, _TABLE = "index.json", "passages.npy"
_OFFSET, _START, _END, _WEIGHT, _CUMULATIVE_WEIGHT, _RANKING = range(6)
_DRAWS_AT_ONCE = 256
# Leaks that nobody suspects are shared out by the length of the text, and by masks, since identifiers come in groups.
_UNSUSPECTED_SHARE, _UNSUSPECTED_PER_PASSAGE = 0.3, 0.02
_CHARACTERS_PER_MASK = 60
_LOWEST_WEIGHT = 0.6


class IndexSummary(MetricsModel):
    format_version: int
    run: str
    digest: str
    """Decisions name a passage by its number, which means nothing in another table."""
    lowest_weight: float
    characters: int
    direct_masks: int
    indirect_masks: int
    estimate: Estimate
    """The run's own, which comes back if every decision is undone."""


class Located(NamedTuple):
    line: RecordLine
    start: int
    end: int


def write_index(records: Path, metrics: RunMetrics) -> None:
    rows, masks = array("d"), {True: 0, False: 0}
    for offset, line in _lines_to_read(records, is_audit=metrics.run.flow == "audit"):
        for passage in passages_of(line):
            rows.extend((offset, *passage))
        for mask in masks_of(line):
            masks[is_direct(mask.label)] += 1
    table = _table(*np.array(rows).reshape(-1, 5).T) if rows else np.zeros((6, 0))
    summary = IndexSummary(
        format_version=FORMAT_VERSION,
        run=metrics.run.id,
        digest=hashlib.sha256(table[:_WEIGHT].tobytes()).hexdigest(),
        lowest_weight=table[_WEIGHT].min(initial=1),
        characters=int((table[_END] - table[_START]).sum()),
        direct_masks=masks[True],
        indirect_masks=masks[False],
        estimate=metrics.estimate,
    )
    folder = private_folder(records.with_name(REVIEW_FOLDER))
    with atomic_path(folder / _TABLE) as draft, draft.open("wb") as file:
        np.save(file, table)
    write_atomically(folder / _SUMMARY, summary.model_dump_json().encode())


def read_summary(records: Path, metrics: RunMetrics) -> IndexSummary | None:
    """None where the index is missing or damaged. One of a run that had no estimate is upgraded, as its metrics are."""
    path = records.with_name(REVIEW_FOLDER) / _SUMMARY
    try:
        stored = json.loads(path.read_bytes())
        if stored["format_version"] != FORMAT_VERSION:
            raise InputError(f"{path} was written by another version of leakgauge.")
        stored["estimate"] = stored["estimate"] or estimate_not_made(metrics.scores)
        return IndexSummary.model_validate(stored) if path.with_name(_TABLE).is_file() else None
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        return None


class PassageIndex:
    def __init__(self, records: Path, summary: IndexSummary) -> None:
        self.summary, self._records = summary, records
        self._table: Floats = np.asarray(np.load(records.with_name(REVIEW_FOLDER) / _TABLE, mmap_mode="r"))
        self.weights: Floats = self._table[_WEIGHT]
        self.population = Population(len(self), summary.lowest_weight, summary.characters)

    def __len__(self) -> int:
        return len(self.weights)

    def locate(self, passage: int) -> Located:
        offset, start, end = map(int, self._table[:_WEIGHT, passage])
        return Located(read_line_at(self._records, offset), start, end)

    def likeliest_first(self) -> Iterator[int]:
        return map(int, self._table[_RANKING])

    def random_order(self, seed: int, taken: Container[int] = ()) -> Iterator[int]:
        """Each next passage is drawn from those that are left, with a chance in proportion to its weight."""
        random, cumulative, seen = np.random.default_rng(seed), self._table[_CUMULATIVE_WEIGHT], set[int]()
        while len(seen) < len(self):
            for passage in cumulative.searchsorted(random.random(_DRAWS_AT_ONCE) * cumulative[-1]).tolist():
                if passage not in seen:
                    seen.add(passage)
                    if passage not in taken:
                        yield passage


def _table(offsets: Floats, starts: Floats, ends: Floats, doubt: Floats, size: Floats) -> Floats:
    expected = expected_leaks(doubt, size)
    weights, ranking = sampling_weights(expected), np.argsort(-expected / (ends - starts), kind="stable")
    return np.array([offsets, starts, ends, weights, weights.cumsum(), ranking])


def _lines_to_read(records: Path, *, is_audit: bool) -> Iterator[tuple[int, RecordLine]]:
    """A leaking rewrite that an audit withholds is still in the other tool's output, which is what it measures."""
    for offset, _, line in read_placed_lines(records):
        if is_shared(line) or (is_audit and line["anonymized_text"] is not None):
            yield offset, line


class Passage(NamedTuple):
    """What decides its chance of being drawn."""

    start: int
    end: int
    doubt: float
    """The number of leaks that the judge expects."""
    size: float
    """Its characters, and some more for each mask."""


def passages_of(line: RecordLine) -> Iterator[Passage]:
    masks, doubts = masks_of(line), doubts_of(line)
    places = split_passages(line["text"], masks)
    starts = [start for start, _ in places]
    doubt, size = [0.0] * len(places), [float(end - start) for start, end in places]
    for one in doubts:
        doubt[bisect_right(starts, one.start) - 1] += one.score
    for one in masks:
        size[bisect_right(starts, one.start) - 1] += _CHARACTERS_PER_MASK
    for number, (start, end) in enumerate(places):
        if line["text"][start:end].strip():
            yield Passage(start, end, doubt[number], size[number])


def expected_leaks(doubt: Floats, size: Floats) -> Floats:
    unsuspected = _UNSUSPECTED_SHARE * doubt.mean() + _UNSUSPECTED_PER_PASSAGE
    expected: Floats = doubt + unsuspected * size / size.mean()
    return expected


def sampling_weights(expected: Floats) -> Floats:
    """With a mean of 1. The variance is least where a weight is the root of the expected square of the leaks."""
    best = np.sqrt(expected + expected**2)
    weights: Floats = np.maximum(best, _LOWEST_WEIGHT * best.mean())
    weights /= weights.mean()
    return weights
