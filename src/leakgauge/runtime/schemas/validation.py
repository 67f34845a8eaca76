"""Check a batch's frames: each against its schema, and all against the records."""

import threading
from collections.abc import Iterable, Mapping

import pandas as pd
from pandera.errors import SchemaError, SchemaErrors
from pandera.pandas import Check, DataFrameSchema

from leakgauge.errors import StepError
from leakgauge.runtime.schemas.batch import Batch
from leakgauge.runtime.schemas.frames import SCHEMAS

# pandera changes a schema while it validates with it.
_validating = threading.Lock()


def validate(batch: Batch, names: Iterable[str] | None = None) -> None:
    """Check the named frames, or all of them."""
    texts = dict(zip(*(batch.frames["records"][column].tolist() for column in ("key", "text")), strict=True))
    for name in batch.frames if names is None else names:
        frame = batch.frames[name]
        validate_frame(name, frame, SCHEMAS[name])
        if len(frame) and name != "records":
            validate_frame(name, frame, _schema_for_texts(texts, frame))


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
