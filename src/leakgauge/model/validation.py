"""Checks a frame against its pandera schema. Those of the steps are in `pipeline/schemas.py`."""

import threading

import pandas as pd
from pandera.errors import SchemaError, SchemaErrors
from pandera.pandas import DataFrameSchema

from leakgauge.errors import StepError

_validating = threading.Lock()  # pandera changes a schema while it validates with it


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
