"""Writes a run's documents again from the templates that it kept, so the input is not needed."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import zip_longest
from pathlib import Path

from leakgauge.core.records import Anonymized, Record
from leakgauge.errors import InputError
from leakgauge.io.documents.folder import TEMPLATES, stored_templates
from leakgauge.results.lines import RecordLine, record_of
from leakgauge.results.review.index import read_lines


def corrected_documents(
    records: Path, output_of: Callable[[RecordLine], Anonymized | None]
) -> Iterator[tuple[Record, Anonymized | None]]:
    for line, template in zip_longest(read_lines(records), stored_templates(records.parent), fillvalue=False):
        if isinstance(line, bool) or isinstance(template, bool):
            raise InputError(f"{records.parent / TEMPLATES} no longer has the documents that the run wrote.")
        yield replace(record_of(line), template=template), output_of(line)
