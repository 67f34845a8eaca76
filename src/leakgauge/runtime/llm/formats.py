"""Which response format a server takes: a JSON schema, plain JSON, or none."""

from collections.abc import Iterator, Mapping
from typing import Any

from leakgauge.runtime.llm.statuses import HttpError


class Formats:
    def __init__(self) -> None:
        self._accepted: int | None = None
        self._stepped_down_before = False

    def to_try(self, schema: Mapping[str, Any]) -> Iterator[tuple[int, object]]:
        strict = {"type": "json_schema", "json_schema": {"name": "answer", "strict": True, "schema": schema}}
        return iter(list(enumerate([strict, {"type": "json_object"}, None]))[self._accepted or 0 :])

    def is_refused(self, level: int, error: HttpError) -> bool:
        """Once a format has worked, an error that does not name it is that request's own."""
        return error.may_refuse_format and (self._accepted != level or error.names_format)

    def accept(self, level: int, after: HttpError | None) -> None:
        """One bare 500 may be chance, and a small model needs its schema, so that has to happen twice."""
        if after and after.status >= 500 and not after.names_format and not self._stepped_down_before:
            self._stepped_down_before = True
        else:
            self._accepted = level if self._accepted is None else min(self._accepted, level)
