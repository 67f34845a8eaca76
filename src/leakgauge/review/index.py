"""A table of a run's passages. It is written with the run and mapped from disk, so no review waits for a pass."""

import hashlib
import json
from array import array
from collections.abc import Container, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from leakgauge.errors import InputError
from leakgauge.model.json_values import from_json
from leakgauge.model.labels import is_direct
from leakgauge.model.metrics.base import MetricsModel
from leakgauge.model.metrics.estimate import Estimate
from leakgauge.model.metrics.run import RunMetrics
from leakgauge.report.lines import RecordLine
from leakgauge.report.places import is_shared, masks_of
from leakgauge.review.interval import Floats, Population
from leakgauge.review.passages import expected_leaks, passages_of, sampling_weights
from leakgauge.storage.files import atomic_path, private_folder, write_atomically

FORMAT_VERSION = 1
REVIEW_FOLDER = "review"
_SUMMARY, _TABLE = "index.json", "passages.npy"
_OFFSET, _START, _END, _WEIGHT, _CUMULATIVE_WEIGHT, _RANKING = range(6)
_DRAWS_AT_ONCE = 256


class IndexSummary(MetricsModel):
    format_version: int
    run: str
    digest: str
    """Decisions name a passage by its number, which means nothing in another table."""
    lowest_weight: float
    characters: int
    direct_masks: int
    indirect_masks: int
    estimate: Estimate | None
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


def read_summary(records: Path) -> IndexSummary | None:
    """None where the run has no index, as one of the first release."""
    path = records.with_name(REVIEW_FOLDER) / _SUMMARY
    try:
        stored = json.loads(path.read_bytes())
        if stored["format_version"] != FORMAT_VERSION:
            raise InputError(f"{path} was written by another version of leakgauge.")
        return IndexSummary.model_validate(stored) if path.with_name(_TABLE).is_file() else None
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        return None


def read_lines(records: Path) -> Iterator[RecordLine]:
    with records.open("rb") as lines:
        yield from map(from_json, lines)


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
        with self._records.open("rb") as lines:
            lines.seek(offset)
            return Located(json.loads(lines.readline()), start, end)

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
    offset = 0
    with records.open("rb") as lines:
        for raw in lines:
            line = json.loads(raw)
            if is_shared(line) or (is_audit and line["anonymized_text"] is not None):
                yield offset, line
            offset += len(raw)
