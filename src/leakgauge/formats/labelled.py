"""Reads gold and predictions for scoring, auditing and training."""

import logging
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from leakgauge.formats import gold
from leakgauge.formats.encodings import without_surrogates
from leakgauge.formats.gold.label_evidence import LabelUse
from leakgauge.formats.gold.labels import LabelFilter, declared_labels
from leakgauge.formats.gold.mentions import GoldError, Mention
from leakgauge.formats.gold.offsets import check_offsets
from leakgauge.formats.gold.presidio import holds_replies, read_replies
from leakgauge.formats.gold.responses import number_documents
from leakgauge.formats.records.rows import row_id
from leakgauge.formats.registry import open_tables
from leakgauge.formats.settings import InputSettings
from leakgauge.formats.source import open_source
from leakgauge.formats.tables import names
from leakgauge.formats.tables.skipped import Skip, list_skipped
from leakgauge.formats.tables.table import RowError
from leakgauge.model.document import Document
from leakgauge.model.spans import Span

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Prediction:
    row: int
    id: str | None
    """None where the row has no id."""
    spans: tuple[Span, ...] | None = None
    """None where they are absent or unreadable, or the record failed."""
    text: str = field(default="", repr=False)
    """Empty where the row does not repeat it."""
    _fit: Callable[[str], tuple[Span, ...] | None] | None = field(default=None, repr=False, compare=False)

    def spans_in(self, text: str) -> tuple[Span, ...] | None:
        """The spans once the record's text is known: in code points, and with no label that is part of that text.

        None also where they miss the values that they quote, as when the line is another record's.
        """
        return self._fit(text) if self._fit else self.spans


def read_gold(path: str | Path, settings: InputSettings | None = None, labels: Iterable[str] = ()) -> list[Document]:
    """A broken line is a record with an error. Gold that is malformed or misses its own value raises InputError."""
    source = open_source(path, settings or InputSettings(), labels=labels, is_gold_file=True)
    for warning in source.warnings():
        logger.warning("%s", warning)
    return list(source.records(strict_gold=True))


def read_predictions(path: str | Path, settings: InputSettings, labels: Iterable[str] = ()) -> "Predictions":
    """Raises at once for a file that cannot be opened. `labels` are the user's own, besides the settings'."""
    return Predictions(path, settings, declared_labels(settings, labels))


class _Line(NamedTuple):
    row: int
    id: str | None
    mentions: list[Mention] | None
    text: str = ""
    is_checked: bool = False
    """The offsets were checked against a text in the line itself."""


class Predictions:
    """The lines of a file of spans. They need neither text nor ids."""

    def __init__(self, path: str | Path, settings: InputSettings, declared: frozenset[str]) -> None:
        self._name = str(path)
        self._skipped: Counter[Skip] = Counter()
        self._readers = [
            partial(read_replies, file) if holds_replies(file) else table.rows
            for file, table in open_tables(path, settings, self._skipped)
        ]
        self._id_columns = [*filter(None, [settings.id_column]), *gold.ID_COLUMNS]
        self._text_columns = [*settings.text_column, *gold.TEXT_COLUMNS]
        # The gold's labels are numbered apart from these, so equal numbers must not make equal names.
        self._labels = LabelFilter(self._label_uses, declared, "predicted_label")

    def __iter__(self) -> Iterator[Prediction]:
        for line in self._lines():
            if line.mentions is None:
                yield Prediction(line.row, line.id)
                continue
            spans = _spans(replace(one, label=self._labels.safe_label(one.label)) for one in line.mentions)
            fit = None if line.is_checked else partial(self._fit_to_text, line.mentions)
            yield Prediction(line.row, line.id, spans, line.text, fit)

    def warnings(self) -> list[str]:
        skipped = [one.sentence for one in list_skipped(self._skipped)]
        return [f"In the predicted spans: {warning}" for warning in (*skipped, *self._labels.warnings())]

    def _fit_to_text(self, mentions: list[Mention], text: str) -> tuple[Span, ...] | None:
        try:
            placed = check_offsets(mentions, text)
        except GoldError:
            if any(one.value for one in mentions):
                return None
            placed = mentions  # past the end of the text, which the caller reports in its own words
        uses = ((one, LabelUse(one.label, text[one.start : one.end], text)) for one in placed)
        return _spans(replace(one, label=self._labels.safe_label_in(use)) for one, use in uses)

    def _lines(self) -> Iterator[_Line]:
        rows = (row for read in self._readers for row in read())
        for number, row in number_documents(rows, self._name):
            id_column = names.first_present(row.cells, self._id_columns)
            name = row_id(row, id_column, number) if id_column else None
            text = names.cell(row.cells, names.first_present(row.cells, self._text_columns) or "text")
            try:
                found = None if row.problem else gold.read_predicted_mentions(row.cells)
            except RowError:
                found = None
            mentions, is_checked = found or (None, False)
            yield _Line(number, name, mentions, without_surrogates(text) if isinstance(text, str) else "", is_checked)

    def _label_uses(self) -> Iterator[LabelUse]:
        for line in self._lines():
            for one in line.mentions or ():
                yield LabelUse(one.label, one.value or line.text[one.start : one.end], line.text)


def _spans(mentions: Iterable[Mention]) -> tuple[Span, ...]:
    scores = {(one.start, one.end, one.label): one.score for one in mentions}
    return tuple(sorted(Span(*key, score) for key, score in scores.items()))
