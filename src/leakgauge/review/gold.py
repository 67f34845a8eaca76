"""Reviewed passages as gold: the masks that the reviewer let stand, and the leaks that they marked."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path

from leakgauge.detect.reviewed import Corrections, Places
from leakgauge.model.document import Document, GoldSpan
from leakgauge.model.labels import OTHER, canonical
from leakgauge.model.spans import Span
from leakgauge.report.places import masks_of
from leakgauge.review.decisions import GivenMark
from leakgauge.review.exchange import read_sample
from leakgauge.review.folder import ReviewedRun
from leakgauge.storage.run_folder import METRICS, PRIVATE


def is_reviewed(path: Path) -> bool:
    """Whether it is a run's folder, or a sample that came from one."""
    if path.is_dir():
        return (path / METRICS).is_file() and (path / PRIVATE).is_dir()
    try:
        with path.open("rb") as lines:
            return {"start", "end", "text", "masked"}.issubset(json.loads(lines.readline(2**20)).keys())
    except (OSError, ValueError, AttributeError):
        return False


def reviewed_gold(path: Path) -> list[Document]:
    passages = _of_run(ReviewedRun(path)) if path.is_dir() else _of_sample(path)
    return [Document(key, key + 1, str(key + 1), text, gold=gold) for key, (text, gold) in enumerate(passages)]


def _of_run(run: ReviewedRun) -> Iterator[tuple[str, tuple[GoldSpan, ...]]]:
    corrections = Corrections(run.log.corrections())
    for passage in sorted({one.passage for one in run.log.history}):
        line, start, end = run.index.locate(passage)
        if not line["rewritten"]:  # what a rewrite hid is marked nowhere
            spans = corrections.correct(line["text"], masks_of(line))
            yield line["text"][start:end], _within(spans, start, end)


def _of_sample(path: Path) -> Iterator[tuple[str, tuple[GoldSpan, ...]]]:
    for _, line in read_sample(path):
        if line.leaks is not None and line.text and line.masked is not None and line.rewrite is None:
            leaks, harmless, masks = (_spans(one or (), line.start) for one in (line.leaks, line.harmless, line.masked))
            yield line.text, _within(Places(line.text, leaks, harmless, []).correct(masks), 0, len(line.text))


def _spans(marks: Iterable[GivenMark], origin: int) -> list[Span]:
    return [Span(max(one.start - origin, 0), one.end - origin, canonical(one.label or OTHER)) for one in marks]


def _within(spans: Iterable[Span], start: int, end: int) -> tuple[GoldSpan, ...]:
    inside = (one for one in spans if one.start < end and start < one.end)
    return tuple(GoldSpan(max(one.start, start) - start, min(one.end, end) - start, one.label) for one in inside)
