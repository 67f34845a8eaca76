"""Failed records, by row number and reason. An id may identify someone, so none is kept."""

from typing import Any

from leakgauge.core.outcomes import Outcome

_ROWS_LISTED = 100
_REASONS_LISTED = 200


class FailureLog:
    def __init__(self) -> None:
        self._groups: dict[tuple[str, str], dict[str, Any]] = {}

    def add(self, outcome: Outcome) -> None:
        for failure in outcome.failures:
            name = (failure.step, failure.reason)
            if name not in self._groups and len(self._groups) >= _REASONS_LISTED:
                name = (failure.step, "other reasons, which private/records.jsonl gives")
            group = self._groups.setdefault(name, {"step": name[0], "reason": name[1], "records": 0, "rows": []})
            group["records"] += 1
            if len(group["rows"]) < _ROWS_LISTED:
                group["rows"].append(outcome.record.row)

    def summary(self) -> list[dict[str, Any]]:
        return sorted(self._groups.values(), key=lambda group: -group["records"])
