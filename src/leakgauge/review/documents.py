"""Writes a run's documents again from the templates that it kept, so the input is not needed."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import zip_longest
from pathlib import Path

from leakgauge.errors import InputError
from leakgauge.formats.documents.folder import TEMPLATES, stored_templates
from leakgauge.model.document import Anonymized, Document
from leakgauge.report.lines import RecordLine, record_of
from leakgauge.review.index import read_lines


def corrected_documents(
    records: Path, output_of: Callable[[RecordLine], Anonymized | None]
) -> Iterator[tuple[Document, Anonymized | None]]:
    for line, template in zip_longest(read_lines(records), stored_templates(records.parent), fillvalue=False):
        if isinstance(line, bool) or isinstance(template, bool):
            raise InputError(f"{records.parent / TEMPLATES} no longer has the records that the run wrote.")
        yield replace(record_of(line), template=template), output_of(line)
