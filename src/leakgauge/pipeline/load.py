"""The load step: records, cut into validated batches."""

from collections.abc import Iterable, Iterator, Sequence

from leakgauge.model.document import Document
from leakgauge.pipeline.schemas.batch import Batch
from leakgauge.pipeline.schemas.rows import record_rows
from leakgauge.pipeline.schemas.validation import validate

_FIRST_RECORDS = 64
_FIRST_CHARACTERS = 25_000
_MOST_CHARACTERS = 100_000
_OPTIONAL_FRAMES = ("marked", "cells", "known", "subjects", "templates")


def in_batches(documents: Iterable[Document], batch_size: int) -> Iterator[list[Document]]:
    """The first batches are small, so that a short run shows progress and uses every core. Later ones cost less."""
    most_records, most_characters = min(_FIRST_RECORDS, batch_size), _FIRST_CHARACTERS
    batch: list[Document] = []
    characters = 0
    for document in documents:
        batch.append(document)
        characters += len(document.text)
        if len(batch) >= most_records or characters >= most_characters:
            yield batch
            batch, characters = [], 0
            most_records, most_characters = (
                min(most_records * 2, batch_size),
                min(most_characters * 2, _MOST_CHARACTERS),
            )
    if batch:
        yield batch


def to_batch(documents: Sequence[Document]) -> Batch:
    parts = list(map(record_rows, documents))
    # Each frame costs every step a validation, so those that most runs leave empty are there only when needed.
    used = [name for name in _OPTIONAL_FRAMES if any(part[name] for part in parts)]
    batch = Batch.of(("records", "gold", "failures", *used), parts)
    validate(batch)
    return batch
