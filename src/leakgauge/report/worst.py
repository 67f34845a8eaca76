"""Picks a run's worst records in one pass, keeping only where each lies in `records.jsonl`."""

import heapq
from collections import Counter

from leakgauge.measure.counts.masking import is_repaired
from leakgauge.model.spans import Span, SpanIndex
from leakgauge.report.lines import LeakEntry, RecordLine

STATES = {
    "failed": "Failed",
    "unjudged": "Unjudged",
    "leaks": "With leaks",
    "withheld": "Withheld for review",
    "not_sampled": "Not sampled",
    "repaired": "Repaired",
    "no_leak": "No leak found",
}
"""Worst first."""
MOST_RECORDS = 5_000
MOST_BYTES = 10_000_000
# One huge record must not crowd out all the others, nor itself.
_MOST_BYTES_EACH = MOST_BYTES // 4
_SEVERITY = {state: -place for place, state in enumerate(STATES)}
_Entry = tuple[int, int, int, int]


def leaks_of(line: RecordLine) -> list[LeakEntry]:
    """The judge's leaks that no repair has masked."""
    if not line["repaired_entities"]:
        return line["leaked_entities"] or []
    repaired = SpanIndex(Span(one["start"], one["end"], one["label"]) for one in line["repaired_entities"])
    return [
        leak
        for leak in line["leaked_entities"] or ()
        if not is_repaired(((place["start"], place["end"]) for place in leak["occurrences"]), repaired)
    ]


def states_of(line: RecordLine) -> list[str]:
    """Worst first. Only a withheld record has two."""
    if line["anonymized_text"] is None:
        return ["failed"]
    if line["leaked_entities"] is not None:
        state = "leaks" if leaks_of(line) else "repaired" if line["leaked_entities"] else "no_leak"
    elif line["error"]:
        state = "unjudged"
    else:
        state = "not_sampled"
    return sorted([state, "withheld"], key=list(STATES).index) if line["needs_human_review"] else [state]


class WorstRecords:
    def __init__(self, most_records: int = MOST_RECORDS, most_bytes: int = MOST_BYTES) -> None:
        self.totals: Counter[str] = Counter()
        self._most_records, self._bytes_left = most_records, most_bytes
        self._kept: list[_Entry] = []
        self._worst_dropped: _Entry | None = None

    def add(self, line: RecordLine, offset: int, size: int) -> None:
        states, size = states_of(line), min(size, _MOST_BYTES_EACH)
        for state in states:
            self.totals[state] += 1
        entry = (_SEVERITY[states[0]], len(leaks_of(line)), -offset, size)
        # Once a record is dropped, no less severe one may be kept, even if it is small enough to fit.
        if self._worst_dropped and entry < self._worst_dropped:
            return
        heapq.heappush(self._kept, entry)
        self._bytes_left -= size
        while len(self._kept) > self._most_records or self._bytes_left < 0:
            self._worst_dropped = heapq.heappop(self._kept)
            self._bytes_left += self._worst_dropped[-1]

    def offsets(self) -> list[int]:
        """Worst first, and equals in input order."""
        return [-negated for _, _, negated, _ in sorted(self._kept, reverse=True)]
