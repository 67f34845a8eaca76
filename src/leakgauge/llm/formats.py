"""Which response format a server takes: a JSON schema, plain JSON, or none."""

from collections.abc import Mapping
from enum import IntEnum
from typing import Any

from leakgauge.llm.statuses import HttpError


class Format(IntEnum):
    """In the order in which they are tried."""

    SCHEMA = 0
    JSON = 1
    NONE = 2

    def fields(self, schema: Mapping[str, Any]) -> dict[str, object]:
        if self is Format.SCHEMA:
            strict = {"name": "answer", "strict": True, "schema": schema}
            return {"response_format": {"type": "json_schema", "json_schema": strict}}
        return {"response_format": {"type": "json_object"}} if self is Format.JSON else {}


class Formats:
    def __init__(self) -> None:
        self._accepted: Format | None = None
        self._stepped_down_before = False

    @property
    def first(self) -> Format:
        return self._accepted or Format.SCHEMA

    def fallback(self, tried: Format, error: HttpError) -> Format | None:
        """The next format to try. Once one has worked, only an error that names it counts against it."""
        is_refused = error.may_refuse_a_field and (self._accepted != tried or error.names_format)
        return Format(tried + 1) if is_refused and tried is not Format.NONE else None

    def accept(self, working: Format, after: HttpError | None) -> None:
        """A 500 that names no format may be chance, so it takes two to give up the schema, which small models need."""
        if after and after.status >= 500 and not after.names_format and not self._stepped_down_before:
            self._stepped_down_before = True
        else:
            self._accepted = working if self._accepted is None else min(self._accepted, working)
