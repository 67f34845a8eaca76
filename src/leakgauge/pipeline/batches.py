"""Documents move in batches. Between tasks a batch lies in the cache, named by its content."""

import hashlib
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from typing import TYPE_CHECKING, Any, TypedDict, TypeVar, cast, get_args

from pydantic import TypeAdapter

from leakgauge.errors import StepError
from leakgauge.model.document import Document
from leakgauge.model.metrics import MetricsModel
from leakgauge.model.outcomes import Failure, Outcome, Result
from leakgauge.pipeline.step import Check, Results, join
from leakgauge.storage.cache import Cache

if TYPE_CHECKING:
    from pandas import DataFrame

_Figure = TypeVar("_Figure", bound=MetricsModel)
_FIRST_RECORDS = 64
_FIRST_CHARACTERS = 25_000
_MOST_CHARACTERS = 100_000
_KINDS = {kind.__name__: kind for kind in (*get_args(Result), Failure)}


class BatchRef(TypedDict):
    """All that Prefect sees of a batch."""

    digest: str
    records: int
    reusable: bool
    """False when trying again might give a better result."""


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


def store_documents(cache: Cache, documents: Sequence[Document]) -> BatchRef:
    return _store(cache, list(map(to_stored, documents)), len(documents))


def store_results(cache: Cache, results: Results, records: int) -> BatchRef:
    stored = [[key, type(result).__name__, to_stored(result)] for key, result in results.items()]
    return _store(cache, stored, records, reusable=not any(isinstance(one, Failure) for one in results.values()))


def fetch_outcomes(cache: Cache, parts: Sequence[BatchRef], check: Check | None = None) -> list[Outcome]:
    """`parts` are a batch's documents, and then its steps' results in order."""
    outcomes = [Outcome.of(from_stored(Document, one)) for one in _fetch(cache, parts[0])]
    for part in parts[1:]:
        results = {key: from_stored(_KINDS[kind], one) for key, kind, one in _fetch(cache, part)}
        if check:
            check(outcomes, results)
        outcomes = join(outcomes, results)
    return outcomes


def store_counts(cache: Cache, counts: Mapping[str, "DataFrame"], records: int) -> BatchRef:
    stored = {
        name: {column: [str(values.dtype), values.tolist()] for column, values in frame.items()}
        for name, frame in counts.items()
    }
    return _store(cache, stored, records)


def fetch_counts(cache: Cache, ref: BatchRef) -> dict[str, "DataFrame"]:
    import pandas as pd

    return {
        name: pd.DataFrame({column: pd.Series(values, dtype=kind) for column, (kind, values) in columns.items()})
        for name, columns in _fetch(cache, ref).items()
    }


def stream_outcomes(cache: Cache, parts: Sequence[BatchRef], parts_per_batch: int) -> Iterator[Outcome]:
    """Of all batches, with one in memory at a time."""
    for start in range(0, len(parts), parts_per_batch):
        yield from fetch_outcomes(cache, parts[start : start + parts_per_batch])


def store_figure(cache: Cache, figure: MetricsModel, records: int) -> BatchRef:
    return _store(cache, figure.to_dict(), records)


def fetch_figure(cache: Cache, kind: type[_Figure], ref: BatchRef) -> _Figure:
    return kind.model_validate(_fetch(cache, ref))


def is_reusable(cache: Cache, ref: BatchRef) -> bool:
    return ref["reusable"] and cache.get("batches", ref["digest"]) is not None


def to_stored(value: object) -> Any:
    """A dataclass in JSON's types. Pydantic's warnings would quote it."""
    return _adapter(cast(Any, type(value))).dump_python(value, mode="json", exclude_defaults=True, warnings=False)


def from_stored(kind: type, stored: object) -> Any:
    return _adapter(kind).validate_python(stored)


@cache
def _adapter(kind: Any) -> TypeAdapter[Any]:
    return TypeAdapter(kind)


def _store(cache: Cache, stored: object, records: int, *, reusable: bool = True) -> BatchRef:
    content = json.dumps(stored, separators=(",", ":")).encode()
    name = hashlib.sha256(content).hexdigest()
    cache.put("batches", name, content)
    return {"digest": name, "records": records, "reusable": reusable}


def _fetch(cache: Cache, ref: BatchRef) -> Any:
    if (content := cache.get("batches", ref["digest"])) is None:
        raise StepError("A cached batch is gone, or cache_dir is not shared with this worker. Run again.")
    return json.loads(content)
