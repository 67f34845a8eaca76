"""Reads gold and predictions for scoring, auditing and training."""

import logging
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from leakgauge.formats import gold, names
from leakgauge.formats.encodings import without_surrogates
from leakgauge.formats.gold.labels import OVERFLOW
from leakgauge.formats.gold.mentions import GoldError, Mention, check_offsets
from leakgauge.formats.gold.responses import holds_replies, number_documents, read_replies
from leakgauge.formats.records.rows import row_id
from leakgauge.formats.registry import open_tables
from leakgauge.formats.settings import InputSettings
from leakgauge.formats.skipped import Skip, list_skipped
from leakgauge.formats.source import Source, open_source
from leakgauge.formats.table import RowError
from leakgauge.model.document import Document
from leakgauge.model.labels import OTHER, canonical
from leakgauge.model.spans import Span

logger = logging.getLogger(__name__)


@dataclass(frozen=True, repr=False)
class Prediction:
    row: int
    id: str | None
    """None where the row has no id."""
    mentions: Sequence[Mention] | None = None
    """None where the spans are absent or unreadable, or the record failed."""
    text: str = ""
    """Empty where the row does not repeat it."""
    is_checked: bool = False
    """The offsets were checked against a text in the row itself."""

    def spans_in(self, text: str, name_label: Callable[[str], str]) -> tuple[Span, ...] | None:
        """The spans in code points, once the record's text is known.

        None also where they miss the values that they quote, as when the line is another record's.
        """
        if (mentions := self.mentions) is None:
            return None
        try:
            mentions = mentions if self.is_checked else check_offsets(mentions, text)
        except GoldError:
            # Without values they can only end past the text, which the caller reports in its own words.
            if any(one.value for one in mentions):
                return None
        scores = {(one.start, one.end, name_label(one.label)): one.score for one in mentions}
        return tuple(sorted(Span(*key, score) for key, score in scores.items()))


class Predictions:
    """The lines of a file of spans. They need neither text nor ids."""

    def __init__(self, path: str | Path, settings: InputSettings) -> None:
        """Raises at once for a file that cannot be opened."""
        self._name = str(path)
        self._skipped: Counter[Skip] = Counter()
        self._readers = [
            partial(read_replies, file) if holds_replies(file) else table.rows
            for file, table in open_tables(path, settings, self._skipped)
        ]
        self._id_columns = [*filter(None, [settings.id_column]), *gold.ID_COLUMNS]
        self._text_columns = [*settings.text_column, *gold.TEXT_COLUMNS]

    def __iter__(self) -> Iterator[Prediction]:
        rows = (row for read in self._readers for row in read())
        for number, row in number_documents(rows, self._name):
            id_column = names.first_present(row.cells, self._id_columns)
            name = row_id(row, id_column, number) if id_column else None
            cell = names.cell(row.cells, names.first_present(row.cells, self._text_columns) or "text")
            text = without_surrogates(cell) if isinstance(cell, str) else ""
            try:
                found = None if row.problem else gold.read_predicted_mentions(row.cells)
            except RowError:
                found = None
            mentions, is_checked = found or (None, False)
            yield Prediction(number, name, mentions, text, is_checked)

    def warnings(self) -> list[str]:
        return [f"In the predicted spans: {one.sentence}" for one in list_skipped(self._skipped)]


def read_gold(path: str | Path, settings: InputSettings | None = None, labels: Iterable[str] = ()) -> list[Document]:
    """A broken line is a record with an error. Gold that is malformed or misses its own value raises InputError.

    `labels` are the user's own, besides those that the settings name.
    """
    return _read_whole(open_source(path, settings or InputSettings(), labels=labels, is_gold_file=True))


def read_gold_to_learn(path: Path, labels: Iterable[str]) -> list[Document]:
    """A model keeps its labels, and a number would mean another label in each file. So none is numbered here.

    Giving gold to train on declares its labels. But one that marks only one value, or itself, is learnt as `other`.
    """
    source = open_source(path, InputSettings(), labels=labels, is_gold_file=True)
    documents = _read_whole(source)
    values = defaultdict(set)
    for document in documents:
        for span in document.gold or ():
            values[span.label].add(canonical(document.text[span.start : span.end]))
    learnt = {OVERFLOW: OTHER} | {
        name: label if canonical(label) and len(values[name]) > 1 and label not in values[name] else OTHER
        for label, name in source.labels.numbered.items()
    }
    if any(learnt.get(name) == OTHER for name in values):
        logger.warning(
            "%s has unknown labels that may be values, and are learnt as `other`. "
            "Check the order of each span's fields, or name your own under `labels` in a recipe.",
            path.name,
        )
    return [_relabelled(document, learnt) for document in documents]


def _read_whole(source: Source) -> list[Document]:
    for warning in source.warnings():
        logger.warning("%s", warning)
    return list(source.records(strict_gold=True))


def _relabelled(document: Document, labels: Mapping[str, str]) -> Document:
    spans = [replace(span, label=labels.get(span.label, span.label)) for span in document.gold or ()]
    return replace(document, gold=gold.unite(spans)) if spans else document
