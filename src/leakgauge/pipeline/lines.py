"""Masks a stream line by line, in order, with a few batches in memory at a time."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from queue import Queue
from threading import Thread
from typing import NamedTuple, TypeVar

from leakgauge.formats.json import row_of_line
from leakgauge.formats.records.columns import Columns, columns_of_unseen_records
from leakgauge.formats.records.nested import anonymized_row
from leakgauge.formats.records.rows import read_known_values, read_records
from leakgauge.formats.stream import Line
from leakgauge.model.document import Document
from leakgauge.model.json_values import to_json
from leakgauge.model.outcomes import Outcome
from leakgauge.pipeline.live import LivePipeline

T = TypeVar("T")
R = TypeVar("R")
WITHHELD, WITHHELD_RECORD = "[LINE_WITHHELD]", '{"leakgauge": "line withheld"}'


class MaskedLine(NamedTuple):
    line: Line
    text: str
    failure: str | None = None
    """Why the text is only a marker."""


class LineMasker:
    """Each line is a record of its own, so its result does not depend on how the input was cut into batches."""

    def __init__(self, pipeline: LivePipeline, *, as_json: bool = False) -> None:
        self._pipeline = pipeline
        self._columns = columns_of_unseen_records(pipeline.context.settings) if as_json else None

    def mask(self, batches: Iterable[Sequence[Line]]) -> Iterator[list[MaskedLine]]:
        return _in_order(self._mask_batch, batches, self._pipeline.context.settings.batches_in_flight)

    def _mask_batch(self, lines: Sequence[Line]) -> list[MaskedLine]:
        due = [self._document(key, line) for key, line in enumerate(lines) if line.problem or line.text.strip()]
        outcomes = {one.document.key: one for one in self._pipeline.anonymize(due)}
        return [self._result(line, outcomes.get(key)) for key, line in enumerate(lines)]

    def _document(self, key: int, line: Line) -> Document:
        if line.problem:
            return Document(key, line.number, "", "", error=f"It {line.problem}.")
        if self._columns:
            return replace(_whole_record(line, self._columns), key=key)
        return Document(key, line.number, "", line.text)

    def _result(self, line: Line, outcome: Outcome | None) -> MaskedLine:
        if outcome is None:  # it is blank
            return MaskedLine(line, line.text)
        document, text = outcome.document, outcome.shareable_text
        if text is None:
            reason = " ".join(failure.reason for failure in outcome.failures)
            return MaskedLine(line, WITHHELD_RECORD if self._columns else WITHHELD, reason)
        return MaskedLine(line, to_json(anonymized_row(document.text, text, document.extra)) if self._columns else text)


def _whole_record(line: Line, columns: Columns) -> Document:
    row = (row_of_line("It", line.text), columns)
    return next(read_records([(1, row)], partial(read_known_values, [row])))


def _in_order(work: Callable[[T], R], items: Iterable[T], in_flight: int) -> Iterator[R]:
    """Like `Executor.map`, which would wait for the last item before it gave the first result."""
    pool, results = ThreadPoolExecutor(in_flight), Queue[Future[R] | Exception | None](in_flight - 1)

    def submit_all() -> None:
        try:
            for item in items:
                results.put(pool.submit(work, item))
        except Exception as error:
            results.put(error)
        results.put(None)

    Thread(target=submit_all, daemon=True).start()  # it may wait for input forever
    try:
        for result in iter(results.get, None):
            if isinstance(result, Exception):
                raise result
            yield result.result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
