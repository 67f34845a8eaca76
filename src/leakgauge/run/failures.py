"""Failed records, by row number and reason. An id may identify someone, so none is kept."""

from collections import Counter

from leakgauge.model.metrics import FailureGroup
from leakgauge.model.outcomes import Outcome

_ROWS_LISTED = 100
_REASONS_LISTED = 200


class FailureLog:
    def __init__(self) -> None:
        self._records = Counter[tuple[str, str]]()
        self._rows: dict[tuple[str, str], list[int]] = {}

    def add(self, outcome: Outcome) -> None:
        for failure in outcome.failures:
            group = (failure.step, failure.reason)
            if group not in self._rows and len(self._rows) >= _REASONS_LISTED:
                group = (failure.step, "other reasons, which private/records.jsonl gives")
            self._records[group] += 1
            rows = self._rows.setdefault(group, [])
            if len(rows) < _ROWS_LISTED:
                rows.append(outcome.document.row)

    def groups(self) -> list[FailureGroup]:
        """The largest first."""
        return [
            FailureGroup(step=step, reason=reason, records=records, rows=self._rows[step, reason])
            for (step, reason), records in self._records.most_common()
        ]
