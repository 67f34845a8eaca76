"""Check a batch's frames: each against its schema, and all against the records."""

import hashlib
import threading
from collections.abc import Iterable, Mapping

import pandas as pd
from pandera.errors import SchemaError, SchemaErrors
from pandera.pandas import Check, DataFrameSchema

from leakgauge.errors import StepError
from leakgauge.pipeline.schemas.batch import Batch
from leakgauge.pipeline.schemas.frames import SCHEMAS

# pandera changes a schema while it validates with it.
_validating = threading.Lock()
# Every step reads the frames before it, and pandera takes milliseconds for a column, even an empty one.
_passed: set[tuple[str, bytes, bytes]] = set()
_MOST_REMEMBERED = 4096


def validate(batch: Batch, names: Iterable[str] | None = None) -> None:
    """Check the named frames, or all of them. The same content beside the same texts is checked once."""
    texts = dict(zip(*(batch.frames["records"][column].tolist() for column in ("key", "text")), strict=True))
    of_texts = _digest(texts)
    for name in batch.frames if names is None else names:
        frame = batch.frames[name]
        columns = [(column, values.dtype, values.tolist()) for column, values in frame.items()]
        content = name, _digest(columns), of_texts if len(frame) else b""
        if content in _passed:
            continue
        validate_frame(name, frame, SCHEMAS[name])
        if len(frame) and name != "records":
            validate_frame(name, frame, _schema_for_texts(texts, frame))
        if len(_passed) >= _MOST_REMEMBERED:
            _passed.clear()
        _passed.add(content)


def validate_frame(name: str, frame: pd.DataFrame, schema: DataFrameSchema) -> None:
    try:
        with _validating:
            schema.validate(frame, inplace=True)
    except (SchemaError, SchemaErrors) as error:  # their own text quotes the data
        check = getattr(error, "check", None)
        broken = getattr(check, "name", None) or getattr(getattr(error, "reason_code", None), "value", "its schema")
    else:
        return
    raise StepError(f"the {name} frame failed the check '{broken}'")


def _digest(content: object) -> bytes:
    return hashlib.blake2b(repr(content).encode(), digest_size=16).digest()


def _schema_for_texts(texts: Mapping[int, str], frame: pd.DataFrame) -> DataFrameSchema:
    def known(rows: pd.DataFrame) -> bool:
        return texts.keys() >= set(rows["key"].tolist())

    def inside(spans: pd.DataFrame) -> bool:
        return all(end <= len(texts[key]) for key, end in zip(spans["key"], spans["end"], strict=True))

    def equal(spans: pd.DataFrame) -> bool:
        rows = zip(spans["key"], spans["start"], spans["end"], spans["value"].tolist(), strict=True)
        return all(texts[key][start:end] == value for key, start, end, value in rows)

    checks = [Check(known, name="each key is a record's")]
    if "end" in frame:
        checks.append(Check(inside, name="offsets lie inside the text"))
        if "value" in frame:
            checks.append(Check(equal, name="a span's value equals its slice"))
    return DataFrameSchema(checks=checks)
